import { quantile } from "../../base/numbers.ts";
import { type Bitmap, createBitmap, packColor, packedPixels } from "../../image/bitmap.ts";
import type { Rgb } from "../../image/color.ts";
import type { Layout } from "../grid/layout.ts";
import { CHROMA_WEIGHT, gap, nearest, putYcc } from "./ycc.ts";

/** One frame at one value an art pixel, before its colours are locked to a palette. */
export interface Cells {
  readonly width: number;
  readonly height: number;
  /** Three numbers a cell: see `ycc.ts`. */
  readonly color: Float32Array;
  /** 1 on the subject. */
  readonly solid: Uint8Array;
  /** The share of each cell that is subject, where that was measured. */
  readonly cover?: Float32Array;
  /** 1 where the outline was redrawn. */
  readonly inked?: Uint8Array;
}

/** The label of a transparent cell. Others are numbers in the palette. */
export const CLEAR = -1;

/** The cells left, right, above and below `i` that are on the grid. */
export function around(i: number, width: number, count: number): number[] {
  const x = i % width, cells: number[] = [];
  if (x) cells.push(i - 1);
  if (x + 1 < width) cells.push(i + 1);
  if (i >= width) cells.push(i - width);
  if (i + width < count) cells.push(i + width);
  return cells;
}

/** The numbers of the solid cells. */
export function solidCells({ solid }: Cells): number[] {
  const found: number[] = [];
  for (let i = 0; i < solid.length; i++) if (solid[i]) found.push(i);
  return found;
}

/** The squared error that a cell accepts to match one more neighbour. */
const COMPANY = 70;
/** The same on a firm grid, as a multiple of the frame's noise. */
const FIRM_COMPANY = 1;
/** On a firm grid the error is the codec's, which keeps luma best. */
const FIRM_CHROMA = 0.8;

/**
 * The nearest palette colour of each cell. A near tie goes to the neighbours' colour, so that
 * shading forms patches and not speckle. In a lossless frame there are no ties.
 */
export function labelCells(cells: Cells, palette: Float32Array, firm: Uint8Array): Int16Array {
  const { width, color } = cells, solid = solidCells(cells);
  const labels = new Int16Array(firm.length).fill(CLEAR);
  const chroma = (i: number): number => firm[i] ? FIRM_CHROMA : CHROMA_WEIGHT;
  const error = (i: number, k: number): number => gap(color, i * 3, palette, k * 3, chroma(i));
  for (const i of solid) labels[i] = nearest(color, i * 3, palette, chroma(i));
  const noise = quantile(solid.filter((i) => firm[i]).map((i) => error(i, labels[i])), 0.75);
  const near = new Int16Array(4);
  for (const i of [...solid, ...solid.toReversed()]) {
    const x = i % width, own = labels[i];
    near[0] = x ? labels[i - 1] : CLEAR, near[1] = x + 1 < width ? labels[i + 1] : CLEAR;
    near[2] = labels[i - width] ?? CLEAR, near[3] = labels[i + width] ?? CLEAR;
    const company = firm[i] ? Math.min(COMPANY, FIRM_COMPANY * noise) : COMPANY;
    const cost = (k: number): number =>
      error(i, k) -
      company * (+(near[0] === k) + +(near[1] === k) + +(near[2] === k) + +(near[3] === k));
    for (let n = 0; n < 4; n++) {
      const k = near[n];
      if (k !== CLEAR && k !== own && cost(k) < cost(labels[i])) labels[i] = k;
    }
  }
  return labels;
}

/** The picture of some labels. */
export function paint(labels: Int16Array, width: number, palette: readonly Rgb[]): Bitmap {
  const image = createBitmap(width, labels.length / width), inks = palette.map(packColor);
  packedPixels(image).set(Array.from(labels, (label) => inks[label] ?? 0));
  return image;
}

/** A picture at native size as cells. */
export function cellsOf({ width, height, data }: Bitmap): Cells {
  const color = new Float32Array(width * height * 3), solid = new Uint8Array(width * height);
  for (let i = 0; i < solid.length; i++) {
    solid[i] = data[i * 4 + 3] >> 7;
    putYcc(color, i * 3, data[i * 4], data[i * 4 + 1], data[i * 4 + 2]);
  }
  return { width, height, color, solid };
}

/**
 * The art in a frame that is a lossless enlargement on this layout, such as the puppet's or a GIF
 * from an editor; `undefined` for any other frame.
 */
export function exactPixels(frame: Bitmap, layout: Layout): Bitmap | undefined {
  const result = createBitmap(layout.width, layout.height),
    from = packedPixels(frame),
    to = packedPixels(result);
  // Nearest-neighbour enlargement by a fraction moves a cell's edge by up to half a pixel.
  const reach = Math.max(0, layout.cell / 2 - (Number.isInteger(layout.cell) ? 0.5 : 1));
  const read = (x: number, y: number): number => {
    if (x < 0 || y < 0 || x >= frame.width || y >= frame.height) return 0;
    const word = from[Math.floor(y) * frame.width + Math.floor(x)];
    return word >>> 24 ? word : 0;
  };
  if (layout.cell < 3 && !Number.isInteger(layout.cell)) return undefined;
  for (let i = 0; i < to.length; i++) {
    const x = layout.x + (i % layout.width + 0.5) * layout.cell;
    const y = layout.y + (Math.floor(i / layout.width) + 0.5) * layout.cell;
    to[i] = read(x, y);
    for (const u of [-reach, reach]) {
      if (read(x + u, y - reach) !== to[i] || read(x + u, y + reach) !== to[i]) return undefined;
    }
  }
  return result;
}
