// Finds where the legs are. Whether there are any is mostly known from the user's words.

import { mean, median, minBy, range } from "../../base/numbers.ts";
import type { Box } from "../../image/bitmap.ts";
import {
  bottomOf,
  brightness,
  centroidOf,
  type Layer,
  only,
  pixelsIn,
  pixelsWhere,
  regionsWhere,
} from "../layer.ts";
import { among, around, boxOf, byRow, depthsOf, withCutOff } from "./shape.ts";

/** The pixels of one leg, in ascending order. */
export type Leg = readonly number[];

/** Shares of the height: the longest legs and the shortest, and how far above the floor a far foot may end. */
const LONGEST = 0.5, SHORTEST = 0.15, RAISED_FOOT = 0.13;
/** One leg of a pair has at most this many times the pixels of the other. */
const UNEVEN = 2.6;
/**
 * A figure whose height is `slender` times its mean width has a grown-up's proportions: `legs` of its
 * height are legs, and its two thighs together are at most `thighs` of its height across.
 */
const GROWN_UP = { slender: 2.8, legs: 0.4, thighs: 0.23 };

const columnOf = (layer: Layer, leg: Leg): number => centroidOf(layer, leg).x;

/** The rows to try a cut at. In a large sprite, a row more or less is not worth the time. */
function cutsIn({ height }: Box, from: number, to: number): number[] {
  return range(from, to).filter((row) => (row - from) % Math.ceil(height ** 2 / 10_000) === 0);
}

/** What hangs from a row and reaches the floor, from left to right. */
function stalksBelow(layer: Layer, row: number, box: Box): Leg[] {
  const floor = bottomOf(box) - Math.max(1, box.height * RAISED_FOOT);
  return regionsWhere(layer, (i) => i >= row * layer.width)
    .filter((stalk) => stalk.y === row && bottomOf(stalk) >= floor)
    .map(({ pixels }) => [...pixels.toSorted()])
    .sort((a, b) => columnOf(layer, a) - columnOf(layer, b));
}

/** The two like stalks around the highest gap that is near the column `axis`. */
function pairAround(layer: Layer, box: Box, axis: number, from: number): Leg[] {
  for (const row of cutsIn(box, from, bottomOf(box))) {
    const stalks = stalksBelow(layer, row, box);
    // A sword or a tail that trails on the floor is far longer across.
    const isUpright = (leg: Leg): boolean => {
      const { width, height } = boxOf(layer, leg);
      return width <= Math.max(1.2 * height, 0.45 * box.height);
    };
    const offCentre = (pair: Leg[]): number =>
      Math.abs(mean(pair.map((leg) => columnOf(layer, leg))) - axis);
    const pairs = stalks.slice(1).map((leg, n) => [stalks[n], leg]).filter((pair) =>
      pair.every((leg, n) => leg.length <= UNEVEN * pair[1 - n].length) &&
      pair.every(isUpright) && offCentre(pair) <= box.width / 5
    );
    if (pairs.length) return minBy(pairs, offCentre);
  }
  return [];
}

/** A layer without the pixels in its outline's colours, or if it has none, in black. */
function fillOf(layer: Layer): Layer {
  const inks = new Set(layer.inks);
  const isLine = (color: number): boolean =>
    inks.size > 1 ? inks.has(color) : brightness(color) < 35;
  return only(layer, (i) => !isLine(layer.colors[i]));
}

/** Legs of fill alone, each with the outline that is near it, and nearer than to the others. */
function outlined(layer: Layer, box: Box, legs: Leg[]): Leg[] {
  const fill = fillOf(layer), xs = legs.map((leg) => columnOf(layer, leg));
  return legs.map((leg, n) => {
    const own = among(layer, leg), isNear = around(layer, own, Math.max(1.5, box.height / 15));
    const isOwnSide = (x: number): boolean => minBy(xs, (other) => Math.abs(other - x)) === xs[n];
    const top = leg[0] / layer.width | 0;
    return pixelsWhere(
      layer,
      (x, y, i) => own(i) || y >= top && !fill.colors[i] && isNear(i) && isOwnSide(x),
    );
  });
}

