import { type Bitmap, packedPixels } from "../../image/bitmap.ts";

/** Colours this far apart, summed over the channels, are simply different. */
const FULL_CONTRAST = 96;

/** How unlike two pixels look, from 0 to 1. */
export function contrast(a: number, b: number): number {
  if (a === b) return 0;
  if (!a || !b) return 1;
  const apart = Math.abs((a & 255) - (b & 255)) + Math.abs((a >> 8 & 255) - (b >> 8 & 255)) +
    Math.abs((a >> 16 & 255) - (b >> 16 & 255));
  return apart < FULL_CONTRAST ? apart / FULL_CONTRAST : 1;
}

/** How many pixels are visible. */
export function areaOf(frame: Bitmap): number {
  const pixels = packedPixels(frame);
  let area = 0;
  for (let i = 0; i < pixels.length; i++) if (pixels[i]) area++;
  return area;
}

/** How many pixels differ between two frames, each weighed by its contrast. */
export function change(a: Bitmap, b: Bitmap): number {
  const from = packedPixels(a), to = packedPixels(b);
  let total = 0;
  for (let i = 0; i < from.length; i++) if (from[i] !== to[i]) total += contrast(from[i], to[i]);
  return total;
}

/** Like `change`, without the specks: a pixel counts only if two beside it change too. */
export function movement(a: Bitmap, b: Bitmap): number {
  const from = packedPixels(a), to = packedPixels(b), { width, height } = a;
  let total = 0;
  for (let i = 0; i < from.length; i++) {
    if (from[i] === to[i]) continue;
    const x = i % width, y = (i - x) / width;
    let changed = 0;
    for (let v = Math.max(0, y - 1); v <= y + 1 && v < height; v++) {
      for (let u = Math.max(0, x - 1); u <= x + 1 && u < width; u++) {
        if (from[v * width + u] !== to[v * width + u]) changed++;
      }
    }
    if (changed >= 3) total += contrast(from[i], to[i]);
  }
  return total;
}
