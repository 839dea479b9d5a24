import { mean } from "../../../../base/numbers.ts";
import type { Box, Point } from "../../../../image/bitmap.ts";
import { centroidOf, type Layer, pixelsIn, regionsWhere, runsOf, widthOf } from "../layer.ts";
import { armTo, findHands, type Limb, limbBeside, type Side, type Torso } from "./arms.ts";
import { faceAround, findEyes, findFace, type Mark, partAtNeck } from "./head.ts";
import { findHeld, type Held } from "./held.ts";
import { correctLegs, type Leg } from "./legs.ts";
import type { Anatomy, RigOverrides } from "./mod.ts";
import { type Complexion, findComplexion, findNeck } from "./neck.ts";
import { type Joints, LEGS, type PartName, type Plan, touching, type View } from "./parts.ts";
import { findShadow } from "./shadow.ts";
import { among, around, boxOf, depthsOf, foreignShare, pixelsWhere, withCutOff, without } from "./shape.ts";
import { findStance } from "./stance.ts";
import { findWings, type Wing, wingsIn } from "./wings.ts";

/** A sprite that is being taken apart. */
class Cutting {
  readonly names: (PartName | undefined)[];
  readonly joints: Joints = {};

  /** `rest` is what no part has taken yet. */
  constructor(public rest: Layer) {
    this.names = new Array(rest.colors.length).fill(undefined);
  }

  /** Gives a part those of some pixels that are still free. The trunk always keeps a few. */
  take(name: PartName, pixels: readonly number[], joint?: Point): void {
    const rest = without(this.rest, pixels);
    if (!rest.colors.some(Boolean)) return;
    for (const i of pixels) if (this.rest.colors[i]) this.names[i] = name;
    if (joint) this.joints[name] = joint;
    this.rest = rest;
  }
}

/** What the plan is decided from. */
interface Signs {
  /** The figure without its shadow and what it holds. */
  readonly box: Box;
  readonly legs: readonly Leg[];
  readonly winged: boolean;
  readonly held?: Held;
  readonly eyes?: Box;
  readonly complexion?: Complexion;
}

/** Legs of this share of the height carry a winged figure. Shorter ones dangle in flight. */
const WALKING_LEGS = 0.2;
/** Feet that show less than this share of a tall figure's height peep out under a hem. */
const PEEPING_FEET = 0.09;
/** A figure this many times as tall as wide has grown-up proportions, with its face high up. */
const TALL = 1.8;

function choosePlan(body: Layer, { box, legs, winged, held, eyes, complexion }: Signs, view: View): Plan {
  const shown = Math.max(0, ...legs.map(({ spans }) => spans.length)) / box.height;
  if (winged && (shown < WALKING_LEGS || !complexion)) return "flier";
  if (legs.length > 2) return "quadruped";
  if (legs.length) return shown < PEEPING_FEET && box.height > box.width * TALL ? "robed" : "biped";
  if (view === "top-down" && box.height > box.width * 0.8 && complexion) return "biped";
  const hem = runsOf(body, box.y + Math.floor(box.height * 0.88)).map(widthOf);
  const isDressed = box.height > box.width * 1.15 && Math.max(0, ...hem) > box.width * 0.55;
  if (isDressed && (complexion || held || box.height > box.width * 1.4 && eyes)) return "robed";
  const hasPair = eyes && eyes.width > eyes.height * 1.4;
  return hasPair || view === "back" || eyes && view === "side" ? "blob" : "object";
}

/** Arms that hang beside a standing figure make lobes too, but tall ones that reach its hips. */
function areArms(layer: Layer, wings: readonly Wing[]): boolean {
  return wings.every(({ pixels }) => {
    const { y, width, height } = boxOf(layer, pixels);
    return y + height > layer.height * 0.72 && height > width * 1.8;
  });
}

/** The figure's own right is at the left of the picture, unless we see its back. */
function sideName(side: Side, view: View): "right" | "left" {
  return side < 0 === (view !== "back") ? "right" : "left";
}

function takeLegs(cutting: Cutting, legs: readonly Leg[], view: View): void {
  const { rest } = cutting;
  legs.forEach(({ spans, hidden }, n) => {
    // With more than four, the middle pair comes last among the names.
    const rank = legs.length > 4 && n > 1 ? (n < legs.length - 2 ? n + 2 : n - legs.length + 4) : n;
    const pixels = spans.flatMap(({ y, left, right }) => pixelsIn(rest, { x: left, y, width: right - left + 1, height: 1 }));
    if (!hidden) cutting.take(LEGS[view === "back" ? rank ^ 1 : rank], pixels);
  });
}

