// One cost ranks every way to cut a loop out of a clip: each start, and each period, whole or not.
// It is a sum of logarithms, so that twice as good a match is worth the same in a calm clip and a
// wild one, and a few frames that do not match at all, at a glitch or a lead-in, cannot outvote it.

import { clamp, mean, minBy, range, totals } from "../../base/numbers.ts";
import { type Span, stepsIn } from "./segments.ts";
import { NOISE, type SelfSimilarity } from "./self_similarity.ts";

/** The longest period looked for, in frames. The bound keeps the time linear in a clip's length. */
export const MAX_PERIOD = 120;

/** A period that the motion may have, and the best place to cut it out. */
export interface Repeat {
  /** In whole frames. */
  readonly period: number;
  readonly start: number;
  /** How much frames a period apart differ, as a share of the motion between them. 0 is exact. */
  readonly mismatch: number;
}

/** A `Repeat` as the cost sees it. */
export interface Cut extends Repeat {
  readonly cost: number;
  /** The period, whole or not. */
  readonly length: number;
  /** How many frames are seen again a period later. */
  readonly seen: number;
}

/** The terms of the cost. They were fitted on the clips of tests/bench/period.ts and on real ones. */
const WEIGHTS = {
  /** Of the frames around the loop, the share that goes by how they change and not by how they look. */
  change: 0.67,
  /** How much less the changes can match halfway between two frames, since motion is not straight. */
  bend: 0.9,
  seam: 0.48,
  /** A slow motion that fills the clip eases out of its rest and into it, so the rest belongs to it. */
  breath: 0.45,
  /** A stride wins over its one step only by matching better, and two strides never do. */
  length: 0.13,
  /** A pause repeats as well as any motion, and would pass over a breath or a blink. */
  pause: 1.5,
  /** A fraction and a very short period fit by chance, the more so the shorter they are. */
  fraction: 2.2,
  brevity: 1.8,
  /** So does a seam around which nothing repeats, as around one glitch. */
  fluke: 30,
  blur: 2,
  /** Starting within a held pose would show it at both ends of the loop. */
  splitHold: 0.3,
};
/** The frames around a start that testify to its period. A long clip changes its tempo. */
const WINDOW = 28;
/** Testimony is weighed against this many frames that say nothing, and this many for each of the period. */
const DOUBT = { frames: 4.6, perFrame: 1.2 };
/** No match counts as better than this: a distance, a share of the motion, and a share of one step. */
const FLOOR = { distance: NOISE / 16, motion: 0.004, step: 0.2 };
/** Motion of less than this distance begins to count as a pause. A cat's blink has 40 times the noise. */
const PAUSE = 19 * NOISE;
/** The steps of a slow motion are under this share of it. Those of a walk are over a quarter. */
const SLOW = 0.15;
const MOST_CUTS = 6;
/** A step under this share of the next one lies within a held pose. */
const HOLD_SHARE = 0.1;

/** The best few periods of a shot, each at its best start. The best is first. */
export function findCuts(clip: SelfSimilarity, shot: Span): Cut[] {
  // For each frame, the summed distance to all those less than the current lag ahead.
  const ahead = new Float64Array(clip.count), whole: Cut[] = [];
  const cuts = range(2, Math.min(MAX_PERIOD + 1, shot.end - shot.start)).map((lag) => {
    for (let t = shot.start; t < shot.end - lag; t++) ahead[t] += clip.distance(t, t + lag - 1);
    const motionAt = (t: number): number => ahead[t] / (lag - 1);
    whole[lag] = bestCut(clip, shot, lag, false, motionAt);
    if (lag < 4 || shot.start + lag + 1 >= shot.end) return whole[lag];
    return minBy([whole[lag], bestCut(clip, shot, lag, true, motionAt)], ({ cost }) => cost);
  });
  return cuts.filter(({ cost }, i) => !(cost > cuts[i - 1]?.cost || cost >= cuts[i + 1]?.cost))
    .sort((a, b) => a.cost - b.cost).slice(0, MOST_CUTS).map((cut) => {
      if (cut.length === cut.period) return cut;
      const length = exactLength(clip, shot, cut.length);
      return { ...whole[length] ?? { ...cut, length, period: Math.round(length) }, cost: cut.cost };
    });
}

