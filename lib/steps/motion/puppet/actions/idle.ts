import type { Action, Beat } from "../pose.ts";
import { followThrough } from "./follow_through.ts";

/** Breathing: the body sinks and swells, whatever hangs from it follows a beat later, and the feet never move. */
export const idle: Action = {
  name: "idle",
  mode: "loop",
  words:
    /^(idl(e[sd]?|ing)|breath(s|e[sd]?|ing)?|stand(s|ing)?|(wait|rest|pant)(s|ed|ing)?|bob(s|bed|bing)?)$/,
  tempo: 0.6,
  beats(rig, { manner: { size, weight } }): Beat[] {
    const { unit, legs, skin } = rig;
    const depth = Math.max(1, Math.round(unit * size + (size > 1 ? 0.4 : 0) + Math.max(0, weight)));
    // A jelly spreads as it settles. A figure, or a thing that stands tall, does not.
    const wider = legs.length || skin.width < 16 || skin.height > skin.width * 1.1 ? 0 : 2;
    const sag = size < 1 || unit < 2 ? 0 : -1,
      lift = size < 1 || weight > 0 ? 0 : weight < 0 ? 2 : 1;
    return followThrough(rig, [
      { pose: {}, hold: 2 },
      { pose: { taller: -Math.ceil(depth / 2) }, hold: 2 },
      { pose: { taller: -depth, neck: sag, wider }, hold: 2 },
      { pose: { taller: -depth, neck: sag, wider }, hold: 2 },
      { pose: { taller: -Math.floor(depth / 2) }, hold: 2 },
      { pose: { taller: unit > 1 ? 0 : lift }, hold: 2 },
      { pose: { taller: lift }, hold: 2 },
      { pose: { taller: unit > 1 ? lift : 0 }, hold: 2 },
    ]);
  },
};
