import { mean, minBy, range } from "../../base/numbers.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import { boundsOf } from "../../image/geometry.ts";
import { BINS, edgeProfiles, phaseOf } from "./edges.ts";
import { exactGrid } from "./exact_grid.ts";
import type { Placement } from "./layout.ts";
import { wholeGrid } from "./whole_grid.ts";

/** Smaller cells cannot be told from the picture's own pixels once they are blurred. */
const LEAST_CELL = 2.6;
/** A subject has at least this many cells along its longer side. */
const FEWEST_CELLS = 7;
/** Edges up to this many cells apart are compared, so that uneven cells do not add up. */
const REACH = 6;
/** Below this periodicity, what looks like a grid is chance. */
const REAL_GRID = 0.29;
/** An image model's cells differ in size, and reach only this. Fine texture does too, in smaller cells. */
const RAGGED = { grid: 0.125, cell: 3.5 };
/** The largest cell that reaches this share of the best periodicity is the true one. */
const NEARLY = 0.6;
/** The agreement above which one even grid describes the whole picture. */
const EVEN = 0.45;

/** The grid that pictures are drawn on. */
export interface GridEstimate extends Placement {
  /** Enlarged losslessly; blurred, noisy or uneven; or enlarged by a whole factor and then compressed. */
  readonly kind: "exact" | "drawn" | "whole";
  /** From 0 to 1, the share of their edges that lie on it beyond chance. */
  readonly confidence: number;
}

/**
 * The grid of a sprite, a still or frames of a clip, all cut out, if they show one with confidence.
 * They share the cell; the corner is that of the first. Without a codec's blocks to pass for one,
 * a `ragged` grid may count.
 */
export function estimateGrid(frames: readonly Bitmap[], ragged = false): GridEstimate | undefined {
  const exact = exactGrid(frames);
  if (exact) return { ...exact, kind: "exact", confidence: 1 };
  const drawn = drawnGrid(frames, ragged);
  if (drawn) return drawn;
  // Cells of 2 px are too fine to be found by their distances.
  const whole = wholeGrid(frames[0]);
  const shared = whole.cell > 1 &&
    frames.slice(1).every((one) => wholeGrid(one).cell === whole.cell);
  return shared ? { ...whole, kind: "whole" } : undefined;
}

function drawnGrid(frames: readonly Bitmap[], ragged: boolean): GridEstimate | undefined {
  const boxes = frames.map(boundsOf), profiles = frames.flatMap(edgeProfiles);
  const longest = Math.max(...boxes.map((box) => Math.max(box?.width ?? 0, box?.height ?? 0)));
  const cells: number[] = [];
  for (let cell = LEAST_CELL; cell < longest / FEWEST_CELLS; cell *= 1.01) cells.push(cell);
  const pairs = pairsByDistance(profiles, Math.ceil(longest / FEWEST_CELLS * REACH * BINS));
  const scores = cells.map((cell) => periodicityOf(pairs, cell * BINS));
  const peaks = range(1, cells.length - 1)
    .filter((i) => scores[i] > scores[i - 1] && scores[i] >= scores[i + 1]);
  const best = Math.max(...peaks.map((i) => scores[i]));
  if (best < (ragged ? RAGGED.grid : REAL_GRID)) return undefined;
  // Lines a cell apart also fit a half and a third of it, but no multiple.
  const rough = cells[peaks.findLast((i) => scores[i] >= NEARLY * best)!];
  if (best < REAL_GRID && rough < RAGGED.cell) return undefined;
  const agreement = (cell: number): number => mean(profiles.map((p) => phaseOf(p, cell).agreement));
  const even = minBy(range(-60, 61).map((n) => rough * (1 + n / 1500)), (c) => -agreement(c));
  const cell = agreement(even) > EVEN ? even : rough;
  const [x, y] = [0, 1].map((axis) => phaseOf(profiles[axis], cell).at);
  return { x, y, cell, kind: "drawn", confidence: best };
}

/** The weight of all pairs of edges at each distance in bins. */
function pairsByDistance(profiles: readonly Float32Array[], reach: number): Float64Array {
  const pairs = new Float64Array(reach + 1);
  for (const profile of profiles) {
    for (let from = 0; from < profile.length; from++) {
      if (!profile[from]) continue;
      const last = Math.min(reach, profile.length - 1 - from);
      for (let apart = 1; apart <= last; apart++) {
        pairs[apart] += profile[from] * profile[from + apart];
      }
    }
  }
  return pairs;
}

/** 1 if all nearby edges are whole cells apart, and about 0 if their distances are random. */
function periodicityOf(pairs: Float64Array, cell: number): number {
  let agreed = 0, total = 0;
  // Nearer pairs are two points of one edge, which fit any cell.
  for (let apart = Math.ceil(0.3 * cell); apart < REACH * cell; apart++) {
    const weight = pairs[apart] * Math.cos(Math.PI / 2 * apart / (REACH * cell));
    agreed += weight * Math.cos(2 * Math.PI * apart / cell);
    total += weight;
  }
  return total && agreed / total;
}
