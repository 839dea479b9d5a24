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
