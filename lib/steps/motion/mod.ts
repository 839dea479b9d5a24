import { InputError } from "../../base/errors.ts";
import { range } from "../../base/numbers.ts";
import { choice } from "../../base/options/fields.ts";
import { type Merged, only, type Parsed, type Shape, type Step } from "../step.ts";
import type { Clip } from "./clip.ts";
import { effect } from "./effect.ts";
import { file } from "./file/mod.ts";
import { frameIdsOf } from "./frame_ids.ts";
import { guide } from "./guide/mod.ts";
import { hosted } from "./hosted/mod.ts";
import { polish } from "./polish/mod.ts";
import { poses } from "./poses/mod.ts";
import { puppet } from "./puppet/mod.ts";
import { sheet } from "./sheet/mod.ts";
import { COMMON, placesOf, type Source, type SourceInput } from "./source.ts";
import { wan } from "./wan/mod.ts";

export {
  type Art,
  type Clip,
  type ClipFacts,
  FOOTAGE,
  framesOfRow,
  isFinished,
  type Sheet,
  spriteOf,
} from "./clip.ts";
export { distinctIds, drawingIds, footageIds, indexOfId, keyId, pixelIds } from "./frame_ids.ts";
export { checkDecoder } from "./hosted/decode.ts";
export { HOSTED_MODELS } from "./hosted/models.ts";
export { actedFacing, facingOf } from "./puppet/perform.ts";
export { namedRows } from "./sheet/mod.ts";
export { subjectOf } from "./source.ts";
export { placesOf };

/** The sources of motion. One with `chosenBy` is chosen by that option, and any other by `motion`. */
export const SOURCES = {
  wan,
  puppet,
  guide,
  hosted,
  video: file,
  sheet,
  poses,
  polish,
  effect,
};

/** The name of a source of motion. */
export type SourceName = keyof typeof SOURCES;

type Named = Exclude<SourceName, "video" | "sheet" | "poses" | "polish" | "guide" | "effect">;
type Row = typeof SOURCES[SourceName];

const rows: Source<Shape, Shape>[] = Object.values(SOURCES);
const names = Object.keys(SOURCES) as SourceName[];
const named = names.filter((name) => !SOURCES[name].chosenBy) as [Named, ...Named[]];

const own = {
  ...COMMON,
  motion: choice(...named).optional().meta({
    description: "Where the motion comes from",
    auto: "wan with a server, else puppet",
  }),
  ...Object.assign({}, ...rows.map(({ options }) => options)) as Merged<Row["options"]>,
};
const reads: Merged<Row["reads"]> = Object.assign({}, ...rows.map((row) => row.reads));

type Chooser = Extract<
  keyof typeof own,
  "motion" | "video" | "sheet" | "to" | "polish" | "guide" | "effect"
>;

/** The options that choose the source. A step that calls `sourceOf` reads them all. */
export const SOURCE_CHOICE = only(
  own,
  "motion",
  ...rows.flatMap(({ chosenBy }) => chosenBy ?? []) as Chooser[],
);

/** The values of the options that choose the source. */
export type SourceChoice = Partial<Parsed<typeof SOURCE_CHOICE>>;

/** The user's own file that the motion comes from, if one does. */
export function clipFileOf(
  { video, sheet }: Pick<SourceChoice, "video" | "sheet">,
): string | undefined {
  return video ?? sheet;
}

/** Whether the motion is made from a sprite, and is not a file's or an effect. */
export function needsSprite(options: Pick<SourceChoice, "video" | "sheet" | "effect">): boolean {
  return !clipFileOf(options) && !options.effect;
}

/** The source that an option of its own chooses, if one does. Two that exclude each other fail. */
export function chosenSource(options: SourceChoice): SourceName | undefined {
  const set = names.filter((name) => options[SOURCES[name].chosenBy as Chooser] !== undefined);
  const chosen = set.find((name) => SOURCES[name].goesWith) ?? set[0];
  if (!chosen) return;
  const { previewedBy } = SOURCES[chosen];
  if (previewedBy && options.motion === previewedBy && set.length === 1) return;
  // The user's file, or an effect, takes the place of the motion that a recipe names.
  const asked = options.motion && needsSprite(options) ? [...set, options.motion] : set;
  const rival = asked.find((name) => name !== chosen && !SOURCES[chosen].goesWith?.includes(name));
  if (!rival) return chosen;
  throw new InputError(
    `${flagFor(chosen)} and ${flagFor(rival)} both say where the motion comes from. Drop one.`,
  );
}

/** The source that some options name. Until `motion` is settled, that is the puppet. */
export function sourceOf(options: SourceChoice): Source<Shape, Shape> {
  return SOURCES[chosenSource(options) ?? options.motion ?? "puppet"];
}

function flagFor(name: SourceName): string {
  return `--${SOURCES[name].chosenBy ?? `motion ${name}`}`;
}

/** The seeds that `best_of` tries. */
export function seedsOf(
  { seed, best_of, tries = 1 }: { seed: number; best_of: number; tries?: number },
): number[] {
  if (best_of > 1 && tries > 1) {
    throw new InputError(
      "Give --best-of, which makes every video, or --tries, which stops at a good one, not both.",
    );
  }
  return range(0, best_of).map((n) => seed + n);
}

/** Sets the sprite in motion, or reads a clip from a file. */
export const motionStep: Step<SourceInput, Clip, typeof own, typeof reads> = {
  name: "video",
  call: "makeClip",
  makes: "clip",
  options: own,
  reads,
  ignores(options) {
    const source = sourceOf(options);
    const used = { ...SOURCE_CHOICE, ...source.options, ...source.reads };
    // Whatever can be made for several seeds at once can be made for one after another.
    return Object.keys(options).filter((key) => !((key === "tries" ? "best_of" : key) in used));
  },
  async run(input, options, run) {
    const source = sourceOf(options);
    if (needsSprite(options) && !options.to && !options.action && !options.wan.prompt) {
      throw new InputError('Say what the sprite does, such as --action "runs", or give a --video.');
    }
    const clip = await source.make(input, options, run);
    const jobs = await placesOf(source, clip.previews.length, options, input);
    return { ...clip, jobs, frameIds: await frameIdsOf(clip, options.tag) };
  },
  settles: ({ prompt }, { sent }) => prompt ? { sent: { ...sent, wan: prompt } } : {},
  server: {
    needsWith: (options) =>
      names.flatMap((name) => {
        const source: Source<Shape, Shape> = SOURCES[name];
        const onlyFor = source === sourceOf(options) ? undefined : flagFor(name);
        return source.server ? [{ ...source.server.needs, onlyFor }] : [];
      }),
    used: (options) => sourceOf(options).server !== undefined,
    async jobs(input, options) {
      const { server } = sourceOf(options);
      const bySeed = seedsOf(options).map((seed) => server!.jobs(input, { ...options, seed }));
      return (await Promise.all(bySeed)).flat();
    },
    warnings: (input, options) => sourceOf(options).server?.warnings?.(input, options) ?? [],
  },
};
