/**
 * Finds the period of a motion. A drawn clip may repeat pixel for pixel. In any other, each lag is
 * scored by how well frames that far apart match, and the periods are the local minima. The best of
 * them may still be half or twice the true one, the octave error of pitch detection: one step of a
 * walk looks much like the other.
 */
import { mean, minBy, range } from "../../base/numbers.ts";
import type { Span } from "./segments.ts";
import { NOISE, type SelfSimilarity } from "./self_similarity.ts";

/** The longest period looked for, in frames. The bound keeps the time linear in a clip's length. */
export const MAX_PERIOD = 120;

/** The fewest frames that must come again before a lag is tried. */
const MIN_OVERLAP = 2;
/** Short lags are scored over this many frames, since a few may match by chance. */
const MIN_WINDOW = 12;
/** The mismatch added to a lag of which nothing is seen twice; less in proportion to what is. */
const SHORT_WINDOW_PENALTY = 0.1;
/** A distance too small to mean anything. It keeps ratios of tiny distances from deciding. */
const DISTANCE_FLOOR = NOISE / 20;
/** A lag with less mismatch than this is a convincing period by itself. */
const GOOD_MISMATCH = 0.25;
/** A lag rivals the best if its cost is under `factor` times the best's, plus `margin`. */
const RIVAL = { factor: 2, margin: 0.12 };

/** From this many frames on, a period may be fractional, and off by `FRACTION_TOLERANCE` frames. */
const MIN_FRACTIONAL_PERIOD = 6;
const FRACTION_TOLERANCE = 0.7;
/** A lag of this many frames may be a full stride. A shorter one is more likely one step of it. */
const MIN_STRIDE = 10;
/** The distance that rounding a period causes, in steps of the motion per squared frame. */
const ROUNDING_COST = 1.7;
/** A difference below this share of the motion is no reason for a longer loop. */
const NEGLIGIBLE_SHARE = 0.005;
/**
 * A multiple replaces a period if it matches better in a share `wins` of the frames, and `gain`
 * times better on average: steadily, or by far. A window shorter than the period needs more gain.
 */
const STEADILY_BETTER = { wins: 0.75, gain: 1.3, shortWindowGain: 1.7 };
const FAR_BETTER = { wins: 0.45, gain: 2.2 };

/** What counts against a loop's first frame, in units of the mean distance across the seam. */
const SEAM_PENALTY = { blur: 10, splitHold: 5 };
/** A step under this share of the next one lies within a held pose. */
const HOLD_SHARE = 0.1;

/** A period that the motion may have, and the best place to cut it out. */
export interface Repeat {
  readonly period: number;
  readonly start: number;
  /** How much frames a period apart differ, as a share of the motion between them. 0 is exact. */
  readonly mismatch: number;
}

/** How well one lag fits as the period, in the window of frames where it fits best. */
interface LagFit {
  readonly lag: number;
  readonly window: Span;
  readonly mismatch: number;
  /** The mean distance from a frame in the window to those less than a lag after it. */
  readonly motion: number;
  /** The mismatch, with the penalty for a short window. */
  readonly cost: number;
}

/** The period of a clip that repeats pixel for pixel from its first frame to its last. */
export function exactPeriod({ count, same }: SelfSimilarity): number | undefined {
  if (count === 1) return 1;
  return range(1, Math.min(MAX_PERIOD + 1, count)).find((lag) => {
    for (let t = lag; t < count; t++) if (!same(t - lag, t)) return false;
    // A cycle may end on the poses that it began with, so a short overlap must show some motion.
    return count >= 2 * lag || range(1, count - lag).filter((t) => !same(t - 1, t)).length >= 2;
  });
}

/** An intact period of a clip that repeats pixel for pixel, but for one dropped or doubled frame. */
export function exactPeriodDespiteGlitch(clip: SelfSimilarity): Span | undefined {
  const { count, same } = clip;
  for (let period = 2; period <= Math.min(MAX_PERIOD, count / 2); period++) {
    let firstMismatch = period;
    while (firstMismatch < count && same(firstMismatch - period, firstMismatch)) firstMismatch++;
    if (firstMismatch === count) return undefined;
    const glitch = range(Math.max(1, firstMismatch - period), firstMismatch + 1).findLast((at) =>
      repeatsAfter(clip, period, at, "dropped") ||
      (same(at - 1, at) && repeatsAfter(clip, period, at, "doubled"))
    );
    if (glitch === undefined) continue;
    const start = glitch >= period ? 0 : glitch;
    return { start, end: start + period };
  }
}

