import type { Bitmap } from "../../image/bitmap.ts";
import type { Lattice } from "./lattice.ts";
import { putYcc } from "./ycc.ts";

/** What a frame shows in each cell of a lattice. */
export interface Samples {
  readonly width: number;
  readonly height: number;
  /** The mean colour, three numbers a cell. */
  readonly color: Float32Array;
  /** The share of the cell that is subject. */
  readonly cover: Float32Array;
}

/**
 * Averages the middle `share` of each cell, backdrop and all. A pixel on the rim of that square
 * counts by how much of it is inside, so a fractional cell costs no accuracy.
 */
export function sampleMiddles(frame: Bitmap, lattice: Lattice, share: number): Samples {
  const { width, height } = lattice,
    { data } = frame,
    half = Math.max(0.5, lattice.cell * share / 2);
  const color = new Float32Array(width * height * 3), cover = new Float32Array(width * height);
  for (let i = 0; i < cover.length; i++) {
    const left = lattice.x[i] - half, right = lattice.x[i] + half;
    const top = lattice.y[i] - half, bottom = lattice.y[i] + half;
    let r = 0, g = 0, b = 0, inside = 0;
    for (let y = Math.floor(top); y < bottom; y++) {
      const tall = Math.min(y + 1, bottom) - Math.max(y, top);
      const v = y < 0 ? 0 : y < frame.height ? y : frame.height - 1;
      for (let x = Math.floor(left); x < right; x++) {
        const weight = tall * (Math.min(x + 1, right) - Math.max(x, left));
        const u = x < 0 ? 0 : x < frame.width ? x : frame.width - 1, at = (v * frame.width + u) * 4;
        r += weight * data[at];
        g += weight * data[at + 1];
        b += weight * data[at + 2];
        if (data[at + 3] && u === x && v === y) inside += weight;
      }
    }
    const area = 4 * half * half;
    putYcc(color, i * 3, r / area, g / area, b / area);
    cover[i] = inside / area;
  }
  return { width, height, color, cover };
}
