// A map is a picture as large as a frame, in which each pixel names the pixel of a sprite that the
// frame shows there. As a picture, it is cropped, stored and rearranged as the frame is. A word has
// 11 bits each of x and y, a bit for "beside", 7 bits for the puppet's part, and its top bit set.

import { clamp } from "../base/numbers.ts";
import { type Bitmap, mapPixels, type Point } from "./bitmap.ts";

/** The longest side of a picture that a map can lead to. */
export const LONGEST_SOURCE = 2047;
const BESIDE = 1 << 22, PART = 0x7f << 24;

/** The word for a pixel that shows the sprite's pixel at `x`, `y`. */
export const sourceWord = (x: number, y: number): number => (1 << 31 | y << 11 | x) >>> 0;
export const sourceX = (word: number): number => word & LONGEST_SOURCE;
export const sourceY = (word: number): number => word >> 11 & LONGEST_SOURCE;

/** A pixel that the sprite lacks, such as a new outline, goes with a source that it does not show. */
export const besideSource = (word: number): number => (word | BESIDE) >>> 0;
export const isBeside = (word: number): boolean => !!(word & BESIDE);

/** The number of the puppet's part, from 1, or 0 if that is not known. */
export const partIn = (word: number): number => (word & PART) >> 24;
export const withPart = (word: number, part: number): number => (word & ~PART | part << 24) >>> 0;

/** A map whose sources have moved. */
export function mapSources(map: Bitmap, move: (x: number, y: number) => Point): Bitmap {
  return mapPixels(map, (word) => {
    if (!word) return 0;
    const [x, y] = Object.values(move(sourceX(word), sourceY(word))).map((n) =>
      clamp(n, 0, LONGEST_SOURCE)
    );
    return word & (BESIDE | PART) | sourceWord(x, y);
  });
}
