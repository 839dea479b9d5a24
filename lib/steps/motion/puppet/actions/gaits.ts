import { clamp, mean } from "../../../../base/numbers.ts";
import { widthOf } from "../layer.ts";
import type { Action, Beat, LegPose, Pose } from "../pose.ts";
import { stretch } from "../render/deform.ts";
import type { Rig } from "../rig/mod.ts";
import type { Manner } from "../sentence.ts";

const heightOf = ({ rise = 0, taller = 0, neck = 0 }: Pose): number => rise + taller + neck;

/**
 * Makes whatever hangs from the body lag a beat behind it, all the way round a loop.
 * A `wind` of -1 also streams it backward, and 1 forward.
 */
export function followThrough({ unit, sideView }: Rig, beats: readonly Beat[], wind = 0): Beat[] {
  return beats.map((beat, i) => {
    const lag = heightOf(beats.at(i - 1)!.pose) - heightOf(beat.pose);
    const y = clamp(lag, -2 * unit, 2 * unit),
      x = sideView && y <= 0 ? wind * unit * (y ? 2 : 1) : 0;
    return { ...beat, pose: { ...beat.pose, trail: { x, y } } };
  });
}

/** A cycle of eight beats, two steps. */
interface Gait {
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
function stride(rig: Rig, gait: Gait, { size, weight, speed }: Manner): Beat[] {
  const { legs, unit, sideView, skin } = rig, biped = legs.length === 2;
  const length = skin.height - rig.hipRow;
  const galloping = !!gait.gallop && sideView && legs.length === 4 && speed >= 1;
  const phases = phasesOf(rig, galloping), middle = mean(legs.map((leg) => leg.hip.x));
  const stance = biped ? (legs[1].hip.x - legs[0].hip.x) / 2 : 0;
  const thickness = mean(legs.flatMap((leg) => leg.spans.map(widthOf)));
  // Stubs have no room to bend: they get a little more length, and the trunk takes the weight.
  const stubby = length < 6 * unit;
  const stand = stubby ? clamp(Math.round(skin.height * 0.2) - length, 0, 2 * unit) : 0;
  // Legs are drawn in under the body to pass each other, unless they are too short to get there.
  const crossing = biped && stance < (length + stand) * 1.5, apart = crossing ? 0.1 : 0.7;
  // At full stride two legs need a visible gap between them.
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
    const steps = legs.map((leg, i): LegPose => {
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

/** A run forward if `way` is 1, and backward if it is -1. Tails and plumes stream behind. */
function running(gait: Gait, way: 1 | -1): Action["beats"] {
  return (rig, { manner }) =>
    followThrough(rig, rig.legs.length ? stride(rig, gait, manner) : bound(rig, manner, way), -way);
}

/** The run of a body without legs: a low leap, forward if `way` is 1 and backward if it is -1. */
function bound(rig: Rig, { size, weight, speed }: Manner, way: 1 | -1): Beat[] {
  const ahead = rig.sideView ? way * (rig.unit + (speed > 1 ? 1 : 0)) : 0, give = 1 + weight / 3;
  const top = Math.max(2, rig.skin.height * 0.17) * size * (1 - weight / 3);
  return [
    stretch(rig, -0.07 * give),
    { ...stretch(rig, -0.14 * give), lean: -ahead },
    { ...stretch(rig, 0.1), lean: 2 * ahead },
    { ...stretch(rig, 0.06), lean: 2 * ahead, rise: Math.round(top * 0.7) },
    { lean: ahead, rise: Math.round(top) },
    { ...stretch(rig, -0.04), rise: Math.round(top) },
    { lean: -ahead, rise: Math.round(top * 0.65) },
    { ...stretch(rig, 0.05), lean: -ahead, rise: Math.round(top * 0.15) },
  ].map((pose) => ({ pose, hold: 1 }));
}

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

/** Contact, down, push and flight. */
const RUN: Gait = {
  // deno-fmt-ignore
  path: [[0.85, 0], [0, 0], [-0.8, 0], [-1.15, 0.6], [-1, 0.9], [-0.3, 1], [0.75, 0.9], [1.15, 0.45]],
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
  beats: running(RUN, 1),
};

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
  beats: running(BACKPEDAL, -1),
};
