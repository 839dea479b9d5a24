import type { Action, Beat, Pose, Step } from "../pose.ts";
import type { Rig } from "../rig.ts";
import { followThrough } from "./follow_through.ts";
import { stretch } from "./squash.ts";

/** Sinks by a share of the height. Legs that are long enough bend, and spare the trunk. */
function crouch(rig: Rig, share: number): Pose {
  const { legs, skin, hipRow, sideView, unit } = rig, length = skin.height - hipRow;
  if (length < 5 * unit) return stretch(rig, -share);
  const drop = Math.round(Math.min(length * 0.45, length * share * 2));
  const steps = legs.map((_, i) => {
    const way = sideView ? (legs.length > 2 ? -0.5 : 1) : i < legs.length / 2 ? -1 : 1;
    return { hip: 0, foot: 0, lift: 0, knee: way * drop * 0.6 };
  });
  return {
    steps,
    rise: -drop,
    taller: stretch(rig, -share / 2).taller,
    lean: sideView && share > 0.12 ? unit : 0,
  };
}

/** Legs in the air, drawn up by `amount` from 0 to 1. Stubs cannot fold, so they kick apart. */
function tucked(
  { legs, skin, hipRow, sideView, unit }: Rig,
  rise: number,
  amount: number,
): Step[] | undefined {
  if (!amount || !legs.length) return undefined;
  const length = skin.height - hipRow, folds = length >= 5 * unit;
  return legs.map((leg, i) => {
    const way = i < legs.length / 2 ? -1 : 1;
    const up = folds ? Math.round(length * amount * (sideView && way < 0 ? 0.25 : 0.4)) : 0;
    const foot = Math.round(way * amount * Math.max(1.5, length * 0.25));
    return {
      hip: 0,
      foot,
      lift: rise + up,
      knee: up * (sideView ? 0.5 : way / 2),
      shaded: leg.hidden,
    };
  });
}

/** A jump on the spot: crouch, launch, hang, fall, land and recover. */
export const hop: Action = {
  name: "hop",
  mode: "loop",
  words: /^(hop(s|ped|ping)?|(jump|leap|spring)(s|ed|ing)?|leapt|bounc(e[sd]?|ing))$/,
  beats(rig, { room, manner: { size, weight } }): Beat[] {
    const wanted = Math.max(3, Math.round(rig.skin.height * 0.33 * size * (1 - weight / 4)));
    const height = Math.max(0, Math.min(wanted, -room.y)), give = (1 + size) / 2 * (1 + weight / 4);
    const air = (share: number, amount: number, tuck: number, hold = 1): Beat => {
      const shape = amount && !(tuck && rig.legs.length) ? stretch(rig, amount * give) : {};
      const rise = Math.max(0, Math.min(Math.round(height * share), -room.y - (shape.taller ?? 0)));
      return { pose: { ...shape, rise, steps: tucked(rig, rise, tuck) }, hold };
    };
    return followThrough(rig, [
      { pose: {}, hold: 2 },
      { pose: crouch(rig, 0.08 * give), hold: 1 },
      { pose: crouch(rig, 0.18 * give), hold: 2 },
      air(0.2, 0.14, 0),
      air(0.65, 0.06, 0),
      air(0.92, 0, 0.6),
      air(1, -0.05, 1, weight < 0 ? 3 : 2),
      air(0.8, 0, 0.5),
      air(0.35, 0.09, 0),
      { pose: crouch(rig, 0.2 * give), hold: weight > 0 ? 3 : 1 },
      { pose: crouch(rig, 0.09 * give), hold: 1 },
    ]);
  },
};
