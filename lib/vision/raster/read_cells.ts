import type { Bitmap, Box } from "../../image/bitmap.ts";
import type { Rgb } from "../../image/color.ts";
import type { FollowedGrid } from "../grid/follow_grid.ts";
import { type Lattice, latticeOf, type Layout, reframe, shiftLattice } from "../grid/layout.ts";
import { byLikeness } from "../faults/likeness.ts";
import { keyedColor } from "../matte/border.ts";
import type { Cutout } from "../matte/cut_out.ts";
import type { Cells } from "./cells.ts";
import { removeShift, removeShifts } from "./color_shift.ts";
import { type Damage, deblur } from "./deblur.ts";
import { type FeatureMap, featuresOfCells, featuresOfFrame, soften } from "./features.ts";
import { clearRemains, closeOutlines, type Outline } from "./outline.ts";
import type { PaletteRule } from "./palette.ts";
import { type CrispCells, crispCells } from "./sample.ts";
import { trackAnother, type Tracked, trackFrames } from "./tracks.ts";

/** Frames as cells, with where they were read and which cells are one pixel of art. */
export interface Reading {
  readonly cells: readonly Cells[];
  readonly lattices: readonly Lattice[];
  readonly tracked: readonly Tracked[];
  /** Reads the cells in `window` of a further frame by what these showed, and learns nothing. */
  readAnother(frame: Bitmap, layout: Layout, window: Box): FrameReading;
}

/** One frame of a `Reading`. */
export interface FrameReading {
  readonly cells: Cells;
  readonly lattice: Lattice;
  readonly tracked: Tracked;
}

/** Reads frames that are drawn on a grid, though it may have melted in places. */
export function readGridded(
  frames: readonly Bitmap[],
  { lattices, latticeIn }: FollowedGrid,
  rule: PaletteRule,
  sprite?: Cells,
): Reading {
  const palette = rule.free ? undefined : rule.fixed;
  const { cells, outline, damages } = cellsOnGrid(frames, lattices, palette);
  // Deblurring has taken the shift out of known colours.
  const unshift = palette ? undefined : removeShifts(cells, rule);
  const known = sprite && featuresOfCells(sprite);
  const tracked = trackFrames(cells.length, (t) => featuresOfCells(cells[t]), known);
  const readAnother = (frame: Bitmap, layout: Layout, window: Box): FrameReading => {
    const [like] = byLikeness(frame, frames);
    const lattice = latticeIn(frame, reframe(layout, window));
    const [own] =
      cellsOnGrid([frame], [lattice], palette, { outline, damage: damages[like] }).cells;
    unshift?.(own, like);
    return {
      cells: own,
      lattice,
      tracked: trackAnother(featuresOfCells(own), window, tracked, known),
    };
  };
  return { cells, lattices, tracked, readAnother };
}

/** The cells of frames on a grid, and what they showed. `known` is what other frames showed. */
function cellsOnGrid(
  frames: readonly Bitmap[],
  lattices: readonly Lattice[],
  palette?: readonly Rgb[],
  known: { outline?: Outline; damage?: Damage } = {},
): { cells: Cells[]; outline?: Outline; damages: Damage[] } {
  const crisp = palette && lattices.every(({ firm }) => !firm.includes(0))
    ? undefined
    : frames.map((frame, t) => crispCells(frame, lattices[t]));
  const outline = crisp && closeOutlines(crisp, lattices, known.outline);
  const damages: Damage[] = [];
  const cells = frames.map((frame, t) => {
    if (!palette) return crisp![t];
    const sharp = deblur(frame, lattices[t], palette, damages.at(-1) ?? known.damage);
    const result = crisp?.[t] ?? sharp.cells;
    lattices[t].firm.forEach((firm, i) => {
      if (!firm) return;
      result.solid[i] = sharp.cells.solid[i];
      for (let at = i * 3; at < i * 3 + 3; at++) result.color[at] = sharp.cells.color[at];
    });
    damages.push(sharp.damage);
    removeShift(result.color, sharp.damage.shift);
    return result;
  });
  return { cells, outline, damages };
}

/**
 * Reads frames that have no grid. The lattice follows the main part by fractions of a cell, so that
 * a face is cut the same way in every frame and moves by whole pixels.
 */
export function readLoose(
  frames: readonly Bitmap[],
  layouts: readonly Layout[],
  rule: PaletteRule,
  sprite?: Cells,
): Reading {
  const featuresAt = (t: number): FeatureMap => featuresOfFrame(frames[t], layouts[t]);
  const known = sprite && soften(featuresOfCells(sprite));
  const tracked = trackFrames(frames.length, featuresAt, known, layouts[0].rigid);
  const lattices = tracked.map(({ phase }, t) => shiftLattice(latticeOf(layouts[t]), ...phase));
  const cells = frames.map((frame, t) => looseCells(frame, lattices[t]));
  const outline = closeOutlines(cells, lattices);
  const unshift = removeShifts(cells, rule);
  const readAnother = (frame: Bitmap, layout: Layout, window: Box): FrameReading => {
    const grid = reframe(layout, window);
    const followed = trackAnother(featuresOfFrame(frame, grid), window, tracked, known);
    const lattice = shiftLattice(latticeOf(grid), ...followed.phase);
    const own = looseCells(frame, lattice);
    closeOutlines([own], [lattice], outline);
    unshift(own, byLikeness(frame, frames)[0]);
    return { cells: own, lattice, tracked: followed };
  };
  return { cells, lattices, tracked, readAnother };
}

function looseCells(frame: Cutout, lattice: Lattice): CrispCells {
  const cells = crispCells(frame, lattice), backdrop = frame.seen && keyedColor(frame);
  if (backdrop) clearRemains(cells, backdrop);
  return cells;
}
