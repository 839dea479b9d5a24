// A few points give a figure's parts: each limb is what lies along the line between two of them.

import { clamp, mean, median, minBy, range } from "../../base/numbers.ts";
import type { Point } from "../../image/bitmap.ts";
import { gap } from "../../image/points.ts";
import { SIDES } from "../keyframes/body.ts";
import { gapToLine, pixelsWhere, pointOf, regionsWhere } from "../layer.ts";
import type { PartMap, PartName, PointName } from "../parts/names.ts";
import { partOf, type Rig } from "./mod.ts";
import { depthsOf, withCutOff } from "./shape.ts";

type Points = Readonly<Record<PointName, Point>>;

/** Shares of the height: half of an arm's and a leg's thickness, and of the shoulders' breadth. */
const ARM = 1 / 16, LEG = 1 / 8, SHOULDERS = 0.16;

/** Where a rig has each point. One for a part that it lacks is where such a part usually is. */
export function pointsOf(rig: Rig): Points {
  const { skin: { height }, legs, hipRow, view } = rig, trunk = rig.parts[0];
  const x = legs.length ? mean(legs.map(({ joint }) => joint.x)) : trunk.joint.x;
  const hips = { x, y: Math.min(hipRow, Math.round(height * 0.88)) };
  const neck = partOf(rig, "head")?.joint ?? { x, y: height * 0.4 };
  const limbs = SIDES.flatMap((side) => {
    const out = height * ((side === "right") === (view !== "back") ? -1 : 1);
    const hand = { x: x + out * SHOULDERS * 1.3, y: mean([neck.y, hips.y, hips.y]) };
    return [
      [`${side}_hand`, partOf(rig, `${side}_arm`)?.tip ?? hand],
      [`${side}_foot`, partOf(rig, `${side}_leg`)?.tip ?? { x: x + out / 10, y: height - 1 }],
    ];
  });
  const body = { neck: { ...neck, y: neck.y + 1 }, hips, ...Object.fromEntries(limbs) };
  return { ...body, weapon: partOf(rig, "held")?.tip ?? body.left_hand };
}

/** The parts that the `given` points place. The others are left unsaid. */
export function partsAt(found: Rig, given: Partial<Points>): PartMap {
  const { skin } = found, { height } = skin, at = { ...pointsOf(found), ...given };
  const names: (PartName | undefined)[] = Array(skin.colors.length).fill(undefined);
  const paint = (name: PartName, pixels: Iterable<number>): void => {
    for (const i of pixels) names[i] ??= name;
  };
  const along = (from: Point, to: Point, radius: number): number[] =>
    pixelsWhere(skin, (x, y) => gapToLine({ x, y }, from, to) <= radius);
  const arm = Math.max(1.5, height * ARM);
  if (given.weapon) {
    const hands = [given.right_hand, given.left_hand].filter((hand) => !!hand);
    const holders = hands.length ? hands : [at.right_hand, at.left_hand];
    const grip = minBy(holders, (hand) => gap(hand, at.weapon));
    const depths = depthsOf(skin),
      blade = along(grip, at.weapon, 1)
        .filter((i) => gap(pointOf(skin, i), grip) > gap(pointOf(skin, i), at.weapon));
    const half = blade.length ? median(blade.map((i) => depths[i])) : 1;
    paint("held", withCutOff(skin, along(grip, at.weapon, Math.min(half + 0.6, 1.5 * arm))));
  } else paint("held", partOf(found, "held")?.pixels ?? []);
  for (const side of SIDES) {
    const hand = given[`${side}_hand`], { x, y } = at.neck, reach = height * SHOULDERS;
    if (!hand) continue;
    const shoulder = {
      x: x + clamp(hand.x - x, -reach, reach),
      y: Math.min(hand.y, y + 1.5 * arm),
    };
    const top = Math.min(y, hand.y - arm);
    paint(`${side}_arm`, along(shoulder, hand, arm).filter((i) => pointOf(skin, i).y >= top));
  }
  if (given.hips || given.right_foot || given.left_foot) {
    const away = (side: typeof SIDES[number], point: Point): number => {
      const foot = at[`${side}_foot`];
      return gapToLine(point, { x: mean([at.hips.x, foot.x]), y: at.hips.y }, foot);
    };
    for (const i of range(Math.ceil(at.hips.y) * skin.width, skin.colors.length)) {
      const point = pointOf(skin, i), side = minBy(SIDES, (side) => away(side, point));
      if (skin.colors[i] && away(side, point) <= Math.max(2, height * LEG)) {
        paint(`${side}_leg`, [i]);
      }
    }
  }
  if (given.neck) {
    const [head] = regionsWhere(skin, (i) => !names[i] && i < at.neck.y * skin.width);
    paint("head", head?.pixels ?? []);
  }
  return names;
}
