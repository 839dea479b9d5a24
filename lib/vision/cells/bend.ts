import { range } from "../../base/numbers.ts";
import type { Layout } from "../grid/layout.ts";
import { blur } from "./blur.ts";
import type { Edges } from "./edges.ts";
import { type Lattice, latticeOf } from "./lattice.ts";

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
