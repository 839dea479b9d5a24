// The kind of body, where the user's words do not say it.

import { range } from "../../base/numbers.ts";
import type { Box } from "../../image/bitmap.ts";
import type { Traits } from "../description.ts";
import { centroidOf, type Layer, runsOf, widthOf } from "../layer.ts";
import type { Held } from "./held.ts";
import { findFourLegs, findTwoLegs } from "./legs.ts";
import type { Complexion } from "./neck.ts";
import type { View } from "./parts.ts";
import type { Plan } from "../parts/names.ts";
import { boxOf, lopsidedness } from "./shape.ts";

/** What is known of a figure before its plan is. */
export interface Signs {
  /** The figure without its shadow and what it holds, and the box around that. */
  readonly body: Layer;
  readonly box: Box;
  readonly view: View;
  readonly held?: Held;
  readonly eyes?: Box;
  readonly complexion?: Complexion;
}

/** Legs of this share of the height carry a winged figure. A bat's are shorter, and dangle. */
const WALKING_LEGS = 0.2;
/** A figure this many times as tall as wide has grown-up proportions, with its face high up. */
export const TALL = 1.7;

/** Whether a body stands as a person does. */
export const isUpright = (plan?: Plan): boolean => plan === "biped" || plan === "robed";

/** Taller than wide, and still broad at the shins. */
function isDressed({ body, box }: Signs): boolean {
  const shins = range(Math.floor(box.height * 0.78), Math.ceil(box.height * 0.9));
  const hem = Math.max(0, ...shins.flatMap((y) => runsOf(body, box.y + y).map(widthOf)));
  return box.height > box.width * 1.15 && hem > box.width * 0.6;
}

/** Two eyes, or in profile one well ahead of the middle. One in the middle is a lock or a gleam. */
function hasFace({ box, view, eyes }: Signs): boolean {
  if (!eyes) return false;
  return eyes.width > eyes.height * 1.4 ||
    view === "side" && eyes.x + eyes.width / 2 > box.x + box.width * 0.56;
}

/** A long body in profile, on legs that stand far apart. */
function isBeast({ body, box, view, held }: Signs): boolean {
  if (view !== "side" || held || box.width < box.height * 0.9) return false;
  const [hind, fore] = findFourLegs(body),
    x = (legs: typeof hind) => centroidOf(body, legs.flat()).x;
  if (!hind.length) return false;
  const shown = boxOf(body, fore[0]).height, count = hind.length + fore.length;
  if (box.width < box.height * 1.05) return count > 2 && shown > box.height * WALKING_LEGS;
  return shown > 1 && (count > 2 || x(fore) - x(hind) > box.width * 0.33);
}

/** Said to be in profile, but alike on both sides, with a pair of eyes in the middle. */
export function seemsFrontal({ body, box, view, eyes }: Signs): boolean {
  if (view !== "side" || !eyes || eyes.width <= eyes.height * 1.4) return false;
  const offset = Math.abs(eyes.x + eyes.width / 2 - box.x - box.width / 2);
  return offset < box.width * 0.03 && lopsidedness(body) < 0.02;
}

/** The kind of body that some signs point to, and that can do what the action needs. */
export function choosePlan(signs: Signs, winged: boolean, needs: Traits["needs"]): Plan {
  const { body, box, view, held, eyes, complexion } = signs;
  const legs = findTwoLegs(body, view === "side");
  const shown = legs.length ? boxOf(body, legs[0]).height / box.height : 0;
  const walks = needs === "legs" ? legs.length : shown >= WALKING_LEGS && complexion;
  if (winged && (needs === "wings" || !walks)) return "flier";
  if (isBeast(signs)) return "quadruped";
  const isAlive = hasFace(signs) || held || complexion || view !== "side" && view !== "front";
  // The folds under a wide body are no legs.
  const stands = legs.length &&
    (box.width < box.height * 1.3 || shown >= WALKING_LEGS / (needs === "legs" ? 2 : 1));
  // A torch stands on a stem, and a campfire on stubs.
  if (stands && (isAlive || needs === "legs" || legs.length > 1 && shown >= 0.13)) {
    return "biped";
  }
  if (isDressed(signs) && (complexion || held || box.height > box.width * TALL && eyes)) {
    return "robed";
  }
  // What walks has feet, unless it is as squat as a slime.
  if (needs === "legs" && (box.width < box.height * 1.15 || complexion)) return "biped";
  if (view !== "side" && complexion) return "biped";
  return hasFace(signs) || view === "back" ? "blob" : "object";
}

/** What to tell the user of a plan that rests on something not being found. */
export const PLAN_DOUBTS: Partial<Record<Plan, string>> = {
  robed: "The puppet sees a figure in a long robe. If that is wrong, describe it or set rig.plan.",
  blob: "The puppet found no legs. If there are some, describe the body or set rig.legs.",
  object: "The puppet found neither eyes nor legs, and takes this for an object. " +
    "If it is alive, describe it or set rig.plan.",
};
