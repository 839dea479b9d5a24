import type { Bitmap } from "../../image/bitmap.ts";
import type { Rgb } from "../../image/color.ts";
import { despill } from "../backdrop/despill.ts";
import { type Lattice, latticeOf, type Layout, shiftLattice } from "../grid/layout.ts";
import type { Cells } from "./cells.ts";
import { type ColorShift, fitShift, removeShift } from "./color_shift.ts";
import { type Damage, deblur } from "./deblur.ts";
import { type FeatureMap, featuresOfCells, featuresOfFrame, soften } from "./features.ts";
import { closeOutlines } from "./outline.ts";
import { crispCells } from "./sample.ts";
import { type Tracked, trackFrames } from "./tracks.ts";

/** Frames as cells, with where they were read and which cells are one pixel of art. */
export interface Reading {
  readonly cells: readonly Cells[];
  readonly lattices: readonly Lattice[];
  readonly tracked: readonly Tracked[];
}

/** Reads frames that are drawn on a grid, though it may have melted in places. */
export function readGridded(
  frames: readonly Bitmap[],
  lattices: readonly Lattice[],
  palette?: readonly Rgb[],
  sprite?: Cells,
): Reading {
  const crisp = palette && lattices.every(({ firm }) => !firm.includes(0))
    ? undefined
    : frames.map((frame, t) => crispCells(despill(frame), lattices[t]));
  if (crisp) closeOutlines(crisp, lattices);
  let damage: Damage | undefined;
  const cells = frames.map((frame, t) => {
    if (!palette) return crisp![t];
    const sharp = deblur(frame, lattices[t], palette, damage), result = crisp?.[t] ?? sharp.cells;
    lattices[t].firm.forEach((firm, i) => {
      if (!firm) return;
      result.solid[i] = sharp.cells.solid[i];
      for (let at = i * 3; at < i * 3 + 3; at++) result.color[at] = sharp.cells.color[at];
    });
    damage = sharp.damage;
    removeShift(result.color, damage.shift);
    return result;
  });
  const tracked = trackFrames(
    cells.length,
    (t) => featuresOfCells(cells[t]),
    sprite && featuresOfCells(sprite),
  );
  return { cells, lattices, tracked };
}

/**
 * Reads frames that have no grid. The lattice follows the main part by fractions of a cell, so that
 * a face is cut the same way in every frame and moves by whole pixels.
 */
export function readLoose(
  frames: readonly Bitmap[],
  layouts: readonly Layout[],
  palette?: readonly Rgb[],
  sprite?: Cells,
): Reading {
  const clean = frames.map((frame) => despill(frame));
  const featuresAt = (t: number): FeatureMap => featuresOfFrame(clean[t], layouts[t]);
  const tracked = trackFrames(clean.length, featuresAt, sprite && soften(featuresOfCells(sprite)));
  const lattices = tracked.map(({ phase }, t) => shiftLattice(latticeOf(layouts[t]), ...phase));
  const cells = clean.map((frame, t) => crispCells(frame, lattices[t]));
  closeOutlines(cells, lattices);
  let shift: ColorShift | undefined;
  for (const frame of palette ? cells : []) {
    shift = fitShift(frame, palette!, shift);
    removeShift(frame.color, shift);
  }
  return { cells, lattices, tracked };
}
