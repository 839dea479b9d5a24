import { median, range } from "../../base/numbers.ts";
import type { Bitmap, Box } from "../../image/bitmap.ts";
import { distance, type Rgb } from "../../image/color.ts";
import { colorAt } from "./border.ts";

/** The brightest channel of a pixel in a black bar. */
const BLACK = 36;

/** The part of a frame inside its black bars: all of it when there are none. */
export function insideLetterbox(frame: Bitmap): Box {
  const { width, height, data } = frame, whole = { x: 0, y: 0, width, height };
  const line = (from: number, step: number, length: number): Rgb[] =>
    range(0, 32).map((k) => colorAt(data, from + step * Math.floor((k + 0.5) * length / 32)));
  const left = barDepth((k) => line(k, width, height), width);
  const right = barDepth((k) => line(width - 1 - k, width, height), width);
  const top = barDepth((k) => line(k * width, 1, width), height);
  const bottom = barDepth((k) => line((height - 1 - k) * width, 1, width), height);
  const box = { x: left, y: top, width: width - left - right, height: height - top - bottom };
  if (!(left + right + top + bottom) || box.width < 8 || box.height < 8) return whole;
  // On a black backdrop the box is the subject's own, and its rim is neither lit nor smooth.
  const boxedIn = left + right > 0 && top + bottom > 0;
  if (boxedIn && box.width * box.height < 0.5 * width * height) return whole;
  const corner = top * width + left;
  const rim = [
    line(corner, 1, box.width),
    line(corner + (box.height - 1) * width, 1, box.width),
    line(corner, width, box.height),
    line(corner + box.width - 1, width, box.height),
  ].flatMap((side) =>
    side.slice(1).map((color, k) => !isBlack(color) && distance(color, side[k]) < 24)
  );
  return rim.filter(Boolean).length > 0.75 * rim.length ? box : whole;
}

function isBlack([r, g, b]: Rgb): boolean {
  return Math.max(r, g, b) <= BLACK;
}

/** How many lines from one side are black, or blurred with the black. */
function barDepth(line: (depth: number) => Rgb[], size: number): number {
  let depth = 0;
  while (depth < 0.45 * size && line(depth).every(isBlack)) depth++;
  if (!depth) return 0;
  const step = (k: number): number => {
    const next = line(k + 1);
    return median(line(k).map((color, i) => distance(color, next[i])));
  };
  // A dark vignette fades in, where a bar ends.
  const limit = Math.min(size - 2, depth + 2 + (size >> 6)), start = depth;
  while (depth < limit && step(depth) > 6) depth++;
  return depth > start || step(start - 1) > 12 ? depth : 0;
}
