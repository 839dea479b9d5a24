/** One frame at one value an art pixel, before its colours are locked to a palette. */
export interface Cells {
  readonly width: number;
  readonly height: number;
  /** Three numbers a cell: see `ycc.ts`. */
  readonly color: Float32Array;
  /** 1 on the subject. */
  readonly solid: Uint8Array;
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
