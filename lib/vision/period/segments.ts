/** Divides a clip in time: into shots at its cuts, and into motion and the stillness around it. */
import { clamp, median, minBy, quantile, range, sum } from "../../base/numbers.ts";
import { NOISE, type SelfSimilarity } from "./self_similarity.ts";

/** Clip frames from `start` up to, but not including, `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A subject is at rest until it has gone this share of the way to its furthest pose. */
const RESTING_SHARE = 0.02;
/** The greatest distance between two frames that show one held pose. */
const HELD_DISTANCE = 5 * NOISE;
/**
 * A subject only wavers while its steps, and its distance from where it rests, stay under these. Each
 * is a `usual` distance, kept between two shares of the action's greatest. A corpse in a video that
 * warps by most of a pixel takes steps of 1.5 times the noise, and strays by 25 times.
 */
const WAVER_STEP = { usual: 2.5 * NOISE, least: 0.04, most: 0.1 };
const WAVER_REACH = { usual: 36 * NOISE, least: 0.15, most: 0.4 };
/** However wild the action, a greater step is part of it, and so is travel of more radii. */
const WAVER_LIMIT = { step: 8 * NOISE, travel: 0.35 };
/** Wavering gets no further than this share of the way that it goes. */
const AIMLESS = 0.25;
/** A cut is a jump of at least this distance, and `CUT_RATIO` times the steps around it. */
const CUT_DISTANCE = 0.02;
const CUT_RATIO = 6;
/** The frames on each side of a jump whose steps it is compared with. */
const CUT_CONTEXT = 8;
/** No pose from this many frames before a cut may come back in as many after it. */
const NO_RETURN_FRAMES = 32;
/** In the choice of the longest shot, a still frame counts as this share of a moving one. */
const STILL_WEIGHT = 0.1;

/** The distance from each frame of a span to the next. */
export function stepsIn({ distance }: SelfSimilarity, { start, end }: Span): number[] {
  return range(start + 1, end).map((t) => distance(t - 1, t));
}

/** The greatest distance from one frame to any frame of a span. */
export function amplitude(clip: SelfSimilarity, { start, end }: Span, from = start): number {
  return range(start, end).reduce((most, t) => Math.max(most, clip.distance(from, t)), 0);
}

/** Splits a clip at its cuts, where the picture jumps and does not come back. */
export function shotsOf(clip: SelfSimilarity, mode: "loop" | "once"): Span[] {
  const cuts = range(1, clip.count).filter((t) => isCut(clip, t, mode));
  return [0, ...cuts].map((start, i) => ({ start, end: cuts[i] ?? clip.count }));
}

function isCut(clip: SelfSimilarity, t: number, mode: "loop" | "once"): boolean {
  const { count, distance, areas } = clip;
  const jump = distance(t - 1, t);
  if (jump < CUT_DISTANCE) return false;
  const sides = [
    stepsIn(clip, { start: Math.max(0, t - CUT_CONTEXT), end: t }),
    stepsIn(clip, { start: t, end: Math.min(count, t + CUT_CONTEXT) }),
  ].filter((steps) => steps.length > 2);
  if (!sides.length) return false;
  if (mode === "once") {
    const appearsOrVanishes = !areas[t - 1] || !areas[t];
    const betweenHeldPoses = sides.every((steps) => median(steps) < HELD_DISTANCE);
    if (appearsOrVanishes || betweenHeldPoses) return false;
  }
  // A single action may burst out of calm, so there a cut must dwarf the motion on both sides.
  const largest = sides.map((steps) => Math.max(...steps));
  const least = CUT_RATIO * (mode === "once" ? Math.max(...largest) : Math.min(...largest));
  if (jump < least) return false;
  const before = range(Math.max(0, t - NO_RETURN_FRAMES), t);
  const after = range(t, Math.min(count, t + NO_RETURN_FRAMES));
  return before.every((a) => after.every((b) => distance(a, b) > Math.max(least, CUT_DISTANCE)));
}

/** A span without its still lead-in and tail, but for one frame of each. */
function trimStill(clip: SelfSimilarity, span: Span): Span {
  const leadingStill = (frames: number[]): number => {
    const limit = clamp(RESTING_SHARE * amplitude(clip, span, frames[0]), NOISE / 2, HELD_DISTANCE);
    return Math.max(0, frames.findIndex((t) => clip.distance(frames[0], t) > limit) - 1);
  };
  const start = span.start + leadingStill(range(span.start, span.end));
  return { start, end: span.end - leadingStill(range(start, span.end).reverse()) };
}

/** A single action without the wavering before and after it, but for one frame of each. */
export function trimWaver(clip: SelfSimilarity, span: Span): Span {
  const limitOf = ({ usual, least, most }: typeof WAVER_STEP, greatest: number): number =>
    clamp(usual, least * greatest, most * greatest);
  const step = Math.min(WAVER_LIMIT.step, limitOf(WAVER_STEP, quantile(stepsIn(clip, span), 1)));
  const leadingWaver = (frames: number[]): number => {
    const reach = limitOf(WAVER_REACH, amplitude(clip, span, frames[0]));
    const steps = frames.slice(1).map((t, i) => clip.distance(frames[i], t));
    // A rest ends in a clear step.
    const last = Math.max(0, steps.findIndex((one) => one > step)),
      lead = frames.slice(0, last + 1);
    if (lead.some((t) => clip.travel(frames[0], t) > WAVER_LIMIT.travel)) return 0;
    // What creeps out of reach in one direction is a slow part of the action.
    const strays = Math.max(...lead.map((t) => clip.distance(frames[0], t)));
    const path = sum(steps.slice(0, last).map(Math.sqrt));
    return strays > reach && Math.sqrt(strays) > AIMLESS * path ? 0 : last;
  };
  const start = span.start + leadingWaver(range(span.start, span.end));
  return { start, end: span.end - leadingWaver(range(start, span.end).reverse()) };
}

/** The shot with the longest motion, without the stillness around that. */
export function longestMotion(clip: SelfSimilarity, shots: readonly Span[]): Span {
  const length = (span: Span): number =>
    (span.end - span.start) * (amplitude(clip, span) > NOISE ? 1 : STILL_WEIGHT);
  return minBy(shots.map((shot) => trimStill(clip, shot)), (span) => -length(span));
}

/** A single action: from its start until it comes to rest, or one frame after the subject has gone. */
export function actionSpan(clip: SelfSimilarity, drawn: boolean): Span {
  const { start, end } = drawn
    ? { start: 0, end: clip.count }
    : longestMotion(clip, shotsOf(clip, "once"));
  const firstEmpty = clip.areas.findLastIndex((area) => area > 0) + 1;
  return { start, end: Math.max(start + 1, Math.min(end, firstEmpty + 1)) };
}
