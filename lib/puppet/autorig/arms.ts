import { clamp, mean, minBy, range } from "../../base/numbers.ts";
import type { Point } from "../../image/bitmap.ts";
import {
  brightness,
  centroidOf,
  colorAt,
  type Layer,
  pixelsWhere,
  regionsWhere,
} from "../layer.ts";
import { type Cutting, type Side, sideName } from "./cutting.ts";
import { runAt } from "./neck.ts";
import type { Signs } from "./plan.ts";
import { among, boxOf, byRow, colorGap, foreignShare } from "./shape.ts";

/** What is left of an upright figure between its head and its legs. */
export interface Torso {
  readonly layer: Layer;
  /** Its first row, and the row below its hips. */
  readonly top: number;
  readonly bottom: number;
  /** The column of its spine. */
  readonly axis: number;
  /** How far the head reaches from the spine, in the row above `top`. */
  readonly jaw: Record<Side, number>;
}

/** Something at one side of the torso. */
interface Limb {
  readonly pixels: readonly number[];
  readonly joint?: Point;
}

/** How far the torso reaches from its spine in one row, without a gap. */
function reachAt({ layer, axis }: Torso, y: number, side: Side): number {
  // Between the legs, the stretch that counts is the one on this side.
  const run = runAt(layer, y, colorAt(layer, axis, y) ? axis : axis + side * layer.height / 8);
  return Math.round(side < 0 ? axis - run.left : run.right - axis);
}

/** How clearly the drawing parts a pixel from its outer neighbour: by a gap, a line or a colour. */
function partingAt(layer: Layer, x: number, y: number, side: Side): number {
  const [inner, here, outer] = [-side, 0, side].map((step) => colorAt(layer, x + step, y));
  if (!here) return 1;
  if (!outer || !inner) return 0.6;
  const valley = Math.min(brightness(inner), brightness(outer)) - brightness(here);
  return Math.min(1, Math.max(valley / 25, colorGap(here, outer) / 250));
}

/** Leaves to the trunk the thread of outline that trails below a bulge. */
function withoutSliver(layer: Layer, pixels: readonly number[]): number[] {
  const rows = byRow(layer, pixels);
  const last = rows.findLastIndex((row) => row.length >= Math.max(3, layer.height / 16));
  return last < 0 ? [] : rows.slice(0, last + 2).flat();
}

/** The row under a hand: the narrowest after the first bulge, before a skirt or a thigh flares. */
function waistOf(reaches: readonly number[], { top, bottom }: Torso, step: number): number {
  let widest = reaches[top], waist = top, notch = 0;
  for (let y = top + 1; y < bottom; y++) {
    if (notch >= step && reaches[y] > reaches[waist]) break;
    widest = Math.max(widest, reaches[y]);
    // Below a deep notch, a slow taper is the trunk's own.
    if (notch >= 2 * step && reaches[y] > reaches[y - 1] - step) break;
    if (widest - reaches[y] > notch) [waist, notch] = [y, widest - reaches[y]];
  }
  return waist;
}

/**
 * What stands out at one side above the waist, cut off along the line that the drawing shows. With
 * `sure`, as when it holds something, any bulge will do.
 */
function limbBeside(torso: Torso, side: Side, sure: boolean): Limb | undefined {
  const { layer, top, bottom, axis } = torso, step = Math.max(2, Math.round(layer.height / 24));
  const reaches = range(0, bottom).map((y) => reachAt(torso, y, side));
  const waist = waistOf(reaches, torso, step), edge = reaches[waist];
  if (waist === top || edge < layer.height / 20) return undefined;
  // Below the waist, only what hangs free of the trunk is the arm.
  const hanging = (y: number): number => Math.max(edge, reachAt(torso, y, side));
  const limits = range(0, layer.height).map((y) =>
    y < top ? Infinity : y < waist ? edge : hanging(y)
  );
  const [bulge] = regionsWhere(
    layer,
    (i) => (i % layer.width - axis) * side > limits[i / layer.width | 0],
    false,
  );
  if (!bulge || bulge.height < 2 || bulge.y >= waist) return undefined;
  const beside = range(bulge.y, Math.min(waist, bulge.y + bulge.height));
  const clarity = (cut: number): number =>
    mean(beside.map((y) => partingAt(layer, axis + side * cut, y, side)));
  const cut = minBy(
    range(Math.ceil(edge * 0.55), edge + 1),
    (at) => (edge - at) / edge * 0.6 - clarity(at),
  );
  // A belly or a shoulder rounds off gently. A hand ends at once, or has a line or a gap beside it.
  const ends = beside.some((y) => reaches[y] - reaches[Math.min(waist, y + step)] >= step);
  if (!sure && !ends && clarity(cut) < 0.6) return undefined;
  const own = among(layer, bulge.pixels);
  const all = pixelsWhere(layer, (x, y, i) => {
    const out = (x - axis) * side;
    return own(i) || y >= bulge.y && y < bulge.y + beside.length && out > cut && out <= edge;
  });
  const pixels = withoutSliver(layer, all), { y, width, height } = boxOf(layer, pixels);
  if (sure) return pixels.length >= 4 ? { pixels } : undefined;
  const isThick = Math.min(width, height) >= Math.max(3, layer.height / 12) &&
    pixels.length > width * height * 0.35;
  // What is widest right under the head is a jaw or a brim, and what starts at the hips is a thigh.
  const isJaw = reaches[top] >= Math.max(...reaches.slice(top, waist)) &&
    reaches[top] <= torso.jaw[side];
  return isThick && !isJaw && y < top + (bottom - top) * 0.55 ? { pixels } : undefined;
}

