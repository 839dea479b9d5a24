import type { Bitmap } from "../../image/bitmap.ts";
import { findEdges } from "../cells/edges.ts";

/** A profile has this many bins a pixel. */
export const BINS = 4;
/** Weaker edges are texture or a codec's blocks. */
const TEXTURE = 8;

/** How much edge crosses x, and y, at each place in a cut-out. Grid lines are its peaks. */
export function edgeProfiles(frame: Bitmap): Float32Array[] {
  return findEdges(frame, 5).map(({ along, weight }, axis) => {
    const profile = new Float32Array((axis ? frame.height : frame.width) * BINS + 1);
    along.forEach((at, i) => profile[Math.round(at * BINS)] += Math.max(0, weight[i] - TEXTURE));
    return profile;
  });
}

/** The phase of a profile's edges on an even grid, and the share of them that agree with it. */
export function phaseOf(profile: Float32Array, cell: number): { at: number; agreement: number } {
  const step = 2 * Math.PI / BINS / cell, byCos = Math.cos(step), bySin = Math.sin(step);
  let re = 0, im = 0, total = 0, cos = 1, sin = 0;
  for (let bin = 0; bin < profile.length; bin++) {
    re += profile[bin] * cos;
    im += profile[bin] * sin;
    total += profile[bin];
    const next = cos * byCos - sin * bySin;
    sin = sin * byCos + cos * bySin;
    cos = next;
  }
  const at = Math.atan2(im, re) / (2 * Math.PI) * cell;
  return { at, agreement: total && Math.hypot(re, im) / total };
}
