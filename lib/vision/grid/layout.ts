import type { Bitmap, Box } from "../../image/bitmap.ts";
import { boundsOf, unionOf } from "../../image/geometry.ts";

/** Where an art grid lies in a larger picture. */
export interface Layout {
  /** The grid's top left corner, in the picture's pixels. */
  readonly x: number;
  readonly y: number;
  /** The side of an art pixel in the picture's pixels, often fractional. */
  readonly cell: number;
  /** The size of the grid in art pixels. */
  readonly width: number;
  readonly height: number;
  /** Whether the cell was chosen to give a size, so that art of another cell must not change it. */
  readonly imposed?: boolean;
  /** Whether no camera zooms or tilts, so that all frames have this cell. */
  readonly rigid?: boolean;
}

/** A grid without an end: the corner of one of its cells, and their side. */
export type Placement = Pick<Layout, "x" | "y" | "cell">;

/** The centre of every art pixel in a frame. Unlike a `Layout`, it can bend. */
export interface Lattice {
  readonly width: number;
  readonly height: number;
  /** The side of an art pixel, in the frame's pixels. */
  readonly cell: number;
  readonly x: Float32Array;
  readonly y: Float32Array;
  /** 1 where the frame is really drawn on this grid, 0 where it has melted or never had one. */
  readonly firm: Uint8Array;
}

/** The straight lattice of a layout. */
export function latticeOf({ x, y, cell, width, height }: Layout): Lattice {
  const xs = new Float32Array(width * height), ys = new Float32Array(width * height);
  for (let i = 0; i < xs.length; i++) {
    xs[i] = x + (i % width + 0.5) * cell;
    ys[i] = y + (Math.floor(i / width) + 0.5) * cell;
  }
  return { width, height, cell, x: xs, y: ys, firm: new Uint8Array(xs.length) };
}

/** The lattice moved by a number of cells, whole or not. */
export function shiftLattice(lattice: Lattice, across: number, down: number): Lattice {
  const { cell, x, y } = lattice;
  return { ...lattice, x: x.map((at) => at + across * cell), y: y.map((at) => at + down * cell) };
}

/** A subject may reach this far into a cell, as blur does, without needing it. */
const SLACK = 0.3;

/** The cells that a box in the picture's pixels needs, counted from the grid's corner. */
export function cellsUnder(box: Box, { x, y, cell }: Placement): Box {
  const span = (from: number, length: number): [number, number] => {
    const first = Math.floor(from / cell + SLACK);
    return [first, Math.max(1, Math.ceil((from + length) / cell - SLACK) - first)];
  };
  const [left, width] = span(box.x - x, box.width);
  const [top, height] = span(box.y - y, box.height);
  return { x: left, y: top, width, height };
}

/** The cells of a layout, and any beyond it that the subject of a cut-out needs. */
export function windowFor(cutout: Bitmap, layout: Layout): Box {
  const subject = boundsOf(cutout);
  const whole = { x: 0, y: 0, width: layout.width, height: layout.height };
  return unionOf([whole, subject && cellsUnder(subject, layout)])!;
}

/** The same grid over other cells. */
export function reframe({ x, y, cell }: Placement, window: Box): Layout {
  const { width, height } = window;
  return { x: x + window.x * cell, y: y + window.y * cell, cell, width, height };
}
