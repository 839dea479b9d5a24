// Poses the cut-out puppet: the trunk first, then what hangs from it, and all of it on the floor.

import { clamp, mean } from "../../../../base/numbers.ts";
import type { Point } from "../../../../image/bitmap.ts";
import type { Stance } from "../../keyframes/timeline.ts";
import { closeOutline, fillPinholes, regionsWhere } from "../layer.ts";
import type { Bone, Figure } from "../pose.ts";
import { partOf, type Rig } from "../rig/mod.ts";
import type { Part } from "../rig/parts.ts";
import {
  carried,
  curled,
  hangOf,
  jointed,
  lengthOf,
  minus,
  plus,
  RADIANS,
  rounded,
  shifted,
  snapped,
  stepToTouch,
  touches,
  turned,
  turnedWhole,
} from "./bones.ts";
import { type Cel, centreOf, merged, trim } from "./cel.ts";
import { restCel } from "./deform.ts";
import { armIn, endOf, legsIn, type Limb, outwardOf, type Reading } from "./limbs.ts";
import { basePiece, openAt, pieceOf, shaded, withThigh } from "./pieces.ts";
import { type Trunk, trunkIn } from "./trunk.ts";

/** Degrees within which a piece stays square. A face suffers most from being turned. */
const SLACK = { held: 10, head: 28, body: 8 };

/** A part where the stance puts it. */
interface Placed extends Bone {
  readonly part: Part;
  readonly cel: Cel;
  /** Degrees clockwise, which what it carries turns by too. */
  readonly turn: number;
}

const PIECES = new WeakMap<Rig, Map<string, Cel>>();

/** A drawing that frame after frame needs again. */
function kept(rig: Rig, key: unknown[], draw: () => Cel): Cel {
  const all = PIECES.get(rig) ?? PIECES.set(rig, new Map()).get(rig)!, name = JSON.stringify(key);
  return all.get(name) ?? all.set(name, draw()).get(name)!;
}

function movedBy(placed: Placed, by: Point): Placed {
  const { cel, joint, tip } = placed;
  return { ...placed, cel: shifted(cel, by), joint: plus(joint, by), tip: plus(tip, by) };
}

const bottomOf = ({ y, height }: Cel): number => y + height;
const isHeld = ({ name }: Part): boolean => name.endsWith("held");

/** A part by itself, with enough of it under its carrier that no gap opens as it turns. */
function cutOut(rig: Rig, part: Part): Cel {
  return kept(rig, [part.name], () => {
    const under = part.behind && !isHeld(part) ? 2 * rig.unit : 0;
    const piece = pieceOf(rig, part, under);
    if (part.name === "head") return openAt(piece, part.joint, Infinity);
    return part.behind || isHeld(part) ? piece : openAt(piece, part.joint, 1.5 * rig.unit);
  });
}

/** A rigid part turned whole, with its joint at `at`. */
function rigid(rig: Rig, part: Part, at: Point, turn: number): Placed {
  const { name, joint } = part;
  const cel = kept(rig, [name, turn], () => turnedWhole(cutOut(rig, part), joint, turn));
  const tip = plus(joint, turned(minus(part.tip, joint), turn));
  return movedBy({ part, cel, joint, tip, turn }, rounded(minus(at, joint)));
}

function limb(rig: Rig, bent: Limb, piece: Cel, at: Point, key: unknown): Placed {
  const { part, bone, segments, offset } = bent;
  const cel = segments ? kept(rig, [key, segments], () => jointed(piece, bone, segments)) : piece;
  const placed = {
    part,
    cel,
    joint: bone.joint,
    tip: endOf(bent),
    turn: segments?.at(-1)!.turn ?? 0,
  };
  return movedBy(placed, plus(rounded(minus(at, bone.joint)), offset));
}

