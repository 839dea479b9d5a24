// The connected pieces of a sheet, and what tells a figure among them: its size and its colours.

import { sum } from "../../base/numbers.ts";
import type { Bitmap, Box } from "../../image/bitmap.ts";
import type { Region } from "../../image/mask.ts";

/** The number of pixels in some pieces. */
export function areaOf(...pieces: readonly Region[]): number {
  return sum(pieces.map(({ pixels }) => pixels.length));
}

/** The area of the piece that the middle pixel belongs to, when they are sorted by size. */
export function usualArea(pieces: readonly Region[]): number {
  let left = sum(pieces.map((piece) => areaOf(piece))) / 2;
  return pieces.map((piece) => areaOf(piece)).sort((a, b) => b - a)
    .find((area) => (left -= area) <= 0) ?? 0;
}

/** The share of some pieces that each of 64 coarse colours has. */
export function histogramOf({ data }: Bitmap, pieces: readonly Region[]): Float32Array {
  const shares = new Float32Array(64), stride = 1 + 2 * (areaOf(...pieces) >> 12);
  let count = 0;
  for (const { pixels } of pieces) {
    for (let k = 0; k < pixels.length; k += stride, count++) {
      const at = 4 * pixels[k];
      shares[data[at] >> 6 << 4 | data[at + 1] >> 6 << 2 | data[at + 2] >> 6]++;
    }
  }
  return shares.map((share) => share / count);
}

/** The share that two histograms have in common. */
export function likeness(a: Float32Array, b: Float32Array): number {
  return sum(a.map((share, bin) => Math.min(share, b[bin])));
}

/** How far two boxes overlap along an axis, as a share of the shorter. Below 0 they lie apart. */
export function overlap(a: Box, b: Box, axis: "x" | "y"): number {
  const side = axis === "x" ? "width" : "height";
  const common = Math.min(a[axis] + a[side], b[axis] + b[side]) - Math.max(a[axis], b[axis]);
  return common / Math.min(a[side], b[side]);
}

/** Some pixels of a picture of this width, as one piece. */
export function pieceOf(pixels: Int32Array, across: number): Region {
  let left = Infinity, right = 0, first = Infinity, last = 0;
  for (const i of pixels) {
    left = Math.min(left, i % across), right = Math.max(right, i % across);
    first = Math.min(first, i), last = Math.max(last, i);
  }
  const y = Math.floor(first / across), height = Math.floor(last / across) + 1 - y;
  return { x: left, y, width: right + 1 - left, height, pixels };
}

/** Some pieces as one. */
export function joined(pieces: readonly Region[], across: number): Region {
  const pixels = new Int32Array(areaOf(...pieces));
  pieces.reduce((at, piece) => (pixels.set(piece.pixels, at), at + piece.pixels.length), 0);
  return pieceOf(pixels, across);
}

/** The pixels of a piece in each of its columns, or rows. */
export function profileOf(piece: Region, across: number, axis: "x" | "y"): Int32Array {
  const counts = new Int32Array(axis === "x" ? piece.width : piece.height);
  for (const i of piece.pixels) {
    counts[(axis === "x" ? i % across : i / across | 0) - piece[axis]]++;
  }
  return counts;
}
