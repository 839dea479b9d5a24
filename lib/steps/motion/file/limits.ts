import { InputError } from "../../../base/errors.ts";

/** The most frames in a clip: 100 seconds at 60 a second. */
export const MOST_FRAMES = 6000;
/** The longest side of a movie, which 8K fits. */
export const MOST_MOVIE_SIDE = 8192;

/** Refuses a clip that is too long. `shown` words a count that is not exact. */
export function checkFrameCount(path: string, count: number, shown = String(count)): void {
  if (count <= MOST_FRAMES) return;
  throw new InputError(
    `${path} has ${shown} frames, and the most is ${MOST_FRAMES}. ` +
      "Cut it to the few seconds that show the action.",
  );
}

/** Refuses a movie that is too large. */
export function checkMovieSize(path: string, width: number, height: number): void {
  if (Math.max(width, height) <= MOST_MOVIE_SIDE) return;
  throw new InputError(
    `${path} is ${width}×${height}, and the longest side of a movie is ${MOST_MOVIE_SIDE}. ` +
      "Crop it to the character, or scale it down.",
  );
}

/** The note for a file that breaks off after `count` frames. Under two are refused. */
export function cutShort(path: string, count: number): string {
  const advice = "Copy or export it again.";
  if (count < 2) {
    throw new InputError(`${path} is damaged or cut short, and no motion is left. ${advice}`);
  }
  return `${path} is damaged or cut short, and only ${count} frames could be read. ${advice}`;
}
