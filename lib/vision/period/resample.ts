/** Resamples a span of a clip in time: merges the frames of a held pose, then keeps a few poses. */
import { clamp, mean, median, minBy, quantile, range, sum, totals } from "../../base/numbers.ts";
import { type Span, stepsIn } from "./segments.ts";
import { NOISE, type SelfSimilarity, SHARP_ENOUGH } from "./self_similarity.ts";

/** A clip frame, and for how many clip frames its drawing stays. */
export interface Pose {
  readonly frame: number;
  readonly hold: number;
}

/**
 * Two video frames show one pose if they are within `distance` of each other, and within `share` of
 * the largest step in the `context` frames on each side, and have moved at most `travel` radii.
 */
const DUPLICATE = { distance: 12 * NOISE, share: 0.04, context: 6, travel: 0.03 };
/** How many clip frames off its time a pose may be taken, to avoid one that is all blur. */
const BLUR_COST = 4;
/** Gaps within this ratio get equal durations: 3 and 4 frames pass for even, but 2 and 3 limp. */
const EVEN_RATIO = 4 / 3;
/** A clip whose usual pose lasts this many frames shows drawings, and may fade between them. */
const HELD = 3;
/** The share of an action's frames that go by change. The rest go by time, so a slow part has some. */
const CHANGE_SHARE = 0.7;

/**
 * The distinct poses in a span. Frames that show the same one, as when a clip is animated on twos,
 * become the first clean one with a longer hold. `lengths` is how long each clip frame shows.
 */
export function posesIn(
  clip: SelfSimilarity,
  span: Span,
  { drawn, lengths, cyclic }: { drawn: boolean; lengths: readonly number[]; cyclic?: boolean },
): Pose[] {
  const runs = runsIn(clip, span, drawn);
  const usual = median(runs.flatMap((run) => run.map(() => run.length)));
  const held = !drawn && usual >= HELD && runs.length > 2;
  // A loop's ends may cut a held pose in two. It belongs to the loop if most of it lies there.
  const around = {
    start: Math.max(0, span.start - Math.ceil(2 * usual)),
    end: Math.min(clip.count, span.end + Math.ceil(2 * usual)),
  };
  const groups = held
    ? withFades(clip, cyclic ? runsIn(clip, around, drawn) : runs, usual)
    : runs.map((run) => [run]);
  const poses = groups.filter(([run]) => middleOf(run) >= span.start && middleOf(run) < span.end)
    .map((group) => ({
      frame: firstClean(clip, group[0], held),
      hold: sum(group.flat().map((t) => lengths[t])),
    }));
  // One that is held longer the first time can lie mostly within the loop at both ends.
  const excess = sum(poses.map(({ hold }) => hold)) - sum(lengths.slice(span.start, span.end));
  return 2 * excess > (poses.at(-1)?.hold ?? Infinity) ? poses.slice(0, -1) : poses;
}

const middleOf = (run: readonly number[]): number => run[run.length >> 1];

/** The frames of a span, in runs that each show one pose. */
function runsIn(clip: SelfSimilarity, { start, end }: Span, drawn: boolean): number[][] {
  const runs = [[start]];
  for (const t of range(start + 1, end)) {
    const run = runs.at(-1)!;
    if (clip.same(run[0], t) || (!drawn && isNearDuplicate(clip, run[0], t))) run.push(t);
    else runs.push([t]);
  }
  return runs;
}

/**
 * Each run with the cross-fade that follows it: brief runs between two held ones, nearer to both
 * than those are to each other. A smear or a strike is as brief, but lies off that way.
 */
function withFades({ distance }: SelfSimilarity, runs: number[][], usual: number): number[][][] {
  const groups: number[][][] = [];
  for (let i = 0; i < runs.length; i++) {
    const next = runs.findIndex((run, k) => k > i && run.length >= HELD);
    const brief = runs[i].length >= HELD && next > 0 ? runs.slice(i + 1, next) : [];
    const isBlend = (t: number): boolean => {
      const from = middleOf(runs[i]), to = middleOf(runs[next]);
      return Math.max(distance(from, t), distance(t, to)) <= distance(from, to) + NOISE;
    };
    const fade = 2 * brief.flat().length <= usual && brief.flat().every(isBlend) ? brief : [];
    groups.push([runs[i], ...fade]);
    i += fade.length;
  }
  return groups;
}

