/** Measures of how frames differ, pixel by pixel: range of motion, loop seam and flicker. */
import { range } from "../../base/numbers.ts";
import { type Bitmap, packedPixels } from "../../image/bitmap.ts";

/** Colours this far apart, summed over RGB, count as wholly different. */
const FULL_CONTRAST = 96;
/** A changed pixel is motion, not a speck, if this many of the 3×3 around it change. */
const MOTION_CLUSTER = 3;
/** What a lone dot counts where all around it moves. Fine detail on a quick limb is such dots. */
const IN_MOTION = 0.4;
/** How far, in pixels, a lone dot is tracked from one frame to the next. */
const TRACKING_RADIUS = 2;

/** How unlike two packed pixels look, from 0 to 1. */
export function contrast(a: number, b: number): number {
  if (a === b) return 0;
  if (!a || !b) return 1;
  const apart = Math.abs((a & 255) - (b & 255)) + Math.abs((a >> 8 & 255) - (b >> 8 & 255)) +
    Math.abs((a >> 16 & 255) - (b >> 16 & 255));
  return Math.min(1, apart / FULL_CONTRAST);
}

/** How many pixels differ between two frames, each weighted by its contrast. */
export function difference(a: Bitmap, b: Bitmap): number {
  const from = packedPixels(a);
  const to = packedPixels(b);
  let total = 0;
  for (let i = 0; i < from.length; i++) total += contrast(from[i], to[i]);
  return total;
}

/** Like `difference`, without isolated specks. */
function despeckledDifference(a: Bitmap, b: Bitmap): number {
  const { width, height } = a;
  const from = packedPixels(a);
  const to = packedPixels(b);
  let total = 0;
  for (let i = 0; i < from.length; i++) {
    if (from[i] === to[i]) continue;
    const x = i % width;
    const y = Math.floor(i / width);
    let changed = 0;
    for (let v = Math.max(0, y - 1); v <= y + 1 && v < height && changed < MOTION_CLUSTER; v++) {
      for (let u = Math.max(0, x - 1); u <= x + 1 && u < width; u++) {
        if (from[v * width + u] !== to[v * width + u]) changed++;
      }
    }
    if (changed >= MOTION_CLUSTER) total += contrast(from[i], to[i]);
  }
  return total;
}

/** The most pixels that move between the first or the middle frame and any other. */
export function rangeOfMotion(frames: readonly Bitmap[]): number {
  const anchors = [frames[0], frames[frames.length >> 1]];
  return Math.max(...anchors.flatMap((a) => frames.map((b) => despeckledDifference(a, b))));
}

/** The step from the last frame to the first, over the largest other step. */
export function seamRatio(frames: readonly Bitmap[]): number {
  const steps = range(1, frames.length).map((t) => difference(frames[t - 1], frames[t]));
  return difference(frames.at(-1)!, frames[0]) / Math.max(1, ...steps);
}

/**
 * How much each pixel flickers, row by row: the share of the frames in which it shows a speck,
 * weighted by the speck's contrast. A speck is a pixel unlike the frames before and after that no
 * motion explains: all around it is at rest, or it is a lone dot that neither frame has nearby.
 */
export function flickerMap(frames: readonly Bitmap[], loop: boolean): Float32Array {
  const { width, height } = frames[0];
  const count = frames.length;
  const map = new Float32Array(width * height);
  if (count < 2) return map;
  const pixels = frames.map(packedPixels);
  const isolation = frames.map(isolationMap);
  pixels.forEach((now, t) => {
    // At either end of a one-shot, the only neighbouring frame stands for both.
    const before = loop ? (t + count - 1) % count : Math.abs(t - 1);
    const after = loop || t < count - 1 ? (t + 1) % count : t - 1;
    const last = pixels[before];
    const next = pixels[after];
    for (let i = 0; i < now.length; i++) {
      if (now[i] === last[i] || now[i] === next[i]) continue;
      if (last[i] !== next[i] && !isolation[t][i]) continue;
      const x = i % width;
      const y = Math.floor(i / width);
      let changedNeighbours = 0;
      let tracked = false;
      for (let v = Math.max(0, y - TRACKING_RADIUS); v <= y + TRACKING_RADIUS && v < height; v++) {
        for (let u = Math.max(0, x - TRACKING_RADIUS); u <= x + TRACKING_RADIUS && u < width; u++) {
          const j = v * width + u;
          const adjacent = j !== i && Math.abs(u - x) < 2 && Math.abs(v - y) < 2;
          if (adjacent && (now[j] !== last[j] || now[j] !== next[j])) changedNeighbours++;
          tracked ||= (last[j] === now[i] && isolation[before][j] > 0) ||
            (next[j] === now[i] && isolation[after][j] > 0);
        }
      }
      const atRest = changedNeighbours <= (tracked ? 0 : 1);
      if (atRest && last[i] === next[i]) map[i] += contrast(now[i], last[i]) / count;
      else if (!tracked) map[i] += IN_MOTION * isolation[t][i] / count;
    }
  });
  return map;
}

/** For each pixel, its contrast with the most similar of its eight neighbours: above 0 for a dot. */
function isolationMap(frame: Bitmap): Float32Array {
  const { width, height } = frame;
  const pixels = packedPixels(frame);
  const map = new Float32Array(pixels.length);
  for (let i = 0; i < pixels.length; i++) {
    if (i && pixels[i] === pixels[i - 1] && i % width) continue;
    const x = i % width;
    const y = Math.floor(i / width);
    let least = 1;
    for (let v = y - 1; v <= y + 1 && least; v++) {
      for (let u = x - 1; u <= x + 1; u++) {
        if (u === x && v === y) continue;
        const inside = u >= 0 && v >= 0 && u < width && v < height;
        least = Math.min(least, contrast(pixels[i], inside ? pixels[v * width + u] : 0));
      }
    }
    map[i] = least;
  }
  return map;
}