/** In profile: what grows out of the rump by a narrow root, above the legs. */
function findTail(layer: Layer, face: Box, hipRow: number): number[] {
  const depths = depthsOf(layer), deepest = depths.reduce((a, b) => Math.max(a, b), 0);
  const body = boxOf(layer, pixelsWhere(layer));
  for (const radius of [0.35, 0.5, 0.7].map((share) => Math.max(1.5, deepest * share))) {
    const masses = regionsWhere(layer, (i) => depths[i] > radius, false);
    // A bushy tail is a mass of its own, and lies wholly in the rear.
    const core = masses.filter(({ x, width }) => x + width > body.x + body.width * 0.36);
    const inCore = around(layer, among(layer, core.flatMap(({ pixels }) => [...pixels])), radius + 1);
    const tail = regionsWhere(layer, (i) => !inCore(i)).find((region) => {
      const pixels = [...region.pixels], root = touching(layer, pixels, inCore);
      if (region.x > body.x + 1 || !root.length || pixels.length < Math.max(8, root.length * 2.5)) return false;
      const at = centroidOf(layer, root);
      return at.x < face.x && at.y < hipRow && at.y > body.y + body.height * 0.3 && root.length < body.height * 0.45 &&
        centroidOf(layer, pixels).y < at.y + 1;
    });
    if (tail) return [...tail.pixels];
  }
  return [];
}

/** What a limb at one side is: a shield, a cape, or else an arm. */
function kindOf({ layer, top, bottom }: Torso, { pixels }: Limb, rear: boolean): "shield" | "cloth" | "arm" {
  const { y, width, height } = boxOf(layer, pixels), tall = bottom - top;
  const isBroad = width > layer.height * 0.18 && height > tall * 0.7;
  if (rear && isBroad && y + height >= bottom && centroidOf(layer, pixels).y > y + height * 0.55) return "cloth";
  const isSolid = pixels.length > width * height * 0.7 && height > layer.height * 0.25;
  return isBroad && isSolid && foreignShare(layer, pixels) > 0.45 ? "shield" : "arm";
}

/** Takes the arms, a shield and a cape. The arm that holds something is the right one. */
function takeArms(cutting: Cutting, torso: Torso, view: View, { held, complexion }: Signs): number {
  const hands = complexion ? findHands(torso, complexion.isSkin) : [];
  const armed: Side | undefined = held && (held.grip.x < torso.axis ? -1 : 1);
  let count = 0;
  for (const side of [-1, 1] as const) {
    const own = armed ? (side === armed ? "right" : "left") : sideName(side, view);
    let limb = limbBeside(torso, side);
    const kind = limb ? kindOf(torso, limb, view === "side" && side < 0) : "arm";
    if (limb && kind !== "arm") {
      cutting.take(kind === "cloth" ? "cloth" : side === armed || held ? "left_held" : own === "left" ? "left_held" : "held", limb.pixels);
      limb = undefined;
    }
    const hand = hands.find(({ x }) => (x - torso.axis) * side >= (view === "side" ? 0 : 2));
    const reaches = limb && hand && among(torso.layer, limb.pixels)(Math.round(hand.y) * torso.layer.width + Math.round(hand.x));
    if (hand && kind !== "shield" && !reaches && side !== armed) limb = armTo(torso, hand, side);
    if (!limb) continue;
    cutting.take(`${own}_arm`, limb.pixels, limb.joint);
    count++;
  }
  return count;
}

const DOUBTS: Partial<Record<Plan, string>> = {
  robed: "The puppet sees a figure in a long robe. If it has legs to walk on, set rig.legs=2.",
  blob: "The puppet found no legs. If there are some, set rig.legs and rig.hip.",
  object: "The puppet found neither eyes nor legs, and takes this for an object. If it is alive, set rig.plan.",
};
const NO_ARMS = "The puppet could not tell the arms from the trunk, so they stay as drawn. To move them, paint them in a parts mask (rig.parts).";

