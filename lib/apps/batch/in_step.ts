// A game keeps the frame number when a character turns, so an action's directions must agree in
// their timing and in what each frame shows.

import { mean, minBy, range, sum } from "../../base/numbers.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import { luma } from "../../image/color.ts";
import { type Direction, VECTORS } from "../../image/direction.ts";
import { boundsOf, unionOf } from "../../image/geometry.ts";
import type { Reel } from "../../image/reel.ts";
import type { EditInput } from "../../steps/edit/mod.ts";

/** One direction of an action. */
export interface Facing {
  readonly direction: Direction;
  readonly reel: Reel;
  /** Whether the puppet made it, which starts every view on the same beat. */
  readonly posed: boolean;
}

/** The share of a figure's height, from the ground up, that shows its feet and not its hips. */
const FEET = 0.15;
/**
 * How much the leading foot counts where the body's rise and fall counts 1. The body bounces alike
 * on both steps of a cycle, so the foot only has to break that tie.
 */
const LEADING_FOOT_WEIGHT = 0.3;

/** Whether two directions are both seen from the side, or both from the front or the back. */
export function seenAlike(one: Direction, other: Direction): boolean {
  return !VECTORS[one].x === !VECTORS[other].x;
}

/** The edits that give `follower` the frame count, the durations and the first step of `lead`. */
export function stepWith(lead: Facing, follower: Facing): EditInput[] {
  const { durations } = lead.reel, own = follower.reel;
  const rotates = lead.reel.loop && own.loop && !(lead.posed && follower.posed);
  const orders = range(0, rotates ? own.frames.length : 1)
    .map((first) => framesFrom(first, own.durations, durations));
  const order = orders.length > 1 ? bestOrder(orders, lead, follower) : orders[0];
  const asItIs = order.length === own.frames.length && order.every((frame, i) => frame === i);
  const retimed = [...durations.entries()].filter(([i, ms]) => ms !== own.durations[order[i]]);
  return [
    ...asItIs ? [] : [{ order }],
    ...retimed.length ? [{ duration: Object.fromEntries(retimed) }] : [],
  ];
}

/** For each `wanted` duration, the frame that shows at that point of a cycle begun at `first`. */
function framesFrom(first: number, own: readonly number[], wanted: readonly number[]): number[] {
  const turned = own.map((_, i) => (first + i) % own.length);
  if (own.length === wanted.length) return turned;
  const middles = (all: readonly number[]): number[] =>
    all.map((ms, i) => (sum(all.slice(0, i)) + ms / 2) / sum(all));
  const [many, few] = [wanted, turned.map((i) => own[i])].toSorted((a, b) => b.length - a.length)
    .map(middles);
  // Each of the fewer frames takes a place of its own among the many, so none is lost or doubled.
  const places: number[] = [];
  few.forEach((time, i) => {
    const free = range((places.at(-1) ?? -1) + 1, many.length - (few.length - 1 - i));
    places.push(i ? minBy(free, (at) => Math.abs(many[at] - time)) : 0);
  });
  if (own.length > wanted.length) return places.map((at) => turned[at]);
  return wanted.map((_, at) => turned[places.findLastIndex((place) => place <= at)]);
}

function bestOrder(orders: readonly number[][], lead: Facing, follower: Facing): number[] {
  const theirs = gaitOf(lead), ours = gaitOf(follower);
  const footWeight = seenAlike(lead.direction, follower.direction) ? LEADING_FOOT_WEIGHT : 0;
  return minBy(orders, (order) => {
    const match = (sign: keyof PhaseSigns): number =>
      correlation(theirs.map((one) => one[sign]), order.map((i) => ours[i][sign]));
    return -(match("head") + match("weight") + footWeight * match("leadingFoot"));
  });
}

/** What tells the phase of a gait. The body rises and falls alike from every side. */
interface PhaseSigns {
  /** The top row. */
  readonly head: number;
  /** The mean row. */
  readonly weight: number;
  /** Where the feet's light lies across: the nearer leg is lit, and a lifted foot is missing. */
  readonly leadingFoot: number;
}

function gaitOf({ reel: { frames }, direction }: Facing): PhaseSigns[] {
  const box = unionOf(frames.map(boundsOf)) ?? { x: 0, y: 0, width: 0, height: 0 };
  const ankles = box.y + box.height * (1 - FEET), middle = box.x + box.width / 2;
  const forward = VECTORS[direction].x || 1;
  return frames.map(({ width, data }: Bitmap) => {
    const rows: number[] = [];
    let leadingFoot = 0;
    for (let i = 0; i < data.length; i += 4) {
      if (!data[i + 3]) continue;
      const x = i / 4 % width, y = Math.floor(i / 4 / width);
      rows.push(y);
      if (y < ankles) continue;
      leadingFoot += forward * (x + 0.5 - middle) * luma(data[i], data[i + 1], data[i + 2]);
    }
    return { head: rows[0] ?? 0, weight: rows.length && mean(rows), leadingFoot };
  });
}

/** Pearson's, or 0 if either series is constant. */
function correlation(one: readonly number[], other: readonly number[]): number {
  const [a, b] = [one, other].map((series) => series.map((value) => value - mean(series)));
  const spread = Math.hypot(...a) * Math.hypot(...b);
  return spread > 1e-9 ? sum(a.map((value, i) => value * b[i])) / spread : 0;
}
