import { clamp, range, sum } from "../base/numbers.ts";
import { type Bitmap, type Box, createBitmap, packedPixels, type Point } from "../image/bitmap.ts";
import { luma } from "../image/color.ts";
import { type Region, regionsOf } from "../image/mask.ts";
import { gap } from "../image/points.ts";
import { sourceWord } from "../image/source_map.ts";

/** Part of a sprite that remembers its outline, so that a cut or a shear can be closed again. */
export interface Layer {
  readonly width: number;
  readonly height: number;
  /** Packed colours, as `packedPixels` gives them; 0 is empty. */
  readonly colors: Uint32Array;
  /** For a pixel inside the outline, the colour that outlines it if a cut exposes it; else 0. */
  readonly inks: Uint32Array;
  /** The pixel of the sprite that each shows, as a word of a map; 0 for one that was made up. */
  readonly sources: Uint32Array;
}

/** The columns `left` to `right`, inclusive, of one row. */
export interface Span {
  readonly y: number;
  readonly left: number;
  readonly right: number;
}

/** An empty layer. */
export function createLayer(width: number, height: number): Layer {
  const plane = (): Uint32Array => new Uint32Array(width * height);
  return { width, height, colors: plane(), inks: plane(), sources: plane() };
}

/** The colour at a position, which may lie outside the layer. */
export function colorAt({ width, height, colors }: Layer, x: number, y: number): number {
  return x < 0 || y < 0 || x >= width || y >= height ? 0 : colors[y * width + x];
}

/** The position of a pixel, given its index. */
export function pointOf({ width }: Layer, i: number): Point {
  return { x: i % width, y: i / width | 0 };
}

/** The first row under a box. */
export const bottomOf = ({ y, height }: Box): number => y + height;

/** The distance from a point to the stretch between two others. */
export function gapToLine(point: Point, from: Point, to: Point): number {
  const dx = to.x - from.x, dy = to.y - from.y;
  const share = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy || 1);
  const t = clamp(share, 0, 1);
  return gap(point, { x: from.x + dx * t, y: from.y + dy * t });
}

