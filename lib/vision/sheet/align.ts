// Where each figure of a sheet stands, and at what size. What the model drew alike in two of them
// stays in place: feet that stand, or else the trunk.

import { median, sum } from "../../base/numbers.ts";
import type { Region } from "../../image/mask.ts";
import { exactGrid } from "../grid/exact_grid.ts";
import { matchTemplate, solesOf, type Trunk } from "../period/trunk.ts";

/**
 * The mean difference, summed over RGB, up to which two drawings show the same trunk. Feet are
 * mostly edge, so they may match this much worse than the trunk does.
 */
const SAME = { trunk: 62, worse: 20 };
/** Feet stand if their spread changes by less than a share, and they differ by less than a cost. */
const STANCES = [{ spread: 0.045, cost: 75 }, { spread: 0.2, cost: 45 }];
/** A figure has another size if scaling leaves only this share of the difference. */
const SCALED = 0.7;
/** Shares of a figure's height by which its feet miss the ground: on a line, in a row that bobs, and in any other. */
const WAVER = { level: 0.01, kept: 0.022, loose: 0.07 };
/** A whole row is in the air from this share of a figure's height above its place. */
const ALOFT = 0.15;
/** The shares by which a figure may be drawn too large or small. More is meant, as when a thing grows. */
const ZOOM = { least: 0.04, most: 0.25 };

/** A figure, with the point of it that goes to the middle of the ground. Both count from its box. */
export interface Placed {
  readonly figure: Region;
  readonly trunk: Trunk;
  x: number;
  y: number;
  /** How much larger it is drawn than the others. */
  zoom: number;
}

/** Places the figures of all rows, in reading order. */
export function align(figures: readonly (readonly Pick<Placed, "figure" | "trunk">[])[]): Placed[] {
  const rows = figures.map((row) =>
    row.map((one): Placed => ({ ...one, x: one.trunk.x, y: one.trunk.floor, zoom: 1 }))
  );
  const all = rows.flat();
  rows.forEach((row, n) => alignRow(row, n ? [all[0], rows[n - 1].at(-1)!] : []));
  rows.forEach(keepPulse);
  const usual = median(all.map(({ zoom }) => zoom));
  for (const one of all) one.zoom = isMisdrawn(one.zoom / usual) ? one.zoom / usual : 1;
  standOnGround(rows);
  keepOnGrid(all);
  return all;
}

/** One figure of another size is a slip. Where over a third have one, as in a heartbeat, all stay so. */
function keepPulse(row: readonly Placed[]): void {
  const usual = median(row.map(({ zoom }) => zoom));
  if (3 * row.filter(({ zoom }) => isMisdrawn(zoom / usual)).length <= row.length) return;
  for (const one of row) one.zoom = usual;
}

function isMisdrawn(zoom: number): boolean {
  const off = Math.abs(Math.log(zoom));
  return off > ZOOM.least && off < ZOOM.most;
}

/** Sets each figure's `x` and `zoom` by one before it. The row's first goes by one of `earlier` rows. */
function alignRow(row: readonly Placed[], earlier: readonly Placed[]): void {
  const matches = row.map((one, n) =>
    (n ? [...new Set([row[0], row[n - 1]])] : earlier).map((other) => matchesOf(other, one))
  );
  // A walk may have one foot in place for two frames.
  const isPlanted = 2 * matches.slice(1).filter((all) => all.at(-1)!.feet).length >= row.length;
  row.forEach((one, n) => {
    const match = (isPlanted ? matches[n].find(({ feet }) => feet)?.feet : undefined) ??
      matches[n].find(({ trunk }) => trunk)?.trunk;
    if (match) {
      one.x = match.to + (match.other.x - match.from) * match.zoom;
      one.zoom = match.other.zoom * match.zoom;
    } else if (n) one.zoom = row[n - 1].zoom;
  });
}

/** The column `from` of `other` shows what the column `to` of a figure does, at `zoom`. */
interface Match {
  readonly other: Placed;
  readonly from: number;
  readonly to: number;
  readonly zoom: number;
}

