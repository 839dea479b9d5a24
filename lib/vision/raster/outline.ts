import { mean, median, minBy } from "../../base/numbers.ts";
import { blur } from "../../image/blur.ts";
import type { Rgb } from "../../image/color.ts";
import { regionsOf } from "../../image/mask.ts";
import { around, type Cells, CLEAR, solidCells } from "./cells.ts";
import type { CrispCells } from "./sample.ts";
import type { Lattice } from "../grid/layout.ts";
import { quantize } from "./palette.ts";
import { gap, nearest, toYcc } from "./ycc.ts";

/** A cell on the rim of the subject. */
interface Rim {
  readonly cells: CrispCells;
  readonly index: number;
  /** The darkest colour at the edge there. */
  readonly ink: Float32Array;
  /** The luma just inside it. */
  readonly inner: number;
}

/** How a subject is outlined. */
export interface Outline {
  /** Whether it has a dark outline at all. */
  readonly drawn: boolean;
  /** The usual luma at its edge. */
  readonly typical: number;
  /** The colours that the outline was given, three numbers each. */
  readonly inks: Float32Array;
}

/** An outline shows only against a fill at least this light. */
const LIGHT = 90;
/** The share of a rim that shows an outline. Drawn ones reach 0.9, and a halo on black 0.6. */
const OUTLINED = 0.7;
const MOST_INKS = 3;
/** The rim within this many cells decides on a cell's ink. One that shows none counts this much. */
const VOTERS = 3, GAP_VOTE = 0.7;
/** The lightest that an ink may be. */
const PALEST = 56;

/**
 * If the subject is drawn with a dark outline, gives every cell of its rim that ink, in place. An
 * outline thinner than a cell, or off the grid, would otherwise come out as dashes. Firm cells and
 * parts with no outline, such as fire, are left alone. `known` is what other frames showed.
 */
export function closeOutlines(
  frames: readonly CrispCells[],
  lattices: readonly Lattice[],
  known?: Outline,
): Outline {
  const rims = frames.map(rimOf), lit = rims.flat().filter(({ inner }) => inner > LIGHT);
  const inked = ({ ink, inner }: Rim): boolean => ink[0] < 0.72 * inner;
  const drawn = known?.drawn ?? mean(lit.map((rim) => +inked(rim))) >= OUTLINED;
  if (!drawn) return { drawn, typical: 0, inks: new Float32Array() };
  const typical = known?.typical ?? median(rims.flat().map(({ ink }) => ink[0]));
  const shows = (rim: Rim): boolean => inked(rim) || rim.ink[0] < typical + (rim.inner ? 30 : 70);
  // A faint line shows in some cells and not in others, so each goes with the rim around it.
  const loose = rims.flatMap((rim, t) => {
    const { width, firm } = lattices[t], votes = new Float32Array(firm.length);
    for (const one of rim) votes[one.index] = shows(one) ? 1 : -GAP_VOTE;
    blur(votes, width, VOTERS);
    return rim.filter(({ index }) => !firm[index] && votes[index] > 0);
  });
  // Blur lightens a thin line, so none may be lighter than the usual ink.
  const colors = new Float32Array(loose.length * 3);
  loose.forEach(({ ink }, n) => {
    const dim = Math.min(1, Math.min(PALEST, typical + 8) / (ink[0] + 1));
    colors.set([ink[0] * dim, ink[1] * Math.sqrt(dim), ink[2] * Math.sqrt(dim)], n * 3);
  });
  const inks = known?.inks.length ? known.inks : toYcc(quantize(colors, MOST_INKS, 24));
  loose.forEach(({ cells, index }, n) => {
    const k = nearest(colors, n * 3, inks) * 3;
    cells.color.set(inks.subarray(k, k + 3), index * 3);
    cells.inked[index] = 1;
  });
  return { drawn, typical, inks };
}

/**
 * Closes the gaps that copying patches between frames opens in an outline, in place. `own` are the
 * frame's labels before the copying, and `inked` marks its outline then.
 */
export function mendOutline(
  labels: Int16Array,
  own: Int16Array,
  { width, inked }: Cells,
  palette: Float32Array,
): void {
  labels.forEach((label, i) => {
    if (label === CLEAR || !inked || palette[label * 3] < PALEST + 15) return;
    const beside = around(i, width, labels.length), ink = [i, ...beside].find((j) => inked[j]);
    const exposed = beside.some((j) => labels[j] === CLEAR);
    const wasExposed = own[i] !== CLEAR && beside.some((j) => own[j] === CLEAR);
    if (ink !== undefined && exposed && (ink === i || !wasExposed)) labels[i] = own[ink];
  });
}

/** On a backdrop this light, cells this near its colour, squared, may be remains if they are this few. */
const REMAINS = { luma: 200, gap: 70 ** 2, cells: 8 };

