import { InputError } from "../../../base/errors.ts";
import { range } from "../../../base/numbers.ts";
import { type Bitmap, packedPixels } from "../../../image/bitmap.ts";
import { crop } from "../../../image/geometry.ts";
import { countColors, PALETTE_LIMIT } from "../../../vision/grid/native.ts";
import { hasAlpha } from "../../../vision/matte/border.ts";
import { backdropOf, type CellGrid, findCells } from "../../../vision/sheet/cells.ts";
import { countFigures, sheetAdvice } from "../../../vision/sheet/count.ts";
import { checkFrameCount, MOST_FRAMES } from "./limits.ts";

/** Two figures side by side may well be one picture. */
const FEWEST_CELLS = 3;
/** In pixels. A strip of bullets is hardly higher. */
const FLATTEST_CELL = 4;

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
  const uneven = sheet.width % width || sheet.height % height;
  const spaced = uneven ? findCells(sheet, [width, height]) : undefined;
  // A sheet with spacing has none after its last cell, so a part of a cell counts.
  const [columns, rows] = [Math.ceil(sheet.width / width), Math.ceil(sheet.height / height)];
  const grid = spaced ?? { width, height, columns, rows, margin: 0, spacing: 0 };
  const cells = rowsOf(sheet, grid, path).flat(), frames = withoutBlanks(cells, backdropOf(sheet));
  return {
    frames: frames.length ? frames : cells.slice(0, 1),
    notes: uneven && !spaced
      ? [`${size}, which is no whole number of ${width}×${height} cells. Check --sheet-cell.`]
      : [],
  };
}

/** The cells of a picture that is evidently a strip or a grid, and else the picture as one frame. */
export function cutEvidentCells(picture: Bitmap, path: string): Cut {
  // A model's figures may happen to fit even cells, but would slide in them.
  const isDrawn = hasAlpha(picture) || countColors([picture], PALETTE_LIMIT) <= PALETTE_LIMIT;
  const grid = isDrawn ? findCells(picture) : undefined;
  const asOne = `--sheet-cell ${picture.width}x${picture.height}`;
  const backdrop = backdropOf(picture);
  const frames = grid && holdsFrames(grid)
    ? rowsOf(picture, grid, path).flatMap((row) => withoutBlanks(row, backdrop))
    : [];
  const figures = countFigures(picture);
  // The shelves of a packed sheet pass for cells, but each holds many figures.
  if (grid && frames.length >= Math.max(FEWEST_CELLS, figures / 2)) {
    const { width, height, margin, spacing } = grid;
    const gaps = margin || spacing
      ? `, with a margin of ${margin} and a spacing of ${spacing}`
      : "";
    const note = `${path} was cut into ${frames.length} frames of ${width}×${height}${gaps}. ` +
      `--sheet-cell gives another size, and ${asOne} keeps it as one frame.`;
    return { frames, notes: [note] };
  }
  if (figures >= FEWEST_CELLS) {
    throw new InputError(
      `${sheetAdvice(path, figures)} They stand in no even cells, so import takes it only with ` +
        `its JSON, or as one frame with ${asOne}.`,
    );
  }
  const note = `${path} is one picture, so the result is one frame. ` +
    "If it is a strip or a grid, give the size of a frame with --sheet-cell.";
  return { frames: [picture], notes: [note] };
}

/** A pattern of dots or stripes divides evenly too, into more cells or flatter ones than frames are. */
function holdsFrames({ width, height, columns, rows }: CellGrid): boolean {
  const count = columns * rows;
  return count >= FEWEST_CELLS && count <= MOST_FRAMES && Math.min(width, height) >= FLATTEST_CELL;
}

function rowsOf(sheet: Bitmap, grid: CellGrid, path: string): Bitmap[][] {
  const { width, height, columns, rows, margin, spacing } = grid;
  checkFrameCount(`${path} in cells of ${width}×${height}`, columns * rows);
  return range(0, rows).map((row) =>
    range(0, columns).map((column) => {
      const x = margin + column * (width + spacing), y = margin + row * (height + spacing);
      return crop(sheet, { x, y, width, height });
    })
  );
}

function withoutBlanks(cells: readonly Bitmap[], backdrop: number): Bitmap[] {
  const last = cells.findLastIndex((cell) =>
    packedPixels(cell).some((word) => word && word !== backdrop)
  );
  return cells.slice(0, last + 1);
}
