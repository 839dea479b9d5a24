import { clamp, mean } from "../base/numbers.ts";
import {
  type Bitmap,
  createBitmap,
  packColor,
  packedPixels,
  unpackColor,
} from "../image/bitmap.ts";
import type { Rgb } from "../image/color.ts";

const EARLY: Rgb = [70, 140, 235];
const LATE: Rgb = [235, 110, 150];
const CALM: Rgb = [96, 102, 116];
const WARM: Rgb = [250, 204, 70];
const HOT: Rgb = [240, 50, 40];
/** A pixel that is a speck in this share of the frames is as red as can be. */
const HOTTEST = 0.2;

/**
 * One frame in front of the silhouettes of all the others, blue for the earliest and pink for the
 * latest. Where they all lie shows how far each part travels.
 */
export function onionSkin(frames: readonly Bitmap[], front = 0): Bitmap {
  const skin = createBitmap(frames[0].width, frames[0].height), all = frames.map(packedPixels);
  packedPixels(skin).set(all[front].map((word, at) => {
    if (word >>> 24) return word;
    const times = all.flatMap((frame, t) => frame[at] >>> 24 ? [t / (frames.length - 1)] : []);
    return times.length ? packColor(mix(EARLY, LATE, mean(times))) : 0;
  }));
  return skin;
}

/** All that the frames cover in grey, and from yellow to red where `heat` is above 0. */
export function heatMap(frames: readonly Bitmap[], heat: Float32Array): Bitmap {
  const map = createBitmap(frames[0].width, frames[0].height), all = frames.map(packedPixels);
  packedPixels(map).set(all[0].map((word, at) => {
    if (heat[at] > 0) return packColor(mix(WARM, HOT, clamp(heat[at] / HOTTEST, 0, 1)));
    if (word >>> 24) return packColor(mix(CALM, grey(unpackColor(word)), 0.35));
    return all.some((frame) => frame[at] >>> 24) ? packColor(CALM) : 0;
  }));
  return map;
}

function grey(color: Rgb): Rgb {
  const level = mean(color);
  return [level, level, level];
}

function mix(from: Rgb, to: Rgb, share: number): Rgb {
  const channel = (c: number): number => Math.round(from[c] + (to[c] - from[c]) * share);
  return [channel(0), channel(1), channel(2)];
}
