import { clamp, mean } from "../../../../base/numbers.ts";
import type { Manner } from "../manner.ts";
import type { Beat, Step } from "../pose.ts";
import type { Rig } from "../rig.ts";

/** A cycle of eight beats, two steps. */
export interface Gait {
  /** One leg's foot on each beat: forward from -1 to 1, and tucked up from 0 (planted) to 1. */
  readonly path: readonly (readonly [number, number])[];
  /** The body's height on the four beats of a step, in the rig's units. */
  readonly bob: readonly number[];
  /** Half the stride and the deepest tuck, as shares of the leg's length. */
  readonly stride: number;
  readonly tuck: number;
  /** The forward lean, in the rig's units. */
  readonly lean: number;
  readonly hold: number;
  /** Four legs move as a hind pair and a front pair, instead of trotting in diagonal pairs. */
  readonly gallop?: boolean;
}

/** The body's height through a gallop: gathered on the hind legs, stretched, landing in front. */
const GALLOP = { bob: [0, 0, 1, 2, 1, 0, 0, 1], rump: [-1, -1, 0, 0, 1, 1, 1, 0] };

/** How many beats each leg is into the cycle on the first beat. */
function phasesOf({ legs }: Rig, galloping: boolean): number[] {
  if (galloping) return [0, 1, 5, 4];
  return legs.length === 4 && !legs[1].hidden ? [0, 4, 4, 0] : legs.map((_, i) => i % 2 * 4);
}

/** Plays a gait on a rig that has legs. From the front or the back it steps in place and sways. */
export function stride(rig: Rig, gait: Gait, { size, weight, speed }: Manner): Beat[] {
  const { legs, unit, sideView, skin } = rig, biped = legs.length === 2;
  const length = skin.height - rig.hipRow;
  const galloping = !!gait.gallop && sideView && legs.length === 4 && speed >= 1;
  const phases = phasesOf(rig, galloping), middle = mean(legs.map((leg) => leg.hip.x));
  const stance = biped ? (legs[1].hip.x - legs[0].hip.x) / 2 : 0;
  const thickness = mean(
    legs.flatMap((leg) => leg.spans.map(({ left, right }) => right - left + 1)),
  );
  // Stubs have no room to bend: they get a little more length, and the trunk takes the weight.
  const stubby = length < 6 * unit;
  const stand = stubby ? clamp(Math.round(skin.height * 0.2) - length, 0, 2 * unit) : 0;
  // Legs are drawn in under the body to pass each other, unless they are too short to get there.
  const crossing = biped && stance < (length + stand) * 1.5, apart = crossing ? 0.1 : 0.7;
  // At full stride there has to be daylight between two legs.
  const reach = size * Math.max(
    2,
    (length + stand) * gait.stride * (biped ? 1 : 0.75),
    crossing ? Math.min(thickness * (gait.stride + 0.25), length + stand) : 0,
    stance * (crossing ? gait.stride + 0.5 : 0.45),
  );
  const tuck = Math.max(1.4, (length + stand) * gait.tuck * size * (sideView ? 1 : 1.2));
  const heights = gait.path.map((_, beat) => galloping ? GALLOP.bob[beat] : gait.bob[beat % 4])
    .map((bob) =>
      Math.round(bob * unit * (bob > 0 ? size - weight / 2 : 1 + weight * (weight > 0 ? 0.9 : 0.4)))
    );

  return heights.map((bob, beat) => {
    const rise = stubby ? Math.max(0, stand + bob) : bob;
    // The body leans over the foot that carries it.
    const sway = sideView ? 0 : [0, -1, -1, 0, 0, 1, 1, 0][beat] * unit;
    const steps = legs.map((leg, i): Step => {
      const [forward, up] = gait.path[(beat + phases[i]) % 8];
      const lift = up ? Math.max(0, bob) + Math.max(1, Math.round(up * tuck)) : 0;
      if (!sideView) return { hip: 0, foot: up ? 0 : -sway, knee: 0, lift };
      const home = biped ? middle + (leg.hip.x - middle) * apart : leg.hip.x;
      const swing = forward * Math.max(reach * 0.3, reach - (length + stand) * 0.55);
      return {
        hip: Math.round(home - leg.hip.x + swing),
        foot: Math.round(home + forward * reach - leg.foot.x),
        knee: stubby ? 0 : Math.max(0, lift - rise) * (biped ? 0.7 : 0.3),
        lift,
        shaded: leg.hidden || crossing && i === 1,
      };
    });
    const pose = {
      rise,
      steps,
      shift: sway,
      taller: stubby ? Math.min(0, stand + bob) : 0,
      lean: sideView && biped
        ? (gait.lean + (speed > 1 ? Math.sign(gait.lean) || 1 : 0)) * unit
        : 0,
      rump: galloping ? GALLOP.rump[beat] : 0,
      swing: biped ? Math.round(gait.path[beat][0] * 0.9) : 0,
    };
    return { pose, hold: gait.hold + (weight > 0 && beat % 4 === 1 ? 1 : 0) };
  });
}
