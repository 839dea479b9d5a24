import type { Bitmap, Box } from "./bitmap.ts";

/** One byte a pixel: 1 inside, 0 outside. */
export interface Mask {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

/** A connected part of a mask. `pixels` are indices into the mask. */
export interface Region extends Box {
  readonly pixels: Int32Array;
}

/** The pixels that are at least half opaque. */
export function maskOf({ width, height, data }: Bitmap): Mask {
  const inside = new Uint8Array(width * height);
  for (let i = 0; i < inside.length; i++) inside[i] = data[i * 4 + 3] >> 7;
  return { width, height, data: inside };
}

/** The connected parts of a mask, largest first. With `diagonal`, touching corners connect. */
export function regionsOf({ width, height, data }: Mask, diagonal = true): Region[] {
  const open = data.slice();
  const queue = new Int32Array(data.length);
  const regions: Region[] = [];
  const seeds: number[] = [];
  const slant = diagonal ? 1 : 0;
  let end = 0;
  for (let seed = open.indexOf(1); seed >= 0; seed = open.indexOf(1, seed)) {
    const first = end;
    let left = width;
    let top = height;
    let right = 0;
    let bottom = 0;
    // A scanline flood fill: it takes a whole run of a row at a time.
    for (let i: number | undefined = seed; i !== undefined; i = seeds.pop()) {
      if (!open[i]) continue;
      const y = i / width | 0;
      const row = y * width;
      while (i > row && open[i - 1]) i--;
      const from = i - row;
      for (; i < row + width && open[i]; i++) {
        open[i] = 0;
        queue[end++] = i;
      }
      const to = i - 1 - row;
      left = Math.min(left, from);
      right = Math.max(right, to);
      top = Math.min(top, y);
      bottom = Math.max(bottom, y);
      const low = row + Math.max(0, from - slant);
      const high = row + Math.min(width - 1, to + slant);
      if (y > 0) listRuns(open, low - width, high - width, seeds);
      if (y < height - 1) listRuns(open, low + width, high + width, seeds);
    }
    const box = { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
    regions.push({ ...box, pixels: queue.subarray(first, end) });
  }
  return regions.sort((a, b) => b.pixels.length - a.pixels.length);
}

/** Appends one pixel of each run that is open from `first` to `last`. */
function listRuns(open: Uint8Array, first: number, last: number, seeds: number[]): void {
  for (let i = first, before = 0; i <= last; before = open[i++]) {
    if (open[i] && !before) seeds.push(i);
  }
}

/** Each pixel's chamfer distance from the backdrop, by one sweep forward and one back. */
export function distanceTransform({ width, height, data }: Bitmap): Float32Array {
  const depths = new Float32Array(width * height);
  for (let i = 0; i < depths.length; i++) if (data[i * 4 + 3]) depths[i] = Infinity;
  for (const direction of [1, -1]) {
    for (let row = 0; row < height; row++) {
      const y = direction > 0 ? row : height - 1 - row;
      for (let column = 0; column < width; column++) {
        const x = direction > 0 ? column : width - 1 - column, i = y * width + x;
        if (!depths[i]) continue;
        if (!row || !column) {
          depths[i] = 1;
          continue;
        }
        const before = i - direction * width;
        const straight = Math.min(depths[i - direction], depths[before]);
        const diagonal = column < width - 1 ? Math.min(depths[before - 1], depths[before + 1]) : 0;
        depths[i] = Math.min(depths[i], straight + 1, diagonal + Math.SQRT2);
      }
    }
  }
  return depths;
}
