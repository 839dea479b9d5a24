import type { Bitmap } from "../../image/bitmap.ts";
import { longerSide } from "../../image/geometry.ts";
import { shrink } from "../../image/resize.ts";
import { cleanSheet, GLANCE } from "./clean.ts";
import { findFigures, MOST_FIGURES } from "./figures.ts";
import { areaOf } from "./pieces.ts";

/** Smaller parts are sparks, shadows or a held thing: in pixels a side, and as a share of the largest. */
const FIGURE = { side: 6, area: 0.3 };

/** Fewer figures than this may be one picture, such as a plate of cakes. */
export const SURELY_A_SHEET = 4;

/** How many figures a picture evidently shows, for telling a sheet from a sprite. */
export function countFigures(picture: Bitmap): number {
  const sheet = cleanSheet(shrink(picture, Math.ceil(longerSide(picture) / GLANCE)));
  const figures = findFigures(sheet).rows.flat(),
    largest = Math.max(...figures.map((one) => areaOf(one)));
  // So many are the grain of one picture.
  if (figures.length > MOST_FIGURES) return 1;
  const { length } = figures.filter((one) =>
    Math.min(one.width, one.height) >= FIGURE.side && areaOf(one) >= FIGURE.area * largest
  );
  return length >= 3 ? figures.length : length;
}

/** What to tell a user who gave a sheet of figures as something else. */
export function sheetAdvice(name: string, figures: number): string {
  return `${name} is a sheet of ${figures} figures. To make them an animation, give it to ` +
    "animate as --sheet.";
}
