import { mean, minBy, range } from "../../base/numbers.ts";
import type { Box } from "../../image/bitmap.ts";
import type { Traits } from "../description.ts";
import {
  centroidOf,
  colorAt,
  type Layer,
  only,
  pixelsIn,
  pixelsWhere,
  regionsWhere,
  widthOf,
} from "../layer.ts";
import type { Plan } from "../parts/names.ts";
import { takeArms } from "./arms.ts";
import { Cutting, sideName } from "./cutting.ts";
import { faceAround, findEyes, findFace, type Mark } from "./head.ts";
import { findHeld } from "./held.ts";
import { findFourLegs, findTwoLegs, type Leg, legsBelow } from "./legs.ts";
import type { Anatomy, RigOverrides } from "./mod.ts";
import { findComplexion, findNeck, runAt } from "./neck.ts";
import { LEGS, type View } from "./parts.ts";
import { choosePlan, isUpright, PLAN_DOUBTS, seemsFrontal, type Signs, TALL } from "./plan.ts";
import { findShadow } from "./shadow.ts";
import { among, boxOf, without } from "./shape.ts";
import { findTail } from "./tail.ts";
import { findWings, type Wing, wingsIn } from "./wings.ts";

const NO_ARMS = "The puppet could not tell the arms from the trunk, so they stay as drawn. " +
  "To move them, give the hands in rig.points, or paint them in a parts mask.";

const FRONTAL = "The sprite seems to face the viewer, but was posed in profile. " +
  'If it does, set view to "front view".';

function hipRowOf({ body, box }: Pick<Signs, "body" | "box">, legs: readonly Leg[]): number {
  return Math.min(box.y + box.height, ...legs.map(([first]) => first / body.width | 0));
}

/** The legs of a plan, in the order of `LEGS`. One that is hidden behind its twin is empty. */
function legsOf({ body, box, view }: Signs, plan: Plan, given: RigOverrides): Leg[] {
  const { legBoxes, hip } = given;
  if (legBoxes) {
    const legs = legBoxes.toSorted((a, b) => a.x - b.x).map((one) => pixelsIn(body, one));
    // With more than four, the middle pair comes last among the names.
    return legs.length > 4 ? [...legs.slice(0, 2), ...legs.slice(-2), ...legs.slice(2, -2)] : legs;
  }
  const count = given.legs ?? (plan === "quadruped" ? 4 : isUpright(plan) || hip ? 2 : 0);
  if (!count) return [];
  if (hip !== undefined) return legsBelow(body, hip, count);
  const found = count === 4 && view === "side"
    ? findFourLegs(body).flatMap(([one, other = []]) => one ? [one, other] : [])
    : findTwoLegs(body, view === "side", plan === "robed");
  const usual = box.y + box.height - Math.max(2, Math.round(box.height * 0.17));
  return found.length || !given.legs ? found : legsBelow(body, Math.max(0, usual), count);
}

/** A wing never takes the face along, however far its box reaches over the head. */
function takeWings(cutting: Cutting, wings: readonly Wing[], view: View, face?: Box): void {
  const inFace = among(cutting.rest, face ? pixelsIn(cutting.rest, face) : []);
  const { rest } = cutting, columnOf = (wing: Wing): number => centroidOf(rest, wing).x;
  wings.toSorted((a, b) => columnOf(a) - columnOf(b)).forEach((wing, n) => {
    const isFirst = wings.length > 1 ? n < wings.length / 2 : columnOf(wing) < rest.width / 2;
    cutting.take(`${sideName(isFirst ? -1 : 1, view)}_wing`, wing.filter((i) => !inFace(i)));
  });
}

/** Takes the head and the arms of a figure that stands upright. */
function takeUpperBody(
  cutting: Cutting,
  signs: Signs,
  face: Box,
  legs: readonly Leg[],
  traits: Traits,
): void {
  const { body, box, view, eyes, held, complexion } = signs, { rest } = cutting;
  const ground = box.y + box.height, hipRow = hipRowOf(signs, legs);
  const robed = hipRow > ground - box.height / 10;
  const isTall = box.height > box.width * TALL, patch = complexion?.patch;
  const guess = Math.round(box.y + (hipRow - box.y) * (isTall ? 0.15 : 0.4));
  const seen = patch
    ? patch.y + patch.height
    : eyes && view !== "back"
    ? face.y + face.height - 1
    : guess;
  // A face halfway down a tall figure is a buckle or a rib cage.
  const chin = isTall && seen > box.y + box.height * 0.47 ? guess : seen;
  const hips = robed && isTall ? Math.round(chin + (ground - chin) * 0.6) : hipRow;
  const middle = Math.round(centroidOf(rest).x);
  const lowest = isTall
    ? Math.max(chin, Math.round(box.y + box.height * 0.4))
    : Math.floor(mean([chin, hips, hips]) - 1);
  const last = patch && chin === seen ? chin + Math.ceil(box.height / 16) : lowest;
  const neck = findNeck(rest, middle, chin, last);
  if (neck >= hips) return;
  // A head that is sunk between the shoulders is no wider than it is at the eyes.
  const highest = view === "front" && neck > box.y + box.height * 0.6
    ? box.y + (box.height >> 2)
    : Infinity;
  const level = Math.min(neck - 1, (eyes ?? face).y, highest);
  const runs = range(level, neck).map((y) => runAt(rest, y, face.x + face.width / 2));
  const brow = minBy(runs.slice(0, (runs.length >> 1) + 1), widthOf);
  const shoulders = runs.find((run) => run.y > brow.y && widthOf(run) > widthOf(brow) * 1.2);
  const isSunk = !patch && !!shoulders &&
    widthOf(minBy(runs.slice(-3), (run) => -widthOf(run))) > widthOf(brow) * 1.3;
  const isHead = (x: number, y: number): boolean =>
    y < neck && (!isSunk || y <= brow.y || x >= brow.left && (x <= brow.right || view === "side"));
  const [head] = regionsWhere(rest, (i) => isHead(i % rest.width, i / rest.width | 0));
  if (head) cutting.take("head", [...head.pixels]);

  // A bird or a beast on two legs has no arms, and nor has a head on feet.
  const top = isSunk ? shoulders.y : neck;
  const isArmless = isSunk && view === "side" && !held || hips - top < box.height * 0.15;
  if (isArmless || held?.across?.length || traits.shoots) return;
  const layer = only(body, (i) => !/head|wing/.test(cutting.names[i] ?? ""));
  const belly = pixelsWhere(cutting.rest, (_, y) => y >= (neck + hips) / 2 && y < hips);
  const spine = legs.length
    ? centroidOf(body, legs.flat()).x
    : belly.length
    ? centroidOf(rest, belly).x
    : middle;
  const axis = Math.round(spine), above = runAt(rest, top - 1, axis);
  const jaw = { [-1]: axis - above.left, 1: above.right - axis };
  const torso = { layer, top, bottom: Math.min(ground, hips + 1), axis, jaw };
  takeArms(cutting, torso, signs, !!traits.shielded);
}

