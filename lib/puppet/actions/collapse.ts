import type { Beat, Scene } from "../pose.ts";
import { fitted, restCel, showing } from "../render/cel.ts";
import { scale } from "../render/warp.ts";
import type { Rig } from "../autorig/mod.ts";
import { moving, START } from "./creatures/moves.ts";

const shudder = moving([
  START,
  { stretch: 0.18, bend: -0.1, hold: 2 },
  { stretch: -0.08, bend: 0.1 },
  { stretch: 0.05, bend: 0.04, hold: 2 },
]);

/** The death of a body without bones, which sinks flat. */
export function melting(rig: Rig, scene: Scene): Beat[] {
  const { room, manner: { size, weight } } = scene, { width, height } = rig.skin;
  const flattest = Math.min(0.72, 0.6 * size ** 0.5 + 0.06 * weight),
    base = { x: width / 2, y: height };
  const sunk = [[0.3, 1], [0.65, 1], [1.05, 2], [0.82, 2], [1, 4]].map(([share, hold]) => {
    const lost = Math.min(flattest * share, Math.max(0, 1 - 4 / height));
    return showing(
      hold,
      fitted(room, (strength) => scale(restCel(rig), base, 1 + 0.7 * lost * strength, 1 - lost)),
    );
  });
  return [...shudder(rig, scene), ...sunk];
}
