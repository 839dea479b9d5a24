import { mean, minBy, quantile, range } from "../../base/numbers.ts";
import { type Comparison, LONGEST } from "./compare.ts";
import { findRepeats, type Repeat } from "./repeats.ts";
import {
  actionSpan,
  mainStretch,
  NOISE,
  reach,
  shotsOf,
  type Span,
  stepsIn,
  trimStill,
} from "./spans.ts";
import { periodBesideStumble } from "./stumble.ts";

/** What the picker made of a clip. Only `loop` has a period. */
export type Finding = "loop" | "still" | "no-repeat" | "once" | "by-hand";

/** How a clip repeats, and the span of it that the frames come from. */
export interface Cycle extends Span {
  readonly finding: Finding;
  /** Clip frames in one period, or `null` if no repeat was found or looked for. */
  readonly period: number | null;
  /** How unlike frames are at each distance in time, from 0: the period is a dip. */
  readonly distances: readonly number[];
  /** Other periods that the clip may have, the likeliest first. */
  readonly alternatives: readonly Repeat[];
}

/** Frames a period apart may differ by this share of the motion and still make a loop. */
const LOOP_MISMATCH = 0.3;
/** No clip this short is taken for several cycles of a video. */
const SHORT = 12;
const SHORT_DRAWN = 24;
const MOST_ALTERNATIVES = 4;

/** Finds one period of the motion, or else the best fallback. `drawn` frames carry no noise. */
export function findCycle(clip: Comparison, drawn: boolean): Cycle {
  const { count } = clip, whole = { start: 0, end: count };
  const lag = exactPeriod(clip);
  if (lag === 1) return still(clip, whole);
  // A short drawn clip may hold or skip a frame on purpose.
  const doubtful = lag ? count < 2 * lag : count > SHORT_DRAWN;
  const exact = doubtful && periodBesideStumble(clip) || (lag ? { start: 0, end: lag } : undefined);
  const shots = exact || count <= SHORT ? [whole] : shotsOf(clip, "loop");
  const main = mainStretch(clip, shots), distances = distancesIn(clip, exact ? whole : main);
  const found = (finding: Finding, span: Span, others: readonly Repeat[] = []): Cycle => {
    const period = finding === "loop" ? span.end - span.start : null;
    const alternatives = others.filter((other) => other.period !== period)
      .slice(0, MOST_ALTERNATIVES);
    return { finding, period, ...span, distances, alternatives };
  };
  if (exact) return found("loop", exact);
  if (!drawn && reach(clip, main) <= NOISE) return { ...still(clip, main), distances };

  const ranked = shots.map((shot) => findRepeats(clip, trimStill(clip, shot)))
    .filter((repeats) => repeats.length).sort((a, b) => a[0].mismatch - b[0].mismatch).flat();
  const best = ranked[0]?.mismatch <= LOOP_MISMATCH ? ranked[0] : undefined;
  const again = best && clip.same(best.start, best.start + best.period);
  const short = count <= (drawn ? SHORT_DRAWN : SHORT);
  if ((short || drawn && !again) && closes(clip, whole, drawn ? 2.5 : 1.5)) {
    return found("loop", whole, ranked);
  }
  if (best) return found("loop", { start: best.start, end: best.start + best.period }, ranked);
  if (short) return found("no-repeat", whole, ranked);
  // One cycle and no more, perhaps between two rests.
  if (closes(clip, main, 1.5)) return found("loop", main, ranked);
  return found("no-repeat", leastJump(clip, main), ranked);
}

/** The span of a single action. */
export function findAction(clip: Comparison, drawn: boolean): Cycle {
  const span = actionSpan(clip, drawn);
  const frozen = drawn ? exactPeriod(clip) === 1 : reach(clip, span) <= NOISE;
  if (frozen && clip.travel(span.start, span.end - 1) < 0.2) return still(clip, span);
  return { finding: "once", period: null, ...span, distances: [], alternatives: [] };
}

function still({ sharpness }: Comparison, span: Span): Cycle {
  // The earliest frame is the closest to the sprite, so a later one must be clearly sharper.
  const start = minBy(range(span.start, span.end), (t) => -Math.min(0.95, sharpness[t]));
  return { finding: "still", period: null, start, end: start + 1, distances: [], alternatives: [] };
}

/** The period of a clip that repeats pixel for pixel from its first frame to its last. */
function exactPeriod({ count, same }: Comparison): number | undefined {
  if (count === 1) return 1;
  return range(1, Math.min(LONGEST + 1, count)).find((lag) => {
    for (let t = lag; t < count; t++) if (!same(t - lag, t)) return false;
    // A cycle may end on the poses that it began with, so a short overlap proves nothing.
    return count >= 2 * lag || range(1, count - lag).filter((t) => !same(t - 1, t)).length >= 2;
  });
}

/** Whether a span's last frame leads to its first much as each frame leads to the next. */
function closes(clip: Comparison, span: Span, tolerance: number): boolean {
  const steps = stepsIn(clip, span), jump = clip.distance(span.end - 1, span.start);
  if (steps.length < 2) return steps.length === 1;
  // Where every frame is as far from the next as from any other, there is noise and no path.
  const wanders = steps.length < SHORT_DRAWN || reach(clip, span) > 2 * mean(steps);
  const returns = steps.length < SHORT || jump < 0.5 * reach(clip, span) || tolerance > 2;
  return wanders && returns && jump <= tolerance * quantile(steps, 0.9);
}

/** The long part of a span whose ends are closest, for the motion that it holds. */
function leastJump(clip: Comparison, { start, end }: Span): Span {
  const longest = Math.min(LONGEST, end - start);
  let best = { start, end: start + longest }, lowest = Infinity;
  for (let from = start; from < end; from++) {
    let furthest = NOISE;
    for (let length = 2; length <= Math.min(longest, end - from); length++) {
      const jump = clip.distance(from, from + length - 1);
      furthest = Math.max(furthest, jump);
      const cost = jump / furthest - length / longest;
      if (2 * length < longest || cost >= lowest) continue;
      lowest = cost, best = { start: from, end: from + length };
    }
  }
  return best;
}

function distancesIn({ distance }: Comparison, { start, end }: Span): number[] {
  return range(0, Math.min(LONGEST + 1, end - start))
    .map((lag) => Math.sqrt(mean(range(start, end - lag).map((t) => distance(t, t + lag)))));
}