/** A pose is taken where it begins unless it is blurred there, so the picks keep the clip's pace. */
function firstClean(clip: SelfSimilarity, run: readonly number[], mayFade: boolean): number {
  const settled = run.filter((t) => !mayFade || clip.distance(t, middleOf(run)) <= NOISE);
  const best = quantile(settled.map((t) => clip.sharpness[t]), 1);
  return settled.find((t) => clip.sharpness[t] >= SHARP_ENOUGH * best)!;
}

function isNearDuplicate(clip: SelfSimilarity, first: number, t: number): boolean {
  if (clip.travel(first, t) > DUPLICATE.travel) return false;
  const steps = stepsIn(clip, {
    start: Math.max(0, t - DUPLICATE.context - 1),
    end: Math.min(clip.count, t + DUPLICATE.context + 1),
  });
  const limit = Math.min(DUPLICATE.distance, DUPLICATE.share * Math.max(...steps));
  return clip.distance(first, t) < limit;
}

/** How to thin poses. */
interface Thinning {
  readonly most: number;
  readonly cyclic: boolean;
  readonly sharpness: readonly number[];
  /** How unlike two clip frames are. With it, more poses are kept where they change more. */
  readonly change?: SelfSimilarity["distance"];
}

/**
 * At most `most` poses, evenly spread and sharp where there is a choice. The first pose stays, and
 * unless the poses are `cyclic`, so does the last. Each shows until the next, which keeps the pace.
 */
export function resample(
  poses: readonly Pose[],
  { most, cyclic, sharpness, change }: Thinning,
): Pose[] {
  if (poses.length <= most) return [...poses];
  const times = totals(poses.map(({ hold }) => hold));
  const places = change ? placesByChange(poses, times, change) : times;
  const keepsLast = !cyclic && most > 1;
  const interval = keepsLast ? places[poses.length - 1] / (most - 1) : places[poses.length] / most;
  const blurOf = (k: number): number => Math.max(0, SHARP_ENOUGH - sharpness[poses[k].frame]);
  const kept = [0];
  for (let i = 1; i < most; i++) {
    const candidates = keepsLast && i === most - 1
      ? [poses.length - 1]
      : range(kept[i - 1] + 1, poses.length - (most - i) + 1);
    const cost = (k: number): number => Math.abs(places[k] - i * interval) + BLUR_COST * blurOf(k);
    kept.push(minBy(candidates, cost));
  }
  const gaps = kept.map((k, i) => times[kept[i + 1] ?? poses.length] - times[k]);
  // Nothing follows the last pose to give it a gap, and it must not flash by.
  if (keepsLast) gaps[most - 1] = Math.max(gaps[most - 1], median(gaps.slice(0, -1)));
  const even = isEven(gaps);
  return kept.map((k, i) => ({ frame: poses[k].frame, hold: even ? mean(gaps) : gaps[i] }));
}

/** One period of a video in as many poses as divide it evenly, if over half of `most` do, else `most`. */
export function resampleEvenly(poses: readonly Pose[], thinning: Thinning): Pose[] {
  const { most } = thinning;
  const tries = range((most >> 1) + 1, most + 1).reverse()
    .map((most) => resample(poses, { ...thinning, most }));
  return tries.find((kept) => isEven(kept.map(({ hold }) => hold))) ?? withoutLimp(tries[0]);
}

/** A pose that takes more of a loop than this share is a rest, and no step of a gait. */
const REST = 0.3;

/** Poses of which none shows over twice as long as another, unless one is a rest. They last as long. */
function withoutLimp(poses: readonly Pose[]): Pose[] {
  const holds = poses.map(({ hold }) => hold), total = sum(holds), usual = mean(holds);
  if (Math.max(...holds) <= 2 * Math.min(...holds) || Math.max(...holds) > REST * total) {
    return [...poses];
  }
  const kept = holds.map((hold) => clamp(hold, usual / Math.SQRT2, usual * Math.SQRT2));
  return poses.map(({ frame }, i) => ({ frame, hold: kept[i] * total / sum(kept) }));
}

function isEven(gaps: readonly number[]): boolean {
  return Math.max(...gaps) <= EVEN_RATIO * Math.min(...gaps);
}

/** Where each pose lies on a timeline that is stretched where the pose changes, and as long in all. */
function placesByChange(
  poses: readonly Pose[],
  times: readonly number[],
  change: SelfSimilarity["distance"],
): number[] {
  const path = totals(
    poses.slice(1).map(({ frame }, k) => Math.sqrt(change(poses[k].frame, frame))),
  );
  const last = poses.length - 1, scale = times[last] / (path[last] || 1);
  return times.map((time, k) =>
    CHANGE_SHARE * scale * path[Math.min(k, last)] + (1 - CHANGE_SHARE) * time
  );
}