/** The patches in the colour of the face that could be hands, the largest first. */
function findHands({ layer, top, bottom }: Torso, isSkin: (color: number) => boolean): Point[] {
  const most = Math.max(3, layer.height / 7), tall = bottom - top;
  return regionsWhere(layer, (i) => isSkin(layer.colors[i]))
    .filter(({ y, width, height, pixels }) =>
      y >= top + tall * 0.25 && y <= Math.min(bottom, layer.height * 0.72) &&
      Math.max(width, height) <= most &&
      pixels.length >= Math.max(2, (layer.height / 40) ** 2)
    ).map(({ pixels }) => centroidOf(layer, pixels));
}

/** An arm that is drawn over the trunk: a sleeve from the shoulder to a hand. */
function armTo(torso: Torso, hand: Point, side: Side): Limb {
  const { layer, top, axis } = torso, radius = Math.max(1.5, layer.height / 22);
  const y = Math.min(hand.y, Math.round(top + radius * 1.5));
  const out = Math.min(reachAt(torso, Math.round(y), side) - radius + 1, (hand.x - axis) * side);
  const joint = { x: axis + side * Math.max(0, out), y };
  const [dx, dy] = [hand.x - joint.x, hand.y - joint.y], length = dx * dx + dy * dy || 1;
  const pixels = pixelsWhere(layer, (u, v) => {
    const t = clamp(((u - joint.x) * dx + (v - joint.y) * dy) / length, 0, 1);
    const [x, y] = [u - joint.x - t * dx, v - joint.y - t * dy];
    // The outer side is wider, so that no sliver of outline stays behind.
    return Math.hypot(x * side > 0 && Math.abs(out) > radius ? x / 1.5 : x, y) <= radius + 0.3;
  });
  return { pixels, joint };
}

/** What a limb at one side is: a shield, a cape, or else an arm. */
function identify(
  { layer, top, bottom }: Torso,
  { pixels }: Limb,
  rear: boolean,
): "shield" | "cloth" | "arm" {
  const { y, width, height } = boxOf(layer, pixels), tall = bottom - top;
  const isBroad = width > layer.height * 0.18 && height > tall * 0.7;
  if (rear && isBroad && y + height >= bottom && centroidOf(layer, pixels).y > y + height * 0.55) {
    return "cloth";
  }
  const isSolid = pixels.length > width * height * 0.7 && height > layer.height * 0.25;
  return isBroad && isSolid && foreignShare(layer, pixels) > 0.45 ? "shield" : "arm";
}

/** Takes the arms, a shield and a cape. */
export function takeArms(
  cutting: Cutting,
  torso: Torso,
  { view, held, complexion }: Signs,
  shielded: boolean,
): void {
  const { layer, axis } = torso, hands = complexion ? findHands(torso, complexion.isSkin) : [];
  const armed = held && (held.grip.x < axis ? -1 : 1);
  for (const side of [-1, 1] as const) {
    // A shield is safest on the trunk, where no cut can run through it.
    if (shielded && side !== armed) continue;
    const limb = limbBeside(torso, side, side === armed);
    const kind = limb && side !== armed
      ? identify(torso, limb, view === "side" && side < 0)
      : "arm";
    if (limb && kind === "shield") {
      cutting.take("left_held", limb.pixels);
      continue;
    }
    const hand = side === armed
      ? (limb ? undefined : held?.grip)
      : hands.find(({ x }) => (x - axis) * side >= (view === "side" ? 0 : 2));
    const endsInHand = hand &&
      limb?.pixels.includes(Math.round(hand.y) * layer.width + Math.round(hand.x));
    const arm = hand && (!endsInHand || kind === "cloth")
      ? armTo(torso, hand, side)
      : kind === "arm"
      ? limb
      : undefined;
    if (arm) cutting.take(`${sideName(side, view)}_arm`, arm.pixels, arm.joint);
    if (limb && kind === "cloth") cutting.take("cloth", limb.pixels);
  }
}
