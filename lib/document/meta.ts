import { z } from "zod";
import { InputError, newerError } from "../base/errors.ts";
import { readJson } from "../base/files/read.ts";
import { range } from "../base/numbers.ts";
import { choice, list, number, whole } from "../base/options/fields.ts";
import { isRecord, knownSpelling, parseOptions } from "../base/options/parse.ts";
import { count, suggest } from "../base/phrases.ts";
import type { Run } from "../engine/results.ts";
import { distinct, stemOf } from "../export/names.ts";
import type { Bitmap } from "../image/bitmap.ts";
import { toHex } from "../image/color.ts";
import { type FrameBoxes, type FrameEvent, frameName, type Reel } from "../image/reel.ts";
import type { Reworked } from "../steps/edit/mod.ts";
import { boxesOf, suggestEvents } from "../steps/gameplay/mod.ts";
import type { Provenance } from "../steps/verdict/mod.ts";
import type { Score } from "../steps/verdict/score.ts";

/** The file that says what a run is. A folder that has it is whole. */
export const META = "meta.json";
/** The version of `meta.json` that this release writes. */
const META_VERSION = 1;

/** What `meta.json` holds. */
export interface Meta
  extends
    Omit<Score, "kind">,
    Pick<Reel, "pivots" | "durations" | "events" | "tags" | "offsets" | "points">,
    Pick<Provenance, "motion" | "redraw" | "picked" | "cycle" | "key" | "notes"> {
  readonly version: number;
  readonly mode: "loop" | "once";
  /** What the motion suggests, besides `events`. */
  readonly suggested_events: readonly FrameEvent[];
  /** Each frame's, measured where none was set. */
  readonly boxes: readonly FrameBoxes[];
  /** The parts of edits that do not fit the frames, in words. */
  readonly parked: readonly string[];
  /** The layers that are apart, each in its folder under `layers/`. */
  readonly layers?: readonly string[];
  readonly grid: number;
  readonly palette: readonly string[];
  readonly timing: Readonly<Record<string, number>>;
}

/** What `meta.json` says of an animation. */
export function metaOf(run: Run): Meta {
  const { motion, redraw, picked, cycle, key, edited } = run.provenance;
  const { score, verdict, reasons, measures } = run.score;
  return {
    version: META_VERSION,
    motion,
    redraw,
    mode: run.loop ? "loop" : "once",
    picked: edited.origins.map((origin) => picked[origin] ?? -1),
    cycle,
    key,
    grid: run.frames[0].width,
    palette: run.palette.map(toHex),
    pivots: run.pivots,
    durations: run.durations.map((ms) => Number(ms.toFixed(3))),
    events: run.events,
    suggested_events: suggestEvents(run),
    boxes: boxesOf(run),
    points: run.points,
    layers: run.layers?.filter(({ apart }) => apart).map(({ name }) => name),
    offsets: run.offsets,
    tags: run.tags,
    score,
    verdict,
    reasons,
    measures,
    timing: run.timing,
    parked: run.parked,
    notes: run.notes,
  };
}

const point = z.strictObject(
  { x: z.number(), y: z.number() },
  'must be as in { "x": 16, "y": 30 }',
);
const box = z.strictObject({
  ...{ x: z.int(), y: z.int(), width: z.int().positive(), height: z.int().positive() },
}, "must have x, y, width and height in whole pixels").optional();

/** The part of `meta.json` that a person may change. */
const playbackSchema = z.object({
  mode: choice("loop", "once"),
  durations: list(number(0.001, 65535)),
  pivots: z.array(point, "must be a list of points"),
  events: z.array(z.strictObject({ frame: whole(0, 1e6), name: z.string() }), "must be a list")
    .optional(),
  boxes: z.array(z.strictObject({ body: box, hit: box }), "must be a list").optional(),
  points: z.array(
    z.record(
      z.string(),
      z.strictObject(
        { x: z.int(), y: z.int(), angle: z.int() },
        "must have x, y and angle as whole numbers",
      ),
    ),
    "must be a list",
  ).optional(),
  revision: z.int().optional(),
}, "must be the record of a run");

/** The keys that only report, and are worked out again. */
const REPORTED = new Set([
  ...[
    "version",
    "motion",
    "redraw",
    "picked",
    "cycle",
    "key",
    "grid",
    "palette",
    "suggested_events",
  ],
  ...["offsets", "tags", "score", "verdict", "reasons", "measures", "timing", "parked", "notes"],
  ...["files", "exports", "jobs", "release", "layers"],
]);

/** Keys that other programs have for what ours say. */
const MEANT = new Map([["loop", "mode"], ["fps", "durations"], ["speed", "durations"]]);

/** A `meta.json` as it was found. `others` are keys that are not ours, such as a script's. */
export type Playback = z.output<typeof playbackSchema> & {
  readonly path: string;
  readonly others: readonly string[];
  readonly content: Record<string, unknown>;
};

/** Reads a `meta.json`. A mistake in it is an `InputError`. */
export async function readPlayback(path: string): Promise<Playback> {
  const content = await readJson(path, "run's record");
  if (!isRecord(content)) throw new InputError(`${path} is not the record of a run.`);
  if (Number(content.version) > META_VERSION) {
    throw newerError(path, Number(content.version), META_VERSION);
  }
  const known = Object.keys(playbackSchema.shape);
  const others = Object.keys(content).filter((key) =>
    !REPORTED.has(key) && !known.includes(knownSpelling(key, known))
  );
  for (const key of others) {
    const meant = MEANT.get(key.toLowerCase()),
      hint = meant ? ` (set "${meant}")` : suggest(key, known);
    if (hint) throw new InputError(`In ${path}: "${key}" is not read${hint}.`);
  }
  return { ...parseOptions(playbackSchema, content, path), path, content, others };
}

/**
 * A reel as `meta.json` showed it, and how the file has `frames` play now. Those are the reel's own,
 * or else the files that a person left in frames/.
 */
export function reworkedIn(
  { path, mode, durations, pivots, events, boxes, points }: Playback,
  reel: Reel,
  frames: readonly Bitmap[],
): [before: Reel, after: Reworked] {
  const { length } = frames;
  const oneEach = <T>(key: string, values?: T[]): T[] | undefined => {
    if (!values || values.length === length) return values;
    // Whoever adds a frame and its duration need not add a pivot too.
    if (key !== "durations" && values.length === reel.frames.length) return undefined;
    throw new InputError(
      `In ${path}: ${key} has ${values.length} entries for ${
        count(length, "frame")
      }. Give one for each.`,
    );
  };
  const late = events?.find(({ frame }) => frame >= length);
  if (late) {
    throw new InputError(
      `In ${path}: the event "${late.name}" is on frame ${late.frame}, and the last is ${
        length - 1
      }.`,
    );
  }
  const after = {
    ...{ frames, events, loop: mode === "loop" },
    durations: oneEach("durations", durations),
    pivots: oneEach("pivots", pivots),
    boxes: oneEach("boxes", boxes),
    points: oneEach("points", points),
  };
  const shown = reel.durations.map((ms) => Number(ms.toFixed(3)));
  return [{ ...reel, durations: shown, boxes: after.boxes && boxesOf(reel) }, after];
}

/** For each layer that is apart, the files of its frames in the folder of a run. */
export function layerFiles(names: readonly string[], count: number): string[][] {
  return distinct(names.map((name) => stemOf(name))).map((stem) =>
    range(0, count).map((i) => `layers/${stem}/${frameName(i, count)}`)
  );
}
