import { InputError } from "../../../base/errors.ts";
import { range } from "../../../base/numbers.ts";
import { type Bitmap, packedPixels } from "../../../image/bitmap.ts";
import { crop } from "../../../image/geometry.ts";
import { checkFrameCount } from "./limits.ts";

/** Narrower cells more likely hold the parts of one picture, such as letters, than frames. */
const SMALLEST_CELL = 8;
/** Two figures side by side may well be one picture. */
const FEWEST_CELLS = 3;

/** Some frames, and what the user should know of them. */
export interface Cut {
  readonly frames: Bitmap[];
  readonly notes: string[];
}

/**
 * The cells of a strip or grid, along its rows and without the empty ones at the end. `cell` is such
 * as `32x48`, or `32`.
 */
export function cutStrip(sheet: Bitmap, cell: string, path: string): Cut {
  const [width, height = width] = cell.match(/\d+/g)!.map(Number);
  const size = `${path} is ${sheet.width}×${sheet.height}`;
  if (width > sheet.width || height > sheet.height) {
    throw new InputError(
      `${size} and holds no cell of ${width}×${height}. Give --sheet-cell in the file's own pixels.`,
    );
  }
  // A sheet with spacing has none after its last cell, so a part of a cell counts.
  const columns = Math.ceil(sheet.width / width);
  const count = columns * Math.ceil(sheet.height / height);
  checkFrameCount(`${path} in cells of ${width}×${height}`, count);
  const frames = range(0, count).map((i) =>
    crop(sheet, { x: i % columns * width, y: Math.floor(i / columns) * height, width, height })
  );
  const backdrop = backdropOf(sheet);
  const last = frames.findLastIndex((frame) =>
    packedPixels(frame).some((word) => word && word !== backdrop)
  );
  const uneven = sheet.width % width || sheet.height % height;
  return {
    frames: frames.slice(0, Math.max(1, last + 1)),
    notes: uneven
      ? [`${size}, which is no whole number of ${width}×${height} cells. Check --sheet-cell.`]
      : [],
  };
}

/** A lone picture as one frame. What is evidently a strip or a grid is refused, with its cell. */
export function loneFrame(picture: Bitmap, path: string): Cut {
  const { width, height } = picture;
  const cell = evidentCell(picture);
  if (cell) {
    throw new InputError(
      `${path} looks like a sheet of frames. Give their size, such as --sheet-cell ` +
        `${cell.join("x")}, or --sheet-cell ${width}x${height} to keep it as one frame.`,
    );
  }
  const note = `${path} is one picture, so the result is one frame. ` +
    "If it is a strip or a grid, give the size of a frame with --sheet-cell.";
  return { frames: [picture], notes: [note] };
}

/** The colour of an opaque sheet's corner, or else transparency. */
function backdropOf(sheet: Bitmap): number {
  const pixels = packedPixels(sheet);
  return pixels.includes(0) ? 0 : pixels[0];
}

function evidentCell(picture: Bitmap): number[] | undefined {
  const { width, height } = picture;
  const backdrop = backdropOf(picture);
  const columns = new Array<boolean>(width).fill(false);
  const rows = new Array<boolean>(height).fill(false);
  packedPixels(picture).forEach((word, i) => {
    if (word !== backdrop) columns[i % width] = rows[Math.floor(i / width)] = true;
  });
  const short = Math.min(width, height);
  const squares = Math.max(width, height) / short;
  const along = width > height ? columns : rows;
  if (Number.isInteger(squares) && squares >= FEWEST_CELLS && fitsCells(along, short)) {
    return [short, short];
  }
  const cell = [columns, rows].map((filled) =>
    range(SMALLEST_CELL, filled.length).find((side) => fitsCells(filled, side)) ?? filled.length
  );
  return width / cell[0] * height / cell[1] >= FEWEST_CELLS ? cell : undefined;
}

/** Whether even cells cut through nothing, and only the last ones are empty. */
function fitsCells(filled: readonly boolean[], side: number): boolean {
  if (filled.length % side || side < SMALLEST_CELL) return false;
  const used = Math.ceil((filled.lastIndexOf(true) + 1) / side);
  return used > 1 &&
    range(0, used).map((i) => i * side).every((start) =>
      !(filled[start - 1] && filled[start]) && filled.slice(start, start + side).includes(true)
    );
}
