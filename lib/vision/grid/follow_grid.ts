import { median, minBy, sum } from "../../base/numbers.ts";
import type { Bitmap, Point } from "../../image/bitmap.ts";
import { byLikeness } from "../faults/likeness.ts";
import { fitGrid, type GridFit } from "./fit_grid.ts";
import { type Lattice, latticeOf, type Layout, shiftLattice } from "./layout.ts";

/** Below this strength, what looks like a grid is chance. */
const REAL_GRID = 0.26;
/** The same where a sheet's cell is imposed. Bent to its texture, each figure's face would differ. */
const EVEN_GRID = 0.68;
/** A grid within this share of the layout's cell has the same size. */
const SAME_SIZE = 0.025;
const TRIED = 3;
/** The moves by whole cells that are tried on a fitted grid. */
const WHOLE_CELLS = [0, -1, 1];
/**
 * The share of a fit's swing that is real: none if the subject grows in place, and most if the whole
 * picture zooms. Not all, since bends pass for zoom too.
 */
const SWINGS = [0, 0.8];

/** The drawn grid in some frames of a clip. */
export interface FollowedGrid {
  readonly lattices: readonly Lattice[];
  /** The lattice of a further frame, whose drift is taken to be near that of the one most like it. */
  latticeIn(frame: Bitmap, layout: Layout): Lattice;
  /** How far the grid lies from the layout, in cells, in one of these frames or a further one. */
  driftIn(frame: Bitmap, layout: Layout): Point;
}

/**
 * The lattice of each frame, following the drawn grid through time, or `undefined` if the frames
 * have no grid near their layouts. On an imposed layout a grid of another size does not count: it
 * would change the size that the user asked for.
 */
export function followGrid(
  frames: readonly Bitmap[],
  layouts: readonly Layout[],
): FollowedGrid | undefined {
  const fits: GridFit[] = [], [{ rigid, imposed }] = layouts;
  const least = rigid && imposed ? EVEN_GRID : REAL_GRID;
  for (const [t, frame] of frames.entries()) {
    fits.push(fitGrid(frame, layouts[t]));
    // Once most frames have no grid, or the first few show no trace of one, the rest will not.
    const weak = fits.filter(({ strength }) => strength > 0 && strength < least);
    if (2 * weak.length > frames.length) return undefined;
    if (fits.length === TRIED && weak.filter((fit) => !showsGrid(fit)).length === TRIED) {
      return undefined;
    }
  }
  const seen = fits.filter(({ strength }) => strength > 0);
  if (median(seen.map(({ strength }) => strength)) < least) return undefined;
  const zoom = median(seen.map((fit) => fit.lattice.cell / layouts[fits.indexOf(fit)].cell));
  if (imposed && Math.abs(zoom - 1) > SAME_SIZE) return undefined;
  const gridded = fits.filter(showsGrid);
  const { share, paths: [across, down] } = minBy(
    SWINGS.map((share) => ({
      share,
      paths: [0, 1].map((axis) => wholeCells(gridded.map((fit) => slideOf(fit, share)[axis]))),
    })),
    ({ paths }) => sum(paths.map(({ cost }) => cost)),
  );
  const placed = fits.map((fit, t) => {
    const i = gridded.indexOf(fit);
    return i < 0 ? unmoved(layouts[t]) : moved(fit, across.cells[i], down.cells[i]);
  });
  const place = (frame: Bitmap, layout: Layout): Placed => {
    if (frames.includes(frame)) return placed[frames.indexOf(frame)];
    const fit = fitGrid(frame, layout);
    if (!showsGrid(fit)) return unmoved(layout);
    const like = gridded.indexOf(fits[byLikeness(frame, frames)[0]]);
    const [x, y] = slideOf(fit, share).map((slide, axis) => {
      const near = [across, down][axis].offsets[like] ?? 0;
      return minBy(movesFor(slide), (whole) => offsetCost(slide + whole, near));
    });
    return moved(fit, x, y);
  };
  return {
    lattices: placed.map(({ lattice }) => lattice),
    latticeIn: (frame, layout) => place(frame, layout).lattice,
    driftIn: (frame, layout) => place(frame, layout).drift,
  };
}

/** A frame's lattice, and how many cells it lies from the layout. */
interface Placed {
  readonly lattice: Lattice;
  readonly drift: Point;
}

function unmoved(layout: Layout): Placed {
  return { lattice: latticeOf(layout), drift: { x: 0, y: 0 } };
}

function moved({ lattice, offset }: GridFit, across: number, down: number): Placed {
  const drift = { x: offset[0] + across, y: offset[1] + down };
  return { lattice: shiftLattice(lattice, across, down), drift };
}

function showsGrid({ strength }: GridFit): boolean {
  return strength > REAL_GRID / 2;
}

/** A fit's offset without what a zoom did to it: over a cell, for a subject far from the centre. */
function slideOf({ offset, swing }: GridFit, share: number): number[] {
  return offset.map((cells, axis) => cells - share * swing[axis]);
}

function movesFor(offset: number): number[] {
  return WHOLE_CELLS.map((whole) => whole - Math.round(offset));
}

/** Moves by whole cells through time, the offsets that they leave, and what speaks against those. */
interface Path {
  readonly cells: readonly number[];
  readonly offsets: readonly number[];
  readonly cost: number;
}

/** What speaks against an offset, in cells: its size, and its step from a neighbouring frame's. */
function offsetCost(offset: number, near: number): number {
  return 0.25 * offset ** 4 + (offset - near) ** 2;
}

/**
 * A grid fixes its offset only up to whole cells. This chooses them so that the offset changes
 * smoothly, and drift causes no jump, yet stays small, so that real motion is not undone.
 */
function wholeCells(offsets: readonly number[]): Path {
  let paths: Path[] = [{ cells: [], offsets: [], cost: 0 }];
  for (const offset of offsets) {
    paths = movesFor(offset).map((whole) => {
      const at = offset + whole;
      const total = (path: Path): number => path.cost + offsetCost(at, path.offsets.at(-1) ?? at);
      const best = minBy(paths, total);
      return { cells: [...best.cells, whole], offsets: [...best.offsets, at], cost: total(best) };
    });
  }
  return minBy(paths, ({ cost }) => cost);
}
