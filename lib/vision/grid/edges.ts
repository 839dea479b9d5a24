import type { Bitmap } from "../../image/bitmap.ts";
import { boundsOf } from "../../image/geometry.ts";

/** The sharpest points of the edges that cross one axis. */
export interface Edges {
  /** Each edge's position along the axis, to a fraction of a pixel. */
  readonly along: number[];
  /** Its position on the other axis. */
  readonly beside: number[];
  readonly weight: number[];
}

/** Steps weaker than this, summed over the channels, are noise. */
const FAINT = 14;

/** The edges in and around the subject of a cut-out: those that cross x, and those that cross y. */
export function findEdges(frame: Bitmap, cell: number): [Edges, Edges] {
  const { width, height, data } = frame, box = boundsOf(frame), pad = Math.ceil(cell);
  const left = Math.max(0, (box?.x ?? 0) - pad), top = Math.max(0, (box?.y ?? 0) - pad);
  const right = box ? Math.min(width, box.x + box.width + pad) : 0;
  const bottom = box ? Math.min(height, box.y + box.height + pad) : 0;
  const stride = Math.max(1, Math.floor(cell / 3));
  const scan = (
    from: number,
    to: number,
    first: number,
    last: number,
    step: number,
    next: number,
  ): Edges => {
    const edges: Edges = { along: [], beside: [], weight: [] }, rise = new Float32Array(to);
    for (let line = first; line < last - 1; line += stride) {
      measureRise(data, line * next, step, next, from, rise);
      listPeaks(rise, from, line + 1, edges);
    }
    return edges;
  };
  return [
    scan(left, right, top, bottom, 4, width * 4),
    scan(top, bottom, left, right, width * 4, 4),
  ];
}

/** Writes the step at each place of a line. Two lines at once halve the noise. */
function measureRise(
  data: Uint8Array,
  start: number,
  step: number,
  next: number,
  from: number,
  rise: Float32Array,
): void {
  for (let at = from + 1, i = start + at * step; at < rise.length; at++, i += step) {
    const j = i + next;
    rise[at] = 0.45 * Math.abs(data[i] + data[j] - data[i - step] - data[j - step]) +
      0.8 * Math.abs(data[i + 1] + data[j + 1] - data[i + 1 - step] - data[j + 1 - step]) +
      0.25 * Math.abs(data[i + 2] + data[j + 2] - data[i + 2 - step] - data[j + 2 - step]);
  }
}

function listPeaks(rise: Float32Array, from: number, beside: number, edges: Edges): void {
  for (let at = from + 2; at < rise.length - 1; at++) {
    const before = rise[at - 1], peak = rise[at], after = rise[at + 1];
    if (peak < FAINT || peak <= before || peak < after) continue;
    edges.along.push(at + (after - before) / (2 * (2 * peak - before - after)));
    edges.beside.push(beside);
    edges.weight.push(Math.min(peak - FAINT, 100) + 1);
  }
}

/** One cell of a grid, as an angle. */
export const TURN = 2 * Math.PI;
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
  const { re, im, total } = fourierSum(profile, 0, TURN / BINS / cell);
  return { at: Math.atan2(im, re) / TURN * cell, agreement: total && Math.hypot(re, im) / total };
}

/** One Fourier coefficient of a profile, whose bins lie `step` radians apart from `first` on. */
export function fourierSum(
  profile: Float32Array | Float64Array,
  first: number,
  step: number,
): { re: number; im: number; total: number } {
  const byCos = Math.cos(step), bySin = Math.sin(step);
  let re = 0, im = 0, total = 0, cos = Math.cos(first), sin = Math.sin(first);
  for (let bin = 0; bin < profile.length; bin++) {
    re += profile[bin] * cos;
    im += profile[bin] * sin;
    total += profile[bin];
    const next = cos * byCos - sin * bySin;
    sin = sin * byCos + cos * bySin;
    cos = next;
  }
  return { re, im, total };
}
