import type { Bitmap } from "../../image/bitmap.ts";
import type { Layout } from "../grid/layout.ts";
import { blur } from "./blur.ts";
import type { Cells } from "./cells.ts";
import { putYcc } from "./ycc.ts";

/**
 * How a frame looks from afar, for finding patches that only moved. Each point has four numbers:
 * the colour of the cell-sized square around it, faded by cover, and the cover itself.
 */
export interface Look {
  readonly width: number;
  readonly height: number;
  /** Points along the side of a cell. It is odd, so that one lies at the centre. */
  readonly fineness: number;
  readonly values: Float32Array;
}

/** What full cover counts for, beside colours from 0 to 255. */
export const COVER = 120;
const FINENESS = 5;
const LEAK = 0.12;

/** The look of cells: one point each. */
export function lookOfCells({ width, height, color, solid }: Cells): Look {
  const values = new Float32Array(solid.length * 4);
  for (let i = 0; i < solid.length; i++) {
    if (!solid[i]) continue;
    for (let c = 0; c < 3; c++) values[i * 4 + c] = color[i * 3 + c];
    values[i * 4 + 3] = COVER;
  }
  return { width, height, fineness: 1, values };
}

/** A look of one point a cell as a video would show it, with each cell leaking into the next. */
export function soften(look: Look): Look {
  let { values } = look;
  for (const step of [4, look.width * 4]) {
    values = values.map((value, at, sharp) =>
      value + LEAK * ((sharp[at - step] ?? value) + (sharp[at + step] ?? value) - 2 * value)
    );
  }
  return { ...look, values };
}

/** The look of a cut-out at fifths of a cell, for motion that is not by whole cells. */
export function lookOfFrame(frame: Bitmap, { x, y, cell, width, height }: Layout): Look {
  const across = width * FINENESS, down = height * FINENESS, step = cell / FINENESS;
  const columns = new Int32Array(across).map((_, i) => Math.floor(x + (i + 0.5) * step));
  const values = new Float32Array(across * down * 4);
  for (let row = 0; row < down; row++) {
    const v = Math.floor(y + (row + 0.5) * step);
    if (v >= 0 && v < frame.height) sampleRow(frame, v, columns, values, row * across * 4);
  }
  return { width, height, fineness: FINENESS, values: blur(values, across, FINENESS >> 1, 4) };
}

/** Writes the share that each sampled pixel of a row has in the squares around it. */
function sampleRow(
  { width, data }: Bitmap,
  y: number,
  columns: Int32Array,
  values: Float32Array,
  to: number,
): void {
  const share = 1 / FINENESS ** 2;
  for (let i = 0; i < columns.length; i++, to += 4) {
    const at = (y * width + columns[i]) * 4;
    if (columns[i] < 0 || columns[i] >= width || !data[at + 3]) continue;
    putYcc(values, to, data[at], data[at + 1], data[at + 2]);
    for (let c = 0; c < 3; c++) values[to + c] *= share;
    values[to + 3] = COVER * share;
  }
}

/** Where in `values` the centre of cell (x, y) is, moved by (u, v) points; -1 if off the look. */
export function pointAt(
  { width, height, fineness }: Look,
  x: number,
  y: number,
  u: number,
  v: number,
): number {
  const column = x * fineness + (fineness >> 1) + u, row = y * fineness + (fineness >> 1) + v;
  if (column < 0 || row < 0 || column >= width * fineness || row >= height * fineness) return -1;
  return (row * width * fineness + column) * 4;
}

/** One point a cell, taken (u, v) points from each centre. */
export function coarsen(look: Look, u: number, v: number): Look {
  const { width, height } = look, values = new Float32Array(width * height * 4);
  for (let i = 0; i < width * height; i++) {
    const at = pointAt(look, i % width, i / width | 0, u, v);
    if (at >= 0) { for (let c = 0; c < 4; c++) values[i * 4 + c] = look.values[at + c]; }
  }
  return { width, height, fineness: 1, values };
}

/** The distance between point `i` of `a` and point `k` of `b`. Point -1 is empty. */
export function unlikeness(a: Float32Array, i: number, b: Float32Array, k: number): number {
  if (i < 0) return Math.abs(b[k]) + b[k + 3];
  return Math.abs(a[i] - b[k]) + Math.abs(a[i + 1] - b[k + 1]) + Math.abs(a[i + 2] - b[k + 2]) +
    Math.abs(a[i + 3] - b[k + 3]);
}
