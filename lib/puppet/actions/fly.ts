import type { Action, Beat, Scene } from "../pose.ts";
import { type Cel, moved, restCel, showing, slideInto } from "../render/cel.ts";
import { scale } from "../render/warp.ts";
import type { Rig } from "../autorig/mod.ts";
import { moving, posing, sizeOf } from "./creatures/moves.ts";

/** A flier's death: a last flutter, a tumble, and it lies on its back with its wings spread. */
export function dropping(rig: Rig, scene: Scene): Beat[] {
  const size = sizeOf(rig) * scene.manner.size, floor = rig.skin.height;
  // An upright body, such as a bee's, ends on its side.
  const fall = rig.skin.height > rig.skin.width * 0.8 && !rig.sideView ? -90 : -180;
  const tumbled = (stroke: number, share: number, up: number, flat = 1): Cel => {
    const cel = posing(rig, scene, { turn: fall * share }, stroke);
    const lying = flat < 1 ? scale(cel, cel, 1, flat) : cel;
    return slideInto(moved(lying, 0, lying.y + lying.height - floor + up * size), scene.room);
  };
  return [
    showing(1, restCel(rig)),
    showing(1, tumbled(3, 0.1, 0.12)),
    showing(2, tumbled(0, 0.15, 0.22)),
    showing(1, tumbled(2, 0.33, 0.2)),
    showing(1, tumbled(5, 0.6, 0.1)),
    showing(1, tumbled(3, 0.86, 0.04)),
    { ...showing(1, tumbled(2, 1, 0, 0.7)), event: "thud" },
    showing(2, tumbled(3, 1, 0.08)),
    showing(4, tumbled(2, 1, 0, 0.85)),
  ];
}

/** The body rises after the push of the wings, which linger at both ends of their beat. */
const flap: Action["beats"] = (rig, scene) => {
  const bob = Math.max(2 / sizeOf(rig), 0.08);
  return moving([0, 0, 0.5, 1, 1, 0.5].map((up) => ({ up: up * bob })))(rig, scene)
    .map((beat, i) => ({ ...beat, hold: i % 3 ? 1 : 2 }));
};

/** It lingers at each end of the bob, and its shape lags behind its path. */
const hover = moving([
  { up: 0, stretch: -0.04, hold: 3 },
  { up: 0.04, hold: 2 },
  { up: 0.09, stretch: 0.04, bend: 0.05 },
  { up: 0.14, stretch: 0.04, bend: 0.05, hold: 2 },
  { up: 0.18, bend: 0.05, hold: 3 },
  { up: 0.14, stretch: -0.04, hold: 2 },
  { up: 0.09, bend: -0.04 },
  { up: 0.04, bend: -0.04, hold: 2 },
]);

/** Wings beat and the body bobs against them. A body without wings hovers. */
export const flying: Action["beats"] = (rig, scene) =>
  (rig.wings.length ? flap : hover)(rig, scene);
