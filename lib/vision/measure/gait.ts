// The measures of outlines that events and travel are read from.

import type { Bitmap } from "../../image/bitmap.ts";
import { type Mask, maskOf } from "../../image/mask.ts";

/** The lowest share of a figure's height, which holds its feet. */
export const FEET = 0.15;
/** The most that a frame's area is of another's. A sword's trail gives 1.5, an explosion over 3. */
const MOST_GROWTH = 2;
/** Pixels that two shapes are moved against each other, each way, to find their best fit. */
const SEARCH = 2;

function areaOf({ data }: Mask): number {
  let area = 0;
  for (let i = 0; i < data.length; i++) area += data[i];
  return area;
}

/** Whether one body is there throughout, which it is not in an explosion or a fade. */
export function keepsItsBody(frames: readonly Bitmap[]): boolean {
  const areas = frames.map((frame) => areaOf(maskOf(frame)));
  return Math.min(...areas) * MOST_GROWTH > Math.max(...areas);
}

/** How far the largest value is from the smallest. */
export function spanOf(values: readonly number[]): number {
  return Math.max(...values) - Math.min(...values);
}

/** The share of two equal-sized masks' pixels that only one has, where they fit best. */
export function shapeChange(a: Mask, b: Mask): number {
  const { width, height, data: first } = a, second = b.data;
  let most = 0;
  for (let dy = -SEARCH; dy <= SEARCH; dy++) {
    for (let dx = -SEARCH; dx <= SEARCH; dx++) {
      let both = 0;
      for (let y = Math.max(0, -dy); y < Math.min(height, height - dy); y++) {
        for (let x = Math.max(0, -dx); x < Math.min(width, width - dx); x++) {
          both += first[y * width + x] & second[(y + dy) * width + x + dx];
        }
      }
      most = Math.max(most, both);
    }
  }
  return 1 - most / (areaOf(a) + areaOf(b) - most || 1);
}
