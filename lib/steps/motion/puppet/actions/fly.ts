import { fitted, moved, showing } from "../cel.ts";
import { figure, sizeOf } from "../figure.ts";
import type { Action, Beat, Scene } from "../pose.ts";
import type { Rig } from "../rig.ts";
import { withWings } from "../wing_beat.ts";

/** A quick, spread downstroke and a slower, folded upstroke. The body rises after the push. */
const STROKES = [
  { lift: 1, trail: 0, spread: 1, up: 0, hold: 2 },
  { lift: 0.45, trail: 0.35, spread: 1, up: 0, hold: 1 },
  { lift: -0.5, trail: 0.35, spread: 1, up: 0.5, hold: 1 },
  { lift: -1, trail: -0.25, spread: 0.92, up: 1, hold: 2 },
  { lift: -0.35, trail: -0.55, spread: 0.8, up: 1, hold: 1 },
  { lift: 0.5, trail: -0.5, spread: 0.88, up: 0.5, hold: 1 },
];

/** It lingers at each end of the bob, and its shape lags behind its path. */
const DRIFT = [
  { up: 0, stretch: -0.04, bend: 0, hold: 3 },
  { up: 0.2, stretch: 0, bend: 0, hold: 2 },
  { up: 0.5, stretch: 0.04, bend: 0.05, hold: 1 },
  { up: 0.8, stretch: 0.04, bend: 0.05, hold: 2 },
  { up: 1, stretch: 0, bend: 0.05, hold: 3 },
  { up: 0.8, stretch: -0.04, bend: 0, hold: 2 },
  { up: 0.5, stretch: 0, bend: -0.04, hold: 1 },
  { up: 0.2, stretch: 0, bend: -0.04, hold: 2 },
];

function flap(rig: Rig, { room, manner }: Scene): Beat[] {
  const bob = Math.max(2, sizeOf(rig) * 0.08) * manner.size * (1 + 0.5 * manner.weight);
  return STROKES.map(({ up, hold, ...stroke }) => {
    const cel = fitted(
      room,
      (vigour) => moved(withWings(rig, stroke, vigour * manner.size), 0, up * bob),
    );
    return showing(room, hold, cel);
  });
}

function hover(rig: Rig, { room, manner }: Scene): Beat[] {
  const size = sizeOf(rig),
    wanted = Math.max(3, size * 0.15) * manner.size * (1 - 0.3 * manner.weight);
  const bob = Math.min(wanted, room.height - rig.skin.height);
  // Where the ceiling is low, the bob dips instead.
  const lowest = Math.min(0, -room.y - bob);
  return DRIFT.map(({ up, stretch, bend, hold }) =>
    showing(
      room,
      hold,
      figure(rig, room, {
        stretch: stretch * (1 + 0.9 * manner.weight),
        bend: rig.sideView ? bend : 0,
        up: (lowest + up * bob) / size,
      }),
    )
  );
}

/** Wings beat and the body bobs against them. A body without wings hovers. */
export const fly: Action = {
  name: "fly",
  mode: "loop",
  words:
    /^(fl(y|ies|ying|ew|ight)|(hover|float|flutter|soar|drift)(s|ed|ing)?|flap(s|ped|ping)?|(glid|levitat)(e[sd]?|ing))$/,
  covers: /^(bob(s|bing)?|beating|mid-?air|sky|through|above)$/,
  tempo: 1.1,
  beats: (rig, scene) => (rig.wings.length ? flap : hover)(rig, scene),
};
