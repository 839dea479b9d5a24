import type { Action, Beat } from "../pose.ts";
import { followThrough } from "./follow_through.ts";
import { type Gait, stride } from "./gait.ts";
import { bound } from "./squash.ts";

/** Contact, down, push and flight. */
const RUN: Gait = {
  path: [[0.85, 0], [0, 0], [-0.8, 0], [-1.15, 0.6], [-1, 0.9], [-0.3, 1], [0.75, 0.9], [
    1.15,
    0.45,
  ]],
  bob: [0, -1, 0.5, 1.5],
  stride: 0.7,
  tuck: 0.42,
  lean: 1,
  hold: 1,
  gallop: true,
};

/** A run on the spot. A body without legs bounds along. */
export const run: Action = {
  name: "run",
  mode: "loop",
  words:
    /^(ran|run(s|ning)?|jog(s|ged|ging)?|trot(s|ted|ting)?|(sprint|dash|rush|gallop|scamper)(s|es|ed|ing)?|(rac|charg)(es|ed|ing)|scurr(y|ies|ied|ying)|flee(s|ing)?)$/,
  beats(rig, { manner }): Beat[] {
    return followThrough(
      rig,
      rig.legs.length ? stride(rig, RUN, manner) : bound(rig, manner, 1),
      -1,
    );
  },
};
