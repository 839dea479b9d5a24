import { clamp } from "../../base/numbers.ts";
import type { Rgb } from "../../image/color.ts";
import { blur } from "../../image/blur.ts";
import type { Cutout } from "../matte/cut_out.ts";
import type { Cells } from "./cells.ts";
import { type ColorShift, fitShift, shiftPalette } from "./color_shift.ts";
import type { Lattice } from "../grid/layout.ts";
import { sampleMiddles, type Samples } from "./sample.ts";
import { gap, nearest } from "./ycc.ts";

/** What the video did to a frame. */
export interface Damage {
  readonly shift: ColorShift;
  /** The share of a cell's luma, and of its chroma, that comes from each neighbour. */
  readonly bleed: readonly [number, number];
}

/** The squared distance beyond which a colour cannot be taken for the backdrop. */
const APART = 50 ** 2;

/**
 * Reads a frame that is drawn on a grid in known colours. Blur leaks each cell into its neighbours;
 * this measures the leak and the colour shift together, and takes the leak out.
 */
export function deblur(
  frame: Cutout,
  lattice: Lattice,
  palette: readonly Rgb[],
  hint?: Damage,
): { cells: Cells; damage: Damage } {
  const seen = sampleMiddles(frame, lattice, 0.5), backdrop = backdropOf(seen);
  const { width, height, cover } = seen, solid = Uint8Array.from(cover, (share) => +(share >= 0.5));
  let bleed = hint?.bleed ?? [0.03, 0.06], shift = hint?.shift, color = seen.color;
  for (let round = 0; round < (hint ? 2 : 4); round++) {
    color = sharpen(seen.color, width, bleed);
    shift = fitShift({ width, height, color, solid }, palette, shift);
    const ideal = idealOf({ ...seen, color }, shiftPalette(palette, shift), backdrop, solid);
    bleed = measureBleed(seen, ideal, solid);
  }
  return { cells: { width, height, color, solid }, damage: { shift: shift!, bleed } };
}

/** The nearest of the `shown` colours in each solid cell, on the backdrop. Updates `solid`. */
function idealOf(
  { color, cover }: Samples,
  shown: Float32Array,
  backdrop: Float32Array,
  solid: Uint8Array,
): Float32Array {
  const ideal = backdrop.slice();
  for (let i = 0, at = 0; i < cover.length; i++, at += 3) {
    if (!cover[i]) continue;
    const k = nearest(color, at, shown, 1) * 3;
    // The mask decides only where the colours cannot.
    if (cover[i] < 1 && gap(shown, k, backdrop, at, 1) > APART) {
      solid[i] = +(gap(color, at, shown, k, 1) < gap(color, at, backdrop, at, 1));
    }
    for (let c = 0; solid[i] && c < 3; c++) ideal[at + c] = shown[k + c];
  }
  return ideal;
}

/** The backdrop's colour at each cell, from the clear cells around it. */
function backdropOf({ width, color, cover }: Samples): Float32Array {
  const far = blur(cover.slice(), width, 1).map((near) => +(near < 0.01));
  const weights = blur(far.slice(), width, 6), backdrop = new Float32Array(color.length);
  const count = far.reduce((a, b) => a + b) || 1;
  for (let c = 0; c < 3; c++) {
    const values = far.map((weight, i) => weight * color[i * 3 + c]);
    const mean = values.reduce((a, b) => a + b) / count;
    blur(values, width, 6).forEach((total, i) =>
      backdrop[i * 3 + c] = (total + mean) / (weights[i] + 1)
    );
  }
  return backdrop;
}

/** Inverts the leak, along the rows and then down the columns. */
function sharpen(color: Float32Array, width: number, bleed: readonly number[]): Float32Array {
  for (const step of [3, width * 3]) {
    const blurred = color;
    color = blurred.slice();
    for (let round = 0; round < 3; round++) {
      for (let at = step; at < color.length - step; at++) {
        const leak = bleed[at % 3 ? 1 : 0];
        color[at] = (blurred[at] - leak * (color[at - step] + color[at + step])) / (1 - 2 * leak);
      }
    }
  }
  return color;
}

/** The leak that best turns the ideal colours into those seen. */
function measureBleed(
  { width, color }: Samples,
  ideal: Float32Array,
  solid: Uint8Array,
): [number, number] {
  const fit = [0, 0], power = [1, 1], row = width * 3;
  for (let at = row; at < color.length - row; at++) {
    if (!solid[at / 3 | 0]) continue;
    const pull = ideal[at - 3] + ideal[at + 3] + ideal[at - row] + ideal[at + row] - 4 * ideal[at];
    fit[at % 3 ? 1 : 0] += pull * (color[at] - ideal[at]);
    power[at % 3 ? 1 : 0] += pull * pull;
  }
  return [clamp(fit[0] / power[0], 0, 0.18), clamp(fit[1] / power[1], 0, 0.18)];
}
