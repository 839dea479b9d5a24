// Plays keyframes on a rig.

import { InputError } from "../base/errors.ts";
import { clamp, range } from "../base/numbers.ts";
import type { Rig } from "./autorig/mod.ts";
import { keyedView } from "./biped.ts";
import { SIDES } from "./keyframes/body.ts";
import type { Key, Keyframes } from "./keyframes/format.ts";
import { mapViews, type Stance, stanceAt } from "./keyframes/timeline.ts";
import type { Beat, Performance, Scene } from "./pose.ts";
import { fits, restCel } from "./render/cel.ts";
import { figureOf } from "./render/figure.ts";
import { EFFECTS } from "./render/key_effects.ts";
import { handOf, isHeld, kept, weaponHand } from "./render/placing.ts";

/** Degrees that cloth and tails rise as the body falls by its height in a frame, and at most. */
const TRAIL = { lag: 260, most: 22 };
/** Degrees by which each leg has to get ahead of the other for a motion to be a gait. */
const LEAST_STRIDE = 15;

function isGait(stances: readonly Stance[]): boolean {
  const leads = stances.map(({ angles }) => (angles.right_hip ?? 0) - (angles.left_hip ?? 0));
  return Math.max(...leads) > LEAST_STRIDE && Math.min(...leads) < -LEAST_STRIDE;
}

/** A motion whose weapon arm is the one that the rig has its weapon in. Unarmed, that is the leading one. */
export function handed(rig: Rig, motion: Keyframes): Keyframes {
  const joints = Object.values(motion.views).flat().flatMap(({ angles = {} }) =>
    Object.keys(angles)
  );
  if (!joints.includes("held") && !joints.includes("aim") || joints.includes("left_held")) {
    return motion;
  }
  const hand = weaponHand(rig);
  if (hand === (motion.hand ?? "right")) return motion;
  const other = (joint: string): string =>
    joint.replace(/(right|left)(?=_shoulder|_elbow)/, (side) => side === "left" ? "right" : "left");
  const swapped = (key: Key): Key => {
    const angles = Object.entries(key.angles ?? {}).map(([joint, n]) => [other(joint), n]);
    return key.angles ? { ...key, angles: Object.fromEntries(angles) } : key;
  };
  return { ...motion, hand, views: mapViews(motion, (keys) => keys.map(swapped)) };
}

/** The stance without the angles of an arm that holds something. */
function carrying(rig: Rig, stance: Stance): Stance {
  const full = rig.parts.filter(isHeld).map((part) => handOf(rig, part));
  const free = Object.entries(stance.angles)
    .filter(([joint]) =>
      !full.some((side) => joint === `${side}_shoulder` || joint === `${side}_elbow`)
    );
  return { ...stance, angles: Object.fromEntries(free) };
}

/** Cloth and tails that no key names lag behind the body's rise, fall and rush. */
function trailing(stances: readonly Stance[], loop: boolean): Stance[] {
  const cos = (degrees = 0): number => Math.cos(degrees * Math.PI / 180);
  const heights = stances.map(({ root, squash = 0, angles }) => {
    const legs = SIDES.map((side) => {
      const hip = angles[`${side}_hip`] ?? 0;
      return cos(hip) + cos(hip + (angles[`${side}_knee`] ?? 0));
    });
    return root[1] - squash / 2 + Math.max(...legs) / 4;
  });
  const before = (i: number): number => loop ? (i || stances.length) - 1 : Math.max(0, i - 1);
  return stances.map((stance, i) => {
    if (!Object.keys(stance.angles).length && !stance.root.some(Boolean)) return stance;
    const last = before(i), earlier = before(last);
    const rush = stances[i].root[0] - stances[earlier].root[0];
    const angle = clamp(
      TRAIL.lag * (heights[earlier] - heights[i] + rush) / 2,
      -TRAIL.most / 2,
      TRAIL.most,
    );
    return { ...stance, angles: { tail: angle, cloth: angle, ...stance.angles } };
  });
}

/** A motion on any rig. Frames on which the keys hold still are one drawing. */
export function keyedBeats(rig: Rig, motion: Keyframes, scene: Scene): Beat[] {
  const merged: Beat[] = [];
  for (const beat of beatsOf(rig, handed(rig, motion), scene)) {
    const last = merged.at(-1);
    const repeats = last && !motion.stepped && !beat.event &&
      last.cels.length === beat.cels.length &&
      JSON.stringify(last.stance) === JSON.stringify(beat.stance);
    if (repeats) merged[merged.length - 1] = { ...last, hold: last.hold + beat.hold };
    else merged.push(beat);
  }
  return merged;
}

/** One beat to a frame, or to a key if the motion is stepped. */
function beatsOf(rig: Rig, motion: Keyframes, scene: Scene): Beat[] {
  const view = keyedView(motion, rig.view === "top-down" ? "front" : rig.view),
    keys = motion.views[view]!;
  if (motion.stepped) {
    const packed = keys.map((key, at) => ({ ...key, at, hold: 0 }));
    const brief = { ...motion, stepped: false, length: keys.length, views: { [view]: packed } };
    return beatsOf(rig, brief, scene).map((beat, i) => ({
      ...beat,
      hold: (keys[i + 1]?.at ?? motion.length) - (i && keys[i].at),
    }));
  }
  const plane = view !== "side" ? "out" : rig.sideView ? "side" : "head-on";
  const keyed = range(0, motion.length).map((frame) => stanceAt(keys, motion, frame));
  const striding = motion.loop && view === "side" && isGait(keyed);
  const own = motion.carrying ? keyed.map((stance) => carrying(rig, stance)) : keyed;
  // An action is acted twice, first to learn how much room it needs.
  const figures = trailing(own, motion.loop).map((stance) =>
    kept(rig, [stance, plane, striding], () => figureOf(rig, stance, { plane, striding }))
  );
  return figures.map((posed, frame) => {
    // With too small a margin, the last pose that had room stays.
    const now = figures.slice(0, frame + 1).findLast(({ cel }) => fits(cel, scene.room)) ??
      { ...posed, cel: restCel(rig) };
    const n = keys.findLastIndex(({ at }) => at <= frame), key = keys[n];
    const age = frame - key?.at, name = age <= (key?.hold ?? 0) ? key.effect : undefined;
    if (name && !Object.hasOwn(EFFECTS, name)) {
      throw new InputError(
        `The puppet has no effect "${name}". Use one of ${Object.keys(EFFECTS).join(", ")}.`,
      );
    }
    const before = figures[(keys[n - 1] ?? keys.at(motion.loop ? -1 : 0)).at];
    return {
      shift: plane === "head-on" ? 0 : Math.round(keyed[frame].root[0] * rig.skin.height),
      figure: now,
      hold: 1,
      cels: [
        ...now.props ?? [],
        ...name
          ? EFFECTS[name]({ rig, scene, now, before, age, phase: frame / motion.length })
          : [now.cel],
      ],
      event: age ? undefined : key?.event,
      stance: keyed[frame],
    };
  });
}

/** A motion as something to perform. */
export function actionOf(motion: Keyframes): Performance {
  return {
    mode: motion.loop ? "loop" : "once",
    tempo: motion.tempo,
    beats: (rig, scene) => keyedBeats(rig, motion, scene),
  };
}