/** Where a figure shows the trunk of another, and its feet if those are about as like as that. */
function matchesOf(other: Placed, { trunk }: Placed): { trunk?: Match; feet?: Match } {
  const [from, zoom] = [other.trunk.x, trunk.height / other.trunk.height];
  const plain = matchTemplate(other.trunk, trunk, 1);
  const scaled = isMisdrawn(zoom) && matchTemplate(other.trunk, trunk, zoom);
  if (scaled && scaled.cost < Math.min(SAME.trunk, SCALED * plain.cost)) {
    return { trunk: { other, from, to: scaled.x, zoom } };
  }
  const [before, now] = [other.trunk, trunk].map(solesOf), feet = matchTemplate(before, now, 1);
  const spread = Math.abs(before.breadth - now.breadth) / before.breadth;
  const stands = feet.cost < plain.cost + SAME.worse &&
    STANCES.some((stance) => spread < stance.spread && feet.cost < stance.cost);
  return {
    ...plain.cost < SAME.trunk && { trunk: { other, from, to: plain.x, zoom: 1 } },
    ...stands && { feet: { other, from: before.x, to: feet.x, zoom: 1 } },
  };
}

/** Sets each figure's `y`. Feet that nearly reach their row's ground are put on it, and others stay in the air. */
function standOnGround(rows: readonly (readonly Placed[])[]): void {
  const tall = median(rows.flat().map(({ trunk }) => trunk.height));
  const footOf = ({ figure, trunk }: Placed): number => figure.y + trunk.floor;
  const headOf = (one: Placed): number => footOf(one) - one.trunk.height;
  const lowest = rows.map((row) => Math.max(...row.map(footOf))), last = rows.length - 1;
  rows.forEach((row, n) => {
    const near = (line: number, share: number): Placed[] =>
      row.filter((one) => Math.abs(footOf(one) - line) <= share * tall);
    const keepsLine = near(lowest[n], WAVER.level).length >= Math.max(2, row.length / 4);
    const isMeant = isBob(row.map((one) => (lowest[n] - footOf(one)) / tall), keepsLine);
    const standing = near(lowest[n], isMeant ? WAVER.kept : WAVER.loose);
    const ground = median(standing.map(footOf)), head = median(standing.map(headOf));
    // The middle rows of a jump have no figure on the ground.
    const above = lowest[0] + (lowest[last] - lowest[0]) * n / last - lowest[n];
    const lift = above > ALOFT * tall && !keepsLine ? above : 0;
    for (const one of row) {
      // Seen from the front, a step puts a foot below the ground while the head stays level.
      const steps = Math.abs(headOf(one) - head) < (footOf(one) - ground) / 2;
      if (lift || steps || !standing.includes(one)) one.y = ground + lift - one.figure.y;
    }
  });
}

/** Whether lifts rise and fall once, as in hovering, or twice alike from a line, as in a run. */
function isBob(lifts: readonly number[], keepsLine: boolean): boolean {
  const { length } = lifts, at = (t: number): number => lifts[t % length];
  const travel = sum(lifts.map((lift, t) => Math.abs(at(t + 1) - lift)));
  const once = travel <= 2 * (Math.max(...lifts) + WAVER.level);
  const twice = lifts.every((lift, t) => Math.abs(at(t + (length >> 1)) - lift) < WAVER.kept);
  return keepsLine ? once || twice : once && length > 4;
}

/** Moves figures that are exact pixel art so that they share its grid. */
function keepOnGrid(all: readonly Placed[]): void {
  const grids = all.map(({ trunk }) => exactGrid([trunk.frame])), [first] = grids;
  if (!first || grids.some((grid) => grid?.cell !== first.cell)) return;
  all.forEach((one, n) => {
    for (const axis of ["x", "y"] as const) {
      const line = grids[n]![axis];
      one[axis] = line + first.cell * Math.round((one[axis] - line) / first.cell);
    }
    one.zoom = 1;
  });
}