/** A pair that a gap parts, or else only a line of the outline's colour. */
function findPair(layer: Layer, box: Box, axis: number, from: number): Leg[] {
  const rowsOf = ([leg]: Leg[]): number => leg ? boxOf(layer, leg).height : 0;
  const apart = pairAround(layer, box, axis, from);
  if (rowsOf(apart) >= Math.max(2, box.height / 10)) return apart;
  const knees = Math.max(from, Math.round(bottomOf(box) - box.height / 4));
  const lined = pairAround(fillOf(layer), box, axis, knees);
  return rowsOf(lined) < rowsOf(apart) || !lined.length ? apart : outlined(layer, box, lined);
}

/** A leg without the hand, tail or blade that touches it: each row stands on the one below, and is hardly wider. */
function withoutStrays(layer: Layer, leg: Leg): Leg {
  const { width, height } = layer,
    rows = byRow(layer, leg).reverse();
  const widths: number[] = [];
  let below = rows[0];
  return rows.flatMap((row, n) => {
    const away = (i: number): number =>
      Math.min(...below.map((other) => Math.abs(i % width - other % width)));
    const runs = [...Map.groupBy(row, (i, k) => i - k).values()].filter((run) =>
      run.some((i) => away(i) <= 1)
    );
    const near = runs.flat().filter((i) => away(i) <= Math.max(2, height / (n > 1 ? 20 : 10)));
    const widest = n < Math.max(2, rows.length / 3)
      ? Infinity
      : 1.6 * median(widths.slice(0, Math.max(2, rows.length / 2))) + 1.5;
    const kept = near.sort((a, b) => away(a) - away(b)).slice(0, widest);
    if (kept.length) widths.push((below = kept).length);
    return kept;
  }).sort((a, b) => a - b);
}

/** A leg from the row down at which nothing else hangs on it, such as the end of a tail. */
function clearOfOthers(layer: Layer, leg: Leg): Leg {
  const top = leg[0] / layer.width | 0, below = leg.filter((i) => i >= (top + 1) * layer.width);
  const carries = withCutOff(layer, leg).length - leg.length > layer.height / 2;
  return carries && below.length ? clearOfOthers(layer, below) : leg;
}

/** The one stalk of a figure in strict profile, as far up as it stays slim. */
function legInProfile(layer: Layer, box: Box): Leg[] {
  for (const row of range(Math.round(bottomOf(box) - box.height * 0.3), bottomOf(box) - 2)) {
    const [stalk, ...others] = stalksBelow(layer, row, box);
    if (!stalk || others.length) continue;
    const { width, height } = boxOf(layer, stalk),
      sole = stalk.filter((i) => i >= stalk.at(-1)! - width);
    // A tip that tapers is a sting or a tail.
    if (width <= Math.min(box.width * 0.55, height * 2) && sole.length * 2 > width) return [stalk];
  }
  return [];
}

/** Extends legs above the gap between them, up to the hips or to a wider cape or apron. */
function upToHips(layer: Layer, box: Box, legs: Leg[]): Leg[] {
  if (!legs.length) return legs;
  const isGrownUp = box.height ** 2 >= pixelsWhere(layer).length * GROWN_UP.slender;
  const grown = legs.map((leg) => [...leg]), span = boxOf(layer, legs.flat());
  // Feet that stand far apart have more between them than legs.
  if (span.width > box.height * 0.8) return legs;
  for (let y = span.y - 1; y >= 0; y--) {
    const row = pixelsIn(layer, { x: span.x - 3, y, width: span.width + 6, height: 1 });
    const share = (bottomOf(box) - y) / box.height;
    const isThigh = isGrownUp && share < GROWN_UP.legs &&
      row.length <= box.height * GROWN_UP.thighs;
    if (row.length < 2 || row.length > span.width + 2 || share > SHORTEST && !isThigh) break;
    grown.forEach((leg, n) =>
      leg.unshift(...row.filter((_, k) => Math.floor(k * legs.length / row.length) === n))
    );
  }
  return grown;
}

