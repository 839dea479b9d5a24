// Plays keyframes on a rig.

import type { Keyframes } from "../keyframes/format.ts";
import { actionOf } from "./biped.ts";
import type { Beat, Effect, Scene } from "./pose.ts";
import type { Rig } from "./rig/mod.ts";

/** A motion on any rig, one beat to a frame. `effects` holds those that its keys may name. */
export function keyedBeats(
  rig: Rig,
  motion: Keyframes,
  scene: Scene,
  _effects: Readonly<Record<string, Effect>> = {},
): Beat[] {
  if (rig.legs.length !== 2) return [{ pose: {}, hold: motion.length }];
  return actionOf(motion, rig.sideView ? "side" : "front").beats(rig, scene);
}
