import { mean, minBy, range } from "../../base/numbers.ts";
import { type Comparison, LONGEST } from "./compare.ts";
import { NOISE, type Span } from "./spans.ts";
import { fullStride } from "./stride.ts";

/** A period that the motion may have, and the best place to cut it out. */
export interface Repeat {
  readonly period: number;
  readonly start: number;
  /** How much frames a period apart differ, as a share of the motion between them. 0 is exact. */
  readonly mismatch: number;
}

/** The fewest frames that must come again before a repeat is believed. */
const LEAST_OVERLAP = 2;
/** Short periods are checked over this many frames, since a few match by chance. */
const EVIDENCE = 12;
/** What it costs to have seen only part of the period twice. */
const UNSEEN = 0.1;

/** A repeat, with the frames over which it was measured. */
export interface Fit extends Repeat {
  readonly window: Span;
  /** The mean distance from a frame in the window to those less than a period after it. */
  readonly motion: number;
  readonly cost: number;
}

/** The periods that a span may have, the likeliest first. */
export function findRepeats(clip: Comparison, span: Span): Repeat[] {
  const length = span.end - span.start, longest = Math.min(LONGEST, length - LEAST_OVERLAP);
  // The summed distance from each frame to all those less than the current lag ahead.
  const passed = new Float64Array(clip.count);
  const fits: Fit[] = [];
  for (let lag = 2; lag <= longest; lag++) {
    for (let t = span.start; t < span.end - lag; t++) passed[t] += clip.distance(t, t + lag - 1);
    fits.push(fitLag(clip, span, lag, (t) => passed[t] / (lag - 1)));
  }
  const dips = fits.filter(({ cost, mismatch }, i) =>
    mismatch < 1 && cost <= (fits[i - 1]?.cost ?? Infinity) &&
    cost < (fits[i + 1]?.cost ?? Infinity)
  ).sort((a, b) => a.cost - b.cost || a.period - b.period);
  if (!dips.length) return [];
  const best = fullStride(clip, span, dips);
  return [best, ...dips.filter((fit) => fit.period !== best.period)].map((fit) => ({
    period: fit.period,
    start: bestSeam(clip, fit),
    mismatch: fit.mismatch,
  }));
}

/** Finds the stretch in which a lag fits best, because the rhythm of a long clip changes. */
function fitLag(clip: Comparison, span: Span, lag: number, motion: (t: number) => number): Fit {
  const frames = range(span.start, span.end - lag), wanted = Math.max(lag, EVIDENCE);
  const size = Math.min(frames.length, wanted);
  let apart = 0, moved = 0, mismatch = Infinity, start = span.start, within = 0;
  for (const t of frames) {
    apart += clip.distance(t, t + lag), moved += motion(t);
    const first = t - size + 1;
    if (first < span.start) continue;
    const floor = size * NOISE / 20, share = (Math.max(0, apart) + floor) / (moved + floor);
    if (share < mismatch) mismatch = share, start = first, within = moved / size;
    apart -= clip.distance(first, first + lag), moved -= motion(first);
  }
  const cost = mismatch + UNSEEN * (1 - size / wanted);
  return {
    period: lag,
    start,
    mismatch,
    cost,
    motion: within,
    window: { start, end: start + size },
  };
}

/** The start whose neighbours best match those a period on, among sharp frames. */
function bestSeam({ distance, sharpness, count }: Comparison, { period, window }: Fit): number {
  const starts = range(window.start, window.end);
  const at = (t: number): number => t < 0 || t + period >= count ? NaN : distance(t, t + period);
  const usual = mean(starts.map(at));
  return minBy(starts, (t) => {
    const seam = mean([at(t - 1), at(t), at(t), at(t + 1)].filter((value) => !isNaN(value)));
    const blur = mean(sharpness.slice(t, t + period).map((sharp) => Math.max(0, 1 - sharp)));
    // A seam between twins would show one pose at both ends.
    const splits = t > 0 && distance(t - 1, t) < 0.1 * distance(t, t + 1);
    return seam / (usual || 1) + 10 * blur + (splits ? 5 : 0);
  });
}
