import { range, sum } from "../../base/numbers.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import { type Edges, findEdges } from "./edges.ts";
import { bend } from "./follow_grid.ts";
import { type Lattice, latticeOf, type Layout } from "./layout.ts";

/** The grid that one frame really has. */
export interface GridFit {
  readonly lattice: Lattice;
  /** The share of edges that lie on it: about 0.1 where there is no grid, and 1 at best. */
  readonly strength: number;
  /** How far it lies from the layout at the subject's middle, in cells, from -0.5 to 0.5. */
  readonly offset: readonly [number, number];
}

/** A straight grid around the subject's middle. */
interface Guess {
  readonly cell: number;
  readonly tilt: number;
  /** Where a line lies from the middle on each axis, in cells. */
  readonly phases: readonly number[];
  readonly merit: number;
}

const TURN = 2 * Math.PI;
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
    return { lattice: latticeOf(layout), strength: 0, offset: [0, 0] };
  }
  const middle = edges.map(({ along, weight }) =>
    sum(along.map((at, i) => at * weight[i])) / sum(weight)
  );
  const { cell, tilt, phases } = bestGuess(edges, middle, layout.cell);
  const place = middle.map((at, axis) => (at - origin[axis]) / layout.cell);
  const [across, down] = phases.map((phase, axis) =>
    phase + place[axis] - Math.round(phase + place[axis])
  );
  const [x, y] = [across, down].map((offset, axis) => middle[axis] + (offset - place[axis]) * cell);
  const upright = { ...layout, x, y, cell };
  const { lattice, strength } = bend(
    upright,
    [0, 1].map((axis) => untilt(edges[axis], axis, middle, tilt)),
  );
  lattice.x.forEach((at, i) => {
    lattice.x[i] += tilt * (lattice.y[i] - middle[1]);
    lattice.y[i] -= tilt * (at - middle[0]);
  });
  return { lattice, strength, offset: [across, down] };
}

/** The edges as they would lie if the picture were turned upright about its middle. */
function untilt(edges: Edges, axis: number, middle: readonly number[], tilt: number): Edges {
  const slope = axis ? tilt : -tilt;
  return {
    ...edges,
    along: edges.along.map((at, i) => at + slope * (edges.beside[i] - middle[1 - axis])),
  };
}

function bestGuess(edges: readonly Edges[], middle: readonly number[], given: number): Guess {
  const total = sum(edges.map(({ weight }) => sum(weight)));
  let best: Guess = { cell: given, tilt: 0, phases: [0, 0], merit: -Infinity };
  for (const tilt of TILTS) {
    const profiles = edges.map((all, axis) => profileOf(all, axis, middle, tilt, given));
    for (const zoom of ZOOMS) {
      const across = vote(profiles[0], zoom), down = vote(profiles[1], zoom);
      const agreed = Math.hypot(across[0], across[1]) + Math.hypot(down[0], down[1]);
      // A small subject cannot tell grids apart, so the layout's own wins a tie.
      const merit = agreed / total - 3 * (zoom - 1) ** 2 - 10 * tilt ** 2;
      if (merit <= best.merit) continue;
      best = {
        cell: given * zoom,
        tilt,
        phases: [across, down].map(([re, im]) => Math.atan2(im, re) / TURN),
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

/** The sum of the bins' weights, each turned by its place within a cell. */
function vote(profile: Float64Array, zoom: number): [number, number] {
  const step = TURN / BINS_A_CELL / zoom, first = -(profile.length >> 1) * step;
  const byCos = Math.cos(step), bySin = Math.sin(step);
  let re = 0, im = 0, cos = Math.cos(first), sin = Math.sin(first);
  for (let i = 0; i < profile.length; i++) {
    re += profile[i] * cos;
    im += profile[i] * sin;
    const next = cos * byCos - sin * bySin;
    sin = sin * byCos + cos * bySin;
    cos = next;
  }
  return [re, im];
}
