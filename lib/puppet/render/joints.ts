import type { Point } from "../../image/bitmap.ts";
import type { Rig } from "../autorig/mod.ts";
import { bodyOf } from "../biped.ts";
import { SIDES, skeletonOf } from "../keyframes/body.ts";
import type { Beat } from "../pose.ts";
import { middleOf } from "./bones.ts";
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

/** The joints of a beat, where they are drawn. Arms that the rig lacks are where the keys have them. */
export function posedJoints(rig: Rig, { stance, cels, figure }: Beat): Joints {
  const { face, skin } = rig, { x, y, width, height } = figure?.cel ?? cels[0] ?? restCel(rig);
  const middle = ({ x, y }: Point): Point => ({ x: x + 0.5, y: y + 0.5 });
  const limbs = (kind: string): Limb[] =>
    SIDES.flatMap((side) => {
      const bone = figure?.bones[`${side}_${kind}`];
      if (!bone) return [];
      const { joint, tip, knee = middleOf(bone) } = bone;
      return [[middle(joint), middle(knee), middle(tip)]];
    });
  const head = middle(
    figure?.bones.face?.joint ??
      {
        x: x + (face.x + face.width / 2) * width / skin.width,
        y: y + (face.y + face.height / 2) * height / skin.height,
      },
  );
  const legs = limbs("leg"), forelegs = limbs("foreleg");
  if (!stance || forelegs.length) {
    const [shoulder = head] = forelegs[0] ?? [];
    return { head, neck: { x: shoulder.x, y: (head.y + shoulder.y) / 2 }, legs, arms: forelegs };
  }
  const at = skeletonOf(bodyOf(rig), stance, "side", !rig.sideView);
  const armOf = (
    side: "right" | "left",
  ): Limb => [at[`${side}_shoulder`], at[`${side}_elbow`], at[`${side}_wrist`]];
  return { head, neck: at.neck, legs, arms: SIDES.map(armOf) };
}
