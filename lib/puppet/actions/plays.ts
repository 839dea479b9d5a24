// How a row of the table of actions is acted by each body plan.

import { InputError } from "../../base/errors.ts";
import { keyedBeats } from "../keyed.ts";
import { type Keyframes, keyframesSchema } from "../keyframes/format.ts";
import type { Action, Beat, Scene } from "../pose.ts";
import type { Rig } from "../autorig/mod.ts";
import type { View } from "../autorig/parts.ts";
import type { Plan } from "../parts/names.ts";
import type { Manner } from "../sentence.ts";
import { CREATURES } from "./creatures/mod.ts";
import { inManner } from "./manner.ts";

/** A file of recipes/actions as it is imported, a function, or the advice that refuses it. */
export type Play = { readonly views: object } | Action["beats"] | string;

/** An action's words, and how each body plan acts it. `beats` serves the plans not named. */
export interface Row extends Omit<Action, "beats" | "keyframes">, Partial<Record<Plan, Play>> {
  readonly beats?: Play;
  /** What a figure does instead that has a weapon which it cannot swing. */
  instead?(rig: Rig): Play | undefined;
  /** The views in which its keyframes would look wrong, each with advice. */
  readonly unseen?: Partial<Record<View, string>>;
}

/** What a row takes from the file that figures on two legs, or in a robe, act it by. */
export function keyed(
  file: Play & { name: string; loop: boolean; tempo: number },
): Omit<Row, "words"> {
  const { name, loop, tempo } = file;
  return { name, mode: loop ? "loop" : "once", tempo, biped: file, robed: file };
}

/** The action of a row. It throws an `InputError` for a body that should not act it. */
export function actionFrom(row: Row): Action {
  const { name, mode, words, covers, tempo } = row;
  const playOf = (rig: Rig): Exclude<Play, string> => {
    const { plan, view } = rig;
    const play = CREATURES[plan]?.[name] ?? row.instead?.(rig) ?? row[plan] ?? row.beats ??
      "Choose another action.";
    const advice = typeof play === "object" ? row.unseen?.[view] : undefined;
    if (typeof play !== "string" && !advice) return play;
    const cause = advice ? `in a ${view} view. ${advice}` : `with this body (${plan}). ${play}`;
    throw new InputError(
      `The built-in puppet does not act "${name}" ${cause} Wan can act it: give --url or set COMFY_URL.`,
    );
  };
  const inKeys = (file: object, manner: Manner): Keyframes =>
    inManner(keyframesSchema.parse(file), manner);
  return {
    name,
    mode,
    words,
    covers,
    tempo,
    beats(rig: Rig, scene: Scene): Beat[] {
      const play = playOf(rig);
      return typeof play === "function"
        ? play(rig, scene)
        : keyedBeats(rig, inKeys(play, scene.manner), scene);
    },
    keyframes(rig: Rig, manner: Manner): Keyframes | undefined {
      const play = playOf(rig);
      return typeof play === "function" ? undefined : inKeys(play, manner);
    },
  };
}
