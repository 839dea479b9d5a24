import { mean, median, range } from "../../base/numbers.ts";
import { type Bitmap, sameBitmap } from "../../image/bitmap.ts";
import { CHANNELS, type Moments, SIDE, type Thumbnail, thumbnailsOf } from "./thumbnail.ts";

/** The longest period looked for. Bounding it keeps the time linear in the clip's length. */
export const LONGEST = 120;
/** How far an edge may lie from its match for free, in thumbnail cells. */
const SLACK = 0.3;
/** Changes of place and size up to this many radii are drift. Beyond it they are motion: a bob. */
const DRIFT = 0.04;
const PLACE_WEIGHT = 0.1;
/** Cells are compared as whole numbers, this many to 1: far finer than a level of colour. */
const UNIT = 8192;

/** How the frames of a clip compare. */
export interface Comparison {
  readonly count: number;
  /** How unlike two frames are: a mean square over the subject, 0 for the same pose. */
  distance(a: number, b: number): number;
  /** Whether two frames are equal in every pixel. */
  same(a: number, b: number): boolean;
  /** The subject's pixels in each frame. */
  readonly areas: readonly number[];
  /** How crisp each frame is; the clip's usual frame has 1. */
  readonly sharpness: readonly number[];
  /** How far the subject moves across the frame between two frames, in its own radii. */
  travel(a: number, b: number): number;
}

/** A thumbnail's cells in `UNIT`s, with the range that each takes under a slight shift. */
interface Ranges {
  readonly value: Int16Array;
  readonly low: Int16Array;
  readonly high: Int16Array;
}

/** Compares frames whose alpha marks the subject. Each pair is measured once, when asked for. */
export function compare(frames: readonly Bitmap[]): Comparison {
  const count = frames.length, { thumbnails, ranges } = summarize(frames);
  const seen = thumbnails.filter(({ area }) => area);
  const radius = median(seen.map((each) => each.radius)) || 1;
  const cells = median(seen.map(({ area, radius }) => area * (SIDE / 4.6 / radius) ** 2)) || 1;
  const paths = (["x", "y", "radius"] as const)
    .map((axis) => thumbnails.map((each) => each[axis] / radius)).filter(staysInPlace);
  const known = new Map<number, number>();
  const distance = (a: number, b: number): number => {
    const key = Math.min(a, b) * count + Math.max(a, b);
    let value = a === b ? 0 : known.get(key);
    if (value !== undefined) return value;
    value = excess(ranges[a], ranges[b]) / cells;
    for (const path of thumbnails[a].area && thumbnails[b].area ? paths : []) {
      value += PLACE_WEIGHT * Math.min(0.3, Math.max(0, Math.abs(path[a] - path[b]) - DRIFT)) ** 2;
    }
    known.set(key, value);
    return value;
  };
  const edges = frames.map(edgeStrength), usual = median(edges) || 1;
  return {
    count,
    distance,
    same: (a, b) => thumbnails[a].x === thumbnails[b].x && sameBitmap(frames[a], frames[b]),
    areas: thumbnails.map(({ area }) => area),
    sharpness: edges.map((edge) => edge / usual),
    travel: (a, b) =>
      Math.hypot(thumbnails[a].x - thumbnails[b].x, thumbnails[a].y - thumbnails[b].y) / radius,
  };
}

/** What is kept of each frame. The thumbnails' own cells are let go, since a long clip has many. */
function summarize(frames: readonly Bitmap[]): { thumbnails: Moments[]; ranges: Ranges[] } {
  const all = thumbnailsOf(frames), used = usedCells(all);
  return {
    thumbnails: all.map(({ values: _, ...moments }) => moments),
    ranges: all.map(({ values }) => rangesOf(values, used)),
  };
}

/** A path that swings about one value is part of the motion; one that leaves is travel or zoom. */
function staysInPlace(path: readonly number[]): boolean {
  const third = Math.ceil(path.length / 3), spread = Math.max(...path) - Math.min(...path);
  return Math.abs(mean(path.slice(0, third)) - mean(path.slice(-third))) <= spread * 0.45;
}

function usedCells(thumbnails: readonly Thumbnail[]): number[] {
  return range(SIDE + 1, SIDE * (SIDE - 1) - 1).map((cell) => cell * CHANNELS)
    .filter((at) => thumbnails.some(({ values }) => values[at] > 0));
}

function rangesOf(values: Float32Array, used: readonly number[]): Ranges {
  const size = used.length * CHANNELS;
  const value = new Int16Array(size), low = new Int16Array(size), high = new Int16Array(size);
  for (let i = 0; i < size; i++) {
    const at = used[i / CHANNELS | 0] + i % CHANNELS, own = values[at];
    const left = values[at - CHANNELS], right = values[at + CHANNELS];
    const up = values[at - SIDE * CHANNELS], down = values[at + SIDE * CHANNELS];
    value[i] = UNIT * own;
    low[i] = UNIT * (own + SLACK * (Math.min(own, left, right, up, down) - own));
    high[i] = UNIT * (own + SLACK * (Math.max(own, left, right, up, down) - own));
  }
  return { value, low, high };
}

/**
 * The squared differences that no slight shift explains. A long clip spends most of its time here,
 * and noise makes every branch a coin toss, so signs are used as masks instead.
 */
function excess(a: Ranges, b: Ranges): number {
  const { value: first, low: lowA, high: highA } = a, { value: second, low: lowB, high: highB } = b;
  let total = 0;
  for (let i = 0; i < first.length; i++) {
    const p = first[i], q = second[i], above = q - p >> 31;
    const over = p - highB[i] & above | lowB[i] - p & ~above;
    const under = lowA[i] - q & above | q - highA[i] & ~above;
    const beyond = positive(under + positive(over - under));
    total += Math.imul(beyond, beyond);
  }
  return total / UNIT ** 2;
}

/** `Math.max(0, whole)` without a branch. */
function positive(whole: number): number {
  return whole & ~(whole >> 31);
}

/** The mean squared step between neighbouring pixels of the subject. Blur lowers it. */
function edgeStrength({ width, data }: Bitmap): number {
  let total = 0, area = 0;
  for (let i = 1, below = width * 4; i < data.length - below; i += 4) {
    if (!data[i + 2]) continue;
    const across = data[i] - data[i + 4], down = data[i] - data[i + below];
    total += across * across + down * down;
    area++;
  }
  return area && total / area;
}
