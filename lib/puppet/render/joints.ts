import type { Point } from "../../image/bitmap.ts";
import { SIDES, skeletonOf } from "../keyframes/body.ts";
import type { Stance } from "../keyframes/timeline.ts";
import { bodyOf } from "../biped.ts";
import type { Beat } from "../pose.ts";
import type { Rig } from "../autorig/mod.ts";
import { restCel } from "./cel.ts";

/** Root, middle joint and tip: hip, knee and ankle, or shoulder, elbow and wrist. */
export type Limb = readonly [Point, Point, Point];

/** A posed figure as points, in pixels from the top left of the sprite at rest. */
export interface Joints {
  readonly head: Point;
  readonly neck: Point;
  /** The near one first. A blob has none. */
  readonly legs: readonly Limb[];
  /** A quadruped's are its front legs. */
  readonly arms: readonly Limb[];
}

/** The skeleton of a stance. A quadruped's pairs of limbs hang from where its legs are drawn. */
function keyedJoints(rig: Rig, stance: Stance): Joints {
  const { legs, face } = rig,
    body = bodyOf(rig),
    at = skeletonOf(body, stance, "side", !rig.sideView);
  const limbs = SIDES.map((
    side,
  ): Limb => [at[`${side}_hip`], at[`${side}_knee`], at[`${side}_ankle`]]);
  const arms = SIDES.map((
    side,
  ): Limb => [at[`${side}_shoulder`], at[`${side}_elbow`], at[`${side}_wrist`]]);
  if (rig.plan !== "quadruped" || !legs.length) {
    return { head: { ...at.head, x: at.head.x + body.face }, neck: at.neck, legs: limbs, arms };
  }
  const hung = (pair: Limb[], x: number, scale: number): Limb[] =>
    pair.map(([root, middle, tip]) => {
      const place = (point: Point): Point => ({
        x: x + (point.x - root.x) * scale,
        y: at.spine.y + (point.y - root.y) * scale,
      });
      return [place(root), place(middle), place(tip)];
    });
  const head = { x: face.x + face.width / 2, y: face.y + face.height / 2 },
    front = legs.at(-1)!.joint.x;
  return {
    head,
    neck: { x: front, y: (head.y + at.spine.y) / 2 },
    legs: hung(limbs, legs[0].joint.x, 1),
    arms: hung(arms, front, body.leg / body.arm),
  };
}

/** The joints of a beat. A body without legs has only a head, which goes where its drawing does. */
export function posedJoints(rig: Rig, { stance, cels, figure }: Beat): Joints {
  if (stance && /biped|robed|quadruped/.test(rig.plan)) return keyedJoints(rig, stance);
  const { face, skin } = rig, { x, y, width, height } = figure?.cel ?? cels[0] ?? restCel(rig);
  const at = (down: number): Point => ({
    x: x + (face.x + face.width / 2) * width / skin.width,
    y: y + (face.y + face.height * down) * height / skin.height,
  });
  return { head: at(0.5), neck: at(1), legs: [], arms: [] };
}
