import { median } from "../../base/numbers.ts";
import type { Rgb } from "../../image/color.ts";
import { type Region, regionsOf } from "../../image/mask.ts";
import { solidPixelNear } from "./edge.ts";
import {
  CLEAR,
  distanceTo,
  extent,
  flood,
  inFrame,
  keyAt,
  MARGIN,
  type Matte,
  SUBJECT,
} from "./matte.ts";

/** The share of the subject's height, from its lowest point, in which a shadow can lie. */
const GROUND = 0.2;

/**
 * Clears ground shadows: low, flat patches of darker backdrop that lie in the open, with no outline
 * around them. Returns the pixels cleared.
 */
export function clearShadows(
  matte: Matte,
  { vivid, reach, colors }: { vivid: boolean; reach: number; colors: readonly Rgb[] },
): number[] {
  const { width, state, away } = matte, { top, bottom, area } = extent(matte);
  const brightness = Math.hypot(...matte.backdrop.color);
  if (brightness < 70 || bottom - top < 12) return [];
  const first = Math.floor(bottom - GROUND * (bottom - top)), offset = first * width;
  const isOpen = (i: number): boolean => state[i] === CLEAR || state[i] === MARGIN;
  // The blurred edge of a dark outline has a shadow's colours, but leads up to the outline.
  const darkness = new Float32Array((bottom + 1 - first) * width).fill(Infinity);
  for (let k = 0, i = offset; k < darkness.length; k++, i++) {
    if (state[i] !== SUBJECT || away[i] > 0.8 * brightness || !isShade(matte, i, vivid)) continue;
    const peak = solidPixelNear(matte, i, reach);
    if (isShade(matte, peak, vivid)) darkness[k] = away[peak] / brightness;
  }
  const cleared: number[] = [];
  // The darkest shadows could be grey soles, unless the subject is in the air above them.
  for (const airborne of [false, true]) {
    const darkest = airborne ? 0.8 : vivid ? 0.68 : 0.6, dim = new Uint8Array(darkness.length);
    for (let k = 0; k < dim.length; k++) {
      if (darkness[k] <= darkest && state[k + offset] === SUBJECT) dim[k] = 1;
    }
    for (const patch of regionsOf({ width, height: bottom + 1 - first, data: dim }, false)) {
      if (!liesFlat(patch, bottom - top) || patch.pixels.length > 0.3 * area) continue;
      const pixels = Array.from(patch.pixels, (k) => k + offset);
      const openTo = (step: number): number =>
        pixels.filter((i) => isOpen(i + step)).length / patch.width;
      if (openTo(width) < 0.5 || airborne && openTo(-width) < 0.7) continue;
      // A shadow in the subject's very colours was drawn with it.
      if (median(pixels.map((i) => distanceTo(matte, i, colors))) < 9) continue;
      for (const i of pixels) state[i] = CLEAR, cleared.push(i);
    }
  }
  return flood(matte, cleared, CLEAR);
}

/** Tells whether a pixel is the backdrop with less light on it. */
function isShade(matte: Matte, i: number, vivid: boolean): boolean {
  const { data } = matte.frame, at = 4 * inFrame(matte, i), [r, g, b] = keyAt(matte, i);
  const light = (data[at] * r + data[at + 1] * g + data[at + 2] * b) / (r * r + g * g + b * b);
  const miss = (data[at] - light * r) ** 2 + (data[at + 1] - light * g) ** 2 +
    (data[at + 2] - light * b) ** 2;
  return light < 1 && miss < (vivid ? 30 : 14 + 0.07 * matte.away[i]) ** 2;
}

function liesFlat({ y, width, height, pixels }: Region, stature: number): boolean {
  return y > 0 && width >= 1.5 * height && width >= 0.05 * stature && pixels.length >= 1.3 * width;
}
