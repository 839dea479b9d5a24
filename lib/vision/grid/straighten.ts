import { clamp, quantile, range } from "../../base/numbers.ts";
import { type Bitmap, type Box, createBitmap, packedPixels } from "../../image/bitmap.ts";
import { BINS, edgeProfiles } from "./edges.ts";
import type { Layout, Placement } from "./layout.ts";

/** The side of a straightened cell: enough to average the noise away. */
const CELL = 8;
/** The share of each cell that is kept. Its rim holds blur, and lines that missed the grid. */
const MIDDLE = 0.7;

/** Redraws the subject in `box`, whose cells are about `cell` wide, on an even grid. */
export function straighten(
  cutout: Bitmap,
  box: Box,
  cell: number,
): { image: Bitmap; layout: Layout } {
  const [across, down] = edgeProfiles(cutout);
  const spread = (lines: readonly number[]): number[] =>
    lines.slice(1).flatMap((end, i) =>
      range(0, CELL).map((n) =>
        lines[i] + (end - lines[i]) * (0.5 + MIDDLE * ((n + 0.5) / CELL - 0.5))
      )
    );
  const scene = packedPixels(cutout).every((word) => word >>> 24);
  const places = (profile: Float32Array, from: number, length: number): number[] => {
    const lines = gridLines(profile, cell, from, from + length);
    if (!scene) return spread(lines);
    // A scene keeps the cells that are mostly inside it, and no transparent rim.
    return spread(lines.filter((at) => at > -cell / 2 && at < length + cell / 2))
      .map((at) => clamp(at, 0, length - 1));
  };
  const xs = places(across, box.x, box.width), ys = places(down, box.y, box.height);
  const layout = { x: 0, y: 0, cell: CELL, width: xs.length / CELL, height: ys.length / CELL };
  return { image: pixelsAt(cutout, xs, ys), layout };
}

/** One pixel for each cell of an exact enlargement, part cells at its borders included. */
export function cellMiddles(image: Bitmap, { x, y, cell }: Placement): Bitmap {
  const middles = (origin: number, length: number): number[] => {
    const first = origin - Math.ceil((origin - 0.6) / cell) * cell;
    return range(0, Math.ceil((length - 0.6 - first) / cell))
      .map((n) => clamp(first + (n + 0.5) * cell, 0, length - 1));
  };
  return pixelsAt(image, middles(x, image.width), middles(y, image.height));
}

/** The pixels at some columns and rows. Those outside the image are transparent. */
function pixelsAt(image: Bitmap, xs: readonly number[], ys: readonly number[]): Bitmap {
  const result = createBitmap(xs.length, ys.length),
    from = packedPixels(image),
    to = packedPixels(result);
  ys.forEach((y, v) =>
    xs.forEach((x, u) => {
      const column = clamp(Math.floor(x), 0, image.width - 1);
      const row = clamp(Math.floor(y), 0, image.height - 1),
        word = from[row * image.width + column];
      const inside = column === Math.floor(x) && row === Math.floor(y);
      to[v * xs.length + u] = inside ? word : word & 0xffffff;
    })
  );
  return result;
}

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
function gridLines(profile: Float32Array, cell: number, from: number, to: number): number[] {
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
