import { mean, minBy, range } from "../../../../base/numbers.ts";
import type { Point } from "../../../../image/bitmap.ts";
import { brightness, centroidOf, colorAt, type Layer, regionsWhere, runsOf } from "../layer.ts";
import { among, boxOf, colorGap, pixelsWhere } from "./shape.ts";

/** What is left of an upright figure between its head and its legs. */
export interface Torso {
  readonly layer: Layer;
  /** Its first row, and the row below its hips. */
  readonly top: number;
  readonly bottom: number;
  /** The column of its spine. */
  readonly axis: number;
}

/** Towards the left of the picture, or the right. */
export type Side = -1 | 1;

/** Something at one side of the torso. */
export interface Limb {
  readonly pixels: readonly number[];
  readonly joint?: Point;
}

/** How far the torso reaches from its spine in one row, without a gap. */
function reachAt({ layer, axis }: Torso, y: number, side: Side): number {
  const runs = runsOf(layer, y);
  if (!runs.length) return Infinity;
  const run = minBy(runs, ({ left, right }) => Math.max(0, left - axis, axis - right));
  return side < 0 ? axis - run.left : run.right - axis;
}

/** How clearly the drawing parts a pixel from its outer neighbour: by a gap, a line or a colour. */
function partingAt(layer: Layer, x: number, y: number, side: Side): number {
  const [inner, here, outer] = [-side, 0, side].map((step) => colorAt(layer, x + step, y));
  if (!here) return 1;
  if (!outer || !inner) return 0.6;
  const valley = Math.min(brightness(inner), brightness(outer)) - brightness(here);
  return Math.min(1, Math.max(valley / 25, colorGap(here, outer) / 250));
}

/** What stands out at one side above the waist, cut off along the line that the drawing shows. */
export function limbBeside(torso: Torso, side: Side): Limb | undefined {
  const { layer, top, bottom, axis } = torso, tall = bottom - top;
  const rows = range(top + Math.floor(tall * 0.4), bottom).reverse();
  if (tall < 3) return undefined;
  const waist = minBy(rows, (y) => reachAt(torso, y, side)), edge = reachAt(torso, waist, side);
  if (edge < 1 || edge === Infinity) return undefined;
  const isOut = (x: number, y: number, cut: number): boolean => {
    const out = (x - axis) * side;
    return y >= top && out > cut && (y < waist || out > reaches[y]);
  };
  const reaches = range(0, layer.height).map((y) => y < bottom ? reachAt(torso, y, side) : edge);
  const beyond = (cut: number) => regionsWhere(layer, (i) => isOut(i % layer.width, i / layer.width | 0, cut), false)[0];
  const bulge = beyond(edge);
  if (!bulge || bulge.height < 2) return undefined;
  const beside = range(bulge.y, Math.min(waist, bulge.y + bulge.height));
  if (!beside.length) return undefined;
  const clarity = (cut: number): number => mean(beside.map((y) => partingAt(layer, axis + side * cut, y, side)));
  const cuts = range(Math.ceil(edge * 0.55), edge + 1);
  const cut = minBy(cuts, (at) => (edge - at) / edge * 0.6 - clarity(at));
  // A belly or a shoulder rounds off gently. A hand ends at once, or has a line or a gap beside it.
  const least = Math.max(2, layer.height / 20);
  const ends = range(bulge.y, waist).some((y) => reaches[y] - reaches[Math.min(waist, y + Math.ceil(least / 2))] >= least);
  if (!ends && clarity(cut) < 0.6) return undefined;
  const last = bulge.y + bulge.height, own = among(layer, bulge.pixels);
  const pixels = pixelsWhere(layer, (x, y, i) =>
    own(i) || y >= bulge.y && y < Math.min(last, waist) && (x - axis) * side > cut && (x - axis) * side <= edge);
  const box = boxOf(layer, pixels);
  return box.width >= Math.max(2, layer.height / 14) && pixels.length >= 5 ? { pixels } : undefined;
}

/** The patches in the colour of the face that could be hands, the largest first. */
export function findHands({ layer, top, bottom }: Torso, isSkin: (color: number) => boolean): Point[] {
  const most = Math.max(3, layer.height / 7), tall = bottom - top;
  return regionsWhere(layer, (i) => isSkin(layer.colors[i]))
    .filter(({ y, width, height, pixels }) =>
      y >= top + tall * 0.15 && y <= bottom && Math.max(width, height) <= most &&
      pixels.length >= Math.max(2, (layer.height / 30) ** 2)
    ).map(({ pixels }) => centroidOf(layer, pixels));
}

/** An arm that is drawn over the trunk: a sleeve from the shoulder to a hand. */
export function armTo(torso: Torso, hand: Point, side: Side): Limb {
  const { layer, top, axis } = torso, radius = Math.max(1.5, layer.height / 22);
  const y = Math.min(hand.y, Math.round(top + radius * 1.5));
  const out = Math.min(reachAt(torso, Math.round(y), side) - radius + 1, (hand.x - axis) * side);
  const joint = { x: axis + side * Math.max(0, out), y };
  const [dx, dy] = [hand.x - joint.x, hand.y - joint.y], length = dx * dx + dy * dy || 1;
  const pixels = pixelsWhere(layer, (u, v) => {
    const t = Math.min(1, Math.max(0, ((u - joint.x) * dx + (v - joint.y) * dy) / length));
    const [x, y] = [u - joint.x - t * dx, v - joint.y - t * dy];
    // The outer side is wider, so that no sliver of outline stays behind.
    return Math.hypot(x * side > 0 && Math.abs(out) > radius ? x / 1.5 : x, y) <= radius + 0.3;
  });
  return { pixels, joint };
}
