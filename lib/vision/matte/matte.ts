// The working state of keying one frame: how far each pixel is from the backdrop's colour, and
// what it is taken for.

import { median, quantile, sum } from "../../base/numbers.ts";
import type { Bitmap, Box } from "../../image/bitmap.ts";
import type { Rgb } from "../../image/color.ts";
import { type Backdrop, surfaceAt, type Tone, toneOf } from "./backdrop.ts";

/** Not yet reached from any backdrop: unlike it, nearly its colour, or its very colour. */
export const SUBJECT = 0, FAINT = 1, PLAIN = 2;
/** Subject that borders on backdrop. */
export const RIM = 3;
/** Backdrop: open to the outside, or if the clip agrees, in shadow or enclosed. */
export const OPEN = 4, SHADE = 5, POCKET = 6;

/** The part of a frame that holds all that differs from the backdrop, with `PAD` pixels around it. */
export interface Matte extends Box, Bitmap {
  /** The backdrop's colour behind its middle. */
  readonly key: Rgb;
  readonly tone: Tone;
  /** Each pixel's RGB distance from the backdrop's colour at its place. */
  readonly away: Uint16Array;
  readonly state: Uint8Array;
}

/** RGB distances from the backdrop's colour up to which a pixel is `PLAIN`, and `FAINT`. */
export interface Tolerance {
  readonly plain: number;
  readonly faint: number;
}

/** The farthest that any pixel looks for its neighbours, so that none needs a check of bounds. */
export const PAD = 3;
/** Exact values of the backdrop's surface along a row; the pixels between are interpolated. */
const KNOTS = 12;
let scratch = new Uint16Array(0);

/** Compares the part of a frame inside `picture` with its backdrop. */
export function matteOf(
  frame: Bitmap,
  picture: Box,
  backdrop: Backdrop,
  tolerance: Tolerance,
): Matte {
  const { width: across, height: down } = picture;
  if (scratch.length < across * down) scratch = new Uint16Array(across * down);
  const all = scratch, found = measure(frame, picture, backdrop, tolerance.faint, all);
  const width = found.width + 2 * PAD, height = found.height + 2 * PAD;
  const away = new Uint16Array(width * height), state = new Uint8Array(away.length).fill(OPEN);
  const data = new Uint8Array(4 * away.length);
  for (let y = 1; y < height - 1; y++) state.fill(PLAIN, y * width + 1, (y + 1) * width - 1);
  for (let y = 0; y < found.height; y++) {
    const from = (found.y + y) * across + found.x, to = (y + PAD) * width + PAD;
    away.set(all.subarray(from, from + found.width), to);
    const at = 4 * ((picture.y + found.y + y) * frame.width + picture.x + found.x);
    data.set(frame.data.subarray(at, at + 4 * found.width), 4 * to);
    classify(away, state, to, to + found.width, tolerance);
  }
  const box = { x: picture.x + found.x - PAD, y: picture.y + found.y - PAD, width, height };
  const u = (2 * found.x + found.width) / across - 1, v = (2 * found.y + found.height) / down - 1;
  return {
    ...box,
    data,
    key: surfaceAt(backdrop.surface, u, v),
    tone: toneOf(backdrop.color),
    away,
    state,
  };
}

function classify(
  away: Uint16Array,
  state: Uint8Array,
  from: number,
  to: number,
  { plain, faint }: Tolerance,
): void {
  for (let i = from; i < to; i++) if (away[i] > plain) state[i] = away[i] > faint ? SUBJECT : FAINT;
}