function leg(rig: Rig, bent: Limb, { striding, plane }: Reading, at: Point): Placed {
  const { part, bone } = bent, isFar = !!striding && plane === "side" && /left/.test(part.name);
  const key = [part.name, isFar],
    piece = kept(rig, key, () => {
      const whole = withThigh(pieceOf(rig, part), Math.round(part.joint.y - bone.joint.y));
      return isFar ? shaded(rig, whole) : whole;
    });
  return limb(rig, bent, piece, at, key);
}

/** Degrees clockwise that raise a tail, cloth or a wing by the angle that the stance gives it. */
function raiseOf(rig: Rig, part: Part, { angles }: Reading): number {
  const isOut = Math.abs(part.tip.x - part.joint.x) > 1;
  const way = isOut ? Math.sign(part.joint.x - part.tip.x) : -outwardOf(rig, part);
  const turn = way * (angles[part.name] ?? 0);
  return Math.abs(turn) * RADIANS * lengthOf(part) < 0.8 ? 0 : Math.round(turn / 3) * 3;
}

/** A held thing in its hand. Without an arm to carry it, it turns as a forearm would. */
function held(rig: Rig, part: Part, reading: Reading, trunk: Trunk, arm?: [Limb, Placed]): Placed {
  const { angles, plane, striding } = reading, side = part.name === "held" ? "right" : "left";
  const way = plane === "side" ? 1 : outwardOf(rig, part);
  const swing = (angles[`${side}_shoulder`] ?? 0) + (angles[`${side}_elbow`] ?? 0);
  let at = trunk.place(part.joint), carry = trunk.turn - way * swing;
  if (arm) {
    const [{ bone, segments }, { joint, turn }] = arm;
    const grip = segments ? carried(segments.at(-1)!, part.joint) : part.joint;
    [at, carry] = [plus(grip, minus(joint, bone.joint)), turn];
  }
  if (angles.aim !== undefined && (part.name === "held" || !partOf(rig, "held"))) {
    return rigid(rig, part, at, snapped(hangOf(part) - way * angles.aim, SLACK.held));
  }
  // A walker keeps what it carries steady.
  const turn = (striding ? trunk.turn : carry) + way * (angles[part.name] ?? 0);
  return rigid(rig, part, at, snapped(turn, SLACK.held));
}

/** A part that would go through the floor, turned by the least that keeps it above. */
function aboveFloor(rig: Rig, placed: Placed, floor: number): Placed {
  const { part, joint, tip } = placed, way = tip.x < joint.x ? 1 : -1;
  for (let by = 15; by <= 90 && bottomOf(placed.cel) > floor + rig.unit; by += 15) {
    const other = rigid(rig, part, joint, placed.turn + way * by);
    if (bottomOf(other.cel) <= floor) return other;
  }
  return movedBy(placed, { x: 0, y: Math.min(0, floor - bottomOf(placed.cel)) });
}

/** The parts on the trunk that do not simply go along with it, each after its carrier. */
function upperParts(rig: Rig, reading: Reading, trunk: Trunk): Placed[] {
  const placed: Placed[] = [], arms = new Map<string | undefined, [Limb, Placed]>();
  for (const part of rig.parts.filter(({ name }) => !/trunk|leg|shadow/.test(name))) {
    const { name } = part, at = trunk.place(part.joint);
    if (name.endsWith("arm")) {
      const bent = armIn(rig, part, reading, trunk.lean);
      const isNamed = Object.keys(reading.angles).some((joint) =>
        new RegExp(`^${name.split("_")[0]}_(shoulder|elbow)`).test(joint)
      );
      const arm = isNamed || !trunk.turn
        ? limb(rig, bent, cutOut(rig, part), at, name)
        : rigid(rig, part, at, trunk.turn);
      arms.set(name, [bent, arm]);
      placed.push(arm);
    } else if (isHeld(part)) placed.push(held(rig, part, reading, trunk, arms.get(part.parent)));
    else if (name === "head") {
      const nod = reading.plane === "head-on" ? 0 : reading.angles.neck ?? 0;
      const turn = trunk.turn + (Math.abs(nod) < SLACK.head ? 0 : snapped(nod, 0));
      if (turn !== trunk.turn) placed.push(rigid(rig, part, at, turn));
    } else {
      const raise = raiseOf(rig, part, reading);
      if (!raise || trunk.turn || name.endsWith("wing")) {
        placed.push(rigid(rig, part, at, snapped(trunk.turn + raise, 4)));
        continue;
      }
      const cel = kept(rig, [name, "curled", raise], () => curled(cutOut(rig, part), part, raise));
      const tip = plus(part.joint, turned(minus(part.tip, part.joint), raise));
      const loose = { part, cel, joint: part.joint, tip, turn: raise };
      placed.push(movedBy(loose, rounded(minus(at, part.joint))));
    }
  }
  // What has not moved stays one drawing with the trunk, and so needs no mending.
  const isStill = ({ part, cel, turn }: Placed): boolean => {
    const drawn = cutOut(rig, part);
    return !turn && cel.colors === drawn.colors && cel.x === drawn.x && cel.y === drawn.y;
  };
  return trunk.isAsDrawn ? placed.filter((one) => !isStill(one)) : placed;
}

