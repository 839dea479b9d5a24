import type { Bitmap, Point } from "./bitmap.ts";

/** Frames with their timing: all that an engine needs. */
export interface Reel {
  /** Equal in size, at one pixel an art pixel. Alpha is 255, or the pixel is all zero. */
  readonly frames: readonly Bitmap[];
  /** Milliseconds that each frame shows. */
  readonly durations: readonly number[];
  /** Each frame's foot point, in pixels from its top left corner. */
  readonly pivots: readonly Point[];
  readonly loop: boolean;
}
