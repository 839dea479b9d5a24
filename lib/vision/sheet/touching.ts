// Figures that touch are one piece. They are parted at the valley between them.

import { minBy, quantile, range } from "../../base/numbers.ts";
import type { Bitmap, Box } from "../../image/bitmap.ts";
import { distance, type Rgb } from "../../image/color.ts";
import { unionOf } from "../../image/geometry.ts";
import { type Region, regionsOf } from "../../image/mask.ts";
import { colorAt } from "../matte/border.ts";
import { areaOf, histogramOf, likeness, pieceOf, profileOf } from "./pieces.ts";

/** A piece may hold two figures from this many times the area of the smaller ones. */
const DOUBLE = 1.5;
/** The largest piece holds at most this many, so a smaller share of it is no figure. */
const MOST_TOUCHING = 12;
/** A valley between two figures holds at most this share of the lower peak beside it, or this if they overlap. */
const VALLEY = { touching: 0.45, overlapping: 0.8 };
/** Two figures have at least this share of their colours in common, and of each other's area. */
const TWINS = { colors: 0.6, area: 0.45 };
/** The factor by which a beam's thickness varies. */
const EVEN = 1.15;
/** The RGB distance within which a beam keeps its colour. */
const SAME_LIGHT = 50;

/**
 * Some pieces, largest first, with the figures that touch in them parted. Only one that is larger
 * than its fellows, or spans the sheet, is tried: a moth has two like wings.
 */
export function partTouching(
  pieces: readonly Region[],
  image: Bitmap,
  facesLeft: boolean,
): Region[] {
  const part = (given: readonly Region[], mayOverlap: boolean): Region[] => {
    const large = given.filter((piece) => MOST_TOUCHING * areaOf(piece) > areaOf(given[0]));
    const all = unionOf(large)!, small = quantile(large.map((piece) => areaOf(piece)), 0.2);
    const spans = ({ width, height }: Box): boolean =>
      2 * width > all.width && width > 1.5 * height ||
      2 * height > all.height && height > 3 * width;
    return given.flatMap((piece) =>
      large.includes(piece) && (areaOf(piece) > DOUBLE * small || !mayOverlap && spans(piece))
        ? partTwins(piece, image, facesLeft, mayOverlap ? DOUBLE / 2 * small : 0)
        : [piece]
    ).sort((a, b) => areaOf(b) - areaOf(a));
  };
  const touching = part(pieces, false);
  return touching.length > pieces.length ? part(touching, true) : touching;
}

/**
 * The figures that touch in a piece, or the piece alone. They are alike, and a valley lies between
 * them. Of a long valley, such as a beam, the figure that faces it gets all. If the `least`
 * area of a figure is known, they may overlap too.
 */
function partTwins(piece: Region, image: Bitmap, facesLeft: boolean, least = 0): Region[] {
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
  const isLow = (k: number): boolean => counts[k] <= EVEN * counts[deepest] + 1;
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