/** The mean position of some pixels, or of all that are drawn. */
export function centroidOf(layer: Layer, pixels: Iterable<number> = pixelsWhere(layer)): Point {
  let x = 0, y = 0, count = 0;
  for (const i of pixels) {
    x += i % layer.width;
    y += i / layer.width | 0;
    count++;
  }
  return { x: x / (count || 1), y: y / (count || 1) };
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

/** How many of some pixels have each colour. */
export function tally({ colors }: Layer, pixels: Iterable<number>): Map<number, number> {
  const counts = new Map<number, number>();
  for (const i of pixels) counts.set(colors[i], (counts.get(colors[i]) ?? 0) + 1);
  return counts;
}

/** The connected parts of the drawn pixels that pass a test, largest first. */
export function regionsWhere(
  layer: Layer,
  test: (i: number) => boolean = () => true,
  diagonal = true,
): Region[] {
  const { colors } = layer, data = new Uint8Array(colors.length);
  for (let i = 0; i < data.length; i++) if (colors[i] && test(i)) data[i] = 1;
  return regionsOf({ ...layer, data }, diagonal);
}

/** A copy with just the pixels that pass a test. */
export function only<T extends Layer>(layer: T, test: (i: number) => boolean): T {
  const colors = layer.colors.slice(), inks = layer.inks.slice();
  for (let i = 0; i < colors.length; i++) if (colors[i] && !test(i)) colors[i] = inks[i] = 0;
  return { ...layer, colors, inks };
}

/** Sets one pixel in place, unless it lies outside the layer. */
export function plot(
  layer: Layer,
  x: number,
  y: number,
  color: number,
  ink: number,
  source = 0,
): void {
  if (x < 0 || y < 0 || x >= layer.width || y >= layer.height) return;
  layer.colors[y * layer.width + x] = color;
  layer.inks[y * layer.width + x] = ink;
  layer.sources[y * layer.width + x] = source;
}

/** Copies one pixel, with its ink and its source, between layers or within one. */
export function copyPixel(from: Layer, i: number, to: Layer, j: number): void {
  to.colors[j] = from.colors[i];
  to.inks[j] = from.inks[i];
  to.sources[j] = from.sources[i];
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
  return luma(word & 255, word >> 8 & 255, word >> 16 & 255);
}

/** The steps to the four pixels that share a side with one. */
export const NEIGHBOURS = [[0, 1], [-1, 0], [1, 0], [0, -1]] as const;

/** Whether a pixel shares a side with an empty one, or with the layer's edge. */
export function isOnRim({ width, colors }: Layer, i: number): boolean {
  const x = i % width;
  return !x || x === width - 1 || !colors[i - 1] || !colors[i + 1] || !colors[i - width] ||
    !colors[i + width];
}

/** The share of its rim that must be in outline colours for a sprite to count as outlined. */
const LEAST_OUTLINED = 0.6;

/** A whole sprite as a layer. A sprite drawn without an outline is never given one. */
export function layerOf(sprite: Bitmap): Layer {
  const { width } = sprite, layer = createLayer(width, sprite.height), { colors, inks } = layer;
  packedPixels(sprite).forEach((word, i) => colors[i] = word >>> 31 ? word | 0xff000000 : 0);
  const drawn = pixelsWhere(layer), inner = drawn.filter((i) => !isOnRim(layer, i));
  for (const i of drawn) layer.sources[i] = sourceWord(i % width, i / width | 0);

  // An outline colour is one that the rim has a far larger share of than the inside has.
  const rim = tally(layer, drawn.filter((i) => isOnRim(layer, i))), inside = tally(layer, inner);
  const rimSize = drawn.length - inner.length;
  const outline = [...rim].filter(([color, count]) =>
    count / rimSize > Math.max(0.04, 1.8 * (inside.get(color) ?? 0) / inner.length)
  ).sort((a, b) => b[1] - a[1]);
  if (sum(outline.map(([, count]) => count)) < LEAST_OUTLINED * rimSize) return layer;
  const isInk = new Set(outline.map(([color]) => color));
  const inkNear = (i: number): number | undefined => {
    for (let step = 1; step <= 3; step++) {
      for (const side of NEIGHBOURS) {
        const color = colorAt(layer, i % width + side[0] * step, (i / width | 0) + side[1] * step);
        if (isInk.has(color)) return color;
      }
    }
  };
  for (const i of inner) if (!isInk.has(colors[i])) inks[i] = inkNear(i) ?? outline[0][0];
  return layer;
}

/** Draws the outline, in place, wherever a cut has exposed the inside. */
export function closeOutline<T extends Layer>(layer: T): T {
  const { width, height, colors, inks } = layer;
  for (let i = 0; i < inks.length; i++) {
    const ink = inks[i], x = ink && i % width;
    if (!ink) continue;
    if (i < width * (height - 1)) colors[i + width] ||= ink;
    if (x > 0) colors[i - 1] ||= ink;
    if (x < width - 1) colors[i + 1] ||= ink;
    if (i >= width) colors[i - width] ||= ink;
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
  const holes: number[] = [];
  const isShut = (i: number, step: number): boolean => !!(colors[i - step] && colors[i + step]);
  for (let y = 1; y < height - 1; y++) {
    for (let x = 1, i = y * width + 1; x < width - 1; x++, i++) {
      if (colors[i] || !colors[i - 1] || !colors[i - width]) continue;
      const right = i + 1, below = i + width;
      if (colors[right] && colors[below]) holes.push(i);
      else if (colors[below] && x < width - 2 && colors[right + 1] && isShut(right, width)) {
        holes.push(i, right);
      } else if (colors[right] && colors[below + width] && isShut(below, 1)) holes.push(i, below);
    }
  }
  return holes;
}

/** Fills, in place, the specks of backdrop that are trapped where two parts meet. */
export function fillPinholes(layer: Layer): void {
  const { width, colors } = layer;
  for (const i of pinholesOf(layer)) {
    colors[i] = [i - 1, i + 1, i - width, i + width].map((near) => colors[near]).filter(Boolean)
      .sort((a, b) => brightness(a) - brightness(b))[0];
  }
}