/** Names the parts of a sprite, from the outside in: shadow, held things, legs, head, arms. */
export function findAnatomy(
  skin: Layer,
  marks: readonly Mark[],
  view: View,
  given: RigOverrides,
): Anatomy {
  const sideView = view === "side", cutting = new Cutting(skin), { traits } = given;
  const eyesIn = (layer: Layer, floor: number): Box | undefined => {
    const own = marks.filter(({ x, y }) => colorAt(layer, x, y));
    return given.face ?? findEyes(layer, own, floor, sideView);
  };
  cutting.take("shadow", findShadow(skin));
  const count = given.legBoxes?.length ?? given.legs ?? (given.hip && 2);
  const said = given.plan ??
    (count ? (count > 2 ? "quadruped" : "biped") : count === 0 ? undefined : traits.plan);
  const thing = !said || isUpright(said) ? findHeld(cutting.rest, sideView, traits) : undefined;
  const mustFly = said === "flier" || !said && !thing && traits.needs === "wings";
  const seekWings = (): Wing[] =>
    findWings(cutting.rest, sideView, eyesIn(cutting.rest, Math.ceil(skin.height * 0.85)), mustFly);
  const wings = given.wings ? wingsIn(skin, given.wings) : !said || mustFly ? seekWings() : [];
  const held = wings.length ? undefined : thing;

  // What lies across the body is left in place for now, or the legs would be cut off from it.
  const isAcross = among(skin, held?.across ?? []);
  const body = without(cutting.rest, held?.pixels.filter((i) => !isAcross(i)) ?? []);
  const box = boxOf(body), isTall = box.height > box.width * TALL;
  const waist = hipRowOf({ body, box }, findTwoLegs(body, sideView));
  const floor = Math.max(1, isTall ? Math.min(waist, box.y + (box.height >> 1)) : waist);
  const eyes = eyesIn(body, floor);
  const complexion = view === "back"
    ? undefined
    : isTall
    ? findComplexion(body, box.y + box.height * 0.42, given.face)
    : findComplexion(body, waist, eyes);
  const face = given.face ??
    (isTall && complexion
      ? complexion.patch
      : eyes
      ? faceAround(skin, marks, eyes, floor)
      : findFace(body, floor));
  const signs = { body, box, view, held, eyes, complexion };
  const guess = said ?? choosePlan(signs, wings.length > 0, traits.needs);
  const plan = count === 0 && !said && guess !== "flier" ? "blob" : guess;
  const legs = legsOf(signs, plan, given),
    hipRow = hipRowOf(signs, legs.filter(({ length }) => length));

  if (held && isUpright(plan)) cutting.take("held", held.pixels, held.grip);
  legs.forEach((leg, n) => cutting.take(LEGS[view === "back" ? n ^ 1 : n], leg));
  if (plan === "flier" || given.wings) {
    takeWings(cutting, wings, view, given.wings ? undefined : eyes && sideView ? face : eyes);
  }
  const mayHaveTail = sideView && !held && box.width > box.height * 0.8 &&
    (plan === "quadruped" || plan === "biped" && !complexion);
  const tail = mayHaveTail ? findTail(cutting.rest, box, face, hipRow) : [];
  cutting.take("tail", tail);
  if (plan === "quadruped" || tail.length) {
    // A beast carries its head ahead of its legs.
    const neck = Math.max(box.x + box.width * 0.6, ...legs.map((leg) => leg[0] % skin.width || 0));
    cutting.take("head", pixelsWhere(cutting.rest, (x, y) => x > neck && y < hipRow * 0.75));
  } else if (isUpright(plan)) takeUpperBody(cutting, signs, face, legs, traits);

  cutting.adoptScraps();
  const { names, joints } = cutting;
  const lacksArms = isUpright(plan) && !tail.length && !names.some((name) => name?.endsWith("arm"));
  const doubts = [
    !said && count === undefined && PLAN_DOUBTS[plan],
    lacksArms && NO_ARMS,
    plan === "biped" && seemsFrontal(signs) && FRONTAL,
  ].filter((doubt): doubt is string => !!doubt);
  return { names, joints, plan, view, face, doubts, traits };
}
