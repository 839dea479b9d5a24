import { range } from "../../base/numbers.ts";
import { text, type View } from "../view.ts";

/** The side of a result's main picture, and of a frame in a strip. */
export const LARGE = 256;
export const SMALL = 76;

/** The most colours that a view lists, and the most frames in a strip. */
export const MOST_SWATCHES = 64;
export const MOST_IN_STRIP = 49;

/** A result's notes, one a line. */
export function noteLines(notes: readonly string[] = []): View[] {
  return notes.map((note) => text(note));
}

/** At most `most` evenly spaced indices below `length`, so that a long clip stays small. */
export function sample(length: number, most: number): number[] {
  const step = Math.ceil(length / most);
  return range(0, Math.ceil(length / step)).map((i) => i * step);
}
