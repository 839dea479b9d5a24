import { clamp, quantile, range } from "../../base/numbers.ts";
import { BINS } from "./profile.ts";

/** The most that one cell may be wider or narrower than the usual one. */
const STRETCH = 0.45;
/** What it costs to stretch a cell by its whole width, where a strong edge gains 1. */
const STIFFNESS = 5;
/** Lines are placed to this share of a cell. */
const STEPS = 24;

/**
 * The lines of an uneven grid along one axis, covering `from` to `to`: the path over the edge
 * profile that meets the most edge while its steps stay near `cell`.
 */
export function gridLines(profile: Float32Array, cell: number, from: number, to: number): number[] {
  const unit = cell / STEPS,
    start = from - 2 * cell,
    count = Math.ceil((to - from) / unit) + 4 * STEPS;
  const gain = gains(profile, range(0, count).map((i) => start + i * unit), cell);
  const score = new Float64Array(count), previous = new Int32Array(count).fill(-1);
  const most = Math.floor(STRETCH * STEPS);
  for (let i = 0; i < count; i++) {
    let best = i < STEPS ? 0 : -Infinity;
    for (let off = -most; i >= STEPS && off <= most; off++) {
      const before = i - STEPS + off, total = score[before] - STIFFNESS * (off / STEPS) ** 2;
      if (before >= 0 && total > best) [best, previous[i]] = [total, before];
    }
    score[i] = best + gain[i];
  }
  const lines: number[] = [];
  const last = range(count - STEPS, count).reduce((a, b) => score[b] > score[a] ? b : a);
  for (let i = last; i >= 0; i = previous[i]) lines.unshift(start + i * unit);
  return lines;
}

/** How much edge lies at each place. The root keeps a long outline from outvoting an eye. */
function gains(profile: Float32Array, places: readonly number[], cell: number): number[] {
  const reach = Math.max(0.8, cell / 8) * BINS;
  const near = places.map((place) => {
    let total = 0;
    for (let bin = Math.ceil(place * BINS - reach); bin < place * BINS + reach; bin++) {
      total += (profile[bin] ?? 0) * (1 - Math.abs(bin - place * BINS) / reach);
    }
    return Math.sqrt(total);
  });
  const strong = quantile(near, 0.97) || Math.max(...near) || 1;
  return near.map((value) => clamp(value / strong, 0, 1.5));
}
