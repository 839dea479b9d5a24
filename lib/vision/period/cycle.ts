/** Decides what a clip is (a loop, a single action, a still) and which span of it to use. */
import { mean, minBy, quantile, range } from "../../base/numbers.ts";
import {
  type Cut,
  exactPeriod,
  findCuts,
  MAX_PERIOD,
  type Repeat,
  roundOfDrawings,
} from "./period.ts";
import {
  actionSpan,
  amplitude,
  longestMotion,
  shotsOf,
  type Span,
  stepsIn,
  trimWaver,
} from "./segments.ts";
import { NOISE, type SelfSimilarity, SHARP_ENOUGH } from "./self_similarity.ts";

/** What the picker made of a clip. Only `loop` has a period. */
export type Finding = "loop" | "still" | "no-repeat" | "once" | "by-hand";

/** How a clip repeats, and the span of it that the frames come from. */
export interface Cycle extends Span {
  readonly finding: Finding;
  /** Clip frames in one period, whole or not, or `null` if no repeat was found or looked for. */
  readonly period: number | null;
  /** How unlike frames are at each lag, from 0: the period is a dip. */
  readonly distances: readonly number[];
  /** Other periods that the clip may have, the likeliest first. */
  readonly alternatives: readonly Repeat[];
  /** Set if a motion that never repeats is closed by playing it there and back. */
  readonly turnsBack?: boolean;
}

/** A motion repeats if frames a period apart differ by under this share of it, over half a period. */
const REPEATS = 0.35;
/** A seam is judged against the steps between this many frames of the loop. */
const SHOWN = 10;
/** A clip of up to this many frames more likely holds one cycle than several. */
const SHORT_VIDEO = 12;
const SHORT_DRAWN = 24;
/** How large the step from the last frame to the first may be, over a large step of the motion. */
const SEAM_RATIO = { video: 1.5, drawn: 2.5 };
/** A subject that keeps its pose is still unless it travels this many radii. */
const STILL_TRAVEL = 0.2;
/** A motion with no greater step than this is calm. Real walks take steps of 20 times the noise. */
const CALM_STEP = 8 * NOISE;
const MAX_ALTERNATIVES = 4;

/** Finds one period of the motion, or else the best fallback. `drawn` frames carry no noise. */
export function findCycle(clip: SelfSimilarity, drawn: boolean): Cycle {
  const whole = { start: 0, end: clip.count }, exact = exactPeriod(clip);
  if (exact === 1) return still(clip, whole);
  // What is not seen twice may be several periods with a glitch among them.
  const intact = exact && (clip.count >= 2 * exact || clip.count <= SHORT_DRAWN)
    ? { start: 0, end: exact }
    : drawn && clip.count > SHORT_DRAWN && roundOfDrawings(clip);
  if (intact) return cycleOf("loop", intact, distancesByLag(clip, whole));
  const shots = clip.count <= SHORT_VIDEO ? [whole] : shotsOf(clip, "loop");
  const moving = longestMotion(clip, shots), distances = distancesByLag(clip, moving);
  if (!drawn && amplitude(clip, moving) <= NOISE) return { ...still(clip, moving), distances };

  const cuts = shots.flatMap((shot) => findCuts(clip, shot)).sort((a, b) => a.cost - b.cost);
  const found = (finding: Finding, span: Span): Cycle => cycleOf(finding, span, distances, cuts);
  const best: Cut | undefined = cuts[0];
  const isCutToOne = clip.count <= (drawn ? SHORT_DRAWN : SHORT_VIDEO) ||
    drawn && !clip.same(best.start, best.start + best.period);
  if (isCutToOne && loopsBack(clip, drawn)) return found("loop", whole);
  if (!best) return found("no-repeat", whole);

  const span = { start: best.start, end: best.start + best.period }, period = best.length;
  const repeats = best.mismatch <= REPEATS && best.seen >= Math.min(SHOWN, period / 2);
  if (repeats || closes(clip, span)) return { ...found("loop", span), period };
  // A stride played backwards walks backwards, but a sway or a reach only returns.
  const far = farthestApart(clip, moving);
  const returns = clip.distance(span.start, span.end) < amplitude(clip, span) / 2;
  return returns && Math.max(...stepsIn(clip, span)) > CALM_STEP
    ? found("no-repeat", span)
    : { ...found("no-repeat", far), turnsBack: true };
}

