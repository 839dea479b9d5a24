// What a stance means for the limbs of a rig, in the view that it is drawn in.

import { clamp, mean } from "../../base/numbers.ts";
import type { Point } from "../../image/bitmap.ts";
import { RADIANS } from "../../image/points.ts";
import type { Rig } from "../autorig/mod.ts";
import type { Part } from "../autorig/parts.ts";
import { chained, hangOf, lengthOf, type Segment, snapped } from "./bones.ts";

/** Pixels. A shorter arm has no room for an elbow, and points whole to where the hand would be. */
const SHORTEST_BENT_ARM = 10;
/** Degrees from straight down within which an arm hangs, and so swings with the steps. */
const HANGING = 50;
/** Degrees from which a walker's arm is raised, and not swinging. The widest run reaches 84. */
const RAISED = 85;

/** A stance's angles, and how they are to be read. */
export interface ViewedAngles {
  readonly angles: Readonly<Record<string, number | undefined>>;
  /** `side` swings limbs forward and `out` outward. `head-on` sees a forward swing from its end. */
  readonly plane: "side" | "out" | "head-on";
  /** The legs pass each other, as in a walk. */
  readonly striding?: boolean;
}

/** An arm as it is to be drawn. */
export interface Arm {
  /** The stretches that it is bent into, if it is turned at all. */
  readonly segments?: readonly Segment[];
  /** How far its hand slides forward, by rows, which keeps every pixel of the fist. */
  readonly swing: number;
  readonly offset: Point;
}

const STILL: Arm = { swing: 0, offset: { x: 0, y: 0 } };
const sin = (degrees: number): number => Math.sin(degrees * RADIANS);

/** 1 for a part at the right of the picture, and -1 for one at the left. */
export function outwardOf({ parts }: Rig, { joint, tip }: Part): number {
  return (joint.x + tip.x) / 2 < parts[0].joint.x ? -1 : 1;
}

/** The angles of a limb's two bones from hanging, unless no key names either. */
export function anglesOf(part: Part, { angles }: ViewedAngles): [number, number] | undefined {
  const isFront = /arm|foreleg/.test(part.name);
  // Middle legs step with the other side, which keeps three feet on the ground.
  const side = part.name.startsWith("right") !== part.name.includes("middle") ? "right" : "left";
  const root = angles[`${side}_${isFront ? "shoulder" : "hip"}`];
  const bend = angles[`${side}_${isFront ? "elbow" : "knee"}`];
  if (root === undefined && bend === undefined) return;
  const upper = root ?? hangOf(part);
  return [upper, upper + (bend ?? 0)];
}

/** An arm in a stance, on a trunk that leans clockwise by `lean`. */
export function armIn(rig: Rig, part: Part, viewed: ViewedAngles, lean: number): Arm {
  const angles = anglesOf(part, viewed), length = lengthOf(part), rest = hangOf(part);
  if (!angles) return STILL;
  const { plane, striding } = viewed, reach = mean(angles);
  if (striding && Math.abs(angles[0]) < RAISED) {
    const isLaden = rig.parts.some(({ parent }) => parent === part.name);
    // What is carried stays level, and is only drawn in on the backswing.
    const drawnIn = plane === "side" && angles[0] < -15 && part.tip.x > part.joint.x
      ? -rig.unit
      : 0;
    if (isLaden) return { swing: 0, offset: { x: drawnIn, y: 0 } };
    if (Math.abs(rest) > HANGING) return STILL;
    const by = clamp(1.6 * sin(angles[0]), -1, 1) *
      Math.max(1, length * (plane === "side" ? 0.5 : 0.15));
    return plane === "side"
      ? { ...STILL, swing: Math.round(by) }
      : { swing: 0, offset: { x: 0, y: -Math.max(0, Math.round(by)) } };
  }
  const way = plane === "side" ? 1 : outwardOf(rig, part);
  let turns = angles.map((angle) => rest - way * angle + lean), { offset } = STILL;
  if (plane === "head-on") {
    // A low swing shows only as a hand that rises and falls. A raised arm goes up by the side.
    const raised = clamp((Math.abs(reach) - 60) / 60, 0, 1);
    turns = angles.map(() => raised * (rest - way * Math.abs(reach)));
    offset = { x: 0, y: -Math.round((1 - raised) * sin(reach) * Math.max(2, length * 0.3)) };
  }
  if (length < SHORTEST_BENT_ARM) turns = [mean(turns)];
  // A turn that moves the hand by less than a pixel would only stir the arm's pixels.
  turns = turns.map((turn) => snapped(turn, clamp(80 / length, 4, 25)));
  return {
    swing: 0,
    offset,
    segments: turns.some(Boolean) ? chained(part, [0, 0.5], turns) : undefined,
  };
}