/** Draws a rig in a stance. With no joint named, that is the sprite, pixel for pixel. */
export function figureOf(rig: Rig, stance: Stance, how: Omit<Reading, "angles">): Figure {
  const reading = { ...how, angles: stance.angles }, { height } = rig.skin;
  const bent = legsIn(rig, reading);
  const moves = bent.some(({ segments, offset }) =>
    offset.x || offset.y || segments?.some(({ turn }) => Math.abs(turn) > 4)
  );
  let legs = moves ? bent.map((one) => leg(rig, one, reading, one.bone.joint)) : [];
  // Bent legs lower the hips. Short ones would vanish, so the trunk takes what they cannot.
  const slack = legs.length ? height - Math.max(...legs.map(({ cel }) => bottomOf(cel))) : 0;
  const hem = Math.max(rig.hipRow, Math.ceil(rig.parts[0].pixels.at(-1)! / rig.skin.width));
  const drop = Math.max(0, Math.min(slack, Math.floor((height - hem) * 0.6)));
  const trunk = trunkIn(rig, stance, how.plane, { sink: Math.max(0, slack - drop), onLegs: moves });
  legs = legs.map((one) => movedBy(one, { x: 0, y: slack - drop }));
  const floor = height - drop, middle = trunk.place(middleOf(rig));
  const upper = upperParts(rig, reading, trunk).map((one) =>
    isHeld(one.part) && !stance.root[1] ? aboveFloor(rig, one, floor) : one
  );
  // A trunk that turns leaves the legs standing, whether or not the keys name them.
  if (!moves && trunk.turn) {
    legs = rig.parts.filter(({ name }) => name.endsWith("leg")).map((part) => {
      const bone = { joint: plus(part.joint, { x: 0, y: -2 * rig.unit }), tip: part.tip };
      return leg(rig, { part, bone, offset: { x: 0, y: 0 } }, reading, bone.joint);
    });
  }
  const loose = [...legs.toSorted((a, b) => a.part.name < b.part.name ? -1 : 1), ...upper];
  const core = trunk.draw(coreOf(rig, loose.map(({ part }) => part)));
  const parts = fastened(rig, loose, core, middle);
  const bones: Record<string, Bone> = Object.fromEntries([
    ...rig.parts.map(({ name, joint, tip }) => [name, {
      joint: trunk.place(joint),
      tip: trunk.place(tip),
    }]),
    ...parts.map(({ part, joint, tip }) => [part.name, { joint, tip }]),
  ]);
  const cel = parts.length || !trunk.isAsDrawn ? assembled(rig, core, parts) : restCel(rig);
  return staged(rig, { cel, bones }, stance, how, drop);
}

function middleOf(rig: Rig): Point {
  const { joint, tip } = partOf(rig, "trunk")!;
  return { x: mean([joint.x, tip.x]), y: mean([joint.y, tip.y]) };
}

