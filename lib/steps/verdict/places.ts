// Ways to say where in an animation a fault shows.

import { range } from "../../base/numbers.ts";
import { type Bitmap, packedPixels } from "../../image/bitmap.ts";
import type { Spots } from "../../vision/faults/measures.ts";

/** The frames and pixels that a reason means. */
export interface Place {
  /** The worst first. All, if the fault lies in the animation as a whole. */
  readonly frames: readonly number[];
  /** By frame, each as `y * width + x`. */
  readonly pixels?: Readonly<Record<number, readonly number[]>>;
}

/** How many frames stand for a fault that every frame has to some degree. */
const WORST_FRAMES = 3;

/** The frames with a fault above 0, the worst first. */
export function ranked(faults: readonly number[]): number[] {
  return range(0, faults.length).filter((t) => faults[t] > 0).sort((a, b) => faults[b] - faults[a]);
}

/** The few frames that have most of a fault. */
export function worst(faults: readonly number[]): number[] {
  return ranked(faults).slice(0, WORST_FRAMES);
}

/** The frames that have any of these pixels. */
export function atPixels(byFrame: Spots): Place {
  const frames = ranked(byFrame.map(({ length }) => length));
  return { frames, pixels: Object.fromEntries(frames.map((t) => [t, byFrame[t]])) };
}

/** The pixels that pass a test, which gets each packed with its index and its frame's. */
export function wherever(
  frames: readonly Bitmap[],
  test: (word: number, index: number, frame: number) => boolean,
): Place {
  return atPixels(frames.map((frame, t) => {
    const pixels = packedPixels(frame);
    return range(0, pixels.length).filter((i) => test(pixels[i], i, t));
  }));
}

/** The frame `by` frames on. At either end of a one-shot, the only neighbour stands for both. */
export function beside(frames: readonly Bitmap[], loop: boolean, t: number, by: number): Bitmap {
  return loop ? frames.at((t + by) % frames.length)! : frames[t + by] ?? frames[t - by];
}

/** Some frames, each with its pixels that differ from the frame before. */
export function changesAt(
  frames: readonly Bitmap[],
  loop: boolean,
  some: readonly number[],
): Place {
  const changes = some.map((t) => {
    const [before, now] = [beside(frames, loop, t, -1), frames[t]].map(packedPixels);
    return [t, range(0, now.length).filter((i) => now[i] !== before[i])];
  });
  return { frames: some, pixels: Object.fromEntries(changes) };
}
