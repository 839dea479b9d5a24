import type { SheetTemplate } from "../../apps/sheets/template.ts";
import { count } from "../../base/phrases.ts";
import { type Bitmap, createBitmap } from "../../image/bitmap.ts";
import type { Rgb } from "../../image/color.ts";
import { longerSide, paste } from "../../image/geometry.ts";
import { shrink } from "../../image/resize.ts";
import type { Sheet } from "../../steps/motion/mod.ts";
import { ACCENT, captioned, column, noteLines, picture, text, type View } from "../view.ts";

const SIDE = 720;
const WHITE: Rgb = [255, 255, 255];

/** A sheet with a box around each figure that was found. */
export function sheetView(sheet: Sheet): View {
  const counts = sheet.rows.map(({ figures }) => figures.length).join(", ");
  return captioned(
    picture(outlined(sheet), SIDE, "The sheet, with each figure outlined"),
    `Figures in ${count(sheet.rows.length, "row")}: ${counts}`,
  );
}

function outlined({ image, rows }: Sheet): Bitmap {
  const factor = Math.ceil(longerSide(image) / SIDE), small = shrink(image, factor);
  const copy = { ...small, data: small.data.slice() };
  for (const box of rows.flatMap(({ figures }) => figures)) {
    // Two colours, so that one shows on any backdrop.
    for (const [gap, color] of [[2, WHITE], [3, ACCENT]] as const) {
      const [x, y] = [box.x, box.y].map((at) => Math.floor(at / factor) - gap);
      const [w, h] = [box.width, box.height].map((side) => Math.ceil(side / factor) + 2 * gap);
      for (const top of [y, y + h - 1]) paste(copy, createBitmap(w, 1, color), { x, y: top });
      for (const left of [x, x + w - 1]) paste(copy, createBitmap(1, h, color), { x: left, y });
    }
  }
  return copy;
}

/** The picture and the words to give an image model. */
export function templateView({ image, prompt, notes }: SheetTemplate): View {
  return column([
    text("Template for an image model", "title"),
    picture(image, SIDE / 2, "The sprite, and a grey figure for each frame"),
    ...prompt.split("\n").map((line) => text(line)),
    ...noteLines(notes),
  ], 4);
}
