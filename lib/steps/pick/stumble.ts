import { range } from "../../base/numbers.ts";
import { type Comparison, LONGEST } from "./compare.ts";
import type { Span } from "./spans.ts";

/**
 * A whole period of a clip that would repeat pixel for pixel, twice or more, but for one lost or
 * doubled frame. Such a clip also matches itself at a multiple of the period that is one off.
 */
export function periodBesideStumble(clip: Comparison): Span | undefined {
  const { count, same } = clip;
  for (let period = 2; period <= Math.min(LONGEST, count / 2); period++) {
    let broken = period;
    while (broken < count && same(broken - period, broken)) broken++;
    if (broken === count) return undefined;
    const fault = range(Math.max(1, broken - period), broken + 1).findLast((at) =>
      repeatsAcross(clip, period, at, -1) || same(at - 1, at) && repeatsAcross(clip, period, at, 1)
    );
    if (fault === undefined) continue;
    const start = fault >= period ? 0 : fault;
    return { start, end: start + period };
  }
}

/** Whether the frames from `at` on repeat, if `extra` frames have slipped in just there. */
function repeatsAcross(
  { count, same }: Comparison,
  period: number,
  at: number,
  extra: -1 | 1,
): boolean {
  for (let t = at; t < count; t++) {
    const earlier = t - period >= at ? t - period : t - period - extra;
    // The frame that was lost has nothing to match.
    if (earlier < 0 || extra < 0 && t - period === at - 1) continue;
    if (!same(earlier, t)) return false;
  }
  return true;
}
