import { mean, range } from "../../base/numbers.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import { luma } from "../../image/color.ts";
import { crop } from "../../image/geometry.ts";
import { shrink } from "../../image/resize.ts";
import type { Placement } from "./layout.ts";

/** The share of all contrast that lies on the grid lines of an enlargement, beyond chance. */
const ON_LINES = 0.7;
/** A step in lightness up to this is noise, of which a large backdrop has more than the art has edges. */
const GRAIN = 10;
/** A picture has at least this many cells along its longer side. */
const FEWEST_CELLS = 6;
const LARGEST_CELL = 32;

/**
 * The grid of a picture that was enlarged by a whole factor, and then compressed or given noise.
 * The cell is 1 if there is none, unless one is `given`.
 */
export function wholeGrid(
  { width, height, data }: Bitmap,
  given?: number,
): Placement & { confidence: number } {
  const across = new Float64Array(width), down = new Float64Array(height);
  const light = new Float32Array(width * height);
  for (let i = 0; i < light.length; i++) {
    if (data[i * 4 + 3] >> 7) light[i] = luma(data[i * 4], data[i * 4 + 1], data[i * 4 + 2]) + 64;
  }
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      if (x) across[x] += Math.max(0, (light[i] - light[i - 1]) ** 2 - GRAIN ** 2);
      if (y) down[y] += Math.max(0, (light[i] - light[i - width]) ** 2 - GRAIN ** 2);
    }
  }
  const fits = (cell: number): boolean =>
    Math.max(width, height) >= FEWEST_CELLS * cell &&
    [across, down].every((profile) => phase(profile, cell).share > ON_LINES);
  const cell = given ?? range(2, LARGEST_CELL + 1).findLast(fits) ?? 1;
  const [x, y] = [across, down].map((profile) => phase(profile, cell));
  return { x: x.at, y: y.at, cell, confidence: Math.min(x.share, y.share) || 0 };
}

/** The mean of each cell of a `wholeGrid`. */
export function cellMeans(image: Bitmap, { x, y, cell }: Placement): Bitmap {
  return shrink(crop(image, { x, y, width: image.width - x, height: image.height - y }), cell);
}

function phase(profile: Float64Array, cell: number): { at: number; share: number } {
  const sums = new Array<number>(cell).fill(0);
  profile.forEach((contrast, at) => sums[at % cell] += contrast);
  const most = Math.max(...sums);
  return { at: sums.indexOf(most), share: (most / mean(sums) - 1) / (cell - 1) };
}
