// From angles to points on a body of some size, and back. The workbench's page runs this too.

import type { Point } from "../../image/bitmap.ts";
import { RADIANS } from "../../image/points.ts";
import type { View } from "./format.ts";
import type { Stance } from "./timeline.ts";

export const SIDES = ["right", "left"] as const;

type LimbPoint = "shoulder" | "elbow" | "wrist" | "hip" | "knee" | "ankle";

/** A posed body, in pixels of a sprite that faces right. `spine` is the trunk's lower end. */
export type Skeleton = Readonly<
  Record<"spine" | "neck" | "head" | `${typeof SIDES[number]}_${LimbPoint}`, Point>
>;

/** The joints of a biped, each with the point at the far end of the bone that it turns. */
export const BONES = {
  spine: "neck",
  neck: "head",
  right_shoulder: "right_elbow",
  right_elbow: "right_wrist",
  left_shoulder: "left_elbow",
  left_elbow: "left_wrist",
  right_hip: "right_knee",
  right_knee: "right_ankle",
  left_hip: "left_knee",
  left_knee: "left_ankle",
} as const;

export type Joint = keyof typeof BONES;

/**
 * The joints that only the puppet has, which count from how the sprite is drawn. Seen facing right,
 * `body` and what is held tip forward (clockwise), and a tail, cloth or a wing rises. `aim`
 * points the weapon, however it is drawn, by degrees from hanging straight: 180 is upright.
 */
export const PUPPET_JOINTS = [
  "body",
  "held",
  "left_held",
  "aim",
  "tail",
  "cloth",
  "right_wing",
  "left_wing",
] as const;

/** A sprite's proportions, in its pixels. */
export interface Body {
  readonly height: number;
  /** The point between the ankles when it stands straight. */
  readonly ground: Point;
  readonly leg: number;
  readonly arm: number;
  readonly trunk: number;
  /** From the neck up to the height of the face, and from there forward to its middle. */
  readonly neck: number;
  readonly face: number;
  /** How far each hip and each shoulder lies from the middle. */
  readonly hips: number;
  readonly shoulders: number;
}

/**
 * A body in a stance that was keyed for a view. With all angles 0 it stands straight, arms hanging.
 * An angle counts from the bone before, and swings its own forward, or from the front, outward.
 * A body `seenHeadOn` plays keys of the side view: what swings forward only grows shorter.
 */
export function skeletonOf(body: Body, stance: Stance, view: View, seenHeadOn = false): Skeleton {
  const { root: [forward, up], angles } = stance, across = seenHeadOn ? 0 : 1;
  const angle = (joint: Joint): number => angles[joint] ?? 0;
  /** `turn` is in degrees from straight down, towards the right. */
  const reach = ({ x, y }: Point, length: number, turn: number): Point => ({
    x: x + across * length * Math.sin(turn * RADIANS),
    y: y + length * Math.cos(turn * RADIANS),
  });
  const spine = { x: body.ground.x + across * forward * body.height, y: 0 }, lean = angle("spine");
  const neck = reach(spine, body.trunk, 180 - lean);
  const head = reach(neck, body.neck, 180 - lean - angle("neck"));
  const limbs = SIDES.flatMap((side): [string, Point][] => {
    const out = side === "right" ? -1 : 1, way = wayOf(`${side}_hip`, view);
    const shoulder = { x: neck.x + out * body.shoulders, y: neck.y };
    const hip = { x: spine.x + out * body.hips, y: 0 };
    const upperArm = way * angle(`${side}_shoulder`) - lean, thigh = way * angle(`${side}_hip`);
    const elbow = reach(shoulder, body.arm / 2, upperArm), knee = reach(hip, body.leg / 2, thigh);
    const wrist = reach(elbow, body.arm / 2, upperArm + way * angle(`${side}_elbow`));
    const ankle = reach(knee, body.leg / 2, thigh + way * angle(`${side}_knee`));
    return Object.entries({ shoulder, elbow, wrist, hip, knee, ankle })
      .map(([name, point]) => [`${side}_${name}`, point]);
  });
  const posed = { spine, neck, head, ...Object.fromEntries(limbs) } as Skeleton;
  // The floor carries the body, so bent legs lower it by what suits their length.
  const lowest = Math.max(...Object.values(posed).map(({ y }) => y));
  const drop = body.ground.y - up * body.height - lowest;
  return mapSkeleton(posed, ({ x, y }) => ({ x, y: y + drop }));
}

/** 1 if a joint's positive angles turn its bone anticlockwise, and -1 if clockwise. */
function wayOf(joint: Joint, view: View): number {
  const pointsUp = joint === "spine" || joint === "neck";
  return pointsUp || view !== "side" && joint.startsWith("right") ? -1 : 1;
}

/** The degrees to add to a joint's angle so that its bone points at `target`. */
export function turnTowards(skeleton: Skeleton, joint: Joint, target: Point, view: View): number {
  const from = skeleton[joint];
  const heading = ({ x, y }: Point): number => Math.atan2(x - from.x, y - from.y) / RADIANS;
  const turn = heading(target) - heading(skeleton[BONES[joint]]);
  return wayOf(joint, view) * ((turn + 540) % 360 - 180);
}

/** A skeleton with each point moved. */
export function mapSkeleton(
  skeleton: Skeleton,
  move: (point: Point, name: keyof Skeleton) => Point,
): Skeleton {
  const names = Object.keys(skeleton) as (keyof Skeleton)[];
  return Object.fromEntries(names.map((name) => [name, move(skeleton[name], name)])) as Skeleton;
}
