/** Ranks how well frames follow from each other: in order, in even steps and without shaking. */
import { mean, range } from "../../base/numbers.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import { difference } from "./difference.ts";
import { type Shape, shapeOf } from "./silhouette.ts";

/** Larger subjects move more pixels, so shake is scaled to a subject this many pixels across. */
const SHAKE_SIZE = 24;
/** How many of a one-shot's sharpest accelerations are excused, as the start and end of a lunge. */
const LUNGE_ACCELERATIONS = 2;
/** Shake and disorder count by the logarithm of their ratio to these, so calm clips still rank. */
const SHAKE_SCALE = 0.05;
const DISORDER_SCALE = 0.1;
/** What each fault adds to roughness. Uneven steps have a weight of 1. */
const WEIGHTS = { shake: 0.5, disorder: 0.8, step: 1.5 };
/** The roughness at which smoothness is 1/e. An artist's brisk run has about half of it. */
const ROUGHNESS_SCALE = 7;

/** From 0 to 1, how smooth frames are whose subject covers `area` pixels. */
export function smoothnessOf(
  frames: readonly Bitmap[],
  loop: boolean,
  area: number,
): number {
  const shapes = frames.map(shapeOf).filter((shape) => shape !== undefined);
  const shake = shakeOf(shapes, loop) / Math.max(1, Math.sqrt(area) / SHAKE_SIZE);
  const disorders = range(0, shapes[0]?.moments.length ?? 0)
    .map((k) => vonNeumannRatio(shapes.map(({ moments }) => moments[k]), loop));
  const steps = consecutivePairs(frames, loop).map(([a, b]) => difference(a, b) / area);
  const step = mean(steps);
  const unevenness = step && Math.sqrt(variance(steps)) / step;
  const roughness = WEIGHTS.shake * Math.log1p(shake / SHAKE_SCALE) +
    WEIGHTS.disorder * mean(disorders.map((each) => Math.log1p(each / DISORDER_SCALE))) +
    WEIGHTS.step * step + unevenness;
  return Math.exp(-roughness / ROUGHNESS_SCALE);
}

/** How far, on average, the centroid lies to the side of halfway between its neighbours in time. */
function shakeOf(shapes: readonly Shape[], loop: boolean): number {
  const speeds = consecutivePairs(shapes, loop).map(([a, b]) => b.centroid.x - a.centroid.x);
  const offsets = consecutivePairs(speeds, loop).map(([a, b]) => Math.abs(b - a) / 2);
  return mean(loop ? offsets : offsets.toSorted((a, b) => b - a).slice(LUNGE_ACCELERATIONS));
}

/** The mean squared successive difference over the variance, scaled to 1 for a random order. */
function vonNeumannRatio(values: readonly number[], loop: boolean): number {
  const spread = variance(values);
  if (spread < 1e-6) return 0;
  const successive = mean(consecutivePairs(values, loop).map(([a, b]) => (a - b) ** 2));
  return successive / (2 * spread * values.length / (values.length - 1));
}

function variance(values: readonly number[]): number {
  const middle = mean(values);
  return mean(values.map((value) => (value - middle) ** 2));
}

/** Each item with the next. In a loop the first follows the last. */
function consecutivePairs<T>(items: readonly T[], loop: boolean): [T, T][] {
  return range(0, items.length - (loop ? 0 : 1))
    .map((i) => [items[i], items[(i + 1) % items.length]]);
}
