import type { Bitmap } from "../../image/bitmap.ts";
import type { Layout } from "../grid/layout.ts";
import { blur } from "../../image/blur.ts";
import { boundsOf } from "../../image/geometry.ts";
import type { Cells } from "./cells.ts";
import { putYcc } from "./ycc.ts";
import { clamp, range, sum } from "../../base/numbers.ts";

/**
 * A blurred copy of a frame, for finding patches that only moved. Each point has four numbers:
 * the colour of the cell-sized square around it, faded by cover, and the cover itself.
 */
export interface FeatureMap {
  readonly width: number;
  readonly height: number;
  /** Points along the side of a cell. It is odd, so that one lies at the centre. */
  readonly pointsPerCell: number;
  readonly values: Float32Array;
}

/** What full cover counts for, beside colours from 0 to 255. */
export const COVER = 120;
const POINTS_PER_CELL = 5;
const LEAK = 0.12;

/** The features of cells: one point each. */
export function featuresOfCells({ width, height, color, solid }: Cells): FeatureMap {
  const values = new Float32Array(solid.length * 4);
  for (let i = 0; i < solid.length; i++) {
    if (!solid[i]) continue;
    for (let c = 0; c < 3; c++) values[i * 4 + c] = color[i * 3 + c];
    values[i * 4 + 3] = COVER;
  }
  return { width, height, pointsPerCell: 1, values };
}

/** A feature map of one point a cell as a video would show it, with each cell leaking into the next. */
export function soften(features: FeatureMap): FeatureMap {
  let { values } = features;
  for (const step of [4, features.width * 4]) {
    values = values.map((value, at, sharp) =>
      value + LEAK * ((sharp[at - step] ?? value) + (sharp[at + step] ?? value) - 2 * value)
    );
  }
  return { ...features, values };
}

/** The features of a cut-out at fifths of a cell, for motion that is not by whole cells. */
export function featuresOfFrame(frame: Bitmap, { x, y, cell, width, height }: Layout): FeatureMap {
  const across = width * POINTS_PER_CELL,
    down = height * POINTS_PER_CELL,
    step = cell / POINTS_PER_CELL;
  const columns = new Int32Array(across).map((_, i) => Math.floor(x + (i + 0.5) * step));
  const values = new Float32Array(across * down * 4);
  const { y: top = 0, height: tall = 0 } = boundsOf(frame) ?? {};
  // Most of a canvas is empty, and only the subject's rows are worth blurring.
  const [first, end] = [top - cell, top + tall + cell]
    .map((v) => clamp(Math.round((v - y) / step), 0, down));
  for (let row = first; row < end; row++) {
    const v = Math.floor(y + (row + 0.5) * step);
    if (v >= 0 && v < frame.height) sampleRow(frame, v, columns, values, row * across * 4);
  }
  blur(values.subarray(first * across * 4, end * across * 4), across, POINTS_PER_CELL >> 1, 4);
  return { width, height, pointsPerCell: POINTS_PER_CELL, values };
}

/** Writes the share that each sampled pixel of a row has in the squares around it. */
function sampleRow(
  { width, data }: Bitmap,
  y: number,
  columns: Int32Array,
  values: Float32Array,
  to: number,
): void {
  const share = 1 / POINTS_PER_CELL ** 2;
  for (let i = 0; i < columns.length; i++, to += 4) {
    const at = (y * width + columns[i]) * 4;
    if (columns[i] < 0 || columns[i] >= width || !data[at + 3]) continue;
    putYcc(values, to, data[at], data[at + 1], data[at + 2]);
    for (let c = 0; c < 3; c++) values[to + c] *= share;
    values[to + 3] = COVER * share;
  }
}

/** Where in `values` the centre of cell (x, y) is, moved by (u, v) points; -1 if off the features. */
export function pointAt(
  { width, height, pointsPerCell }: FeatureMap,
  x: number,
  y: number,
  u: number,
  v: number,
): number {
  const column = x * pointsPerCell + (pointsPerCell >> 1) + u,
    row = y * pointsPerCell + (pointsPerCell >> 1) + v;
  if (column < 0 || row < 0 || column >= width * pointsPerCell || row >= height * pointsPerCell) {
    return -1;
  }
  return (row * width * pointsPerCell + column) * 4;
}

/** One point a cell, taken (u, v) points from each centre. */
export function coarsen(features: FeatureMap, u: number, v: number): FeatureMap {
  const { width, height } = features, values = new Float32Array(width * height * 4);
  for (let i = 0; i < width * height; i++) {
    const at = pointAt(features, i % width, i / width | 0, u, v);
    if (at >= 0) { for (let c = 0; c < 4; c++) values[i * 4 + c] = features.values[at + c]; }
  }
  return { width, height, pointsPerCell: 1, values };
}