/** Whether a span moves, and its seam is no greater than the steps between the frames that are shown. */
function closes(clip: SelfSimilarity, { start, end }: Span): boolean {
  const stride = Math.ceil((end - start) / SHOWN), seam = clip.distance(start, end);
  const steps = range(start, end - stride + 1).map((t) => clip.distance(t, t + stride));
  return seam <= quantile(steps, 0.75) && seam < amplitude(clip, { start, end }) / 3;
}

/** The part of a span that goes furthest from its first pose, and is no longer for little more. */
function farthestApart({ distance }: SelfSimilarity, { start, end }: Span): Span {
  const spans = range(start, end - 1).map((from) => {
    const to = minBy(
      range(from + 1, Math.min(end, from + MAX_PERIOD / 2)),
      (t) => -distance(from, t),
    );
    return { start: from, end: to + 1 };
  });
  return minBy(spans, (span) => -distance(span.start, span.end - 1)) ?? { start, end };
}

/** The span of a single action. */
export function findAction(clip: SelfSimilarity, drawn: boolean): Cycle {
  const moving = actionSpan(clip, drawn);
  const span = drawn ? moving : trimWaver(clip, moving);
  const keepsPose = drawn ? exactPeriod(clip) === 1 : amplitude(clip, span) <= NOISE;
  const stays = clip.travel(span.start, span.end - 1) < STILL_TRAVEL;
  return keepsPose && stays ? still(clip, span) : cycleOf("once", span);
}

/** Shares of an action's reach: within the first a pose was shown before, and beyond the second it acts. */
const AGAIN = 0.42, ACTS = 0.5;

/** The first time that an action is played, if the rest of its span only plays it again. */
export function firstTime(clip: SelfSimilarity, span: Span): Span | undefined {
  const reach = amplitude(clip, span), away = (t: number): number => clip.distance(span.start, t);
  const acts = range(span.start, span.end).filter((t) => away(t) > ACTS * reach);
  // It may end wherever it comes nearest to its first pose between two of its peaks.
  const returns = acts.slice(1).flatMap((t, i) =>
    t > acts[i] + 1 ? minBy(range(acts[i], t), away) : []
  );
  const last = returns.filter((t) => t < span.start + MAX_PERIOD).find((last) => {
    const isShown = (t: number): boolean =>
      range(span.start, last).some((u) => clip.distance(u, t) <= AGAIN * reach);
    const again = acts.filter((t) => t > last);
    return away(last) <= AGAIN * reach && 3 * again.length >= acts.length && again.every(isShown);
  });
  return last === undefined ? undefined : { start: span.start, end: last + 1 };
}

/** A finding on a span. Of the `repeats`, those with another period become its alternatives. */
export function cycleOf(
  finding: Finding,
  span: Span,
  distances: readonly number[] = [],
  repeats: readonly Repeat[] = [],
): Cycle {
  const period = finding === "loop" ? span.end - span.start : null;
  const alternatives = repeats.filter((other) =>
    Math.abs(other.period - (period ?? 0)) > 1 && other.mismatch < 1
  )
    .slice(0, MAX_ALTERNATIVES).map(({ period, start, mismatch }) => ({ period, start, mismatch }));
  return { finding, period, ...span, distances, alternatives };
}

/** The first sharp frame, since the earliest is the closest to the sprite; or else the sharpest. */
function still({ sharpness }: SelfSimilarity, span: Span): Cycle {
  const start = minBy(range(span.start, span.end), (t) => -Math.min(SHARP_ENOUGH, sharpness[t]));
  return cycleOf("still", { start, end: start + 1 });
}

/** Whether a clip's last frame leads to its first much as each frame leads to the next. */
function loopsBack(clip: SelfSimilarity, drawn: boolean): boolean {
  const steps = stepsIn(clip, { start: 0, end: clip.count }),
    seam = clip.distance(clip.count - 1, 0);
  return seam <= SEAM_RATIO[drawn ? "drawn" : "video"] * quantile(steps, 0.9);
}

/** The root mean square difference along each diagonal of the self-similarity matrix. */
export function distancesByLag({ distance }: SelfSimilarity, { start, end }: Span): number[] {
  return range(0, Math.min(MAX_PERIOD + 1, end - start))
    .map((lag) => Math.sqrt(mean(range(start, end - lag).map((t) => distance(t, t + lag)))));
}
