import { InputError } from "../../base/errors.ts";
import { createMemo } from "../../base/memo.ts";
import { ascending, mean, median, range } from "../../base/numbers.ts";
import { type Bitmap, packedPixels } from "../../image/bitmap.ts";
import {
  type Cycle,
  cycleOf,
  distancesByLag,
  findAction,
  findCycle,
  firstTime,
} from "../../vision/period/cycle.ts";
import { type Pose, posesIn, resample, resampleEvenly } from "../../vision/period/resample.ts";
import type { Span } from "../../vision/period/segments.ts";
import { type SelfSimilarity, selfSimilarity } from "../../vision/period/self_similarity.ts";
import { type ClipFacts, FOOTAGE, framesOfRow, isFinished, SOURCES } from "../motion/mod.ts";
import type { PickOptions } from "./mod.ts";

/** Which frames of a clip to use, and why. */
export interface Choice {
  readonly picked: number[];
  readonly holds: number[];
  /** The clip frames that pass from one picked frame to the next, on average. */
  readonly stride: number;
  readonly cycle: Cycle;
  readonly notes: string[];
}

/** The part of a recipe that the choice reads. */
export type ChoiceOptions = Pick<
  PickOptions,
  "frames" | "pick" | "sheet_row" | "reverse" | "pingpong" | "rhythm" | "stabilize"
>;

/** A subject with no more colours than this was drawn, not filmed. */
const DRAWN_COLORS = 64;
/** A loop whose subject ends this many radii from where it began jumps back visibly. */
const VISIBLE_TRAVEL = 0.25;

const lastSimilarity = createMemo<SelfSimilarity>();

/** Chooses frames from previews whose alpha marks the subject. */
export function choose(
  previews: readonly Bitmap[],
  mode: "loop" | "once",
  options: ChoiceOptions,
  facts: Pick<ClipFacts, "source" | "motion" | "delays" | "keyPoses"> = { source: "video" },
): Choice {
  const { source, motion = FOOTAGE, delays, keyPoses } = facts, { whole, span } = motion;
  const meanDelay = mean(delays ?? []);
  const lengths = previews.map((_, t) => delays ? delays[t] / meanDelay : 1);
  if (options.pick) return byHand(options.pick, whole ? lengths : lengths.map(() => 1), options);
  const oneWay = (options.frames >> 1) + 1, most = options.pingpong ? oneWay : options.frames;
  if (keyPoses) return throughKeys([...keyPoses.keys()], previews.length, mode, most, options);
  if (motion.sheet) {
    const row = framesOfRow(motion.sheet, options.sheet_row);
    const cycle = cycleOf(mode, { start: row[0], end: row[0] + row.length });
    return { ...arrange(row.map((frame) => ({ frame, hold: 1 })), options), cycle, notes: [] };
  }
  if (whole) return allOf(lengths, mode, isFinished(motion) ? Infinity : most, options);
  const clip = lastSimilarity(previews, null, () => selfSimilarity(previews));
  const known = span && motion.kind === "art" && drawnPoses(motion.frames, span);
  if (known && known.length <= most) {
    // The period is known, so the curve is only for showing.
    const curve = mode === "loop" ? distancesByLag(clip, { start: 0, end: clip.count }) : [];
    return { ...arrange(known, options), cycle: cycleOf(mode, span, curve), notes: [] };
  }
  const { kind } = SOURCES[source];
  const drawn = previews.every(hasFewColors) ||
    kind === "drawn" && previews.some((_, t) => t > 0 && clip.same(0, t));
  const search = mode === "loop" ? findCycle : findAction;
  const found = span ? cycleOf(mode, span) : search(clip, drawn);
  // In a drawn action, empty frames at the end are a deliberate pause, so they are kept.
  const timed = kind === "drawn" && found.finding === "once" && !span;
  // A sentence may ask a model for two knocks, so only a clip of the user's own is cut to one.
  const first = kind === "recorded" && found.finding === "once" && !span && !drawn &&
    firstTime(clip, found);
  const cycle = { ...found, ...timed && { end: clip.count }, ...first };
  const pingpong = options.pingpong || !!cycle.turnsBack;
  const cyclic = mode === "loop" && cycle.finding !== "still" && !pingpong;
  const all = posesIn(clip, cycle, { drawn, lengths, cyclic });
  const thin = cyclic && !drawn ? resampleEvenly : resample;
  const poses = thin(drawn || cycle.finding === "loop" || cyclic ? all : holdEnds(all), {
    most: pingpong ? oneWay : most,
    cyclic,
    sharpness: drawn ? previews.map(() => 1) : clip.sharpness,
    change: cycle.finding === "once" ? clip.distance : undefined,
  });
  return {
    // The way back would have each hold at the wrong end of its step.
    ...arrange(poses, {
      ...options,
      pingpong,
      rhythm: options.rhythm && (drawn || !cycle.turnsBack),
    }),
    cycle,
    notes: first
      ? [`The clip plays its action again after frame ${first.end - 1}, which was left out.`]
      : notesOn(cycle, clip, options, kind === "generated"),
  };
}

