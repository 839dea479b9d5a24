import { type Bitmap, packColor, packedPixels, unpackColor } from "../../image/bitmap.ts";
import { distance, luma } from "../../image/color.ts";
import { boundsOf } from "../../image/geometry.ts";
import { backdropOf, FLAT } from "../backdrop/still_backdrop.ts";
import {
  countColors,
  DEFAULT_SIZE,
  PALETTE_LIMIT,
  SMALL_PALETTE,
  SURELY_NATIVE,
} from "./native.ts";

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
  if (isBlurred(image)) return longer > DEFAULT_SIZE || !!backdropOf(image);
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
  const color = backdropOf(image);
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