/** Whether the frames from `at` on repeat exactly, supposing that a frame glitched just there. */
function repeatsAfter(
  { count, same }: SelfSimilarity,
  period: number,
  at: number,
  glitch: "dropped" | "doubled",
): boolean {
  const lagAcross = glitch === "dropped" ? period - 1 : period + 1;
  for (let t = at; t < count; t++) {
    const earlier = t - (t - period >= at ? period : lagAcross);
    const twinWasDropped = glitch === "dropped" && t - period === at - 1;
    if (earlier >= 0 && !twinWasDropped && !same(earlier, t)) return false;
  }
  return true;
}

/** The periods that a span may have, the likeliest first. */
export function findRepeats(clip: SelfSimilarity, span: Span): Repeat[] {
  const maxLag = Math.min(MAX_PERIOD, span.end - span.start - MIN_OVERLAP);
  // For each frame, the summed distance to all those less than the current lag ahead.
  const cumulative = new Float64Array(clip.count);
  const fits: LagFit[] = [];
  for (let lag = 2; lag <= maxLag; lag++) {
    for (let t = span.start; t < span.end - lag; t++) {
      cumulative[t] += clip.distance(t, t + lag - 1);
    }
    fits.push(fitLag(clip, span, lag, (t) => cumulative[t] / (lag - 1)));
  }
  const minima = fits.filter(({ cost, mismatch }, i) =>
    mismatch < 1 && cost <= (fits[i - 1]?.cost ?? Infinity) &&
    cost < (fits[i + 1]?.cost ?? Infinity)
  ).sort((a, b) => a.cost - b.cost || a.lag - b.lag);
  if (!minima.length) return [];
  const best = fundamental(clip, span, minima);
  return [best, ...minima.filter(({ lag }) => lag !== best.lag)]
    .map((fit) => ({ period: fit.lag, start: bestStart(clip, fit), mismatch: fit.mismatch }));
}

/** Slides a window along the span to where a lag fits best, since a long clip changes its tempo. */
function fitLag(
  { distance }: SelfSimilarity,
  span: Span,
  lag: number,
  motionAt: (t: number) => number,
): LagFit {
  const fullSize = Math.max(lag, MIN_WINDOW);
  const size = Math.min(span.end - lag - span.start, fullSize);
  const floor = size * DISTANCE_FLOOR;
  let best = { start: span.start, mismatch: Infinity, motion: 0 };
  let distanceSum = 0;
  let motionSum = 0;
  for (let t = span.start; t < span.end - lag; t++) {
    distanceSum += distance(t, t + lag);
    motionSum += motionAt(t);
    const start = t - size + 1;
    if (start < span.start) continue;
    const mismatch = (Math.max(0, distanceSum) + floor) / (motionSum + floor);
    if (mismatch < best.mismatch) best = { start, mismatch, motion: motionSum / size };
    distanceSum -= distance(start, start + lag);
    motionSum -= motionAt(start);
  }
  const { start, mismatch, motion } = best;
  const cost = mismatch + SHORT_WINDOW_PENALTY * (1 - size / fullSize);
  return { lag, window: { start, end: start + size }, mismatch, motion, cost };
}

/**
 * Tells the true period from its fractions and multiples, among fits ranked by cost. Frames two
 * strides apart match no better than those one stride apart, whereas frames two steps apart match
 * better than those one step apart. So go down to the shortest plausible divisor of the best fit,
 * and then up again for as long as a multiple is clearly better.
 */
function fundamental(clip: SelfSimilarity, span: Span, fits: readonly LagFit[]): LagFit {
  const [best] = fits;
  const byLag = fits.toSorted((a, b) => a.lag - b.lag);
  const isRival = (fit: LagFit): boolean => fit.cost < RIVAL.factor * best.cost + RIVAL.margin;
  const isPlausible = (fit: LagFit): boolean =>
    isRival(fit) || offByOne(fit, best) || (fit.lag >= MIN_STRIDE && fit.mismatch < GOOD_MISMATCH);
  const shortest =
    byLag.find((fit) =>
      isPlausible(fit) && divides(fit, best) && !multipleIsBetter(clip, span, best, fit)
    ) ?? best;
  // A dropped or doubled frame is no part of the motion, so it does not count against the loop.
  const glitched = offByOne(shortest, best);
  let chosen = { ...shortest, mismatch: Math.min(shortest.mismatch, glitched ? best.mismatch : 1) };
  // If the best fit already spans more than two periods, nothing longer needs to be tried.
  const maxLag = glitched && best.lag > 2 * shortest.lag + 1 ? best.lag : Infinity;
  for (const fit of byLag.filter((fit) => isRival(fit) && fit.lag <= maxLag)) {
    if (divides(chosen, fit) && multipleIsBetter(clip, span, fit, chosen)) chosen = fit;
  }
  return chosen;
}

