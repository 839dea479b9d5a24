// Finds the figures of a sheet. No cells are assumed: a figure is a body with whatever lies nearest
// to it, and a row is as many as stand beside each other.

import { median, minBy, quantile, range } from "../../base/numbers.ts";
import type { Bitmap, Box } from "../../image/bitmap.ts";
import { longerSide, unionOf } from "../../image/geometry.ts";
import { type Region, regionsOf } from "../../image/mask.ts";
import { findCaptions } from "./captions.ts";
import type { CleanSheet } from "./clean.ts";
import { areaOf, histogramOf, joined, likeness, overlap, usualArea } from "./pieces.ts";
import { partTouching } from "./touching.ts";

/** The figures of a sheet. Each is one `Region`, though its pixels may lie apart. */
export interface Figures {
  /** From the top, each from the left. */
  readonly rows: readonly (readonly Region[])[];
  /** Why there may be more or fewer. */
  readonly doubt?: "touching" | "unlike";
}

/** A body has this share of the usual area, and of the usual colours. A slash may be as large. */
const BODY = { area: 0.25, colors: 0.4 };
/** Anything else is a figure if it is this share of the spacing from all others, and has this share of the usual area. */
const ALONE = { spacing: 0.72, area: 0.015 };
/** An emblem lies within this share of the sheet's sides from a corner, and this share of a figure's size from all. */
const EMBLEM = { corner: 0.14, gap: 0.15 };
/** Only the largest so many pieces count. The rest are noise. */
const MOST_PIECES = 1500;
/** The most figures in a sheet. More are not sorted into rows. */
export const MOST_FIGURES = 256;
/** A piece is a part of a larger one if their boxes overlap by these shares, as a wheel and its rider do. */
const PART = { x: 0.6, y: 0.25 };
/** One figure is over another if their boxes overlap by more than this share across, and by less down. */
const OVER = 0.3;

/** Finds the figures. `facesLeft` decides who gets a beam that touches two. */
export function findFigures({ image, mask }: CleanSheet, facesLeft = false): Figures {
  const whole = regionsOf(mask).slice(0, MOST_PIECES),
    pieces = partTouching(whole, image, facesLeft);
  if (!pieces.length) return { rows: [] };
  const usual = usualArea(pieces);
  const large = pieces.filter((piece) => areaOf(piece) >= BODY.area * usual);
  if (large.length > MOST_FIGURES) return { rows: [large] };
  const colors = histogramOf(image, large);
  const alike = large.filter((piece) =>
    likeness(histogramOf(image, [piece]), colors) >= BODY.colors
  );
  const bodies = withoutParts(alike.length ? alike : large);
  const loose = pieces.filter((piece) => !bodies.includes(piece));
  const captions = findCaptions(loose, bodies, image);
  const marks = [...captions, ...emblemsAmong(loose, bodies, image)];
  const rest = loose.filter((piece) => !marks.includes(piece));
  const seeds = [...bodies, ...standingAlone(rest, bodies, usual)];
  const owned = gather(seeds, rest.filter((piece) => !seeds.includes(piece)), image.width);
  const rows = rowsOf(seeds).map((row) =>
    row.map((seed) => joined(owned[seeds.indexOf(seed)], image.width))
  );
  const doubt = seeds.length > bodies.length
    ? "unlike"
    : pieces.length > whole.length
    ? "touching"
    : undefined;
  return { rows, doubt };
}

/** The pieces, largest first, that do not lie mostly within the box of a larger one. */
function withoutParts(pieces: readonly Region[]): Region[] {
  return pieces.filter((piece, n) =>
    !pieces.slice(0, n).some((larger) =>
      overlap(piece, larger, "x") > PART.x && overlap(piece, larger, "y") > PART.y
    )
  );
}

function emblemsAmong(loose: readonly Region[], bodies: readonly Box[], sheet: Bitmap): Region[] {
  const size = median(bodies.map(longerSide)), reach = EMBLEM.corner * longerSide(sheet);
  return loose.filter((piece) =>
    Math.min(piece.x + piece.width, sheet.width - piece.x) < reach &&
    Math.min(piece.y + piece.height, sheet.height - piece.y) < reach &&
    bodies.every((body) =>
      overlap(piece, body, "y") < 0.5 && gapOf(piece, body) > EMBLEM.gap * size
    )
  );
}

