// Bends keyframes to the manner that a sentence asks for.

import { clamp } from "../../base/numbers.ts";
import type { Key, Keyframes } from "../keyframes/format.ts";
import { mapViews } from "../keyframes/timeline.ts";
import { DEEPEST_SLIDE } from "../render/trunk.ts";
import type { Manner } from "../sentence.ts";

/** The joints whose swing makes a movement look big or small. An aim or a full turn must be kept. */
const SWUNG = /hip|knee|spine/;
/** The squash that a heavy body adds when a foot comes down. */
const THUD = 0.04;

function keyIn(key: Key, { size, weight }: Manner, loop: boolean): Key {
  const { root, squash = 0, angles, event } = key;
  const swings = (joint: string): boolean => SWUNG.test(joint) || loop && /shoulder/.test(joint);
  const scaled = Object.entries(angles ?? {}).map(([joint, angle]) => {
    // A limb that is already far out has little further to go.
    const wider = swings(joint) ? angle + (size - 1) * clamp(angle, -45, 45) : angle;
    // A lean stays a lean: a trunk that turned for one frame would crumple the face.
    const isLean = joint === "spine" && Math.abs(angle) <= DEEPEST_SLIDE;
    return [joint, isLean ? clamp(wider, -DEEPEST_SLIDE, DEEPEST_SLIDE) : wider];
  });
  return {
    ...key,
    root: root && [root[0] * size, root[1] * size * (1 - weight / 3)],
    squash: squash * (loop ? size ** 2 : 1) * (1 + (loop ? 0.6 : 0.4) * weight) +
      (weight > 0 && event ? THUD : 0),
    angles: angles && Object.fromEntries(scaled),
  };
}

/** The motion made bigger or smaller, and heavier or lighter. A heavy one dwells on each event. */
export function inManner(motion: Keyframes, manner: Manner): Keyframes {
  if (manner.size === 1 && !manner.weight) return motion;
  const dwelt = (keys: readonly Key[]): number =>
    manner.weight > 0 ? keys.filter(({ event }) => event).length : 0;
  const views = mapViews(
    motion,
    (keys) =>
      keys.map((key, i) => ({
        ...keyIn(key, manner, motion.loop),
        at: key.at + dwelt(keys.slice(0, i)),
      })),
  );
  const length = motion.length + Math.max(...Object.values(motion.views).map(dwelt));
  return { ...motion, length, views };
}
