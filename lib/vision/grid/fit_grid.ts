import { range, sum } from "../../base/numbers.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import { blur } from "../../image/blur.ts";
import { type Edges, findEdges, fourierSum, TURN } from "./edges.ts";
import { type Lattice, latticeOf, type Layout } from "./layout.ts";

/** The grid that one frame really has. */
export interface GridFit {
  readonly lattice: Lattice;
  /** The share of edges that lie on it: about 0.1 where there is no grid, and 1 at best. */
  readonly strength: number;
  /** How far it lies from the layout at the subject's middle, in cells, from -0.5 to 0.5. */
  readonly offset: readonly [number, number];
  /** How many cells its zoom and tilt would move the subject's middle, if about the frame's centre. */
  readonly swing: readonly [number, number];
}

/** A straight grid around the subject's middle. */
interface Guess {
  readonly cell: number;
  readonly tilt: number;
  /** Where a line lies from the middle on each axis, in cells. */
  readonly phases: readonly number[];
  readonly merit: number;
}

const ZOOMS = range(-25, 26).map((step) => 1 + step * 0.004);
const TILTS = range(-6, 7).map((step) => step * 0.008);
const BINS_A_CELL = 12;

/**
 * Finds the grid near a layout, as it has zoomed, tilted, drifted and bent. Each edge votes with its
 * place within a cell, taken as an angle: on the right grid the angles agree.
 */
export function fitGrid(frame: Bitmap, layout: Layout): GridFit {
  const edges = findEdges(frame, layout.cell), origin = [layout.x, layout.y];
  if (edges.some(({ weight }) => weight.length < 4)) {
    return { lattice: latticeOf(layout), strength: 0, offset: [0, 0], swing: [0, 0] };
  }
  const middle = edges.map(({ along, weight }) =>
    sum(along.map((at, i) => at * weight[i])) / sum(weight)
  );
  const { cell, tilt, phases } = bestGuess(edges, middle, layout);
  const place = middle.map((at, axis) => (at - origin[axis]) / layout.cell);
  const [across, down] = phases.map((phase, axis) =>
    phase + place[axis] - Math.round(phase + place[axis])
  );
  const [x, y] = [across, down].map((offset, axis) => middle[axis] + (offset - place[axis]) * cell);
  const upright = edges.map((all, axis) => untilt(all, axis, middle, tilt));
  const { lattice, strength } = bend({ ...layout, x, y, cell }, upright);
  lattice.x.forEach((at, i) => {
    lattice.x[i] += tilt * (lattice.y[i] - middle[1]);
    lattice.y[i] -= tilt * (at - middle[0]);
  });
  const [u, v] = [frame.width, frame.height].map((side, axis) => (middle[axis] - side / 2) / cell);
  const growth = cell / layout.cell - 1;
  const swing = [growth * u + tilt * v, growth * v - tilt * u] as const;
  return { lattice, strength, offset: [across, down], swing };
}

/** The edges as they would lie if the picture were turned upright about its middle. */
function untilt(edges: Edges, axis: number, middle: readonly number[], tilt: number): Edges {
  const slope = axis ? tilt : -tilt;
  return {
    ...edges,
    along: edges.along.map((at, i) => at + slope * (edges.beside[i] - middle[1 - axis])),
  };
}

function bestGuess(
  edges: readonly Edges[],
  middle: readonly number[],
  { cell: given, rigid }: Layout,
): Guess {
  const total = sum(edges.map(({ weight }) => sum(weight)));
  let best: Guess = { cell: given, tilt: 0, phases: [0, 0], merit: -Infinity };
  for (const tilt of rigid ? [0] : TILTS) {
    const profiles = edges.map((all, axis) => profileOf(all, axis, middle, tilt, given));
    for (const zoom of rigid ? [1] : ZOOMS) {
      const step = TURN / BINS_A_CELL / zoom;
      const sums = profiles.map((bins) => fourierSum(bins, -(bins.length >> 1) * step, step));
      const agreed = sum(sums.map(({ re, im }) => Math.hypot(re, im)));
      // A small subject cannot tell grids apart, so the layout's own wins a tie.
      const merit = agreed / total - 3 * (zoom - 1) ** 2 - 10 * tilt ** 2;
      if (merit <= best.merit) continue;
      best = {
        cell: given * zoom,
        tilt,
        phases: sums.map(({ re, im }) => Math.atan2(im, re) / TURN),
        merit,
      };
    }
  }
  return best;
}

/** The weight of the untilted edges in narrow bins, of which the central one is at `middle`. */
function profileOf(
  { along, beside, weight }: Edges,
  axis: number,
  middle: readonly number[],
  tilt: number,
  cell: number,
): Float64Array {
  // This repeats `untilt`, whose copies of the edges would slow the fit by a fifth.
  const slope = axis ? tilt : -tilt, centre = middle[axis], pivot = middle[1 - axis];
  const bins = new Int32Array(along.length);
  let half = 0;
  for (let i = 0; i < bins.length; i++) {
    const at = along[i] + slope * (beside[i] - pivot);
    bins[i] = Math.floor((at - centre) / cell * BINS_A_CELL + 0.5);
    half = Math.max(half, Math.abs(bins[i]));
  }
  const profile = new Float64Array(2 * half + 1);
  for (let i = 0; i < bins.length; i++) profile[half + bins[i]] += weight[i];
  return profile;
}

/** The reach, in cells, of the edges that bend the lattice at a point. */
const REACH = 3;
/** The share of nearby edges that agree where the grid is firm. */
const FIRM = 0.3;

/**
 * Bends a straight grid to the edges that cross x and y. Each centre moves by what the edges around
 * it vote for, and stays where they disagree. `strength` is how well they agree overall.
 */
function bend(grid: Layout, edges: readonly Edges[]): Pick<GridFit, "lattice" | "strength"> {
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
