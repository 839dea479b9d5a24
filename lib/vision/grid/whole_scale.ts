import { type Bitmap, packedPixels } from "../../image/bitmap.ts";
import { commonFactor } from "./exact_grid.ts";

/** Fewer changes from one row or column to the next are a few flat blocks, at any size. */
const ENOUGH_LINES = 6;
/** No sprite is shorter than this along its longer side. */
const FEWEST_PIXELS = 5;

/** The whole factor by which a trimmed picture with hard alpha was enlarged; 1 if it was not. */
export function wholeScale(image: Bitmap): number {
  const { width, height } = image, pixels = packedPixels(image);
  const columns = new Uint8Array(width), rows = new Uint8Array(height);
  let scale = commonFactor(width, height), lines = 0;
  const mark = (marks: Uint8Array, at: number): void => {
    marks[at] = 1;
    lines++;
    scale = commonFactor(scale, at);
  };
  for (let y = 0, i = 0; y < height && scale > 1; y++) {
    for (let x = 0; x < width; x++, i++) {
      if (x && !columns[x] && pixels[i] !== pixels[i - 1]) mark(columns, x);
      if (y && !rows[y] && pixels[i] !== pixels[i - width]) mark(rows, y);
    }
  }
  return lines >= ENOUGH_LINES && Math.max(width, height) / scale >= FEWEST_PIXELS ? scale : 1;
}
