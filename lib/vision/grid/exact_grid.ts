import { minBy, range } from "../../base/numbers.ts";
import { type Bitmap, packedPixels } from "../../image/bitmap.ts";
import type { Placement } from "./layout.ts";

/** A few flat blocks fit many grids, and may as well be art at its native size. */
const ENOUGH_LINES = 7;
/** No sprite is shorter than this along its longer side. */
const FEWEST_PIXELS = 5;

/**
 * The grid of pictures that were enlarged by nearest neighbour, by 2 or more, whole or not;
 * `undefined` for native art and for anything blurred or noisy.
 */
export function exactGrid(frames: readonly Bitmap[]): Placement | undefined {
  const lines = changes(frames);
  if (!lines || lines[0].length + lines[1].length < ENOUGH_LINES) return undefined;
  const gaps = lines.flatMap((at) => at.slice(1).map((line, i) => line - at[i]));
  const whole = gaps.reduce(gcd), [x = 0, y = 0] = lines.map((at) => at[0]);
  if (whole > 1) return { x, y, cell: whole };
  // Enlarging by a fraction rounds each line, so all lie within one pixel of an even grid.
  const least = Math.min(...gaps), { width, height } = frames[0];
  const step = 0.02 * least / Math.max(width, height);
  const cells = range(0, Math.ceil(2 / step)).map((n) => least + 1 - n * step).filter((c) => c > 2);
  const spread = (cell: number): number => Math.max(...lines.map((at) => fit(at, cell).spread));
  const cell = minBy(cells, spread);
  // Width and height may have been rounded apart, which adds a little.
  if (spread(cell) > Math.max(1.02, cell / 2)) return undefined;
  return { x: fit(lines[0], cell).origin, y: fit(lines[1], cell).origin, cell };
}

/** The whole factor by which a trimmed picture with hard alpha was enlarged; 1 if it was not. */
export function wholeScale(image: Bitmap): number {
  const { width, height } = image;
  const lines = changes([image])?.flat() ?? [];
  // The picture's own edges are grid lines too, so one line fewer is enough.
  if (lines.length < ENOUGH_LINES - 1) return 1;
  const scale = [width, height, ...lines].reduce(gcd);
  return Math.max(width, height) / scale >= FEWEST_PIXELS ? scale : 1;
}

/** The columns and rows that differ from the one before, unless two of them are neighbours. */
function changes(frames: readonly Bitmap[]): number[][] | undefined {
  const { width, height } = frames[0];
  const columns = new Uint8Array(width + 1), rows = new Uint8Array(height + 1);
  const differ = (a: number, b: number): boolean => a !== b && (a | b) >>> 24 > 0;
  for (const pixels of frames.map(packedPixels)) {
    for (let y = 0, i = 0; y < height; y++) {
      for (let x = 0; x < width; x++, i++) {
        if (x && differ(pixels[i], pixels[i - 1])) {
          if (columns[x - 1] || columns[x + 1]) return undefined;
          columns[x] = 1;
        }
        if (y && differ(pixels[i], pixels[i - width])) {
          if (rows[y - 1] || rows[y + 1]) return undefined;
          rows[y] = 1;
        }
      }
    }
  }
  return [columns, rows].map((marks) => range(0, marks.length).filter((at) => marks[at]));
}

/** The even grid of a cell size through some lines, and how widely they scatter about it. */
function fit(lines: readonly number[], cell: number): { origin: number; spread: number } {
  let low = 0, high = 0, cells = 0;
  for (let i = 1; i < lines.length; i++) {
    cells += Math.max(1, Math.round((lines[i] - lines[0] - (low + high) / 2) / cell - cells));
    const off = lines[i] - lines[0] - cells * cell;
    low = Math.min(low, off);
    high = Math.max(high, off);
  }
  return { origin: (lines[0] ?? 0) + (low + high) / 2, spread: high - low };
}

function gcd(a: number, b: number): number {
  return b ? gcd(b, a % b) : a;
}
