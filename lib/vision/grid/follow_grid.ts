import { median, minBy, range } from "../../base/numbers.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import { fitGrid, type GridFit } from "./fit_grid.ts";
import { type Lattice, latticeOf, type Layout, shiftLattice } from "./layout.ts";

/** Below this strength, what looks like a grid is chance. */
const REAL_GRID = 0.26;
/** A grid within this share of the layout's cell has the same size. */
const SAME_SIZE = 0.025;

/**
 * The lattice of each frame, following the drawn grid through time, or `undefined` if the frames
 * have no grid near their layouts. Unless `mayZoom`, a grid of another size does not count: it would
 * change the size that the user asked for.
 */
export function followGrid(
  frames: readonly Bitmap[],
  layouts: readonly Layout[],
  mayZoom: boolean,
): Lattice[] | undefined {
  const fits: GridFit[] = [];
  for (const [t, frame] of frames.entries()) {
    fits.push(fitGrid(frame, layouts[t]));
    // Once most frames have no grid, the rest cannot change the median.
    const weak = fits.filter(({ strength }) => strength > 0 && strength < REAL_GRID);
    if (2 * weak.length > frames.length) return undefined;
  }
  const seen = fits.filter(({ strength }) => strength > 0);
  if (median(seen.map(({ strength }) => strength)) < REAL_GRID) return undefined;
  const zoom = median(seen.map((fit) => fit.lattice.cell / layouts[fits.indexOf(fit)].cell));
  if (!mayZoom && Math.abs(zoom - 1) > SAME_SIZE) return undefined;
  const gridded = fits.filter(({ strength }) => strength > REAL_GRID / 2);
  const [across, down] = [0, 1].map((axis) => wholeCells(gridded.map((fit) => fit.offset[axis])));
  return fits.map((fit, t) => {
    const i = gridded.indexOf(fit);
    return i < 0 ? latticeOf(layouts[t]) : shiftLattice(fit.lattice, across[i], down[i]);
  });
}

/**
 * A grid fixes its offset only up to whole cells. This chooses them so that the offset changes
 * smoothly, and drift causes no jump, yet stays small, so that real motion is not undone.
 */
function wholeCells(offsets: readonly number[]): number[] {
  const choices = [0, -1, 1];
  let paths = choices.map(() => ({ cost: 0, cells: [] as number[] }));
  for (const t of range(0, offsets.length)) {
    paths = choices.map((whole) => {
      const at = offsets[t] + whole;
      const total = ({ cost, cells }: typeof paths[0]): number =>
        cost + 0.25 * at ** 4 + (t && (at - offsets[t - 1] - cells[t - 1]) ** 2);
      const best = minBy(paths, total);
      return { cost: total(best), cells: [...best.cells, whole] };
    });
  }
  return minBy(paths, ({ cost }) => cost).cells;
}