/** Writes each pixel's distance from the backdrop, and gives the box of those beyond `limit`. */
function measure(
  { width, data }: Bitmap,
  picture: Box,
  backdrop: Backdrop,
  limit: number,
  out: Uint16Array,
): Box {
  const { width: across, height: down } = picture, span = Math.ceil(across / KNOTS);
  const spans = Math.ceil(across / span), knots = new Float64Array(3 * spans + 3);
  const rows = 1 + (down >> 4);
  let left = across, right = -1, top = down, bottom = -1;
  for (let y = 0; y < down; y++) {
    for (let k = 0; y % rows === 0 && k <= spans; k++) {
      const u = (2 * k * span + 1) / across - 1, v = (2 * y + rows) / down - 1;
      knots.set(surfaceAt(backdrop.surface, u, v), 3 * k);
    }
    const row = out.subarray(y * across, (y + 1) * across);
    measureRow(data, 4 * ((picture.y + y) * width + picture.x), knots, span, row);
    let first = 0, last = across - 1;
    while (first < across && row[first] <= limit) first++;
    if (first === across) continue;
    while (row[last] <= limit) last--;
    left = Math.min(left, first), right = Math.max(right, last);
    top = Math.min(top, y), bottom = y;
  }
  return bottom < 0
    ? { x: 0, y: 0, width: 0, height: 0 }
    : { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
}

/** Writes the distance of each pixel from `at` on to the colours between `knots`. */
function measureRow(
  data: Uint8Array,
  at: number,
  knots: Float64Array,
  span: number,
  out: Uint16Array,
): void {
  for (let k = 0, i = 0; i < out.length; k += 3) {
    let r = knots[k], g = knots[k + 1], b = knots[k + 2];
    const stepR = (knots[k + 3] - r) / span, stepG = (knots[k + 4] - g) / span;
    const stepB = (knots[k + 5] - b) / span;
    for (const end = Math.min(i + span, out.length); i < end; i++, at += 4) {
      const dr = data[at] - r, dg = data[at + 1] - g, db = data[at + 2] - b;
      out[i] = Math.sqrt(dr * dr + dg * dg + db * db) | 0;
      r += stepR, g += stepG, b += stepB;
    }
  }
}

/** An edge rises by this many levels a pixel, or in the dark by this share of its level. */
const EDGE = { slope: 16, share: 0.3 };
/** The brightest halo, as an RGB distance from black. */
const HALO = 150;

/**
 * Counts as backdrop the halo of a glow on black: all that lies below the level of the first edges.
 * Those of a `crisp` picture, which no video codec has blurred, are twice as steep. Returns whether
 * there was one.
 */
export function clearHalo({ width, away, state }: Matte, faint: number, crisp: boolean): boolean {
  const slopeAt = (level: number): number => {
    const slopes: number[] = [];
    for (let row = PAD * width; row < away.length - PAD * width; row += 4 * width) {
      for (let i = row + PAD; i < row + width - PAD; i++) {
        if (away[i] > level === away[i + 1] > level) continue;
        slopes.push(
          Math.hypot(away[i + 2] - away[i - 2], away[i + 2 * width] - away[i - 2 * width]) / 4,
        );
      }
    }
    return median(slopes);
  };
  const isEdge = (level: number): boolean =>
    slopeAt(level) >= (crisp ? 2 : 1) * Math.min(EDGE.slope, EDGE.share * level);
  let level = faint;
  while (level < HALO && !isEdge(level)) level *= 1.25;
  if (level === faint || level >= HALO) return false;
  // A narrow gap is lit from both sides, yet darker than nearly all of what glows.
  const lit = crisp ? away.filter((far, i) => i % 7 === 0 && far > HALO / 2) : [];
  level = Math.max(level, 0.8 * quantile(lit, 0.15));
  for (let i = 0; i < state.length; i++) if (state[i] < PLAIN && away[i] <= level) state[i] = PLAIN;
  return true;
}

/** Marks the plain backdrop that is open to the outside, and lists where it meets anything else. */
export function floodOutside({ width, state }: Matte): number[] {
  const seeds = [width + 1], shore: number[] = [];
  // Whole runs at a time: the open backdrop is most of the matte.
  while (seeds.length) {
    let i = seeds.pop()!, lastAbove = OPEN, lastBelow = OPEN;
    if (state[i] !== PLAIN) continue;
    while (state[i - 1] === PLAIN) i--;
    for (; state[i] === PLAIN; i++) {
      const above = state[i - width], below = state[i + width];
      state[i] = OPEN;
      if (above === PLAIN && lastAbove !== PLAIN) seeds.push(i - width);
      if (below === PLAIN && lastBelow !== PLAIN) seeds.push(i + width);
      if (above < PLAIN || below < PLAIN || state[i - 1] < PLAIN || state[i + 1] < PLAIN) {
        shore.push(i);
      }
      lastAbove = above, lastBelow = below;
    }
  }
  return shore;
}

/** 1 on each pixel that is not taken for backdrop. */
export function subjectOf({ state }: Matte): Uint8Array {
  const mask = new Uint8Array(state.length);
  for (let i = 0; i < mask.length; i++) mask[i] = +(state[i] < OPEN);
  return mask;
}

/** Makes all of a matte opaque but its open backdrop. */
export function setAlpha({ data, state }: Matte): void {
  for (let i = 0; i < state.length; i++) data[4 * i + 3] = state[i] === OPEN ? 0 : 255;
}

/** The rows that the subject spans, and its pixels. */
export interface Extent {
  readonly top: number;
  readonly bottom: number;
  readonly area: number;
}

/** The extent of what lies in the columns around the subject's middle, clear of any corner mark. */
export function extentOf({ width, height, state }: Matte): Extent {
  const columns = countByColumn(state, width), area = sum(columns);
  const columnAt = (share: number): number => {
    let before = 0;
    return columns.findIndex((count) => (before += count) >= share * area);
  };
  const left = columnAt(0.1), right = columnAt(0.9);
  const shows = (y: number): boolean =>
    state.subarray(y * width + left, y * width + right + 1).some((one) => one < OPEN);
  let top = 0, bottom = height - 1;
  while (top < bottom && !shows(top)) top++;
  while (bottom > top && !shows(bottom)) bottom--;
  return { top, bottom, area: area || 1 };
}

function countByColumn(state: Uint8Array, width: number): Int32Array {
  const columns = new Int32Array(width);
  for (let row = 0; row < state.length; row += width) {
    for (let x = 0; x < width; x++) columns[x] += +(state[row + x] < OPEN);
  }
  return columns;
}
