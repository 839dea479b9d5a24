// The connected pieces of a sheet, and what tells a figure among them: its size and its colours.

import { minBy, range, sum } from "../../base/numbers.ts";
import type { Bitmap, Box } from "../../image/bitmap.ts";
import { distance, type Rgb } from "../../image/color.ts";
import { type Region, regionsOf } from "../../image/mask.ts";
import { colorAt } from "../matte/border.ts";

/** A valley between two figures holds at most this share of the lower peak beside it, or this if they overlap. */
const VALLEY = { touching: 0.45, overlapping: 0.8 };
/** Two figures have at least this share of their colours in common, and of each other's area. */
const TWINS = { colors: 0.6, area: 0.45 };

/** The RGB distance within which a beam keeps its colour. */
const SAME_LIGHT = 50;

/** The number of pixels in some pieces. */
export function areaOf(...pieces: readonly Region[]): number {
  return sum(pieces.map(({ pixels }) => pixels.length));
}

/** The area of the piece that the middle pixel belongs to, when they are sorted by size. */
export function usualArea(pieces: readonly Region[]): number {
  let left = areaOf(...pieces) / 2;
  return pieces.map((piece) => areaOf(piece)).sort((a, b) => b - a)
    .find((area) => (left -= area) <= 0) ?? 0;
}

/** The share of some pieces that each of 64 coarse colours has. */
export function histogramOf({ data }: Bitmap, pieces: readonly Region[]): Float32Array {
  const shares = new Float32Array(64), stride = 1 + 2 * (areaOf(...pieces) >> 12);
  let count = 0;
  for (const { pixels } of pieces) {
    for (let k = 0; k < pixels.length; k += stride, count++) {
      const at = 4 * pixels[k];
      shares[data[at] >> 6 << 4 | data[at + 1] >> 6 << 2 | data[at + 2] >> 6]++;
    }
  }
  return shares.map((share) => share / count);
}

/** The share that two histograms have in common. */
export function likeness(a: Float32Array, b: Float32Array): number {
  return sum(a.map((share, bin) => Math.min(share, b[bin])));
}

/** How far two boxes overlap along an axis, as a share of the shorter. Below 0 they lie apart. */
export function overlap(a: Box, b: Box, axis: "x" | "y"): number {
  const side = axis === "x" ? "width" : "height";
  const common = Math.min(a[axis] + a[side], b[axis] + b[side]) - Math.max(a[axis], b[axis]);
  return common / Math.min(a[side], b[side]);
}

/** Some pixels of a picture of this width, as one piece. */
export function pieceOf(pixels: Int32Array, across: number): Region {
  let left = Infinity, right = 0, first = Infinity, last = 0;
  for (const i of pixels) {
    left = Math.min(left, i % across), right = Math.max(right, i % across);
    first = Math.min(first, i), last = Math.max(last, i);
  }
  const y = Math.floor(first / across), height = Math.floor(last / across) + 1 - y;
  return { x: left, y, width: right + 1 - left, height, pixels };
}

/** The pixels of a piece in each of its columns, or rows. */
export function profileOf(piece: Region, across: number, axis: "x" | "y"): Int32Array {
  const counts = new Int32Array(axis === "x" ? piece.width : piece.height);
  for (const i of piece.pixels) {
    counts[(axis === "x" ? i % across : i / across | 0) - piece[axis]]++;
  }
  return counts;
}

/**
 * The figures that touch in a piece, or the piece alone. They are alike, and a valley lies between
 * them. Of a long valley, such as a beam, the figure that faces it gets all. If the `least`
 * area of a figure is known, they may overlap too.
 */
export function partTwins(piece: Region, image: Bitmap, facesLeft: boolean, least = 0): Region[] {
  if (areaOf(piece) < 2 * least) return [piece];
  for (const axis of ["x", "y"] as const) {
    const counts = profileOf(piece, image.width, axis);
    const before = counts.slice(), after = counts.slice(), last = counts.length - 1;
    for (const k of range(1, counts.length)) {
      before[k] = Math.max(before[k], before[k - 1]);
      after[last - k] = Math.max(after[last - k], after[last - k + 1]);
    }
    const depths = Array.from(counts, (count, k) => count / Math.min(before[k], after[k]));
    const deepest = minBy(range(0, counts.length), (k) => depths[k]);
    if (depths[deepest] > (least ? VALLEY.overlapping : VALLEY.touching)) continue;
    const halves = axis === "x"
      ? cutValley(piece, image, counts, deepest, facesLeft ? -1 : 1)
      : cutPiece(piece, image.width, (_, y) => y < piece.y + deepest);
    const [a, b] = halves.map((half) => histogramOf(image, [half]));
    if (halves.length < 2 || likeness(a, b) < TWINS.colors) continue;
    const parts = halves.flatMap((half) => partTwins(half, image, facesLeft, least));
    const areas = parts.map((part) => areaOf(part));
    if (Math.min(...areas) > Math.max(least, TWINS.area * Math.max(...areas))) return parts;
  }
  return [piece];
}

/** The two sides of a valley in a piece's `counts`. It is cut at its end, going the way of `step`. */
function cutValley(
  piece: Region,
  image: Bitmap,
  counts: Int32Array,
  deepest: number,
  step: number,
): Region[] {
  const isLow = (k: number): boolean => counts[k] <= 1.15 * counts[deepest] + 1;
  let last = deepest;
  while (isLow(last + step)) last += step;
  const cut = piece.x + last + Math.max(0, step), isBeam = isLow(last - 2 * step * counts[last]);
  const tip = isBeam ? [...piece.pixels.filter((i) => i % image.width === piece.x + last)] : [];
  const ends = new Map(
    tip.map((i) => Math.floor(i / image.width)).map((y) => [y, endOfBeam(image, cut, y, step)]),
  );
  return cutPiece(piece, image.width, (x, y) => x < (ends.get(y) ?? cut));
}

/** Where a row's pixels stop having the colour that they have at a cut, going the way of `step`. */
function endOfBeam({ width, data }: Bitmap, cut: number, y: number, step: number): number {
  const ahead = (x: number): Rgb => colorAt(data, y * width + x + Math.min(0, step));
  let end = cut;
  while (end > 0 && end < width && distance(ahead(end), ahead(cut - step)) < SAME_LIGHT) {
    end += step;
  }
  return end;
}

/** The two sides of a cut. A tip that it severs from one side stays with that side. */
function cutPiece(
  piece: Region,
  across: number,
  isBefore: (x: number, y: number) => boolean,
): Region[] {
  const { x, y, width, height } = piece;
  const sides = [true, false].map((isFirst) => {
    const data = new Uint8Array(width * height);
    for (const i of piece.pixels) {
      const u = i % across, v = i / across | 0;
      if (isBefore(u, v) === isFirst) data[(v - y) * width + u - x] = 1;
    }
    return regionsOf({ width, height, data });
  });
  if (sides.some((side) => !side.length)) return [piece];
  return sides.map(([body], n) => {
    const local = [body, ...sides[1 - n].slice(1)].flatMap(({ pixels }) => [...pixels]);
    return pieceOf(
      Int32Array.from(local, (i) => (y + (i / width | 0)) * across + x + i % width),
      across,
    );
  });
}
