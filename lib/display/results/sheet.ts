import type { SheetTemplate } from "../../apps/sheets/template.ts";
import { count } from "../../base/phrases.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import { longerSide } from "../../image/geometry.ts";
import { shrink } from "../../image/resize.ts";
import type { Sheet } from "../../steps/motion/mod.ts";
import { outlineBox, WHITE } from "../marks.ts";
import { ACCENT, captioned, column, noteLines, picture, text, type View } from "../view.ts";

const SIDE = 720;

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
      const [width, height] = [box.width, box.height].map((n) => Math.ceil(n / factor) + 2 * gap);
      outlineBox(copy, { x, y, width, height }, color);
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
