// The puppet's rig as a body with joints, for the skeleton that leads Wan.

import { InputError } from "../base/errors.ts";
import { mean, range } from "../base/numbers.ts";
import type { Point } from "../image/bitmap.ts";
import { minus, plus } from "../image/points.ts";
import { partOf, type Rig } from "./autorig/mod.ts";
import { isUpright } from "./autorig/plan.ts";
import { type Body, mapSkeleton, SIDES, type Skeleton, skeletonOf } from "./keyframes/body.ts";
import type { Keyframes, View } from "./keyframes/format.ts";
import { stanceAt } from "./keyframes/timeline.ts";
import type { Figure } from "./pose.ts";
import { SHORTEST_LEG } from "./render/stride.ts";

/** A share of the sprite's height. A face that is found too low would leave no trunk. */
const SHORTEST_TRUNK = 0.2;

/** Refuses a body that does not walk, and for a `human` skeleton also one on four legs. */
export function requireWalker({ plan }: Rig, human: boolean): void {
  if (isUpright(plan) || plan === "quadruped" && !human) return;
  throw new InputError(
    `A guide is a human skeleton, and this sprite is taken for a ${plan}. If it does stand on two ` +
      "legs, say so in --description or add --rig legs=2. Otherwise leave out --guide, and direct " +
      "it with --polish or --to.",
  );
}

/** The proportions of a rig on two legs. Its arms go by the trunk. */
export function bodyOf({ skin: { height }, parts, legs, hipRow, face, sideView }: Rig): Body {
  const xs = (legs.length ? legs : parts.slice(0, 1)).map(({ joint }) => joint.x);
  const ground = { x: mean(xs) + 0.5, y: height - 1 };
  const leg = Math.max(ground.y - hipRow + 1, SHORTEST_LEG * height), waist = ground.y - leg;
  const trunk = Math.max(waist - face.y - face.height - 1, SHORTEST_TRUNK * height);
  const hips = (xs.at(-1)! - xs[0]) / 2 || height / 12;
  return {
    height,
    ground,
    leg,
    trunk,
    arm: trunk + leg * 0.15,
    neck: Math.max(waist - trunk - face.y - face.height / 2, 0.1 * height),
    face: face.x + face.width / 2 - ground.x,
    // Seen from the side, legs have to pass each other, however far apart they are drawn.
    hips: sideView ? hips * 0.2 : hips,
    shoulders: sideView ? Math.max(hips, trunk * 0.3) : Math.max(hips * 1.3, trunk * 0.55),
  };
}

/** The skeleton of the sprite as it is drawn. */
export function restSkeleton(rig: Rig): Skeleton {
  const body = bodyOf(rig), angles = { right_shoulder: 12, left_shoulder: 12 };
  const upright = skeletonOf(body, { root: [0, 0], angles }, "front");
  const limbs = SIDES.flatMap((side, i) => {
    // A skeleton is always laid out as if it faced us.
    const leg = rig.legs.at(-i), arm = partOf(rig, `${SIDES[rig.view === "back" ? 1 - i : i]}_arm`);
    const shoulder = upright[`${side}_shoulder`];
    const hip = leg && { x: leg.joint.x + 0.5, y: upright.spine.y };
    const ankle = leg && { x: leg.tip.x + 0.5, y: Math.min(body.ground.y, leg.tip.y) };
    const wrist = arm && { x: arm.tip.x + 0.5, y: arm.tip.y + 0.5 };
    return Object.entries({
      hip,
      knee: hip && { x: (hip.x + ankle!.x) / 2, y: (hip.y + ankle!.y) / 2 },
      ankle,
      elbow: wrist && { x: (2 * shoulder.x + wrist.x) / 3, y: (shoulder.y + 2 * wrist.y) / 3 },
      wrist,
    }).flatMap(([name, point]) => point ? [[`${side}_${name}`, point]] : []);
  });
  return { ...upright, ...Object.fromEntries(limbs) };
}

const LIMBS = { arm: ["shoulder", "elbow", "wrist"], leg: ["hip", "knee", "ankle"] } as const;

/** The arms and legs of a skeleton that a rig has no part for. */
export function unseenLimbs(rig: Rig): string[] {
  return SIDES.flatMap((side) => [`${side}_arm`, `${side}_leg`] as const).filter((name) =>
    !partOf(rig, name)
  );
}

/** The skeleton that lies on a posed drawing. A limb that it lacks hangs from it as `keyed` has it. */
export function drawnSkeleton(rig: Rig, { bones }: Figure, keyed: Skeleton): Skeleton {
  const between = (a: Point, b: Point, share = 0.5): Point => ({
    x: a.x + (b.x - a.x) * share,
    y: a.y + (b.y - a.y) * share,
  });
  const head = bones.face!.joint, hips = SIDES.flatMap((side) => bones[`${side}_leg`]?.joint ?? []);
  const spine = hips.length ? between(hips[0], hips.at(-1)!) : keyed.spine;
  const { trunk, neck: nape } = bodyOf(rig);
  const neck = bones.head?.joint ?? between(spine, head, trunk / (trunk + nape));
  const limbs = SIDES.flatMap((side) =>
    Object.entries(LIMBS).flatMap(([limb, joints]) => {
      const bone = bones[`${side}_${limb}`], names = joints.map((one) => `${side}_${one}` as const);
      const by = limb === "arm" ? minus(neck, keyed.neck) : minus(spine, keyed.spine);
      const points = bone
        ? [bone.joint, bone.knee ?? between(bone.joint, bone.tip), bone.tip]
        : names.map((name) => plus(keyed[name], by));
      return names.map((name, i) => [name, points[i]]);
    })
  );
  // Bones count pixels by their index, and a skeleton runs through their middles.
  const skeleton = { spine, neck, head, ...Object.fromEntries(limbs) };
  return mapSkeleton(skeleton, (point) => plus(point, { x: 0.5, y: 0.5 }));
}

/** The view whose keys a sprite plays. Those of the side serve any, and a front serves a back. */
export function keyedView({ views }: Keyframes, seen: View): View {
  const order: View[] = seen === "side" ? [seen] : [seen, "front", "back", "side"];
  const view = order.find((view) => views[view]);
  if (view) return view;
  throw new InputError(
    'The guide has no keys for a side view. Add them under "side", or if the sprite is drawn ' +
      'from the front, say --view "front view".',
  );
}

/** A motion fitted to a rig: one skeleton for each of its frames. */
export function skeletonsOf(rig: Rig, motion: Keyframes, seen: View): Skeleton[] {
  const body = bodyOf(rig), view = keyedView(motion, seen);
  const seenHeadOn = view === "side" && seen !== "side";
  return range(0, motion.length).map((frame) =>
    skeletonOf(body, stanceAt(motion.views[view]!, motion, frame), view, seenHeadOn)
  );
}