/** The trunk and all that stays on it, filled in where the loose parts lay. */
function coreOf(rig: Rig, loose: readonly Part[]): Cel {
  const names = loose.map(({ name }) => name);
  return kept(rig, ["core", names], () =>
    basePiece(
      rig,
      rig.parts.filter(({ name }) => !names.includes(name)),
      loose.filter(({ name, behind }) => !behind && !name.endsWith("leg")),
    ));
}

/** Draws in, towards the trunk, any part that has lost touch with what carries it. */
function fastened(rig: Rig, loose: readonly Placed[], core: Cel, middle: Point): Placed[] {
  const done: Placed[] = [];
  for (const one of loose) {
    const carrier = done.find(({ part }) => part.name === one.part.parent);
    const cel = carrier?.cel ?? core;
    const by = touches(one.cel, cel) || !isJoined(rig, one.part)
      ? undefined
      : stepToTouch(one.cel, cel, one.joint, carrier?.tip ?? middle);
    // A leg is only drawn in sideways, so that its foot stays on the floor.
    done.push(by ? movedBy(one, one.part.name.endsWith("leg") ? { x: by.x, y: 0 } : by) : one);
  }
  return done;
}

/** Whether the artist drew a part on the body, and not floating beside it. */
function isJoined(rig: Rig, part: Part): boolean {
  const own = rig.parts.find(({ pixels }) => pixels === part.pixels)!;
  return touches(kept(rig, [own.name, "bare"], () => pieceOf(rig, own)), coreOf(rig, [own]));
}

function assembled(rig: Rig, core: Cel, parts: readonly Placed[]): Cel {
  const closed = ({ cel }: Placed): Cel => closeOutline(merged([cel]));
  // A hand is drawn over the grip.
  const layer = (behind: boolean): Cel[] =>
    parts.filter(({ part }) => part.behind === behind)
      .toSorted((a, b) => depthOf(a.part) - depthOf(b.part)).map(closed);
  const whole = merged([...layer(true), core, ...layer(false)]);
  closeOutline(whole);
  if (!rig.perforated) fillPinholes(whole);
  // A speck that the finder gave to the wrong part would be left in the air.
  const drawn = regionsWhere(rig.skin, () => true).length;
  for (const { pixels } of regionsWhere(whole, () => true).slice(drawn)) {
    if (pixels.length <= 8 * rig.unit ** 2) {
      for (const i of pixels) whole.colors[i] = whole.inks[i] = 0;
    }
  }
  return trim(whole);
}

/** Of the parts on one side of the trunk, those with the greater number are drawn later. */
function depthOf({ name }: Part): number {
  return ["wing", "tail", "cloth", "leg", "head", "held", "arm"].findIndex((kind) =>
    name.endsWith(kind)
  );
}

/** A figure turned whole, stood on the floor, and moved to where the stance's root is. */
function staged(
  rig: Rig,
  { cel, bones }: Figure,
  { root: [forward, up], angles }: Stance,
  { plane }: Omit<Reading, "angles">,
  drop: number,
): Figure {
  const { height } = rig.skin, turn = snapped(angles.body ?? 0, SLACK.body);
  const pivot = turn ? rounded(centreOf(cel)) : { x: 0, y: 0 },
    whole = turnedWhole(cel, pivot, turn);
  const sunk = height - bottomOf(whole);
  const rests = rig.plan === "flier" ? drop : turn ? sunk : Math.min(drop, sunk);
  // Seen head on, a step forward goes down the picture, or from behind up it, and looks shorter.
  const depth = plane === "head-on" ? (rig.view === "back" ? -0.4 : 0.4) : 0;
  const by = rounded({
    x: depth ? 0 : forward * height,
    y: rests + (clamp(forward, -0.3, 0.3) * depth - up) * height,
  });
  const place = (point: Point): Point => plus(plus(pivot, turned(minus(point, pivot), turn)), by);
  return {
    cel: shifted(whole, by),
    bones: Object.fromEntries(
      Object.entries(bones).map((
        [name, bone],
      ) => [name, bone && { joint: place(bone.joint), tip: place(bone.tip) }]),
    ),
  };
}
