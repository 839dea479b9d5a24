/** Resamples a span of a clip in time: merges the frames of a held pose, then keeps a few poses. */
import { mean, minBy, range, sum } from "../../base/numbers.ts";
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
const DUPLICATE = { distance: 4 * NOISE, share: 0.02, context: 6, travel: 0.03 };
/** How many clip frames off its time a pose may be taken, to avoid one that is all blur. */
const BLUR_COST = 4;
/** A pose that is held this many times as long as the others is a pause. */
const PAUSE_RATIO = 1.25;

/**
 * The distinct poses in a span. Frames that show the same one, as when a clip is animated on twos,
 * become the sharpest of them with a longer hold. `lengths` is how long each clip frame shows.
 */
export function posesIn(
  clip: SelfSimilarity,
  { start, end }: Span,
  { drawn, lengths }: { drawn: boolean; lengths: readonly number[] },
): Pose[] {
  const runs = [[start]];
  for (const t of range(start + 1, end)) {
    const run = runs.at(-1)!;
    if (clip.same(run[0], t) || (!drawn && isNearDuplicate(clip, run[0], t))) run.push(t);
    else runs.push([t]);
  }
  return runs.map((run) => ({
    frame: minBy(run, (t) => -clip.sharpness[t]),
    hold: sum(run.map((t) => lengths[t])),
  }));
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

/**
 * At most `most` poses, evenly spread in time and sharp where there is a choice. The first pose
 * stays, and unless the poses are `cyclic`, so does the last.
 */
export function resample(
  poses: readonly Pose[],
  { most, cyclic, sharpness }: { most: number; cyclic: boolean; sharpness: readonly number[] },
): Pose[] {
  if (poses.length <= most) return [...poses];
  const times = [0];
  for (const { hold } of poses) times.push(times.at(-1)! + hold);
  const duration = times[poses.length];
  const keepsLast = !cyclic && most > 1;
  const interval = keepsLast ? times[poses.length - 1] / (most - 1) : duration / most;
  const blurOf = (k: number): number => Math.max(0, SHARP_ENOUGH - sharpness[poses[k].frame]);
  const kept = [0];
  for (let i = 1; i < most; i++) {
    const candidates = keepsLast && i === most - 1
      ? [poses.length - 1]
      : range(kept[i - 1] + 1, poses.length - (most - i) + 1);
    const cost = (k: number): number => Math.abs(times[k] - i * interval) + BLUR_COST * blurOf(k);
    kept.push(minBy(candidates, cost));
  }
  // Gaps of 2, 2 and 3 frames come from rounding and would stutter, so all but pauses are evened.
  const pause = Math.max(interval, duration / poses.length) * PAUSE_RATIO;
  const gaps = kept.map((k, i) => times[kept[i + 1] ?? poses.length] - times[k]);
  const paused = kept.map((k, i) => poses.slice(k, kept[i + 1]).some(({ hold }) => hold > pause));
  const evenGap = mean(gaps.filter((_, i) => !paused[i]));
  return kept.map((k, i) => ({ frame: poses[k].frame, hold: paused[i] ? gaps[i] : evenGap }));
}
