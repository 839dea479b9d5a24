import { median, minBy, range } from "../../base/numbers.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import { blur } from "../../image/blur.ts";
import type { Edges } from "./edges.ts";
import { fitGrid, type GridFit } from "./fit_grid.ts";
import { type Lattice, latticeOf, type Layout, shiftLattice } from "./layout.ts";

/** Below this strength, what looks like a grid is chance. */
const REAL_GRID = 0.26;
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

const TURN = 2 * Math.PI;
/** The reach, in cells, of the edges that bend the lattice at a point. */
const REACH = 3;
/** The share of nearby edges that agree where the grid is firm. */
const FIRM = 0.3;

/**
 * Bends a straight grid to the edges that cross x and y. Each centre moves by what the edges around
 * it vote for, and stays where they disagree. `strength` is how well they agree overall.
 */
export function bend(
  grid: Layout,
  edges: readonly Edges[],
): { lattice: Lattice; strength: number } {
  const lattice = latticeOf(grid), agreement = new Float32Array(lattice.x.length);
  let agreeing = 0, total = 0;
  [lattice.x, lattice.y].forEach((centres, axis) => {
    const [re, im, all] = votes(edges[axis], grid, axis);
    for (let i = 0; i < centres.length; i++) {
      const size = Math.sqrt(re[i] ** 2 + im[i] ** 2);
      centres[i] += grid.cell * Math.atan2(im[i], re[i] + 0.1 * all[i] + 1) / TURN;
      agreement[i] += (size + 1) / (all[i] + 1) / 2;
      agreeing += size;
      total += all[i];
    }
  });
  lattice.firm.set(agreement.map((share) => +(share > FIRM)));
  return { lattice, strength: agreeing / (total || 1) };
}

/** Around each cell: the edges' weight turned by their place in a cell, and their plain weight. */
function votes({ along, beside, weight }: Edges, grid: Layout, axis: number): Float32Array[] {
  const { width, height, cell } = grid,
    fields = range(0, 3).map(() => new Float32Array(width * height));
  along.forEach((at, i) => {
    const u = ((axis ? beside[i] : at) - grid.x) / cell,
      v = ((axis ? at : beside[i]) - grid.y) / cell;
    if (u < 0 || v < 0 || u >= width || v >= height) return;
    const index = Math.floor(v) * width + Math.floor(u), angle = TURN * (axis ? v : u);
    fields[0][index] += weight[i] * Math.cos(angle);
    fields[1][index] += weight[i] * Math.sin(angle);
    fields[2][index] += weight[i];
  });
  return fields.map((field) => blur(blur(field, width, REACH), width, REACH));
}