/** Whether a lag is one frame off a multiple of another, as a dropped or doubled frame makes it. */
function offByOne(base: LagFit, multiple: LagFit): boolean {
  return [1, base.lag - 1].includes(multiple.lag % base.lag);
}

function divides(base: LagFit, multiple: LagFit): boolean {
  const times = Math.round(multiple.lag / base.lag);
  const tolerance = base.lag < MIN_FRACTIONAL_PERIOD ? 0 : FRACTION_TOLERANCE;
  return times > 1 && Math.abs(multiple.lag / times - base.lag) <= tolerance;
}

/** Whether a multiple of a lag matches better than the lag does, and not by chance. */
function multipleIsBetter(
  { distance }: SelfSimilarity,
  { end }: Span,
  multiple: LagFit,
  base: LagFit,
): boolean {
  const frames = range(multiple.window.start, multiple.window.end);
  const times = Math.round(multiple.lag / base.lag);
  const fractionalLag = multiple.lag / times;
  const mayBeFractional = base.lag >= MIN_FRACTIONAL_PERIOD;
  // An even multiple that is one frame off is not put down to a glitch: it may be a stride whose
  // two steps differ in length.
  const isWhole = multiple.lag % base.lag === 0 || (times % 2 === 1 && offByOne(base, multiple));
  // A convincing period gives way only to its double, seen over at least half a period.
  const convincing = mayBeFractional && base.mismatch < GOOD_MISMATCH && isWhole;
  if (convincing && (times > 2 || 2 * frames.length < base.lag)) return false;

  const baseLags = mayBeFractional ? [base.lag - 1, base.lag, base.lag + 1] : [base.lag];
  const baseDistance = (t: number): number =>
    Math.min(...baseLags.map((lag) => distance(t, Math.min(end - 1, t + lag))));
  const atBase = frames.map((t) =>
    mean(range(0, times).map((k) => baseDistance(t + Math.round(k * fractionalLag))))
  );
  const atMultiple = frames.map((t) => distance(t, t + multiple.lag));
  const wins = frames.filter((_, i) => atMultiple[i] < atBase[i]).length / frames.length;
  // A period of 12.5 frames matches better at 25, but only by what half a frame changes.
  const step = mean(frames.map((t) => distance(t, t + 1)));
  const fraction = Math.min(0.5, Math.abs(fractionalLag - base.lag));
  const rounding = base.lag < MIN_STRIDE ? 0 : ROUNDING_COST * step * fraction ** 2;
  const gain = (mean(atBase) - rounding - NEGLIGIBLE_SHARE * multiple.motion - DISTANCE_FLOOR) /
    (mean(atMultiple) || Number.MIN_VALUE);
  const steadyGain = STEADILY_BETTER[frames.length < base.lag ? "shortWindowGain" : "gain"];
  return (wins >= STEADILY_BETTER.wins && gain > steadyGain) ||
    (wins >= FAR_BETTER.wins && gain > FAR_BETTER.gain);
}

/** Where to start the loop so that its seam shows least and its frames are sharp. */
function bestStart(
  { distance, sharpness, count }: SelfSimilarity,
  { lag, window }: LagFit,
): number {
  const starts = range(window.start, window.end);
  const seamAt = (t: number): number => distance(t, t + lag);
  const usualSeam = mean(starts.map(seamAt)) || 1;
  return minBy(starts, (t) => {
    const around = [t - 1, t, t, t + 1].filter((u) => u >= 0 && u + lag < count);
    const blur = mean(sharpness.slice(t, t + lag).map((sharp) => Math.max(0, 1 - sharp)));
    // Starting in the middle of a held pose would show that pose at both ends of the loop.
    const splitsHold = t > 0 && distance(t - 1, t) < HOLD_SHARE * distance(t, t + 1);
    return mean(around.map(seamAt)) / usualSeam + SEAM_PENALTY.blur * blur +
      (splitsHold ? SEAM_PENALTY.splitHold : 0);
  });
}
