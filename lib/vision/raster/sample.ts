import type { Bitmap } from "../../image/bitmap.ts";
import type { Lattice } from "../grid/layout.ts";
import type { Cutout } from "../matte/cut_out.ts";
import { putYcc } from "./ycc.ts";
import { around, type Cells } from "./cells.ts";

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
export function sampleMiddles(frame: Cutout, lattice: Lattice, share: number): Samples {
  const { width, height } = lattice,
    { data } = frame.seen ?? frame,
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
        if (frame.data[at + 3] && u === x && v === y) inside += weight;
      }
    }
    const area = 4 * half * half;
    putYcc(color, i * 3, r / area, g / area, b / area);
    cover[i] = inside / area;
  }
  return { width, height, color, cover };
}

/** Cells with what an outline needs to know. */
export interface CrispCells extends Cells {
  /** The colour of the darkest part of each cell that holds any subject. */
  readonly darkest: Float32Array;
  readonly cover: Float32Array;
  readonly inked: Uint8Array;
}

const TAPS = 6;
/** How much of a cell's side is read where the grid is firm, and where it is not. */
const FIRM_SPAN = 0.55, LOOSE_SPAN = 1;
/** The thinnest strand that is kept, in cells. A cat's whisker is thinner. */
const STRAND = 0.42;
/** The share of a cell from which it is plainly subject. */
const MOSTLY = 0.75;
/** Below this difference in luma a cell is one colour. */
const FLAT = 14;
/** How much darker or lighter than both sides a line or a highlight is. */
const RIDGE = 7;

/**
 * Reads a cut-out without assuming a grid. A cell that an edge crosses takes the colour of one side
 * and never the blend: the larger side, or the smaller if that is a line or a highlight which no
 * neighbour would keep.
 */
export function crispCells(frame: Bitmap, lattice: Lattice): CrispCells {
  const { width, height } = lattice, count = width * height;
  const [color, dark, light, darkest] = [0, 1, 2, 3].map(() => new Float32Array(count * 3));
  const cover = new Float32Array(count), darkShare = new Float32Array(count);
  const taps = new Float32Array(TAPS * TAPS * 4);
  for (let i = 0; i < count; i++) {
    const end = readTaps(frame, lattice, i, taps), at = i * 3;
    if (!end) continue;
    const all = average(taps, end, -1, 256, color, at);
    cover[i] = end / taps.length;
    darkShare[i] = average(taps, end, -1, color[at] + 0.01, dark, at) / all;
    average(taps, end, color[at] - 0.01, 256, light, at);
    average(taps, end, -1, dark[at] + 0.01, darkest, at);
  }
  const solid = solidCellsOf(cover, lattice);
  const mean = color.slice();
  const ridge = (i: number, sign: number): boolean =>
    [1, width].some((step) =>
      solid[i - step] && solid[i + step] &&
      sign * (mean[(i - step) * 3] - mean[i * 3]) > RIDGE &&
      sign * (mean[(i + step) * 3] - mean[i * 3]) > RIDGE
    );
  // A line that runs between two cells fills neither, and goes to the darker.
  const halved = (i: number): boolean =>
    [1, -1, width, -width].some((step) => {
      const [before, own, other, after] = [-1, 0, 1, 2].map((k) => mean[(i + k * step) * 3]);
      return solid[i - step] && solid[i + 2 * step] && darkShare[i + step] <= 0.5 &&
        (own < other || own === other && step > 0) && Math.min(before, after) - other > 3 * RIDGE;
    });
  for (let i = 0, at = 0; i < count; i++, at += 3) {
    if (light[at] - dark[at] < FLAT) continue;
    const needed = lattice.firm[i]
      ? 0.5
      : ridge(i, 1) || halved(i)
      ? 0.25
      : ridge(i, -1)
      ? 0.7
      : 0.5;
    color.set((darkShare[i] > needed ? dark : light).subarray(at, at + 3), at);
  }
  return { width, height, color, solid, darkest, cover, inked: new Uint8Array(count) };
}

/** The cells that are subject: those that it half covers, and off the grid, as an artist would draw it. */
function solidCellsOf(cover: Float32Array, { width, firm }: Lattice): Uint8Array {
  const half = (i: number): boolean => cover[i] >= 0.5;
  // A strand that is thinner than a cell gets the fuller of the two that it runs between.
  const isStrand = (i: number): boolean =>
    around(i, width, cover.length).every((j) => cover[j] < MOSTLY) && [1, width].some((step) => {
      const before = cover[i - step], after = cover[i + step];
      return cover[i] > before && cover[i] >= after && before + cover[i] + after >= STRAND;
    });
  // The top of a curve that just reaches into a row would stand on it as one pixel.
  const isNub = (i: number): boolean =>
    [[1, width], [-1, width], [width, 1], [-width, 1]].some(([down, aside]) =>
      [-aside, 0, aside].every((by) => half(i + down + by) && !half(i - down + by)) &&
      !half(i - aside) && !half(i + aside)
    );
  return Uint8Array.from(
    cover,
    (share, i) =>
      +(firm[i] || !share || share >= MOSTLY ? half(i) : half(i) ? !isNub(i) : isStrand(i)),
  );
}

/** Fills `taps` with the colour and weight of the subject at points across cell `i`. */
function readTaps(
  { width, height, data }: Bitmap,
  lattice: Lattice,
  i: number,
  taps: Float32Array,
): number {
  const step = lattice.cell * (lattice.firm[i] ? FIRM_SPAN : LOOSE_SPAN) / TAPS,
    middle = (TAPS - 1) / 2;
  let end = 0;
  for (let v = -middle; v <= middle; v++) {
    const y = Math.floor(lattice.y[i] + v * step);
    for (let u = -middle; u <= middle; u++) {
      const x = Math.floor(lattice.x[i] + u * step), at = (y * width + x) * 4;
      if (x < 0 || y < 0 || x >= width || y >= height || !data[at + 3]) continue;
      putYcc(taps, end, data[at], data[at + 1], data[at + 2]);
      taps[end + 3] = (TAPS * 0.75 - Math.abs(u)) * (TAPS * 0.75 - Math.abs(v));
      end += 4;
    }
  }
  return end;
}

/** Writes the mean of the taps whose luma is between `low` and `high`, and returns their weight. */
function average(
  taps: Float32Array,
  end: number,
  low: number,
  high: number,
  out: Float32Array,
  at: number,
): number {
  let y = 0, u = 0, v = 0, total = 0;
  for (let n = 0; n < end; n += 4) {
    if (taps[n] < low || taps[n] > high) continue;
    const weight = taps[n + 3];
    y += weight * taps[n];
    u += weight * taps[n + 1];
    v += weight * taps[n + 2];
    total += weight;
  }
  out[at] = y / total;
  out[at + 1] = u / total;
  out[at + 2] = v / total;
  return total;
}
