// How a row of the table of actions is acted by each body plan.

import { InputError } from "../../../../base/errors.ts";
import { keyedBeats } from "../keyed.ts";
import { keyframesSchema } from "../../keyframes/format.ts";
import type { Action, Beat, Scene } from "../pose.ts";
import type { Rig } from "../rig/mod.ts";
import type { Plan } from "../rig/parts.ts";
import { CREATURES } from "./creatures/mod.ts";

/** A file of recipes/actions as it is imported, a function, or the advice that refuses it. */
export type Play = { readonly views: object } | Action["beats"] | string;

/** An action's words, and how each body plan acts it. `beats` serves the plans not named. */
export interface Row extends Omit<Action, "beats">, Partial<Record<Plan, Play>> {
  readonly beats?: Play;
}

/** The action of a row. Its beats throw an `InputError` for a body that should not act it. */
export function actionFrom(row: Row): Action {
  const { name, mode, words, covers, tempo } = row;
  const beats = (rig: Rig, scene: Scene): Beat[] => {
    const { plan } = rig;
    const play = CREATURES[plan]?.[name] ?? row[plan] ?? row.beats ?? "Choose another action.";
    if (typeof play === "function") return play(rig, scene);
    if (typeof play === "string") {
      throw new InputError(
        `The built-in puppet does not act "${name}" with this body (${plan}). ${play} ` +
          "Wan can act it: give --url or set COMFY_URL.",
      );
    }
    return keyedBeats(rig, keyframesSchema.parse(play), scene);
  };
  return { name, mode, words, covers, tempo, beats };
}
