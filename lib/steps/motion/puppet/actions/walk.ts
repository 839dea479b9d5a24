import type { Action, Beat } from "../pose.ts";
import { followThrough } from "./follow_through.ts";
import { type Gait, stride } from "./gait.ts";
import { stretch } from "./squash.ts";

/** Contact, down, passing and up. A planted foot slides back at an even speed. */
const WALK: Gait = {
  path: [[1, 0], [0.5, 0], [0, 0], [-0.5, 0], [-1, 0], [-0.7, 0.6], [0, 1], [0.75, 0.6]],
  bob: [-0.5, -1, 0, 0.5],
  stride: 0.6,
  tuck: 0.28,
  lean: 0,
  hold: 2,
};

/** A walk on the spot. A body without legs gathers itself and reaches forward. */
export const walk: Action = {
  name: "walk",
  mode: "loop",
  words:
    /^((walk|stroll|march|crawl|creep|sneak|wander|slither|stomp)(s|es|ed|ing)?|(waddl|trudg|shuffl|strid|slid)(e[sd]?|ing)|step(s|ped|ping))$/,
  beats(rig, { manner }): Beat[] {
    if (rig.legs.length) return followThrough(rig, stride(rig, WALK, manner));
    const ahead = rig.unit, forward = rig.sideView ? ahead : 0;
    const give = manner.size * (1 + manner.weight / 3),
      rise = manner.weight > 0 ? 0 : Math.round(rig.unit * manner.size);
    const poses = [
      {},
      { ...stretch(rig, -0.06 * give), lean: -ahead },
      { ...stretch(rig, -0.12 * give), lean: -ahead },
      { ...stretch(rig, 0.05 * give), lean: forward },
      { ...stretch(rig, 0.09 * give), lean: ahead + forward, rise },
      { lean: ahead, shift: forward, rise },
      { ...stretch(rig, -0.06 * give), lean: ahead, shift: forward },
    ];
    return followThrough(rig, poses.map((pose) => ({ pose, hold: 2 })));
  },
};
