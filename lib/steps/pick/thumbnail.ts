import { clamp, median } from "../../base/numbers.ts";
import type { Bitmap } from "../../image/bitmap.ts";

/** The side of a thumbnail, and how many of the subject's radii it reaches from the centre. */
export const SIDE = 48;
const REACH = 2.3;
/** Coverage, brightness and two colour differences. */
export const CHANNELS = 4;

/** Where a subject is and how it looks overall, in the frame's pixels. */
export interface Moments {
  readonly area: number;
  readonly x: number;
  readonly y: number;
  /** The root mean square distance of its pixels from their centre. */
  readonly radius: number;
  readonly color: readonly [number, number, number];
}

/** A subject with its place, size and overall colour taken out, so that only the pose is left. */
export interface Thumbnail extends Moments {
  readonly values: Float32Array;
}

/** Thumbnails of frames whose alpha marks the subject. */
export function thumbnailsOf(frames: readonly Bitmap[]): Thumbnail[] {
  const moments = frames.map(momentsOf);
  const usual = median(moments.filter(({ area }) => area).map(({ radius }) => radius)) || 1;
  return moments.map((own, t) => {
    // A camera zooms a little; a subject that doubles or vanishes is acting.
    const radius = clamp(own.radius, usual * 0.7, usual * 1.4);
    return { ...own, values: resample(frames[t], own, 2 * REACH * radius / SIDE) };
  });
}

function momentsOf({ width, height, data }: Bitmap): Moments {
  const sums = new Float64Array(7);
  for (let y = 0; y < height; y++) addRow(data, width, y, sums);
  const [area, sumX, sumY, squares, r, g, b] = sums;
  const n = area || 1, x = sumX / n, y = sumY / n;
  const radius = Math.sqrt(Math.max(0.25, squares / n - x * x - y * y));
  return { area, x, y, radius, color: [r / n, g / n, b / n] };
}

/** Adds a row of the subject to the sums of 1, x, y, x² + y², red, green and blue. */
function addRow(data: Uint8Array, width: number, y: number, sums: Float64Array): void {
  let count = 0, xs = 0, squares = 0, r = 0, g = 0, b = 0;
  for (let x = 0, i = y * width * 4; x < width; x++, i += 4) {
    if (!data[i + 3]) continue;
    count++, xs += x, squares += x * x;
    r += data[i], g += data[i + 1], b += data[i + 2];
  }
  sums[0] += count, sums[1] += xs, sums[2] += count * y, sums[3] += squares + count * y * y;
  sums[4] += r, sums[5] += g, sums[6] += b;
}

/** Spreads each pixel over the four nearest cells, so that a shift of any size changes little. */
function resample({ width, height, data }: Bitmap, at: Moments, step: number): Float32Array {
  const values = new Float32Array(SIDE * SIDE * CHANNELS), [red, green, blue] = at.color;
  // A subject smaller than the thumbnail is sampled several times a pixel, or it would leave holes.
  const parts = Math.ceil(1 / step), share = 1 / (step * parts) ** 2;
  const place = (part: number, centre: number): number =>
    ((part + 0.5) / parts - 0.5 - centre) / step + SIDE / 2;
  const us = new Float64Array(width * parts).map((_, x) => place(x, at.x));
  const columns = new Int32Array(us.length).map((_, x) => x / parts);
  for (let y = 0; y < height * parts; y++) {
    const v = place(y, at.y), top = Math.floor(v), line = Math.floor(y / parts) * width;
    if (top < 0 || top >= SIDE - 1) continue;
    for (let x = 0; x < us.length; x++) {
      const i = (line + columns[x]) * 4;
      if (!data[i + 3]) continue;
      const u = us[x], left = Math.floor(u);
      if (left < 0 || left >= SIDE - 1) continue;
      const r = (data[i] - red) / 255, g = (data[i + 1] - green) / 255;
      const b = (data[i + 2] - blue) / 255, light = 0.3 * r + 0.55 * g + 0.15 * b;
      const to = (top * SIDE + left) * CHANNELS, below = to + SIDE * CHANNELS;
      const near = share * (1 - u + left), far = share * (u - left), down = v - top;
      add(values, to, near * (1 - down), light, r, b);
      add(values, to + CHANNELS, far * (1 - down), light, r, b);
      add(values, below, near * down, light, r, b);
      add(values, below + CHANNELS, far * down, light, r, b);
    }
  }
  return values;
}

function add(
  values: Float32Array,
  to: number,
  weight: number,
  light: number,
  r: number,
  b: number,
): void {
  values[to] += weight * 0.5;
  values[to + 1] += weight * light * 1.5;
  values[to + 2] += weight * (r - light);
  values[to + 3] += weight * (b - light);
}