/** Names the parts of a sprite, from the outside in: shadow, wings, held things, legs, head, arms. */
export function findAnatomy(skin: Layer, marks: readonly Mark[], view: View, given: RigOverrides): Anatomy {
  const sideView = view === "side", cutting = new Cutting(skin);
  cutting.take("shadow", findShadow(skin));
  const lobes = given.wings ? wingsIn(skin, given.wings)
    : findWings(cutting.rest, sideView, given.face ?? findEyes(skin, marks, Math.ceil(skin.height * 0.85), sideView));
  const wings = given.wings || !areArms(skin, lobes) ? lobes : [];
  const held = wings.length ? undefined : findHeld(cutting.rest, sideView);
  if (held) cutting.take("held", held.pixels, held.grip);

  const body = cutting.rest, box = boxOf(body, pixelsWhere(body)), ground = box.y + box.height;
  const stance = correctLegs(skin, findStance(body, view), given);
  const hipRow = Math.min(ground, ...stance.map((leg) => leg.hip.y));
  const isTall = box.height > box.width * TALL;
  const floor = Math.max(1, isTall ? Math.min(hipRow, Math.round(box.y + box.height * 0.5)) : hipRow);
  const complexion = view === "back" ? undefined : findComplexion(body, hipRow);
  const eyes = given.face ?? findEyes(body, marks.filter(({ x, y }) => body.colors[y * skin.width + x]), floor, sideView);
  const signs = { box, legs: stance, winged: wings.length > 0, held, eyes, complexion };
  const plan = given.plan ?? choosePlan(body, signs, view);
  const legsGiven = given.legs !== undefined || given.hip !== undefined || given.legBoxes;
  const legs = legsGiven || !["flier", "blob", "object"].includes(plan) ? stance : [];
  let face = given.face ?? (eyes ? faceAround(skin, marks, eyes, floor) : findFace(body, floor));

  takeLegs(cutting, legs, view);
  const inEyes = among(skin, eyes && !given.wings ? pixelsIn(skin, eyes) : []);
  wings.forEach(({ pixels, side }, n) =>
    cutting.take(`${sideName(wings.length > 1 ? (n < wings.length / 2 ? -1 : 1) : side, view)}_wing`, pixels.filter((i) => !inEyes(i)))
  );
  const isUpright = plan === "robed" || plan === "biped";
  if (sideView && plan !== "blob" && plan !== "object" && !complexion && box.width > box.height * 0.8) {
    cutting.take("tail", findTail(cutting.rest, face, hipRow));
  }
  const doubts = given.plan || legsGiven || !DOUBTS[plan] ? [] : [DOUBTS[plan]];
  if (plan === "quadruped") cutting.take("head", pixelsIn(skin, partAtNeck(cutting.rest, face, hipRow).head));
  if (isUpright) {
    const { rest } = cutting, patch = given.face ? undefined : complexion?.patch;
    const seen = patch ?? (view === "back" ? undefined : eyes);
    const chin = patch ? patch.y + patch.height : seen ? face.y + face.height - 1 : Math.round(box.y + (floor - box.y) * 0.4);
    const hips = plan === "robed" ? Math.round(chin + (ground - chin) * (isTall ? 0.6 : 0.85)) : hipRow;
    const axis = Math.round(centroidOf(skin, pixelsWhere(rest)).x);
    const last = patch ? chin + Math.ceil(box.height / 16) : Math.floor(mean([chin, hips, hips]) - 1);
    const top = findNeck(rest, axis, chin, last);
    if (patch && isTall) face = patch;
    if (top < hips) {
      const above = regionsWhere(rest, (i) => i < top * skin.width)[0];
      cutting.take("head", [...above?.pixels ?? []]);
    }
    const lower = pixelsWhere(cutting.rest, (_, y) => y >= (top + hips) / 2 && y < hips);
    const spine = legs.length ? mean(legs.map(({ hip }) => hip.x)) : lower.length ? centroidOf(skin, lower).x : axis;
    const torso = { layer: without(body, pixelsWhere(body, (_x, _y, i) => !!cutting.names[i] && !cutting.names[i].endsWith("leg"))), top, bottom: Math.min(ground, hips + 1), axis: Math.round(spine) };
    if (!takeArms(cutting, torso, view, signs)) doubts.push(NO_ARMS);
  }
  return { names: cutting.names, joints: cutting.joints, plan, view, face, legs, doubts };
}
