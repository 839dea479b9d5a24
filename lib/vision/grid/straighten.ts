import { clamp, range } from "../../base/numbers.ts";
import { type Bitmap, type Box, createBitmap, packedPixels } from "../../image/bitmap.ts";
import { gridLines } from "./grid_lines.ts";
import type { Layout } from "./layout.ts";
import type { Placement } from "./placement.ts";
import { edgeProfiles } from "./profile.ts";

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
