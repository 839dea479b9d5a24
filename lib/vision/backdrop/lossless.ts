import { type Bitmap, type Box, packColor, packedPixels, unpackColor } from "../../image/bitmap.ts";
import { distance, type Rgb } from "../../image/color.ts";
import type { Backdrop } from "./backdrop.ts";

/** No codec or blur leaves as few colours as this along an edge. */
const FEW_COLORS = 12;

/**
 * Tells whether the backdrop is one exact colour that meets the subject without blur. Any other
 * colour, however close, is then the subject's.
 */
export function isLossless(
  frame: Bitmap,
  picture: Box,
  backdrop: Backdrop,
  colors: readonly Rgb[],
): boolean {
  if (backdrop.noise) return false;
  const pixels = packedPixels(frame), key = packColor(backdrop.color) >>> 0;
  const known = new Set(colors.map((color) => packColor(color) >>> 0)), seen = new Set<number>();
  let edges = 0, blends = 0, faint = 0;
  const inspect = (word: number, behind: number): void => {
    edges++;
    if (known.has(word)) return;
    seen.add(word).add(behind);
    const color = unpackColor(word), inner = unpackColor(behind);
    const out = distance(color, backdrop.color), across = distance(inner, backdrop.color);
    if (out < 10) faint++;
    else if (word !== behind && out + distance(color, inner) < across + 0.1) blends++;
  };
  const stride = 1 + (picture.height >> 6);
  for (let y = picture.y; y < picture.y + picture.height; y += stride) {
    const start = y * frame.width + picture.x, end = start + picture.width - 1;
    for (let i = start + 1; i < end; i++) {
      if (pixels[i] === key) continue;
      if (pixels[i - 1] === key) inspect(pixels[i], pixels[i + 1]);
      else if (pixels[i + 1] === key) inspect(pixels[i], pixels[i - 1]);
    }
  }
  // A picture of one pixel a cell has ramps that were drawn.
  if (Math.max(picture.width, picture.height) < 96 && seen.size <= 2 * FEW_COLORS) return true;
  // A codec may flatten the far backdrop to one value, and leave a halo a shade off it.
  return faint <= 0.5 * edges && blends + (seen.size > FEW_COLORS ? faint : 0) <= 0.2 * edges;
}
