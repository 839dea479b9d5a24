import { minBy, range, sum } from "../../base/numbers.ts";
import type { Comparison } from "./compare.ts";
import { NOISE, type Span } from "./spans.ts";

/** A clip frame, and for how many clip frames its drawing stays. */
export interface Pose {
  readonly frame: number;
  readonly hold: number;
}

/** Twins differ by less than this share of the real steps near them. */
const TWIN = 0.02;
const NEAR = 6;
/** The most that a codec or a drifting picture changes a held drawing. */
const TWIN_NOISE = 4 * NOISE;

/**
 * The drawings in a span. Frames that show the same one, as when a clip is animated on twos,
 * become the sharpest of them with a longer hold. `lengths` is how long each clip frame shows.
 */
export function posesIn(
  clip: Comparison,
  { start, end }: Span,
  { drawn, lengths }: { drawn: boolean; lengths: readonly number[] },
): Pose[] {
  const { count, distance, sharpness } = clip, runs = [[start]];
  const twins = (first: number, t: number): boolean => {
    if (clip.same(first, t)) return true;
    if (drawn || clip.travel(first, t) > 0.03) return false;
    const steps = range(Math.max(1, t - NEAR), Math.min(count, t + NEAR + 1))
      .map((u) => distance(u - 1, u));
    return distance(first, t) < Math.min(TWIN_NOISE, TWIN * Math.max(...steps));
  };
  for (const t of range(start + 1, end)) {
    const run = runs.at(-1)!;
    if (twins(run[0], t)) run.push(t);
    else runs.push([t]);
  }
  return runs.map((run) => ({
    frame: minBy(run, (t) => -sharpness[t]),
    hold: sum(run.map((t) => lengths[t])),
  }));
}
