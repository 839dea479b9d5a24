import { mean, range, sum } from "../../../base/numbers.ts";
import {
  type Bitmap,
  type Box,
  createBitmap,
  packedPixels,
  type Point,
  unpackColor,
} from "../../../image/bitmap.ts";
import { luma } from "../../../image/color.ts";
import { type Region, regionsOf } from "../../../image/mask.ts";

/** Part of a sprite that remembers its outline, so that a cut or a shear can be closed again. */
export interface Layer {
  readonly width: number;
  readonly height: number;
  /** Packed colours, as `packedPixels` gives them; 0 is empty. */
  readonly colors: Uint32Array;
  /** For a pixel inside the outline, the colour that outlines it if a cut exposes it; else 0. */
  readonly inks: Uint32Array;
}

/** The columns `left` to `right`, inclusive, of one row. */
export interface Span {
  readonly y: number;
  readonly left: number;
  readonly right: number;
}

/** An empty layer. */
export function createLayer(width: number, height: number): Layer {
  const size = width * height;
  return { width, height, colors: new Uint32Array(size), inks: new Uint32Array(size) };
}

/** The colour at a position, which may lie outside the layer. */
export function colorAt({ width, height, colors }: Layer, x: number, y: number): number {
  return x < 0 || y < 0 || x >= width || y >= height ? 0 : colors[y * width + x];
}

/** The position of a pixel, given its index. */
export function pointOf({ width }: Layer, i: number): Point {
  return { x: i % width, y: i / width | 0 };
}

/** The mean position of some pixels. */
export function centroidOf(layer: Layer, pixels: Iterable<number>): Point {
  const points = Array.from(pixels, (i) => pointOf(layer, i));
  return { x: mean(points.map(({ x }) => x)), y: mean(points.map(({ y }) => y)) };
}

/** The indices of the drawn pixels. */
export function drawnPixels({ colors }: Layer): number[] {
  return range(0, colors.length).filter((i) => colors[i]);
}

/** The connected parts of the drawn pixels that pass a test, largest first. */
export function regionsWhere(
  layer: Layer,
  test: (i: number) => boolean,
  diagonal = true,
): Region[] {
  const data = new Uint8Array(layer.colors.length).map((_, i) =>
    layer.colors[i] && test(i) ? 1 : 0
  );
  return regionsOf({ ...layer, data }, diagonal);
}

/** A copy with just the pixels that pass a test. */
export function only<T extends Layer>(layer: T, test: (i: number) => boolean): T {
  const kept = (value: number, i: number): number => test(i) ? value : 0;
  return { ...layer, colors: layer.colors.map(kept), inks: layer.inks.map(kept) };
}

/** Sets one pixel in place, unless it lies outside the layer. */
export function plot(layer: Layer, x: number, y: number, color: number, ink: number): void {
  if (x < 0 || y < 0 || x >= layer.width || y >= layer.height) return;
  layer.colors[y * layer.width + x] = color;
  layer.inks[y * layer.width + x] = ink;
}

/** The number of pixels in a span. */
export function widthOf({ left, right }: Span): number {
  return right - left + 1;
}

/** The unbroken stretches of one row, left to right. */
export function runsOf(layer: Layer, y: number): Span[] {
  const runs: Span[] = [];
  for (let x = 0; x < layer.width; x++) {
    if (!colorAt(layer, x, y)) continue;
    const left = x;
    while (colorAt(layer, x + 1, y)) x++;
    runs.push({ y, left, right: x });
  }
  return runs;
}

/** The brightness of a colour word, from 0 to 255. */
export function brightness(word: number): number {
  return luma(...unpackColor(word));
}

/** The steps to the four pixels that share a side with one. */
export const SIDES = [[0, 1], [-1, 0], [1, 0], [0, -1]] as const;

/** A whole sprite as a layer. A sprite drawn without an outline is never given one. */
export function layerOf(sprite: Bitmap): Layer {
  const { width } = sprite, layer = createLayer(width, sprite.height), { colors, inks } = layer;
  packedPixels(sprite).forEach((word, i) => colors[i] = word >>> 31 ? word | 0xff000000 : 0);
  const around = (i: number, step: number): number[] =>
    SIDES.map(([dx, dy]) => colorAt(layer, i % width + dx * step, (i / width | 0) + dy * step));
  const rim = new Map<number, number>(), inner: number[] = [];
  colors.forEach((color, i) => {
    if (!color) return;
    if (around(i, 1).includes(0)) rim.set(color, (rim.get(color) ?? 0) + 1);
    else inner.push(i);
  });
  // An outline colour is one that the rim has a far larger share of than the inside has.
  const rimSize = sum(rim.values());
  const inside = new Map<number, number>();
  for (const i of inner) inside.set(colors[i], (inside.get(colors[i]) ?? 0) + 1);
  const outline = [...rim].filter(([color, count]) =>
    count / rimSize > Math.max(0.04, 1.8 * (inside.get(color) ?? 0) / inner.length)
  ).sort((a, b) => b[1] - a[1]);
  if (sum(outline.map(([, count]) => count)) < 0.6 * rimSize) return layer;
  const isInk = new Set(outline.map(([color]) => color));
  for (const i of inner) {
    if (isInk.has(colors[i])) continue;
    const near = [1, 2, 3].flatMap((step) => around(i, step));
    inks[i] = near.find((color) => isInk.has(color)) ?? outline[0][0];
  }
  return layer;
}

/** Draws `source` over `target`, in place. */
export function stack(target: Layer, source: Layer): void {
  source.colors.forEach((color, i) => {
    if (!color) return;
    target.colors[i] = color;
    target.inks[i] = source.inks[i];
  });
}

/** Draws the outline, in place, wherever a cut has exposed the inside. */
export function closeOutline<T extends Layer>(layer: T): T {
  const { width, height, colors, inks } = layer;
  for (let i = 0; i < inks.length; i++) {
    if (!inks[i]) continue;
    for (const [dx, dy] of SIDES) {
      const x = i % width + dx, y = (i / width | 0) + dy;
      if (x >= 0 && y >= 0 && x < width && y < height) colors[y * width + x] ||= inks[i];
    }
  }
  return layer;
}

/** The layer's colours as an image. */
export function bitmapOf({ width, height, colors }: Layer): Bitmap {
  const image = createBitmap(width, height);
  packedPixels(image).set(colors);
  return image;
}

/** The indices of the drawn pixels in a box. */
export function pixelsIn(layer: Layer, { x, y, width, height }: Box): number[] {
  return range(y, y + height).flatMap((v) =>
    range(x, x + width).filter((u) => colorAt(layer, u, v)).map((u) => v * layer.width + u)
  );
}

/** The empty pixels that are shut in, alone or in pairs. */
export function pinholesOf({ width, height, colors }: Layer): number[] {
  const data = new Uint8Array(colors.length).map((_, i) => colors[i] ? 0 : 1);
  return regionsOf({ width, height, data }, false)
    .filter((hole) => hole.pixels.length <= 2 && hole.x > 0 && hole.y > 0)
    .filter((hole) => hole.x + hole.width < width && hole.y + hole.height < height)
    .flatMap((hole) => [...hole.pixels]);
}

/** Fills, in place, the specks of backdrop that are trapped where two parts meet. */
export function fillPinholes(layer: Layer): Layer {
  const { width, colors } = layer;
  for (const i of pinholesOf(layer)) {
    colors[i] = [i - 1, i + 1, i - width, i + width].map((near) => colors[near]).filter(Boolean)
      .sort((a, b) => brightness(a) - brightness(b))[0];
  }
  return layer;
}