/** The poses of a span in which a drawing that is held is one object. */
function drawnPoses(drawings: readonly Bitmap[], { start, end }: Span): Pose[] {
  const firsts = range(start, end).filter((t) => t === start || drawings[t] !== drawings[t - 1]);
  return firsts.map((frame, i) => ({ frame, hold: (firsts[i + 1] ?? end) - frame }));
}

/** A clip that is one period or action already. It is only thinned, to `most` frames. */
function allOf(
  lengths: readonly number[],
  mode: "loop" | "once",
  most: number,
  options: ChoiceOptions,
): Choice {
  const poses = resample(lengths.map((hold, frame) => ({ frame, hold })), {
    most,
    cyclic: mode === "loop" && !options.pingpong,
    sharpness: lengths.map(() => 1),
  });
  const note = `The clip's ${lengths.length} frames were thinned to ${poses.length}. ` +
    "A greater --frames keeps more.";
  return {
    ...arrange(poses, options),
    cycle: cycleOf(mode, { start: 0, end: lengths.length }),
    notes: poses.length < lengths.length ? [note] : [],
  };
}

/** The frames `keys`, and as many between them as `most` leaves room for, shared out evenly. */
function throughKeys(
  keys: readonly number[],
  count: number,
  mode: "loop" | "once",
  most: number,
  options: ChoiceOptions,
): Choice {
  const closed = keys.at(-1)! < count - 1;
  const stops = closed ? [...keys, count] : keys, ways = stops.length - 1;
  const spare = Math.max(0, Math.min(most, count) - keys.length);
  const poses = range(0, ways).flatMap((i) => {
    const span = stops[i + 1] - stops[i];
    const parts = Math.min(span, 1 + Math.floor(spare / ways) + Number(i < spare % ways));
    return range(0, parts).map((k) => ({
      frame: stops[i] + Math.round(k * span / parts),
      hold: 1,
    }));
  });
  if (!closed) poses.push({ frame: count - 1, hold: 1 });
  const note = `All ${keys.length} drawn poses are kept, though --frames asks for fewer.`;
  return {
    ...arrange(poses, options),
    cycle: cycleOf(mode, { start: 0, end: count }),
    notes: most < keys.length ? [note] : [],
  };
}

function byHand(pick: readonly number[], holds: readonly number[], options: ChoiceOptions): Choice {
  const count = holds.length;
  const missing = pick.find((index) => index >= count);
  if (missing !== undefined) {
    throw new InputError(`pick names frame ${missing}, but the clip has frames 0 to ${count - 1}.`);
  }
  const span = { start: Math.min(...pick), end: Math.max(...pick) + 1 };
  const frames = ascending(pick);
  return {
    ...arrange(pick.map((frame) => ({ frame, hold: holds[frame] })), options),
    stride: median(frames.slice(1).map((frame, i) => frame - frames[i])) || 1,
    cycle: cycleOf("by-hand", span),
    notes: [],
  };
}

/** Lengthens the first and last pose, which trimming cut to one frame, to the median hold. */
function holdEnds(poses: readonly Pose[]): Pose[] {
  const usual = median(poses.map(({ hold }) => hold));
  return poses.map((pose, i) =>
    i && i < poses.length - 1 ? pose : { ...pose, hold: Math.max(pose.hold, usual) }
  );
}

/** Puts poses in playing order. */
function arrange(poses: Pose[], options: ChoiceOptions): Omit<Choice, "cycle" | "notes"> {
  const out = options.reverse ? poses.toReversed() : poses;
  const played = options.pingpong ? [...out, ...out.slice(1, -1).reverse()] : out;
  return {
    picked: played.map(({ frame }) => frame),
    holds: played.map(({ hold }) => options.rhythm ? hold : 1),
    stride: mean(played.map(({ hold }) => hold)),
  };
}

function notesOn(
  { finding, start, end, turnsBack }: Cycle,
  clip: SelfSimilarity,
  options: ChoiceOptions,
  generated: boolean,
): string[] {
  if (finding === "still") {
    const advice = generated
      ? "another --seed, a livelier --action or --no-hold"
      : "--pick to name frames";
    return [`The clip does not move, so the result is one frame. Try ${advice}.`];
  }
  if (options.pingpong) return [];
  if (finding === "no-repeat") {
    const frames = `frames ${start} to ${end - 1}`;
    return [
      turnsBack
        ? `The clip never repeats, so ${frames} play there and back.`
        : `The clip never repeats, so ${frames} loop at their best seam.`,
    ];
  }
  const travels = finding === "loop" && end < clip.count &&
    clip.travel(start, end) > VISIBLE_TRAVEL;
  return travels && options.stabilize === "none"
    ? ["The subject travels, so it jumps back when the loop restarts. Try --stabilize drift."]
    : [];
}

function hasFewColors(frame: Bitmap): boolean {
  const colors = new Set<number>();
  let last = 0;
  for (const word of packedPixels(frame)) {
    if (word !== last && word >>> 24 && colors.add(word).size > DRAWN_COLORS) return false;
    last = word;
  }
  return true;
}
