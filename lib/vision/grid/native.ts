import { clamp } from "../../base/numbers.ts";
import { type Bitmap, packColor, packedPixels, unpackColor } from "../../image/bitmap.ts";
import { distance, luma } from "../../image/color.ts";
import { boundsOf } from "../../image/geometry.ts";
import { FLAT, flatBackdrop } from "../matte/border.ts";

/** The longest side of a sprite that is taken as it is. */
export const LARGEST_SPRITE = 256;
/** The longer side, in art pixels, of a subject that has no grid of its own. */
export const DEFAULT_SIZE = 64;
/** So few colours have been through no filter, so the only grid they can have is an exact one. */
export const SMALL_PALETTE = 64;
/** Sharp art up to this size is native whatever its colours: there is too little to shrink. */
const SURELY_NATIVE = 96;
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

/** Whether a picture is pixel art already, though tiles or bricks may give it a larger period. */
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

/** Neighbours within this many steps in every channel may be one colour under noise. */
const ALIKE = 24;
/** How far a small step is taken back by the next: 0.5 in white noise, and below 0 in a gradient. */
const JITTERY = 0.1;
/** A palette repeats its colours, so it has fewer than this many for each pixel. */
const COLORS_A_PIXEL = 0.4;
/** With this many colours for each pixel, none repeats, and a step of any size may be noise. */
const UNREPEATED = 0.9;

/** Whether a picture owes its many colours to noise, and not to a rich palette or soft shading. */
export function isNoisy(image: Bitmap): boolean {
  const { width, data } = image, pixels = packedPixels(image);
  const visible = pixels.reduce((count, word) => count + (word >>> 31), 0);
  const limit = clamp(COLORS_A_PIXEL * visible, SMALL_PALETTE, PALETTE_LIMIT);
  if (countColors([image], limit) <= limit) return false;
  const alike = countColors([image], visible) > UNREPEATED * visible ? Infinity : ALIKE;
  let undone = 0, total = 0;
  for (const step of [1, width]) {
    for (let i = step; i < pixels.length - step; i++) {
      if (!((pixels[i - step] & pixels[i] & pixels[i + step]) >>> 31)) continue;
      let product = 0, power = 0, largest = 0;
      for (let at = 4 * i; at < 4 * i + 3; at++) {
        const before = data[at] - data[at - 4 * step], after = data[at + 4 * step] - data[at];
        product += before * after, power += (before ** 2 + after ** 2) / 2;
        largest = Math.max(largest, Math.abs(before), Math.abs(after));
      }
      if (largest <= alike) undone -= product, total += power;
    }
  }
  return undone > JITTERY * total;
}

/** A smaller step in lightness is shading, and no edge. */
const EDGE = 16;
/** Artists soften edges too, so the fewer colours a picture has, the softer its edges must be. */
const BLURRED = [
  { colors: SMALL_PALETTE, softness: 0.35 },
  { colors: PALETTE_LIMIT, softness: 0.2 },
  { colors: 4 * PALETTE_LIMIT, softness: 0.05 },
];

/** Whether a picture with hard alpha was painted or filtered, and is no pixel art at its own size. */
export function isSmooth(image: Bitmap): boolean {
  const box = boundsOf(image), longer = box ? Math.max(box.width, box.height) : 0;
  if (isBlurred(image)) return longer > DEFAULT_SIZE || !!flatBackdrop(image);
  // Fine lines keep a drawing's edges sharp.
  return longer > SURELY_NATIVE && countColors([image], PALETTE_LIMIT) > PALETTE_LIMIT &&
    hasHalo(image);
}

/** Whether edges are ramps through many colours, not steps. A codec's colours count for less. */
export function isBlurred(image: Bitmap, lossy = false): boolean {
  const count = countColors([image], lossy ? PALETTE_LIMIT : BLURRED.at(-1)!.colors);
  const least = BLURRED.findLast(({ colors }) => count > colors);
  return !!least && softnessOf(image) > least.softness;
}

/** Whether most of what touches a flat backdrop has nearly its colour. */
function hasHalo(image: Bitmap): boolean {
  const { width } = image, pixels = packedPixels(image);
  const color = flatBackdrop(image);
  if (!color) return false;
  const backdrop = packColor(color), steps = [-1, 1, -width, width];
  const rim = pixels.filter((word, i) =>
    word !== backdrop && steps.some((step) => pixels[i + step] === backdrop)
  );
  return 2 * rim.filter((word) => distance(unpackColor(word), color) <= FLAT).length > rim.length;
}

/** How far a step at an edge goes on in the next pixel: 1 on a ramp, 0 or less in pixel art. */
function softnessOf({ width, height, data }: Bitmap): number {
  const light = Float32Array.from(
    { length: width * height },
    (_, i) => data[i * 4 + 3] ? luma(data[i * 4], data[i * 4 + 1], data[i * 4 + 2]) : NaN,
  );
  let shared = 0, total = 0;
  const add = (i: number, step: number): void => {
    const before = light[i] - light[i - step], after = light[i + step] - light[i];
    if (!(Math.abs(before) + Math.abs(after) > EDGE)) return;
    shared += 2 * before * after, total += before ** 2 + after ** 2;
  };
  for (let y = 1; y < height - 1; y++) {
    for (let x = 1; x < width - 1; x++) add(y * width + x, 1), add(y * width + x, width);
  }
  return total && shared / total;
}
