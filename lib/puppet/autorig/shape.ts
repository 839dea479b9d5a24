import { minBy } from "../../base/numbers.ts";
import { type Box, createBitmap, unpackColor } from "../../image/bitmap.ts";
import { distanceTransform } from "../../image/mask.ts";
import { bitmapOf, colorAt, type Layer, pixelsWhere, regionsWhere, tally } from "../layer.ts";

/** Whether each pixel is among some. */
export function among({ colors }: Layer, pixels: Iterable<number>): (i: number) => boolean {
  const inside = new Uint8Array(colors.length);
  for (const i of pixels) inside[i] = 1;
  return (i) => inside[i] === 1;
}

/** A copy that lacks some pixels. */
export function without(layer: Layer, pixels: readonly number[]): Layer {
  if (!pixels.length) return layer;
  const colors = layer.colors.slice();
  for (const i of pixels) colors[i] = 0;
  return { ...layer, colors };
}

/** The box around some pixels, or around all that are drawn. */
export function boxOf(layer: Layer, pixels: Iterable<number> = pixelsWhere(layer)): Box {
  const { width, height } = layer;
  let [left, top, right, bottom] = [width, height, 0, 0];
  for (const i of pixels) {
    left = Math.min(left, i % width);
    right = Math.max(right, i % width);
    top = Math.min(top, i / width | 0);
    bottom = Math.max(bottom, i / width | 0);
  }
  return { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
}

/** Some pixels, in a list for each row. */
export function byRow({ width }: Layer, pixels: readonly number[]): number[][] {
  return [...Map.groupBy(pixels, (i) => i / width | 0).values()];
}

/** How deep inside the silhouette each pixel lies: 1 on its rim. */
export function depthsOf(layer: Layer): Float32Array {
  return distanceTransform(bitmapOf(layer));
}

/** The pixels within `radius` of the drawn ones that pass a test. */
export function around(
  layer: Layer,
  test: (i: number) => boolean,
  radius: number,
): (i: number) => boolean {
  const seeds = pixelsWhere(layer, (_x, _y, i) => test(i));
  if (!seeds.length) return () => false;
  // The distance transform counts the edge of its image as near, so that is ruled out below.
  const box = boxOf(layer, seeds), pad = 2 * Math.ceil(radius) + 1;
  const [width, height] = [box.width + 2 * pad, box.height + 2 * pad];
  const inBox = (i: number): number => {
    const x = i % layer.width - box.x + pad, y = (i / layer.width | 0) - box.y + pad;
    return x >= 0 && x < width ? y * width + x : -1;
  };
  const image = createBitmap(width, height);
  image.data.fill(255);
  for (const i of seeds) image.data[4 * inBox(i) + 3] = 0;
  const away = distanceTransform(image);
  return (i) => {
    const n = inBox(i), x = n % width, y = n / width | 0;
    return n >= 0 && away[n] <= radius && away[n] < Math.min(x + 1, y + 1, width - x, height - y);
  };
}

/** Some pixels, with whatever only they join to the largest piece of the rest. */
export function withCutOff(layer: Layer, pixels: readonly number[]): number[] {
  const own = among(layer, pixels), { width } = layer;
  const [, ...pieces] = regionsWhere(layer, (i) => !own(i), false);
  const isNear = (i: number): boolean =>
    [i - width, i, i + width].some((n) =>
      own(n) || i % width > 0 && own(n - 1) || i % width < width - 1 && own(n + 1)
    );
  return [
    ...pixels,
    ...pieces.flatMap((piece) => piece.pixels.some(isNear) ? [...piece.pixels] : []),
  ];
}

/** The share of a silhouette that its mirror image does not cover. */
export function lopsidedness(layer: Layer): number {
  const all = pixelsWhere(layer), box = boxOf(layer, all), flip = 2 * box.x + box.width - 1;
  return pixelsWhere(layer, (x, y) => !colorAt(layer, flip - x, y)).length / all.length;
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

/** The colour that most of some pixels have. */
export function commonestColor(layer: Layer, pixels: Iterable<number>): number {
  return minBy([...tally(layer, pixels)], ([, count]) => -count)[0];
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
