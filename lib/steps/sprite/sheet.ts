import { InputError } from "../../base/errors.ts";
import { type Bitmap, type Box, packColor, packedPixels } from "../../image/bitmap.ts";
import { boundsOf, crop, longerSide } from "../../image/geometry.ts";
import { maskOf, regionsOf } from "../../image/mask.ts";
import { LARGEST_SPRITE } from "../../vision/grid/native.ts";
import { clearBackdrop } from "../../vision/matte/color_key.ts";
import type { Known } from "./clean.ts";

/** Cells smaller than this more likely hold the pieces of one figure than a figure each. */
const SMALLEST_CELL = 16;

/** Cell `index` of a sheet, counted from 0 along its rows. `cell` is such as `32x48`, or `32`. */
export function cutCell(
  sheet: Bitmap,
  cell: string,
  index: number,
  name: string,
  backdrop?: Known["backdrop"],
): Bitmap {
  const image = crop(sheet, cellBox(sheet, cell, index, name));
  if (boundsOf(image) && !isBackdrop(image, sheet, backdrop)) return image;
  throw new InputError(`Cell ${index} of ${name} is empty. Give another --sheet-index.`);
}

/** Where that cell lies in the sheet. */
export function cellBox(sheet: Bitmap, cell: string, index: number, name: string): Box {
  const [width, height = width] = cell.match(/\d+/g)?.map(Number) ?? [];
  const columns = Math.floor(sheet.width / width),
    count = columns * Math.floor(sheet.height / height);
  if (!count || !isFinite(count)) {
    throw new InputError(
      `${name} is ${sheet.width}×${sheet.height} and holds no cell of ${cell}. ` +
        "Give --sheet-cell in the file's own pixels.",
    );
  }
  if (index >= count) {
    throw new InputError(
      `${name} has ${count} cells of ${width}×${height}. Give a --sheet-index from 0 to ${
        count - 1
      }.`,
    );
  }
  return { x: index % columns * width, y: Math.floor(index / columns) * height, width, height };
}

/** Whether a cell holds only the flat backdrop of its sheet. A plain tile among tiles does not. */
function isBackdrop(cell: Bitmap, sheet: Bitmap, given: Known["backdrop"]): boolean {
  const pixels = packedPixels(cell);
  if (given === "none" || pixels.some((word) => word !== pixels[0])) return false;
  const backdrop = given ?? clearBackdrop(sheet)?.color;
  return !!backdrop && packColor(backdrop) === pixels[0];
}

/** Refuses a large picture that is a sheet, before it is shrunk to a sprite's size. */
export async function checkPicture(picture: Bitmap, name: string): Promise<void> {
  if (longerSide(picture) > LARGEST_SPRITE) await refuseSheet(picture, name);
}

/** Refuses what is evidently a sheet, and gives a note for what may be one. */
export async function checkSheet(sprite: Bitmap, source: Bitmap, name: string): Promise<string[]> {
  const [first, second] = regionsOf(maskOf(sprite));
  const count = second?.pixels.length > first.pixels.length / 4
    ? await refuseSheet(source, name)
    : 1;
  if (count > 1) {
    return [
      `${name} seems to hold ${count} figures, which are animated as one. Take one with ` +
      "--sheet-cell WIDTHxHEIGHT and --sheet-index, or give it as --sheet if they are its frames.",
    ];
  }
  const strip = sprite.width >= 4 * sprite.height && sprite.width > 4 * SMALLEST_CELL;
  return strip ? [`If ${name} is a strip of frames, --sheet-cell takes one of them.`] : [];
}

/** Refuses three or more figures in even cells, or many in a large picture. Else returns their number. */
async function refuseSheet(source: Bitmap, name: string): Promise<number> {
  const { countFigures, sheetAdvice, SURELY_A_SHEET } = await import("../../vision/sheet/count.ts");
  const count = countFigures(source), { width, height } = source;
  if (count < 3) return count;
  const cells = (await import("../../vision/sheet/cells.ts")).findCells(source);
  const cell = cells && cells.columns * cells.rows >= count &&
    [cells.width, cells.height].map((side) => side + cells.spacing);
  const isEven = cell && Math.min(...cell) >= SMALLEST_CELL;
  if (!isEven && (count < SURELY_A_SHEET || longerSide(source) <= LARGEST_SPRITE)) return count;
  throw new InputError(
    `${sheetAdvice(name, count)} Or take one with --sheet-cell ${
      isEven ? cell.join("x") : "WIDTHxHEIGHT"
    } and --sheet-index, or all as one with --sheet-cell ${width}x${height}.`,
  );
}
