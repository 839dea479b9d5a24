import type { Manner } from "../manner.ts";
import type { Beat, Pose } from "../pose.ts";
import type { Rig } from "../rig.ts";

/** Stretches by a share of the height, or squashes if negative, and about keeps the area. */
export function stretch({ skin, legs }: Rig, share: number): Pose {
  // A legged or upright body gives less than a jelly does.
  const give = legs.length || skin.height > skin.width ? 0.7 : 1;
  const taller = Math.sign(share) * Math.max(1, Math.round(skin.height * Math.abs(share) * give));
  const pairs = Math.round(skin.width * Math.abs(share) * give * (legs.length ? 0.25 : 0.4));
  return { taller, wider: -2 * Math.sign(share) * pairs };
}

/** The run of a body without legs: a low leap, forward if `way` is 1 and backward if it is -1. */
export function bound(rig: Rig, { size, weight, speed }: Manner, way: 1 | -1): Beat[] {
  const ahead = rig.sideView ? way * (rig.unit + (speed > 1 ? 1 : 0)) : 0, give = 1 + weight / 3;
  const top = Math.max(2, rig.skin.height * 0.17) * size * (1 - weight / 3);
  return [
    stretch(rig, -0.07 * give),
    { ...stretch(rig, -0.14 * give), lean: -ahead },
    { ...stretch(rig, 0.1), lean: 2 * ahead },
    { ...stretch(rig, 0.06), lean: 2 * ahead, rise: Math.round(top * 0.7) },
    { lean: ahead, rise: Math.round(top) },
    { ...stretch(rig, -0.04), rise: Math.round(top) },
    { lean: -ahead, rise: Math.round(top * 0.65) },
    { ...stretch(rig, 0.05), lean: -ahead, rise: Math.round(top * 0.15) },
  ].map((pose) => ({ pose, hold: 1 }));
}
