import type { Action, Beat } from "../pose.ts";
import { followThrough } from "./follow_through.ts";
import { type Gait, stride } from "./gait.ts";
import { bound } from "./squash.ts";

/** The toe lands behind the body and the planted foot slides forward, in short, low steps. */
const BACKPEDAL: Gait = {
  path: [[-0.9, 0], [0, 0], [0.8, 0], [1.1, 0.4], [0.8, 0.8], [0.1, 1], [-0.7, 0.8], [-1.1, 0.35]],
  bob: [0, -1, 0, 1],
  stride: 0.55,
  tuck: 0.35,
  lean: -1,
  hold: 1,
};

/** A retreat on the spot, still facing forward. A body without legs bounds backward. */
export const runBackward: Action = {
  name: "run backward",
  mode: "loop",
  words: /^(backpedal(s|l?ed|l?ing)?|retreat(s|ed|ing)?)$/,
  beats(rig, { manner }): Beat[] {
    const beats = rig.legs.length ? stride(rig, BACKPEDAL, manner) : bound(rig, manner, -1);
    return followThrough(rig, beats, 1);
  },
};
