// Where a painted checkerboard meets its subject, the model's squares are blurred, tinted and
// sharpened, and dark ones run into the outline.

import { mean } from "../../base/numbers.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import { blur } from "../../image/blur.ts";
import { longerSide } from "../../image/geometry.ts";
import { type Mask, regionsOf } from "../../image/mask.ts";

/** The lightness of the two kinds of square, and how far a pixel may stray from it. */
export interface Tones {
  readonly dark: number;
  readonly light: number;
  readonly slack: number;
}

/** Squares darker than this level may have an outline's colour. */
const OUTLINE = 60;
/** A leak through an outline is at most this many pixels from its walls. */
const NECK = 2;
/** Levels between the channels: of a pure grey, of a crumb, and of a square that took on a tint. */
const SPREAD = { grey: 6, crumb: 20, tinted: 40 };
/** The share of a tinted square's edge that is board. */
const AMID_BOARD = 0.7;

/** The levels between a pixel's channels. */
export function spreadAt(data: Uint8Array, i: number): number {
  const r = data[4 * i], g = data[4 * i + 1], b = data[4 * i + 2];
  return Math.max(r, g, b) - Math.min(r, g, b);
}

/** Corrects the mask of a board whose tones are not exact, in place. */
export function tidyBoard(board: Mask, { data }: Bitmap, { dark, light, slack }: Tones): void {
  const { width, data: shown } = board, steps = [-1, 1, -width, width];
  const level = (i: number): number => (data[4 * i] + data[4 * i + 1] + data[4 * i + 2]) / 3;
  const show = (pixels: Iterable<number>): void => {
    for (const i of pixels) shown[i] = 1;
  };
  if (dark < OUTLINE) stopLeaks(board, (i) => level(i) > (dark + light) / 2);

  const dull = shown.map((one, i) =>
    +(!one && level(i) > dark + slack && level(i) < light + slack &&
      spreadAt(data, i) <= SPREAD.tinted)
  );
  const blurred: number[] = [];
  for (const { pixels } of regionsOf({ ...board, data: dull }, false)) {
    const all = [...pixels], beside = all.flatMap((i) => steps.map((step) => i + step));
    const isTinted = mean(all.map((i) => spreadAt(data, i))) > SPREAD.grey;
    const isSquare = isTinted &&
      mean(beside.filter((i) => !dull[i]).map((i) => shown[i] ?? 1)) > AMID_BOARD;
    for (const i of all) {
      if (
        isSquare ||
        level(i) < light - slack && spreadAt(data, i) <= SPREAD.crumb &&
          steps.some((step) => shown[i + step])
      ) blurred.push(i);
    }
  }
  show(blurred);

  // On a light board, a codec leaves a pale, tinted fringe outside a dark outline.
  const isFringe = (i: number): boolean =>
    level(i) > dark - 3 * slack && spreadAt(data, i) <= 2 * SPREAD.tinted &&
    steps.some((step) =>
      shown[i + step] && [1, 2, 3].some((far) => level(i - far * step) < dark / 2)
    );
  for (let round = 0; round < 2 && dark > 2 * OUTLINE; round++) {
    const fringe: number[] = [];
    for (let i = shown.indexOf(0); i >= 0; i = shown.indexOf(0, i + 1)) {
      if (isFringe(i)) fringe.push(i);
    }
    show(fringe);
  }

  // Sharpening leaves thin lines along the squares that are too dark or too light.
  const isCrumb = (i: number): boolean =>
    level(i) < light + (light - dark) / 2 && spreadAt(data, i) <= SPREAD.crumb;
  for (const piece of regionsOf({ ...board, data: shown.map((one) => 1 - one) })) {
    if (piece.pixels.length <= 3 * longerSide(piece) && piece.pixels.every(isCrumb)) {
      show(piece.pixels);
    }
  }
}

/** Takes out of a board what only a neck leads to, if that has one tone: it is grey paint. */
function stopLeaks(board: Mask, isLight: (i: number) => boolean): void {
  const { width, data: shown } = board, wide = new Float32Array(shown.length);
  const walls = blur(new Float32Array(shown.map((one) => 1 - one)), width, NECK);
  for (const { pixels } of regionsOf({ ...board, data: shown.map((_, i) => +!walls[i]) }, false)) {
    let lighter = 0;
    for (const i of pixels) lighter += +isLight(i) / pixels.length;
    if (Math.abs(lighter - 0.5) < 0.45) { for (const i of pixels) wide[i] = 1; }
  }
  blur(wide, width, 2 * NECK + 1).forEach((count, i) => count || (shown[i] = 0));
}
