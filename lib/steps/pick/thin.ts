import { minBy, range, sum } from "../../base/numbers.ts";
import type { Pose } from "./poses.ts";

/** How many clip frames off its time a pose may be to avoid one with no sharpness at all. */
const BLUR_COST = 4;

/**
 * At most `most` poses, evenly spread in time and sharp where there is a choice. The first pose
 * stays, and unless the poses are `cyclic`, so does the last.
 */
export function thin(
  poses: readonly Pose[],
  { most, cyclic, sharpness }: { most: number; cyclic: boolean; sharpness: readonly number[] },
): Pose[] {
  if (poses.length <= most) return [...poses];
  const times = [0];
  for (const { hold } of poses) times.push(times.at(-1)! + hold);
  const total = times[poses.length], open = cyclic || most === 1;
  const step = open ? total / most : times[poses.length - 1] / (most - 1);
  const kept = [0];
  for (let i = 1; i < most; i++) {
    const free = range(kept[i - 1] + 1, poses.length - (most - i) + 1);
    const cost = (k: number): number =>
      Math.abs(times[k] - i * step) + BLUR_COST * Math.max(0, 0.95 - sharpness[poses[k].frame]);
    kept.push(!open && i === most - 1 ? poses.length - 1 : minBy(free, cost));
  }
  // Gaps of 2, 2 and 3 frames come from rounding, and would stutter. Only a pause is rhythm.
  const usual = total / poses.length, pause = Math.max(step, usual) * 1.25;
  const gaps = kept.map((k, i) => times[kept[i + 1] ?? poses.length] - times[k]);
  const pauses = kept.map((k, i) => poses.slice(k, kept[i + 1]).some(({ hold }) => hold > pause));
  const even = gaps.filter((_, i) => !pauses[i]);
  return kept.map((k, i) => ({
    frame: poses[k].frame,
    hold: pauses[i] ? gaps[i] : sum(even) / even.length,
  }));
}