/** The distance between point `i` of `a` and point `k` of `b`. Point -1 is empty. */
export function difference(a: Float32Array, i: number, b: Float32Array, k: number): number {
  if (i < 0) return Math.abs(b[k]) + b[k + 3];
  return Math.abs(a[i] - b[k]) + Math.abs(a[i + 1] - b[k + 1]) + Math.abs(a[i + 2] - b[k + 2]) +
    Math.abs(a[i + 3] - b[k + 3]);
}

/** The share of a cell by which a match off the grid may miss. At 0.3 a blink at 48 px was smeared. */
const MISS = 0.17;

/**
 * How much each cell can differ from its match only because the two are cut a little apart, and the
 * mean of that within `reach`. It is largest where the detail is, as on a face.
 */
export function misregistration(
  { width, values }: FeatureMap,
  reach: number,
): { point: Float32Array; patch: Float32Array } {
  const point = new Float32Array(values.length / 4);
  for (const step of [1, width]) {
    for (let i = step; i < point.length; i++) {
      const change = MISS * difference(values, i * 4, values, (i - step) * 4);
      point[i] = Math.max(point[i], change);
      point[i - step] = Math.max(point[i - step], change);
    }
  }
  const covered = point.map((_, i) => +(values[i * 4 + 3] > 1));
  const patch = blur(point.map((change, i) => change * covered[i]), width, reach);
  blur(covered, width, reach);
  return { point, patch: patch.map((total, i) => total / (covered[i] || 1)) };
}

/** How far a part has moved, in points of the later features. */
export type MotionVector = readonly [number, number];

const BLOCK = 8;
const MOST_MOVES = 8;

/**
 * The moves that carry parts of `earlier`, which has one point a cell, to `later`. The one that
 * carries the most comes first; it is usually the head's. A subject of over `most` cells is sampled.
 */
export function findMotionVectors(
  earlier: FeatureMap,
  later: FeatureMap,
  most = Infinity,
): MotionVector[] {
  const { width, height, values } = earlier, { pointsPerCell } = later;
  const reach = Math.min(8, Math.max(3, Math.round(Math.max(width, height) / 12)));
  const side = Math.max(BLOCK, Math.ceil(Math.max(width, height) / 12));
  const blocks = Map.groupBy(
    range(0, width * height).filter((i) => values[i * 4 + 3] > COVER / 4),
    (i) => Math.floor(i / width / side) * width + Math.floor(i % width / side),
  );
  const votes = new Map<string, { move: MotionVector; weight: number }>();
  const stride = Math.ceil(sum(blocks.values().map(({ length }) => length)) / most) | 1;
  for (const block of blocks.values()) {
    if (block.length < side * 1.5) continue;
    const cells = block.filter((_, n) => n % stride === 0);
    let best: MotionVector = [0, 0], least = Infinity;
    const attempt = (u: number, v: number): void => {
      // Among equal fits, as on a flat patch, the shortest move wins.
      let cost = cells.length * 0.1 * (Math.abs(u) + Math.abs(v)) / pointsPerCell;
      for (let n = 0; n < cells.length && cost < least; n++) {
        const i = cells[n];
        cost += difference(
          later.values,
          pointAt(later, i % width, i / width | 0, u, v),
          values,
          i * 4,
        );
      }
      if (cost < least) [best, least] = [[u, v], cost];
    };
    attempt(0, 0);
    for (let v = -reach; v <= reach; v++) {
      for (let u = -reach; u <= reach; u++) attempt(u * pointsPerCell, v * pointsPerCell);
    }
    const [x, y] = best, near = pointsPerCell > 1 ? (pointsPerCell >> 1) + 1 : 0;
    for (let v = -near; v <= near; v++) for (let u = -near; u <= near; u++) attempt(x + u, y + v);
    const vote = votes.get(String(best)) ?? { move: best, weight: 0 };
    vote.weight += cells.length / (6 + least / cells.length);
    votes.set(String(best), vote);
  }
  const all = [...votes.values()];
  // Moves a fraction of a cell apart are one part's, and support each other.
  const support = ([x, y]: MotionVector): number =>
    all.reduce(
      (total, { move: [u, v], weight }) =>
        total + weight * Math.max(0, 1 - 2 * Math.hypot(u - x, v - y) / pointsPerCell),
      0,
    );
  return all.map(({ move }) => ({ move, support: support(move) }))
    .sort((a, b) => b.support - a.support).slice(0, MOST_MOVES).map(({ move }) => move);
}