function gapOf(a: Box, b: Box): number {
  const both = unionOf([a, b])!;
  return Math.max(both.width - a.width - b.width, both.height - a.height - b.height);
}

function middleOf({ x, width }: Box): number {
  return x + width / 2;
}

/** The loose pieces that stand where a row has room for another figure, as a last puff of smoke does. */
function standingAlone(loose: readonly Region[], bodies: readonly Box[], usual: number): Region[] {
  const rows = rowsOf(bodies), widest = median(bodies.map(({ width }) => width));
  const steps = rows.flatMap((row) =>
    row.slice(1).map((one, n) => middleOf(one) - middleOf(row[n]))
  );
  const spacing = steps.length ? quantile(steps, 0.4) : 1.2 * widest, found: Region[] = [];
  for (const row of rows) {
    const band = unionOf(row)!, taken = [...row];
    const isFree = (piece: Box): boolean =>
      overlap(piece, band, "y") > 0.5 &&
      taken.every((one) => Math.abs(middleOf(one) - middleOf(piece)) > ALONE.spacing * spacing);
    for (const piece of loose) {
      if (found.includes(piece) || !isFree(piece)) continue;
      const cloud = loose.filter((other) =>
        isFree(other) && Math.abs(middleOf(other) - middleOf(piece)) < spacing / 2
      );
      if (areaOf(...cloud) < ALONE.area * usual) continue;
      found.push(piece), taken.push(unionOf(cloud)!);
    }
  }
  return found;
}

/** Boxes in rows. The most level pairs join first, and no row has one box over another. */
function rowsOf<T extends Box>(boxes: readonly T[]): T[][] {
  const rowOf = new Map(boxes.map((box) => [box, [box]]));
  const pairs = boxes.flatMap((a, n) =>
    boxes.slice(0, n).map((b) => ({ a, b, level: overlap(a, b, "y") }))
  ).filter(({ level }) => level > -1).sort((p, q) => q.level - p.level);
  for (const { a, b, level } of pairs) {
    const one = rowOf.get(a)!, other = rowOf.get(b)!;
    // The top of a jump may clear its neighbours, but so does a row that is set off like bricks.
    if (one === other || level < 0 && Math.min(one.length, other.length) > 2) continue;
    const isOver = (p: Box, q: Box): boolean =>
      overlap(p, q, "x") > OVER && overlap(p, q, "y") < OVER;
    if (one.some((p) => other.some((q) => isOver(p, q)))) continue;
    for (const box of other) one.push(box), rowOf.set(box, one);
  }
  return [...new Set(rowOf.values())].map((row) => row.sort((a, b) => middleOf(a) - middleOf(b)))
    .sort((a, b) => median(a.map(({ y }) => y)) - median(b.map(({ y }) => y)));
}

/** Each seed with its loose pieces. The nearest joins first, so a trail of sparks leads to its own figure. */
function gather(seeds: readonly Region[], loose: readonly Region[], across: number): Region[][] {
  const pointsOf = ({ pixels }: Region): number[][] => {
    const stride = Math.ceil(Math.sqrt(pixels.length) / 2) | 1;
    return range(0, Math.ceil(pixels.length / stride))
      .map((n) => [pixels[n * stride] % across, Math.floor(pixels[n * stride] / across)]);
  };
  const owned = seeds.map((seed) => [seed]);
  let waiting = loose.map((piece) => ({ piece, points: pointsOf(piece), gap: Infinity, owner: 0 }));
  const reachFrom = (from: Region, owner: number): void => {
    const points = pointsOf(from);
    for (const one of waiting) {
      if (gapOf(one.piece, from) > one.gap) continue;
      for (const [x, y] of points) {
        for (const [u, v] of one.points) {
          const gap = Math.sqrt((x - u) ** 2 + (y - v) ** 2);
          if (gap < one.gap) one.gap = gap, one.owner = owner;
        }
      }
    }
  };
  seeds.forEach(reachFrom);
  while (waiting.length) {
    const next = minBy(waiting, ({ gap }) => gap);
    waiting = waiting.filter((one) => one !== next);
    owned[next.owner].push(next.piece);
    reachFrom(next.piece, next.owner);
  }
  return owned;
}