/** The legs of an upright body, from the left: two, one that hides the other, or none. A line in a robe is a fold. */
export function findTwoLegs(layer: Layer, sideView: boolean, robed = false): Leg[] {
  const box = boxOf(layer),
    highest = Math.ceil(bottomOf(box) - box.height * LONGEST);
  const axis = centroidOf(layer, pixelsWhere(layer, (_, y) => y >= highest)).x;
  const pair = (robed ? pairAround : findPair)(layer, box, axis, highest);
  // Seen head on, a small figure's hands hang as low as its feet, and two rows do not tell them apart.
  if (
    !sideView && stalksBelow(layer, bottomOf(box) - 1, box).length < 2 &&
    pair.some((leg) => boxOf(layer, leg).height < 3)
  ) return [];
  const legs = pair.length || !sideView ? pair : legInProfile(layer, box);
  return upToHips(layer, box, legs.map((leg) => withoutStrays(layer, leg)));
}

/** The hind legs and the forelegs of a body in profile, one or two of each, or none at all. */
export function findFourLegs(layer: Layer): [hind: Leg[], fore: Leg[]] {
  const box = boxOf(layer), depths = depthsOf(layer), floor = bottomOf(box);
  const deepest = depths.reduce((a, b) => Math.max(a, b)), { x: middle } = centroidOf(layer);
  const trunk = boxOf(layer, pixelsWhere(layer, (_x, _y, i) => depths[i] > deepest / 2));
  // A tail or a snout that reaches the floor does so beyond the trunk.
  const isUnder = (leg: Leg): boolean => {
    const x = columnOf(layer, leg.slice(0, leg.length >> 1 || 1));
    const { x: rear, width, height } = boxOf(layer, leg);
    if (
      rear === box.x && width > height * 0.7 && x < trunk.x + deepest / 2 && x - rear > deepest / 2
    ) return false;
    return Math.max(trunk.x - x, x - trunk.x - trunk.width) < deepest;
  };
  // The belly is the highest row under which nothing is nearly as long as the body.
  for (const row of cutsIn(box, Math.ceil(floor - box.height * LONGEST), floor - 1)) {
    const stalks = stalksBelow(layer, row, box).filter(isUnder);
    const xs = stalks.map((leg) => columnOf(layer, leg));
    const isSlim = (leg: Leg): boolean => leg.length / (floor - row) < box.width * 0.3;
    if (xs.length < 2 || !stalks.every(isSlim) || xs.at(-1)! - xs[0] < box.width / 5) continue;
    const parting = xs.length === 4
      ? 2
      : minBy(range(1, xs.length), (n) =>
        Math.abs(mean([xs[n - 1], xs[n]]) - middle) / 2 - (xs[n] - xs[n - 1]));
    const [hind, fore] = [stalks.slice(0, parting).slice(-2), stalks.slice(parting, parting + 2)]
      .map((group) =>
        splitAtFeet(layer, box, group).map((leg) => clearOfOthers(layer, withoutStrays(layer, leg)))
      );
    return [hind, fore];
  }
  return [[], []];
}

/** One stalk as two legs, if their feet part. */
function splitAtFeet(layer: Layer, box: Box, group: Leg[]): Leg[] {
  const [stalk] = group, pixels = new Set(stalk), top = stalk[0] / layer.width | 0;
  if (group.length > 1) return group;
  const feet = findPair(only(layer, (i) => pixels.has(i)), box, columnOf(layer, stalk), top);
  if (!feet.length || boxOf(layer, feet[0]).height < 2) return group;
  const thighs = byRow(layer, stalk.filter((i) => i < Math.min(feet[0][0], feet[1][0])));
  const rear = thighs.flatMap((row) => row.slice(0, Math.ceil(row.length / 2)));
  const front = thighs.flatMap((row) => row.slice(Math.ceil(row.length / 2)));
  return [[...rear, ...feet[0]], [...front, ...feet[1]]];
}

/** The legs below a row that the user gives: as they hang there, or else in strips of one width. */
export function legsBelow(layer: Layer, row: number, count: number): Leg[] {
  const stalks = stalksBelow(layer, row, boxOf(layer));
  if (stalks.length === count) return stalks;
  const below = pixelsWhere(layer, (_, y) => y >= row), { x, width } = boxOf(layer, below);
  return range(0, count)
    .map((n) => below.filter((i) => Math.floor((i % layer.width - x) * count / width) === n))
    .filter(({ length }) => length);
}
