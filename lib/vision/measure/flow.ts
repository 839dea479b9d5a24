import { mean, range } from "../../base/numbers.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import { change, movement } from "./change.ts";
import { shapeOf } from "./shape.ts";

/** How one frame leads to the next. */
export interface Flow {
  /** How far the centre swerves sideways, in pixels a frame. Gaits bob, so height is left out. */
  readonly shake: number;
  /** How far shapes differ from frame to frame, over how far any two do: about 1 at random. */
  readonly disorder: number;
  /** The share of the subject that changes in a step. */
  readonly step: number;
  /** All of these and the unevenness of the steps, as one number from 0 to 1. */
  readonly smoothness: number;
}

/** Larger subjects move more pixels, so shake is counted in pixels of a subject of this size. */
const SHAKE_SIZE = 24;
/** A single action may lunge: its sharpest swerves are the start and the end of the strike. */
const LUNGE_SWERVES = 2;
/** Shake and disorder count by their ratio to these, so that calm animations still rank. */
const LEAST_SHAKE = 0.05;
const LEAST_DISORDER = 0.1;
/** Height is one value against the many of a shape, so it is more often orderly by chance. */
const ARC_DOUBT = 0.3;
/** The roughness at which smoothness is 1/e. An artist's brisk run has about half of it. */
const ROUGH = 7;

/** The most pixels that move between the first or the middle pose and any other. */
export function reachOf(poses: readonly Bitmap[]): number {
  const anchors = [poses[0], poses[poses.length >> 1]];
  return Math.max(...anchors.flatMap((anchor) => poses.map((pose) => movement(anchor, pose))));
}

/** The step from the last frame to the first, over the largest other step. */
export function seamOf(frames: readonly Bitmap[]): number {
  const steps = neighbours(frames, false).map(([a, b]) => change(a, b));
  return change(frames.at(-1)!, frames[0]) / Math.max(1, ...steps);
}

/** Measures the flow of frames whose subject covers `area` pixels. */
export function flowOf(frames: readonly Bitmap[], loop: boolean, area: number): Flow {
  const shapes = frames.map(shapeOf).filter((shape) => shape !== undefined);
  const speeds = neighbours(shapes, loop).map(([a, b]) => b.centre.x - a.centre.x);
  const swerves = neighbours(speeds, loop).map(([a, b]) => Math.abs(b - a) / 2);
  const shake = mean(loop ? swerves : swerves.toSorted((a, b) => b - a).slice(LUNGE_SWERVES)) /
    Math.max(1, Math.sqrt(area) / SHAKE_SIZE);
  const disorders = range(0, shapes[0]?.moments.length ?? 0)
    .map((k) => disorderOf(shapes.map(({ moments }) => moments[k]), loop));
  const steps = neighbours(frames, loop).map(([a, b]) => change(a, b) / area), step = mean(steps);
  const roughness = 0.5 * Math.log1p(shake / LEAST_SHAKE) +
    0.8 * mean(disorders.map((disorder) => Math.log1p(disorder / LEAST_DISORDER))) +
    1.5 * step + (step && Math.sqrt(variance(steps)) / step);
  // A hop squashes and stretches abruptly, but its arc shows that the frames are in order.
  const arc = disorderOf(shapes.map(({ centre }) => centre.y), loop) || Infinity;
  const disorder = Math.min(mean(disorders), arc + ARC_DOUBT);
  return { shake, disorder, step, smoothness: Math.exp(-roughness / ROUGH) };
}

/** Von Neumann's ratio, scaled so that values in a random order give 1. */
function disorderOf(values: readonly number[], loop: boolean): number {
  const spread = variance(values), count = values.length;
  if (spread < 1e-6) return 0;
  const near = mean(neighbours(values, loop).map(([a, b]) => (a - b) ** 2));
  return near / (2 * spread * count / (count - 1));
}

function variance(values: readonly number[]): number {
  const middle = mean(values);
  return mean(values.map((value) => (value - middle) ** 2));
}

/** Each item with the next. In a loop the first follows the last. */
function neighbours<T>(items: readonly T[], loop: boolean): [T, T][] {
  return range(0, items.length - (loop ? 0 : 1))
    .map((i) => [items[i], items[(i + 1) % items.length]]);
}