function bestCut(
  clip: SelfSimilarity,
  shot: Span,
  lag: number,
  isFractional: boolean,
  motionAt: (t: number) => number,
): Cut {
  const { distance, sharpness } = clip, starts = range(shot.start, shot.end - lag - +isFractional);
  const change = (a: number, b: number): number => changeDistance(clip, a, b);
  const apart = (measure: typeof distance, t: number, slack: number): number =>
    isFractional ? between(measure, t, t + lag, slack) : measure(t, t + lag);
  const usual = (from: number, to: number): number =>
    mean(starts.map((t) => distance(t + from, t + to)));
  const fraction = isFractional
    ? shareOf(usual(0, lag), usual(0, lag + 1), usual(lag, lag + 1))
    : 0;
  const looks = starts.map((t) => {
    const floor = FLOOR.distance + FLOOR.step * distance(t, t + 1), motion = motionAt(t);
    return Math.log((apart(distance, t, 1) + floor + FLOOR.motion * motion) / (motion + floor));
  });
  // A video warps slowly, so a pose may look more like itself three strides later than one. How it
  // changes from one frame to the next is nearly free of that.
  const changes = starts.map((start) => {
    const t = Math.min(start, starts.at(-1)! - 1), floor = 2 * FLOOR.distance;
    if (t < shot.start) return 0;
    const steps = distance(t, t + 1) + distance(t + lag, t + lag + 1);
    return Math.log(
      (apart(change, t, 1 + WEIGHTS.bend * 4 * fraction * (1 - fraction)) + floor +
        FLOOR.motion * steps) / (steps + floor),
    );
  });
  const testimony = totals(looks.map((look, i) => look + WEIGHTS.change * (changes[i] - look)));
  const blur = totals(sharpness.slice(shot.start, shot.end).map((sharp) => Math.max(0, 1 - sharp)));
  const seen = Math.min(WINDOW, starts.length);
  const windowAt = (i: number): number => clamp(i - WINDOW / 2, 0, starts.length - seen);
  const isOneBreath = lag === clip.count - 1 && mean(stepsIn(clip, shot)) < SLOW * motionAt(0);
  const costs = starts.map((t, i) =>
    (testimony[windowAt(i) + seen] - testimony[windowAt(i)]) /
      (seen + DOUBT.frames + DOUBT.perFrame * lag) +
    (WEIGHTS.seam + WEIGHTS.breath * +isOneBreath) * looks[i] +
    WEIGHTS.pause * Math.log1p(PAUSE / (motionAt(t) + FLOOR.distance)) +
    WEIGHTS.blur * (blur[i + lag] - blur[i]) / lag +
    WEIGHTS.splitHold * +(i > 0 && distance(t - 1, t) < HOLD_SHARE * distance(t, t + 1))
  );
  const best = minBy(range(0, starts.length), (i) => costs[i]);
  const mismatch = Math.exp(mean(looks.slice(windowAt(best), windowAt(best) + seen)));
  const cost = costs[best] + WEIGHTS.length * Math.log(lag) + WEIGHTS.brevity / lag ** 2 +
    (WEIGHTS.fraction * +isFractional + WEIGHTS.fluke * Math.max(0, mismatch - 0.7)) / lag;
  return {
    period: lag,
    start: starts[best],
    mismatch,
    cost,
    length: lag + +isFractional / 2,
    seen,
  };
}

/** How unlike the changes after two frames are. Distances are squares, so four give a dot product. */
function changeDistance({ distance }: SelfSimilarity, a: number, b: number): number {
  const product = distance(a, b + 1) + distance(a + 1, b) - distance(a, b) - distance(a + 1, b + 1);
  return Math.max(0, distance(a, a + 1) + distance(b, b + 1) - product);
}

/**
 * The distance from `a` to the nearest point on the way from `b` to the next frame. A `slack` of 1
 * takes that way for straight, and more allows for its bend.
 */
function between(measure: SelfSimilarity["distance"], a: number, b: number, slack: number): number {
  const from = measure(a, b), to = measure(a, b + 1), way = measure(b, b + 1);
  const share = shareOf(from, to, way);
  return Math.max(0, from + share * (to - from) - slack * share * (1 - share) * way);
}

/** How far along a `way` the point lies that is nearest to one at these distances from its ends. */
function shareOf(from: number, to: number, way: number): number {
  return clamp((from - to + way) / (2 * way || 1), 0, 1);
}

/** A multiple of a period tells its fraction if this many changes are seen again, this well. */
const TELLS = { changes: 4, mismatch: 0.7, multiples: 6 };
/** A fraction that adds up to fewer frames than this over a shot is one lost or doubled frame. */
const ONE_SLIP = 1.5;

/** A rough period to a fraction of a frame. Each multiple that the shot shows tells it more exactly. */
function exactLength(clip: SelfSimilarity, { start, end }: Span, length: number): number {
  const mismatchAt = (lag: number): number => {
    const frames = range(start, end - lag - 1);
    const steps = frames.map((t) => clip.distance(t, t + 1) + clip.distance(t + lag, t + lag + 1));
    return mean(frames.map((t) => changeDistance(clip, t, t + lag))) / mean(steps);
  };
  for (let times = 1; times <= TELLS.multiples; times++) {
    const near = times * length;
    if (near + 2 + TELLS.changes >= Math.min(MAX_PERIOD, end - start)) break;
    const lag = minBy([Math.floor(near), Math.ceil(near)], mismatchAt);
    const [before, at, after] = [lag - 1, lag, lag + 1].map(mismatchAt);
    if (times > 1 && at > TELLS.mismatch) break;
    length = (lag + clamp((before - after) / (2 * (before + after - 2 * at)) || 0, -0.5, 0.5)) /
      times;
  }
  const slips = Math.abs(length - Math.round(length)) * Math.min(MAX_PERIOD, end - start) / length;
  return slips < ONE_SLIP ? Math.round(length) : +length.toFixed(2);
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

/**
 * A span that shows each drawing of a clip once and then starts again. Around a lost or doubled
 * frame most others lie one frame more or less apart, and would outvote the true period.
 */
export function roundOfDrawings({ count, same }: SelfSimilarity): Span | undefined {
  const firsts: number[] = [];
  for (let t = 0; t < count && firsts.length <= MAX_PERIOD; t++) {
    if (!firsts.some((u) => same(u, t))) firsts.push(t);
  }
  const { length } = firsts,
    showsAll = (start: number): boolean =>
      firsts.every((u) => range(start, start + length).some((t) => same(u, t)));
  const start = range(0, count - length).find((t) => same(t, t + length) && showsAll(t));
  return start === undefined || count < 2 * length ? undefined : { start, end: start + length };
}