/** Clears the scraps of a light backdrop that cling to the outside of a dark outline, in place. */
export function clearRemains({ width, height, color, solid }: Cells, backdrop: Rgb): void {
  const key = toYcc([backdrop]);
  if (key[0] < REMAINS.luma) return;
  const data = solid.map((is, i) => +(is && gap(color, 3 * i, key, 0) < REMAINS.gap));
  for (const { pixels } of regionsOf({ width, height, data }, false)) {
    if (pixels.length > REMAINS.cells) continue;
    const beside = [...pixels].flatMap((i) => around(i, width, solid.length)).filter((i) =>
      !data[i]
    );
    const walls = beside.filter((i) => solid[i]);
    if (!walls.length || 3 * walls.length > 2 * beside.length) continue;
    if (walls.every((i) => color[3 * i] < LIGHT)) { for (const i of pixels) solid[i] = 0; }
  }
}

/** A part that fills no cell by more than this share is a strand. */
const FULL = 0.97;

/**
 * Takes back what copying from other frames has left at the seams between patches, in place: nubs
 * and nicks in the silhouette, dots that this frame shows nowhere near, and breaks in its strands. `own` are its labels
 * before the copying.
 */
export function smoothSeams(labels: Int16Array, own: Int16Array, { width, cover }: Cells): void {
  const square = [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((x) => y * width + x));
  for (let round = 0; round < 2; round++) {
    labels.forEach((label, i) => {
      if (label === own[i]) return;
      const solid = (step: number): boolean => (labels[i + step] ?? CLEAR) !== CLEAR;
      const company = square.filter((step) => step && solid(step) === solid(0)).length;
      const isBump = (label === CLEAR) !== (own[i] === CLEAR) && company <= 3;
      const isDot = square.every((step) => own[i + step] === own[i]);
      const isStrand = label === CLEAR && square.every((step) => !(cover![i + step] > FULL));
      if (isBump || isDot || isStrand) labels[i] = own[i];
    });
  }
}

/** A cell with this share of subject may carry a line that is thinner than a cell. */
const THIN = 0.12;
/** The most cells of one break in a line. */
const LONGEST_BREAK = 12;

/**
 * Joins each loose part to the rest wherever the frame shows a thin line between them, in place. A
 * tail or a mast would otherwise come out in dashes.
 */
export function joinThinLines(
  labels: Int16Array,
  { width, height, color, cover }: Cells,
  palette: Float32Array,
): void {
  if (!cover) return;
  const steps = [-1, 1, -width, width, -width - 1, -width + 1, width - 1, width + 1];
  const [, ...loose] = regionsOf({
    width,
    height,
    data: Uint8Array.from(labels, (label) => +(label !== CLEAR)),
  });
  for (const { pixels } of loose) {
    // It grows over all that is joined to it by now, and from there by the fullest cells first.
    const own = new Set(pixels), cameFrom = new Map<number, number>();
    const beside = (i: number): number[] =>
      steps.map((step) => i + step).filter((j) =>
        j in labels && Math.abs(j % width - i % width) < 2
      );
    for (const i of own) for (const j of beside(i)) if (labels[j] !== CLEAR) own.add(j);
    let front = [...own], end: number | undefined;
    for (let length = 0; length <= LONGEST_BREAK && end === undefined; length++) {
      const next: number[] = [];
      for (const i of front.sort((a, b) => cover[b] - cover[a])) {
        for (const j of beside(i).filter((j) => !own.has(j) && !cameFrom.has(j))) {
          if (labels[j] !== CLEAR) end ??= i;
          else if (cover[j] >= THIN) cameFrom.set(j, i), next.push(j);
        }
      }
      front = next;
    }
    for (let i = end; i !== undefined && !own.has(i); i = cameFrom.get(i)) {
      labels[i] = nearest(color, 3 * i, palette);
    }
  }
}

/** The tips, and the rim cells that have an inside. A thinner part would be all outline. */
function rimOf(cells: CrispCells): Rim[] {
  const { width, solid, cover, color, darkest } = cells;
  const beside = (i: number): number[] => around(i, width, solid.length);
  const inside = solid.map((is, i) => +(is && beside(i).every((j) => solid[j])));
  return solidCells(cells).filter((i) => !inside[i]).flatMap((index) => {
    const near = [-1, 0, 1].flatMap((v) => [-1, 0, 1].map((u) => index + v * width + u));
    const fill = near.filter((j) => inside[j]);
    const tip = beside(index).filter((j) => solid[j]).length === 1;
    if (!fill.length && !tip) return [];
    const edge = [index, ...beside(index).filter((j) => !inside[j] && cover[j] > 0.15)];
    const at = minBy(edge, (j) => darkest[j * 3]) * 3;
    const inner = Math.max(0, ...fill.map((j) => color[j * 3]));
    return [{ cells, index, ink: darkest.subarray(at, at + 3), inner }];
  });
}
