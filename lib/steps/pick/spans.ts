import { clamp, median, minBy, range } from "../../base/numbers.ts";
import type { Comparison } from "./compare.ts";

/** Clip frames from `start` up to, but not including, `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Frames no further apart than this differ by noise and drift alone. */
export const NOISE = 0.0004;
/** A pose is at rest while it has gone less than this share of the way to its furthest. */
const RESTING = 0.02;
/** A cut is at least this large, and this many times any step of the motion near it. */
const CUT = 0.02;
const CUT_RATIO = 6;
const NEAR = 8;

/** The distance from each frame of a span to the next. */
export function stepsIn({ distance }: Comparison, { start, end }: Span): number[] {
  return range(start + 1, end).map((t) => distance(t - 1, t));
}

/** How far the motion in a span gets from one frame. */
export function reach({ distance }: Comparison, { start, end }: Span, from = start): number {
  return range(start, end).reduce((most, t) => Math.max(most, distance(from, t)), 0);
}

/**
 * Splits a clip where it jumps and never comes back. A single action may burst out of calm, so
 * there a jump must stand out from the motion on both sides, and for a loop on either.
 */
export function shotsOf(clip: Comparison, mode: "loop" | "once"): Span[] {
  const { count, distance, areas } = clip;
  const cuts = range(1, count).filter((t) => {
    if (distance(t - 1, t) < CUT || mode === "once" && !(areas[t - 1] && areas[t])) return false;
    const before = { start: Math.max(0, t - NEAR), end: t };
    const after = { start: t, end: Math.min(count, t + NEAR) };
    const sides = [before, after].map((side) => stepsIn(clip, side))
      .filter((steps) => steps.length > 2);
    // Drawings that are each held for a while jump as a cut does.
    if (mode === "once" && sides.every((steps) => median(steps) < 5 * NOISE)) return false;
    const largest = sides.map((steps) => Math.max(...steps));
    const least = CUT_RATIO * (mode === "once" ? Math.max(...largest) : Math.min(...largest));
    if (!sides.length || distance(t - 1, t) < least) return false;
    return range(Math.max(0, t - 4 * NEAR), t).every((a) =>
      range(t, Math.min(count, t + 4 * NEAR)).every((b) => distance(a, b) > Math.max(least, CUT))
    );
  });
  return [0, ...cuts].map((start, i) => ({ start, end: cuts[i] ?? count }));
}

/** A span without its still lead-in and tail, but for one frame of each. */
export function trimStill(clip: Comparison, span: Span): Span {
  const leaves = (frames: number[]): number => {
    const limit = clamp(RESTING * reach(clip, span, frames[0]), NOISE / 2, 5 * NOISE);
    return Math.max(0, frames.findIndex((t) => clip.distance(frames[0], t) > limit) - 1);
  };
  const start = span.start + leaves(range(span.start, span.end));
  return { start, end: span.end - leaves(range(start, span.end).reverse()) };
}

/** The part of a clip with the longest stretch of motion, without what is still around it. */
export function mainStretch(clip: Comparison, shots: readonly Span[]): Span {
  const moving = (span: Span): boolean => reach(clip, span) > NOISE;
  return minBy(
    shots.map((shot) => trimStill(clip, shot)),
    (span) => (span.start - span.end) * (moving(span) ? 1 : 0.1),
  );
}

/** A single action: from where it starts to just after the subject has gone, or to its rest. */
export function actionSpan(clip: Comparison, drawn: boolean): Span {
  const { areas, count } = clip;
  const { start, end } = drawn
    ? { start: 0, end: count }
    : mainStretch(clip, shotsOf(clip, "once"));
  const gone = areas.findLastIndex((area) => area > 0) + 1;
  return { start, end: Math.max(start + 1, Math.min(end, gone + 1)) };
}
