import type { Rgb } from "./color.ts";

/** An image in memory: 8-bit RGBA with straight alpha, row by row from the top left. */
export interface Bitmap {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

/** A position in pixels, with y pointing down. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

/** A rectangle in pixels. */
export interface Box extends Point {
  readonly width: number;
  readonly height: number;
}

/** A new image: transparent, or filled with an opaque colour. */
export function createBitmap(width: number, height: number, fill?: Rgb): Bitmap {
  const image = { width, height, data: new Uint8Array(width * height * 4) };
  if (fill) packedPixels(image).fill(packColor(fill));
  return image;
}

/** The same pixels as one 32-bit word each, for copying and comparing. Transparent black is 0. */
export function packedPixels({ data }: Bitmap): Uint32Array {
  return new Uint32Array(data.buffer, data.byteOffset, data.length / 4);
}

/** The packed pixel at a position, which may lie outside the image. */
export function wordAt({ width, height, data }: Bitmap, x: number, y: number): number {
  if (x < 0 || y < 0 || x >= width || y >= height) return 0;
  const at = 4 * (y * width + x);
  return (data[at] | data[at + 1] << 8 | data[at + 2] << 16 | data[at + 3] << 24) >>> 0;
}

/** An opaque colour as `packedPixels` holds it. */
export function packColor([r, g, b]: Rgb): number {
  return (0xff000000 | b << 16 | g << 8 | r) >>> 0;
}

/** The colour of a packed pixel, without its alpha. */
export function unpackColor(word: number): Rgb {
  return [word & 255, word >>> 8 & 255, word >>> 16 & 255];
}

/** Whether two images have the same size and pixels. */
export function sameBitmap(a: Bitmap, b: Bitmap): boolean {
  if (a.width !== b.width || a.height !== b.height) return false;
  if (a.data === b.data) return true;
  const own = packedPixels(a);
  const other = packedPixels(b);
  for (let i = 0; i < own.length; i++) if (own[i] !== other[i]) return false;
  return true;
}

/** The distinct colours of the visible pixels, commonest first. */
export function colorsOf(...images: Bitmap[]): Rgb[] {
  const counts = new Map<number, number>();
  for (const image of images) {
    const words = packedPixels(image);
    for (let i = 0, end = 0; i < words.length; i = end) {
      while (end < words.length && words[end] === words[i]) end++;
      const color = words[i] & 0xffffff;
      if (words[i] >>> 24) counts.set(color, (counts.get(color) ?? 0) + end - i);
    }
  }
  return [...counts].sort((a, b) => b[1] - a[1] || a[0] - b[0]).map(([word]) => unpackColor(word));
}

/** A copy with each packed pixel changed. */
export function mapPixels(image: Bitmap, change: (word: number) => number): Bitmap {
  const { width, height } = image;
  const words = packedPixels(image).slice();
  for (let i = 0; i < words.length; i++) words[i] = change(words[i]);
  return { width, height, data: new Uint8Array(words.buffer) };
}

/** A copy without the colours that paint programs leave in transparent pixels. */
export function zeroTransparent(image: Bitmap): Bitmap {
  return mapPixels(image, (word) => word >>> 24 ? word : 0);
}

/** A copy in which every pixel is opaque or all zero. */
export function hardenAlpha(image: Bitmap): Bitmap {
  const hard = { ...image, data: new Uint8Array(image.data) };
  const pixels = packedPixels(hard);
  for (let i = 0; i < pixels.length; i++) pixels[i] = pixels[i] >>> 31 ? pixels[i] | 0xff000000 : 0;
  return hard;
}
