import { InputError } from "../base/errors.ts";

/** The most pixels in one picture. A 256 px sprite exported at 16× has a quarter of them. */
export const MOST_PIXELS = 8192 * 8192;
/** The most pixels in all frames of a file that is decoded at once: a gigabyte of memory. */
export const MOST_ANIMATED_PIXELS = 250_000_000;

/** Refuses a file by the size that its header states, before any memory is spent on it. */
export function checkPixels(name: string, width: number, height: number, frames = 1): void {
  if (width * height > MOST_PIXELS) {
    throw new InputError(
      `${name} is ${width}×${height}, and the limit is 8192×8192 or as many pixels. ` +
        "Crop it, or export it smaller.",
    );
  }
  if (width * height * frames > MOST_ANIMATED_PIXELS) {
    throw new InputError(
      `${name} has ${frames} frames of ${width}×${height}, and the limit is ` +
        `${MOST_ANIMATED_PIXELS / 1e6} million pixels in all. Shorten it, or export it as mp4.`,
    );
  }
}
