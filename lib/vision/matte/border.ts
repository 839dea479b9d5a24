import { mean, median, range } from "../../base/numbers.ts";
import { type Bitmap, packedPixels, unpackColor } from "../../image/bitmap.ts";
import { distance, type Rgb } from "../../image/color.ts";
import type { Region } from "../../image/mask.ts";

/** The RGB distance within which a pixel is still the colour of a flat backdrop. */
export const FLAT = 32;
/** The share of the border that a backdrop fills. A bust may cover some, and a sky fills less. */
const MOST_OF_BORDER = 0.75;

/** The packed pixels along a picture's four edges. */
export function borderOf(image: Bitmap): number[] {
  const { width, height } = image;
  const pixels = packedPixels(image);
  return [
    ...range(0, width).flatMap((x) => [x, (height - 1) * width + x]),
    ...range(0, height).flatMap((y) => [y * width, y * width + width - 1]),
  ].map((i) => pixels[i]);
}

/** Whether a region reaches an edge of its picture. */
export function touchesBorder(region: Region, { width, height }: Bitmap): boolean {
  const { x, y } = region;
  return !x || !y || x + region.width === width || y + region.height === height;
}

/** The median of each channel. */
export function medianColor(colors: readonly Rgb[]): Rgb {
  const [r, g, b] = [0, 1, 2].map((c) => median(colors.map((color) => color[c])));
  return [r, g, b];
}

/** The colour that most of a picture's border has, if there is one. */
export function borderColor(
  image: Bitmap,
  isLike = (a: Rgb, b: Rgb): boolean => distance(a, b) <= FLAT,
  share = MOST_OF_BORDER,
): Rgb | undefined {
  const border = borderOf(image).map(unpackColor);
  const color = medianColor(border);
  return mean(border.map((one) => +isLike(one, color))) >= share ? color : undefined;
}

/** The colour of the backdrop that a cut-out still holds under its transparent border, if any. */
export function keyedColor(cutout: Bitmap): Rgb | undefined {
  const clear = borderOf(cutout).filter((pixel) => !(pixel >>> 24));
  return clear.length ? medianColor(clear.map(unpackColor)) : undefined;
}

/** The colour of the pixel at an index. */
export function colorAt(data: Uint8Array, i: number): Rgb {
  return [data[4 * i], data[4 * i + 1], data[4 * i + 2]];
}

/** How far the pixel at an index is from the nearest of some colours. */
export function distanceTo(data: Uint8Array, i: number, colors: readonly Rgb[]): number {
  const own = colorAt(data, i);
  return colors.reduce((least, color) => Math.min(least, distance(color, own)), Infinity);
}

/** A pixel's colour as one of 4,096 bins: four bits a channel. */
export function binAt(data: Uint8Array, i: number): number {
  return data[4 * i] >> 4 << 8 | data[4 * i + 1] & 0xf0 | data[4 * i + 2] >> 4;
}

/** The flat colour that an opaque picture's subject stands on, if there is one. */
export function flatBackdrop(image: Bitmap): Rgb | undefined {
  return hasAlpha(image) ? undefined : borderColor(image);
}

/** Tells whether a frame was cut out already. A few stray transparent pixels do not count. */
export function hasAlpha({ data }: Bitmap): boolean {
  const stride = data.length > 40_000 ? 4 * 13 : 4;
  let clear = 0;
  for (let at = 3; at < data.length; at += stride) if (data[at] < 128) clear++;
  return clear > 0.004 * data.length / stride;
}
