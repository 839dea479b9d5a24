import { seededRandom } from "../../base/random.ts";
import type { Action, Beat } from "../pose.ts";
import { type Cel, centreOf, fitted, moved, restCel, showing } from "../render/cel.ts";
import { flashed, glowOf, sparkle } from "../render/effects.ts";
import { scale } from "../render/warp.ts";
import { posing, sizeOf } from "./creatures/moves.ts";

const SPARKLES = 6;

/** A crouch and a spring; the body thins to a streak of light, and bursts into sparkles that fade. */
export const vanish: Action = {
  name: "vanish",
  mode: "once",
  words:
    /^(vanish(es|ed|ing)?|(disappear|teleport|despawn|warp|poof)(s|ed|ing)?|(dissolv|fad|evaporat|dematerialis|dematerializ)(e[sd]?|ing))$/,
  covers:
    /^(sparkles?|sparks?|stars?|light|flash|magic(ally)?|shrinks?|into|away|out|thin|nothing)$/,
  tempo: 1.2,
  beats(rig, scene): Beat[] {
    const { room, key, seed, manner: { size, weight } } = scene;
    const rest = restCel(rig), centre = centreOf(rest), length = sizeOf(rig);
    const glow = glowOf("cold", key), random = seededRandom(seed);
    const lift = length * 0.14 * (1 - 0.8 * weight), top = { x: centre.x, y: centre.y - lift };
    const thinned = (across: number, down: number, up: number): Cel =>
      fitted(
        room,
        (strength) =>
          moved(scale(rest, centre, across, 1 + (down - 1) * strength * size), 0, lift * up),
      );
    const motes = Array.from({ length: SPARKLES }, (_, i) => ({
      angle: (i + 0.2 + random() * 0.6) / SPARKLES * 2 * Math.PI,
      far: length * size * (i % 2 ? 0.52 : 0.4),
      life: i % 3 === 0 ? 1.2 : i % 3 === 1 ? 0.95 : 0.7,
    }));
    const sparkles = (time: number): Cel[] =>
      motes.filter(({ life }) => time < life).map(({ angle, far, life }) => {
        const out = far * (1 - 0.6 * (1 - time) ** 2.5);
        const y = top.y + Math.sin(angle) * out - lift * time ** 2;
        return sparkle(
          { x: top.x + Math.cos(angle) * out, y },
          0.8 + length * 0.12 * (life - time),
          glow,
        );
      });
    return [
      showing(3, restCel(rig)),
      showing(1, posing(rig, scene, { stretch: -0.08 }, 2)),
      showing(2, posing(rig, scene, { stretch: -0.2 - 0.06 * weight }, 3)),
      showing(1, thinned(0.72, 1.18, 0.7)),
      showing(1, flashed(thinned(0.36, 1.3, 1), glow)),
      showing(1, sparkle(top, Math.min(length * 0.45 * size, room.width / 2 - 1), glow)),
      showing(1, sparkle(top, length * 0.16, glow), ...sparkles(0.2)),
      ...[0.5, 0.78, 1].map((time) => showing(2, ...sparkles(time))),
      showing(3),
    ];
  },
};
