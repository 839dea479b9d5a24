import { type Box, createBitmap, unpackColor } from "../../../../image/bitmap.ts";
import { distanceTransform } from "../../../../image/mask.ts";
import { createLayer, type Layer, only, regionsWhere } from "../layer.ts";

/** Whether each pixel is among some. */
export function among({ colors }: Layer, pixels: Iterable<number>): (i: number) => boolean {
  const inside = new Uint8Array(colors.length);
  for (const i of pixels) inside[i] = 1;
  return (i) => inside[i] === 1;
}

/** A copy that lacks some pixels. */
export function without(layer: Layer, pixels: readonly number[]): Layer {
  const gone = among(layer, pixels);
  return pixels.length ? only(layer, (i) => !gone(i)) : layer;
}

/** The drawn pixels that pass a test. */
export function pixelsWhere(
  { width, colors }: Layer,
  test: (x: number, y: number, i: number) => boolean = () => true,
): number[] {
  const pixels: number[] = [];
  for (let i = 0; i < colors.length; i++) {
    if (colors[i] && test(i % width, i / width | 0, i)) pixels.push(i);
  }
  return pixels;
}

/** The box around some pixels. */
export function boxOf({ width, height }: Layer, pixels: Iterable<number>): Box {
  let [left, top, right, bottom] = [width, height, 0, 0];
  for (const i of pixels) {
    left = Math.min(left, i % width);
    right = Math.max(right, i % width);
    top = Math.min(top, i / width | 0);
    bottom = Math.max(bottom, i / width | 0);
  }
  return { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
}

/** The part of a layer that lies in a box. */
export function cropLayer(layer: Layer, { x, y, width, height }: Box): Layer {
  const cropped = createLayer(width, height);
  for (let row = 0; row < height; row++) {
    const from = (y + row) * layer.width + x;
    cropped.colors.set(layer.colors.subarray(from, from + width), row * width);
    cropped.inks.set(layer.inks.subarray(from, from + width), row * width);
  }
  return cropped;
}

/** How far each pixel is from the nearest that fails a test. Beyond the edge, all fail. */
function distances(width: number, height: number, test: (i: number) => boolean): Float32Array {
  const image = createBitmap(width, height);
  for (let i = 0; i < width * height; i++) if (test(i)) image.data[4 * i + 3] = 255;
  return distanceTransform(image);
}

/** How deep inside the silhouette each pixel lies: 1 on its rim. */
export function depthsOf({ width, height, colors }: Layer): Float32Array {
  return distances(width, height, (i) => colors[i] !== 0);
}

/** The pixels within `radius` of those that pass a test. */
export function around(
  { width, height }: Layer,
  test: (i: number) => boolean,
  radius: number,
): (i: number) => boolean {
  // The margin keeps the edge of the layer from counting as near.
  const pad = Math.ceil(radius) + 1, wide = width + 2 * pad;
  const away = distances(wide, height + 2 * pad, (i) => {
    const x = i % wide - pad, y = (i / wide | 0) - pad;
    return x < 0 || y < 0 || x >= width || y >= height || !test(y * width + x);
  });
  return (i) => away[((i / width | 0) + pad) * wide + i % width + pad] <= radius;
}

/** Some pixels, with whatever only they join to the largest piece of the rest. */
export function withCutOff(layer: Layer, pixels: readonly number[]): number[] {
  const own = among(layer, pixels);
  const [, ...pieces] = regionsWhere(layer, (i) => !own(i), false);
  const near = around(layer, own, 1.5);
  return [
    ...pixels,
    ...pieces.flatMap((piece) => piece.pixels.some(near) ? [...piece.pixels] : []),
  ];
}

/** How far apart two colours are in RGB. */
export function colorGap(a: number, b: number): number {
  const channel = (shift: number): number => (a >> shift & 255) - (b >> shift & 255);
  return Math.hypot(channel(0), channel(8), channel(16));
}

/** How far apart two colours are in hue, whatever their brightness: from 0 to about 1. */
export function hueGap(a: number, b: number): number {
  const [p, q] = [a, b].map((word) => {
    const rgb = unpackColor(word), sum = rgb[0] + rgb[1] + rgb[2] + 1;
    return rgb.map((channel) => channel / sum);
  });
  return Math.hypot(...p.map((share, i) => share - q[i]));
}

/** How many of some pixels have each colour. */
export function tally({ colors }: Layer, pixels: Iterable<number>): Map<number, number> {
  const counts = new Map<number, number>();
  for (const i of pixels) counts.set(colors[i], (counts.get(colors[i]) ?? 0) + 1);
  return counts;
}

/** The share of some pixels whose colour the rest of the sprite hardly has: steel, say, or wood. */
export function foreignShare(layer: Layer, pixels: readonly number[]): number {
  const own = among(layer, pixels), rest = pixelsWhere(layer, (_x, _y, i) => !own(i));
  const [here, there] = [tally(layer, pixels), tally(layer, rest)];
  let foreign = 0;
  for (const [color, count] of here) {
    if (count / pixels.length > 4 * (there.get(color) ?? 0) / rest.length) foreign += count;
  }
  return foreign / pixels.length;
}
