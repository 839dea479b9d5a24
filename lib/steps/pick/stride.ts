import { mean, range } from "../../base/numbers.ts";
import type { Comparison } from "./compare.ts";
import type { Fit } from "./repeats.ts";
import { NOISE, type Span } from "./spans.ts";

/** Periods from this length on may be a fraction of a frame off. */
const INEXACT = 6;
/** A part this long may be a stride itself. A shorter one is more likely a step of an odd stride. */
const STRIDE = 10;
/** A difference below this share of the motion is no reason for a longer loop. */
const NEGLIGIBLE = 0.005;

/**
 * Tells the stride from its half and its double, among fits ranked by cost. Frames two strides
 * apart match no better than those one apart, whereas two steps apart they match better than one.
 */
export function fullStride(clip: Comparison, span: Span, fits: readonly Fit[]): Fit {
  const [best] = fits, rising = fits.toSorted((a, b) => a.period - b.period);
  const near = (fit: Fit): boolean => fit.cost < 2 * best.cost + 0.12;
  const shortest =
    rising.find((part) =>
      (near(part) || slipped(part, best) || part.period >= STRIDE && part.mismatch < 0.25) &&
      divides(part, best) && !beats(clip, span, best, part)
    ) ?? best;
  // A slip is no part of the motion, so it does not count against the loop.
  const slip = slipped(shortest, best);
  const mismatch = Math.min(shortest.mismatch, slip ? best.mismatch : 1);
  // A best that is many periods already leaves no reason to look beyond it.
  const longest = slip && best.period > 2 * shortest.period + 1 ? best.period : Infinity;
  const wholes = rising.filter((fit) => near(fit) && fit.period <= longest);
  // A part may fit best where its differences are brief, or the clip holds little over one stride.
  return wholes.reduce(
    (part, whole) => divides(part, whole) && beats(clip, span, whole, part) ? whole : part,
    { ...shortest, mismatch },
  );
}

/** A lost or doubled frame spoils the fit of a period, and not of a multiple that is one off. */
function slipped(part: Fit, whole: Fit): boolean {
  return [1, part.period - 1].includes(whole.period % part.period);
}

function divides(part: Fit, whole: Fit): boolean {
  const times = Math.round(whole.period / part.period), off = whole.period / times - part.period;
  return times > 1 && Math.abs(off) <= (part.period < INEXACT ? 0 : 0.7);
}

/** Whether a multiple of a period matches better than the period does, and not by chance. */
function beats({ distance }: Comparison, { end }: Span, whole: Fit, part: Fit): boolean {
  const frames = range(whole.window.start, whole.window.end);
  const times = Math.round(whole.period / part.period), exact = whole.period / times;
  // A period that fits well yields only to its double, and only on more than a glimpse of that.
  // An even multiple that is one off may be strides of two unlike steps.
  const multiple = whole.period % part.period === 0 || times % 2 === 1 && slipped(part, whole);
  const fits = part.period >= INEXACT && part.mismatch < 0.25 && multiple;
  if (fits && (times > 2 || 2 * frames.length < part.period)) return false;
  const slips = part.period < INEXACT ? [0] : [-1, 0, 1];
  const link = (from: number): number =>
    Math.min(...slips.map((slip) => distance(from, Math.min(end - 1, from + part.period + slip))));
  const wholes = frames.map((t) => distance(t, t + whole.period));
  const parts = frames.map((t) =>
    mean(range(0, times).map((k) => link(t + Math.round(k * exact))))
  );
  const wins = mean(frames.map((_, i) => +(wholes[i] < parts[i])));
  // A period of 12.5 frames matches better at 25, but only by what half a frame changes.
  const step = mean(frames.map((t) => distance(t, t + 1)));
  const rounding = part.period < STRIDE
    ? 0
    : 1.7 * step * Math.min(0.5, Math.abs(exact - part.period)) ** 2;
  const gain = (mean(parts) - rounding - NEGLIGIBLE * whole.motion - NOISE / 20) /
    (mean(wholes) || Number.MIN_VALUE);
  return wins >= 0.75 && gain > (frames.length < part.period ? 1.7 : 1.3) ||
    wins >= 0.45 && gain > 2.2;
}
