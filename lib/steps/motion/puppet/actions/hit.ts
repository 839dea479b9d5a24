import { showing } from "../cel.ts";
import { flashed, glowOf, sparkle } from "../effects.ts";
import { type Attitude, figure, sizeOf } from "../figure.ts";
import type { Action, Beat } from "../pose.ts";

/** The blow, the flight, the skid, and the way back with its overshoot. */
const KNOCK_BACK: readonly Attitude[] = [
  { stretch: 0.1, bend: -0.12, forward: -0.07 },
  { stretch: 0.05, bend: -0.22, forward: -0.17, up: 0.1 },
  { bend: -0.14, forward: -0.23, up: 0.06 },
  { stretch: -0.16, bend: 0.07, forward: -0.25 },
  { stretch: -0.07, bend: 0.1, forward: -0.15 },
  { stretch: 0.04, bend: 0.04, forward: -0.05 },
];

/** From the front or the back there is no behind to be thrown to, so the body is jolted up and shakes. */
const JOLT: readonly Attitude[] = [
  { stretch: -0.12 },
  { stretch: 0.12, bend: -0.13, forward: -0.07, up: 0.14 },
  { bend: 0.1, forward: 0.06, up: 0.09 },
  { stretch: -0.17, bend: -0.07, forward: -0.04 },
  { stretch: -0.07, bend: 0.06 },
  { stretch: 0.04 },
];

/** A flash and a spark, a knock-back, and a recovery. */
export const hit: Action = {
  name: "hit",
  mode: "once",
  words:
    /^(hit|hurt(s|ing)?|(flinch)(es|ed|ing)?|(recoil|stagger|reel)(s|ed|ing)?|winc(e[sd]?|ing)|damaged?|injured|wounded|knock-?back|knocked)$/,
  covers: /^(flash(es|ing)?|white|back(wards?)?|recovers?|pain|from|by|blow|impact)$/,
  tempo: 1.3,
  beats(rig, { room, key, manner: { size, weight } }): Beat[] {
    const thrown = size * (1 - 0.4 * weight), glow = glowOf("warm", key);
    const [struck, ...after] = (rig.sideView ? KNOCK_BACK : JOLT).map((
      { stretch = 0, bend = 0, forward = 0, up = 0 },
    ) =>
      figure(rig, room, {
        stretch: stretch * (1 + 0.4 * weight),
        bend: bend * size,
        forward: forward * thrown,
        up: up * thrown,
      })
    );
    const at = { x: rig.skin.width, y: rig.skin.height * (rig.sideView ? 0.42 : 0.2) };
    const spark = sparkle(at, Math.max(2, sizeOf(rig) * 0.2 * size), glow), holds = [2, 1, 3, 2, 1];
    return [
      { pose: {}, hold: 3 },
      showing(room, 2, flashed(struck, glow), spark),
      ...after.map((body, i) => showing(room, holds[i], body)),
      { pose: {}, hold: 2 },
    ];
  },
};
