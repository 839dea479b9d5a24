import { type Bitmap, packedPixels } from "../../image/bitmap.ts";

/** The longest side of a sprite that is taken as it is. */
export const LARGEST_SPRITE = 256;
/** The longer side, in art pixels, of a subject that has no grid of its own. */
export const DEFAULT_SIZE = 64;
/** So few colours have been through no filter, so the only grid they can have is an exact one. */
export const SMALL_PALETTE = 64;
/** Sharp art up to this size is native whatever its colours: there is too little to shrink. */
export const SURELY_NATIVE = 96;
/** More colours than this come from a model, a codec or a filter, and not from a palette. */
export const PALETTE_LIMIT = 256;

/** How many colours the visible pixels have, counting no further than one past `limit`. */
export function countColors(images: readonly Bitmap[], limit: number): number {
  const seen = new Set<number>();
  for (const pixels of images.map(packedPixels)) {
    for (let i = 0; i < pixels.length && seen.size <= limit; i++) {
      if (pixels[i] >>> 31 && pixels[i] !== pixels[i - 1]) seen.add(pixels[i] & 0xffffff);
    }
  }
  return seen.size;
}

/** Whether pictures with no grid, whose subject is `longest` pixels long, are pixel art already. */
export function looksNative(images: readonly Bitmap[], longest: number): boolean {
  if (longest <= SURELY_NATIVE) return true;
  // A GIF of a video has a palette too, but fills it.
  const limit = longest <= LARGEST_SPRITE ? PALETTE_LIMIT / 2 : SMALL_PALETTE;
  return countColors(images, limit) <= limit;
}

/** Whether a picture is pixel art already, though tiles or bricks may give it a larger rhythm. */
export function surelyNative(image: Bitmap, longest: number): boolean {
  const colors = countColors([image], PALETTE_LIMIT), pixels = packedPixels(image);
  if (longest <= LARGEST_SPRITE) return colors <= PALETTE_LIMIT;
  let runs = 0, dots = 0;
  for (let i = 1; i < pixels.length - 1; i++) {
    if (pixels[i] === pixels[i - 1]) continue;
    runs++;
    if (pixels[i] !== pixels[i + 1]) dots++;
  }
  // Ragged cells in a small palette have few details as fine as a pixel.
  return colors <= SMALL_PALETTE && dots > runs / 2;
}
