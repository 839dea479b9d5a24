import { showing } from "../cel.ts";
import { figure } from "../figure.ts";
import type { Action, Beat } from "../pose.ts";

/** Half a sway: it dips through the middle, reaches out, hangs there and sags back. */
const SWAY = [
  { bend: 0, stretch: -0.12, hold: 1 },
  { bend: 0.6, stretch: 0, hold: 1 },
  { bend: 1, stretch: 0.08, hold: 2 },
  { bend: 0.9, stretch: 0, hold: 2 },
  { bend: 0.45, stretch: -0.06, hold: 1 },
];

/** A sway from side to side on a planted base. */
export const wobble: Action = {
  name: "wobble",
  mode: "loop",
  words:
    /^((wobbl|jiggl|wiggl|danc|trembl|shak|wriggl)(e[sd]?|ing)|shook|(sway|rock|quiver|shiver|teeter)(s|ed|ing)?)$/,
  covers: /^(from|back|forth|like|jelly|wind|breeze|left|right)$/,
  beats(rig, { room, manner: { size, weight } }): Beat[] {
    const reach = Math.max(0.14, 2 / rig.skin.height) * size;
    return [1, -1].flatMap((way) =>
      SWAY.map(({ bend, stretch, hold }, i) =>
        showing(
          room,
          hold + (i === 0 && weight > 0 ? 1 : 0),
          figure(rig, room, {
            bend: way * bend * reach,
            // The second dip is the lighter, as the second beat of a bar is.
            stretch: (stretch - 0.05 * weight) * size * (way < 0 && i === 0 ? 0.6 : 1),
          }),
        )
      )
    );
  },
};
