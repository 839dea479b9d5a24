import { InputError } from "../../base/errors.ts";
import { range } from "../../base/numbers.ts";
import { choice } from "../../base/options/fields.ts";
import type { Merged, Parsed, Shape, Step } from "../step.ts";
import type { Clip } from "./clip.ts";
import { file } from "./file/mod.ts";
import { puppet } from "./puppet/mod.ts";
import { COMMON, type Source, type SourceInput } from "./source.ts";
import { wan } from "./wan/mod.ts";

export { type Clip, type ClipFacts, spriteOf } from "./clip.ts";
export { type Subject, subjectOf } from "./source.ts";

/** The sources of motion. The option `video` chooses the last, and `motion` any other. */
export const SOURCES = { wan, puppet, video: file };

/** The name of a source of motion. */
export type SourceName = keyof typeof SOURCES;

type Named = Exclude<SourceName, "video">;
type Row = typeof SOURCES[SourceName];

const rows: Source<Shape, Shape>[] = Object.values(SOURCES);
const named = Object.keys(SOURCES).filter((name) => name !== "video") as [Named, ...Named[]];

const own = {
  ...COMMON,
  motion: choice(...named).optional().meta({
    description: "Where the motion comes from",
    auto: "wan with a server, else puppet",
  }),
  ...Object.assign({}, ...rows.map(({ options }) => options)) as Merged<Row["options"]>,
};
const reads: Merged<Row["reads"]> = Object.assign({}, ...rows.map((row) => row.reads));

/** The options that choose the source. */
export type SourceChoice = Partial<Pick<Parsed<typeof own>, "motion" | "video">>;

/** The source that some options name. Until `motion` is settled, that is the puppet. */
export function sourceOf({ video, motion = "puppet" }: SourceChoice): Source<Shape, Shape> {
  return SOURCES[video ? "video" : motion];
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
    const used = { motion: true, video: true, ...source.options, ...source.reads };
    // Whatever can be made for several seeds at once can be made for one after another.
    return Object.keys(options).filter((key) => !((key === "tries" ? "best_of" : key) in used));
  },
  run(input, options, run) {
    if (!options.video && !options.action && !options.wan.prompt) {
      throw new InputError('Say what the sprite does, such as --action "runs", or give a --video.');
    }
    return sourceOf(options).make(input, options, run);
  },
  settles: ({ prompt }, { sent }) => prompt ? { sent: { ...sent, wan: prompt } } : {},
  server: {
    needs: {
      workflows: rows.flatMap(({ server }) => server?.needs.workflows ?? []),
      models: rows.flatMap(({ server }) => server?.needs.models ?? []),
      nodePacks: Object.assign({}, ...rows.map(({ server }) => server?.needs.nodePacks)),
    },
    used: (options) => sourceOf(options).server !== undefined,
    async jobs(input, options) {
      const { server } = sourceOf(options);
      const bySeed = seedsOf(options).map((seed) => server!.jobs(input, { ...options, seed }));
      return (await Promise.all(bySeed)).flat();
    },
    warnings: (input, options) => sourceOf(options).server?.warnings?.(input, options) ?? [],
  },
};
