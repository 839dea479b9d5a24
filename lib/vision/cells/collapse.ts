import { type Bitmap, colorsOf, createBitmap } from "../../image/bitmap.ts";
import { boundsOf, paste } from "../../image/geometry.ts";
import { followGrid } from "../grid/follow_grid.ts";
import type { Layout } from "../grid/layout.ts";
import { type Cells, cellsOf, exactPixels, labelCells, paint } from "./cells.ts";
import { mendOutline } from "./outline.ts";
import { lockPalette, type PaletteRule } from "./palette.ts";
import { readGridded, type Reading, readLoose } from "./read_cells.ts";
import { steadyLabels } from "./tracks.ts";
import { toYcc } from "./ycc.ts";

/**
 * Collapses cut-out frames to their grids, with one palette for all. Wherever a patch of `sprite`
 * has only moved, the result has the sprite's own pixels.
 */
export function collapse(
  frames: readonly Bitmap[],
  layouts: readonly Layout[],
  rule: PaletteRule,
  sprite?: Bitmap,
): Bitmap[] {
  const { width, height } = layouts[0], all = new Uint8Array(width * height).fill(1);
  const placed = sprite && place(sprite, frames[0], layouts[0]);
  const { cells, lattices, tracked } = read(frames, layouts, rule, placed);
  const limits = lattices ? { ...rule, keepUpTo: rule.free } : rule;
  const palette = lockPalette(cells, limits, sprite ? colorsOf(sprite) : []),
    values = toYcc(palette);
  const labels = cells.map((frame, t) => labelCells(frame, values, lattices?.[t].firm ?? all));
  const steady = tracked
    ? steadyLabels(labels, tracked, placed && labelCells(placed, values, all))
    : labels;
  steady.forEach((frame, t) => mendOutline(frame, labels[t], cells[t], values));
  return steady.map((frame) => paint(frame, width, palette));
}

function read(
  frames: readonly Bitmap[],
  layouts: readonly Layout[],
  rule: PaletteRule,
  sprite?: Cells,
): Pick<Reading, "cells"> & Partial<Reading> {
  const exact = frames.map((frame, t) => exactPixels(frame, layouts[t]));
  if (exact.every((frame) => frame !== undefined)) return { cells: exact.map(cellsOf) };
  const known = rule.free ? undefined : rule.fixed,
    lattices = followGrid(frames, layouts, sprite !== undefined);
  return lattices
    ? readGridded(frames, lattices, known, sprite)
    : readLoose(frames, layouts, known, sprite);
}

/** The sprite on the grid, centred on the subject of a frame. */
function place(sprite: Bitmap, frame: Bitmap, { x, y, cell, width, height }: Layout): Cells {
  const box = boundsOf(frame) ?? { x, y, width: width * cell, height: height * cell };
  return cellsOf(paste(createBitmap(width, height), sprite, {
    x: Math.round((box.x + box.width / 2 - x) / cell - sprite.width / 2),
    y: Math.round((box.y + box.height / 2 - y) / cell - sprite.height / 2),
  }));
}
