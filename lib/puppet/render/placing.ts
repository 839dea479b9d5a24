// Puts each loose part of the cut-out puppet where a stance has it.

import type { Point } from "../../image/bitmap.ts";
import { minus, plus, RADIANS, rounded, turned } from "../../image/points.ts";
import { sideName } from "../autorig/cutting.ts";
import { partOf, type Rig } from "../autorig/mod.ts";
import type { Part } from "../autorig/parts.ts";
import { pointsOf } from "../autorig/points.ts";
import type { Stroke } from "../keyframes/timeline.ts";
import { bottomOf } from "../layer.ts";
import type { Bone } from "../pose.ts";
import {
  boneAt,
  carried,
  curled,
  hangOf,
  jointed,
  lengthOf,
  shifted,
  snapped,
  swung,
  turnedWhole,
} from "./bones.ts";
import type { Cel } from "./cel.ts";
import { anglesOf, type Arm, armIn, outwardOf, type ViewedAngles } from "./limbs.ts";
import { openAt, pieceOf } from "./pieces.ts";
import type { Trunk } from "./trunk.ts";
import { beatWing } from "./wing.ts";

/** Degrees within which a piece stays square. A face suffers most from being turned. */
export const SLACK = { held: 10, head: 28, body: 8 };

/** How far a hand rises whose arm was not found, as a share of the sprite's height. */
const UNSEEN_FOREARM = 0.12;

/** A part where the stance puts it. */
export interface Placed extends Bone {
  readonly part: Part;
  readonly cel: Cel;
  /** Degrees clockwise, which what it carries turns by too. */
  readonly turn: number;
}

const KEPT = new WeakMap<Rig, Map<string, unknown>>();

/** Makes something once for each rig and key, since frame after frame needs the same drawings. */
export function kept<T>(rig: Rig, key: unknown[], make: () => T): T {
  const known = KEPT.getOrInsertComputed(rig, () => new Map());
  return known.getOrInsertComputed(JSON.stringify(key), make) as T;
}

/** A placed part moved by whole pixels. */
export function movedBy(placed: Placed, by: Point): Placed {
  return { ...placed, ...boneAt(placed, (point) => plus(point, by)), cel: shifted(placed.cel, by) };
}

export const isHeld = ({ name }: Part): boolean => name.endsWith("held");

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
export function rigid(rig: Rig, part: Part, at: Point, turn: number): Placed {
  const { name, joint } = part;
  const cel = kept(rig, [name, turn], () => turnedWhole(cutOut(rig, part), joint, turn));
  const tip = plus(joint, turned(minus(part.tip, joint), turn));
  return movedBy({ part, cel, joint, tip, turn }, rounded(minus(at, joint)));
}

function arm(rig: Rig, part: Part, { segments, swing, offset }: Arm, at: Point): Placed {
  const piece = cutOut(rig, part), last = segments?.at(-1);
  const cel = segments
    ? kept(rig, [part.name, segments], () => jointed(piece, part, segments))
    : swing
    ? swung(piece, part, swing)
    : piece;
  const tip = last ? carried(last, part.tip) : plus(part.tip, { x: swing, y: 0 });
  const { joint } = part, by = plus(rounded(minus(at, joint)), offset);
  return movedBy({ part, cel, joint, knee: segments?.[1]?.at, tip, turn: last?.turn ?? 0 }, by);
}

/** Degrees clockwise that raise a tail, cloth or a wing by the angle that the stance gives it. */
function raiseOf(rig: Rig, part: Part, { angles }: ViewedAngles): number {
  const isOut = Math.abs(part.tip.x - part.joint.x) > 1;
  const way = isOut ? Math.sign(part.joint.x - part.tip.x) : -outwardOf(rig, part);
  const turn = way * (angles[part.name] ?? 0);
  return Math.abs(turn) * RADIANS * lengthOf(part) < 0.8 ? 0 : Math.round(turn / 3) * 3;
}

/** The hand that holds a thing: that of its arm, or else the one on its side of the picture. */
export function handOf(rig: Rig, part: Part): "right" | "left" {
  if (part.parent !== "trunk") return part.parent === "right_arm" ? "right" : "left";
  return sideName(part.joint.x < rig.parts[0].joint.x ? -1 : 1, rig.view);
}

/** The hand that has the weapon. Unarmed, that is the leading one. */
export function weaponHand(rig: Rig): "right" | "left" {
  const weapon = partOf(rig, "held") ?? partOf(rig, "left_held");
  if (weapon) return handOf(rig, weapon);
  return rig.sideView && partOf(rig, "left_arm") ? "left" : "right";
}

/** Where a held thing's grip is, and its turn. Without an arm to carry it, it turns as a forearm would. */
function gripOf(
  rig: Rig,
  part: Part,
  viewed: ViewedAngles,
  trunk: Trunk,
  arm?: Placed,
): { at: Point; turn: number; behind: boolean } {
  const { angles, plane, striding } = viewed, side = handOf(rig, part);
  const way = plane === "side" ? 1 : outwardOf(rig, part);
  // The unseen forearm is taken to be level, as it is under an upright sword.
  const shoulder = angles[`${side}_shoulder`];
  const swing = shoulder === undefined ? 0 : shoulder + (angles[`${side}_elbow`] ?? 0) - 90;
  const lift = striding ? 0 : Math.sin(swing * RADIANS) * UNSEEN_FOREARM * rig.skin.height;
  let at = plus(trunk.place(part.joint), { x: 0, y: -Math.max(0, lift) }),
    carry = trunk.turn - way * swing;
  if (arm) [at, carry] = [arm.tip, arm.turn];
  if (angles.aim !== undefined && (part.name === "held" || !partOf(rig, "held"))) {
    // A weapon that is drawn back past upright goes behind the head, and leaves the face clear.
    const behind = part.behind || plane === "side" && angles.aim > 190;
    return { at, behind, turn: snapped(hangOf(part) - way * angles.aim, SLACK.held) };
  }
  // A walker keeps what it carries steady. So does an empty hand, whose arm may swing right round.
  const turn = (striding || !part.pixels.length ? trunk.turn : carry) +
    way * (angles[part.name] ?? 0);
  return { at, behind: part.behind, turn: snapped(turn, SLACK.held) };
}

/** Degrees. An upright thing in a hand that hangs by the body would hide the face, so it tips outward. */
const TIPPED = 45;
/** Degrees. In profile, a thing in the rear hand lies level, so that it passes under the face. */
const LOWERED = 90;

/** A bone from each hand along what it holds, or would hold. The weapon's hand comes first. */
export function handBones(
  rig: Rig,
  viewed: ViewedAngles,
  trunk: Trunk,
  placed: readonly Placed[],
  floor: number,
): Bone[] {
  const first = weaponHand(rig), usual = kept(rig, ["points"], () => pointsOf(rig));
  return ([first, first === "right" ? "left" : "right"] as const).map((side) => {
    const thing = rig.parts.find((part) => isHeld(part) && handOf(rig, part) === side);
    const moved = (name?: string): Placed | undefined =>
      placed.find(({ part }) => part.name === name);
    if (thing) {
      return moved(thing.name) ?? { joint: trunk.place(thing.joint), tip: trunk.place(thing.tip) };
    }
    const joint = usual[`${side}_hand`],
      out = joint.x < rig.parts[0].joint.x && !rig.sideView ? -1 : 1;
    const isClear =
      Math.abs(joint.x - rig.face.x - rig.face.width / 2) > rig.face.width / 2 + 3 * rig.unit &&
      (!rig.sideView || joint.x > rig.face.x);
    const blade = turned(
      { x: 0, y: -rig.skin.height / 2 },
      isClear ? 0 : rig.sideView && joint.x < rig.face.x ? LOWERED : out * TIPPED,
    );
    const empty: Part = {
      name: "held",
      pixels: [],
      joint,
      tip: plus(joint, blade),
      parent: `${side}_arm`,
      behind: false,
    };
    const { aim: _, ...unaimed } = viewed.angles;
    const own = side === first ? viewed : { ...viewed, angles: unaimed };
    const { at, turn } = gripOf(rig, empty, own, trunk, moved(empty.parent));
    const way = turned(blade, turn), sinks = rig.sideView && at.y + way.y > floor && way.x;
    return { joint: at, tip: plus(at, sinks ? { x: way.x, y: 0 } : way) };
  });
}

/** A part that would go through the floor, turned by the least that keeps it above. */
export function aboveFloor(rig: Rig, placed: Placed, floor: number): Placed {
  const { part, joint, tip } = placed, way = tip.x < joint.x ? 1 : -1;
  // What is held aloft keeps its aim, even if the end of its haft reaches the floor.
  const most = tip.y < joint.y - lengthOf(part) / 2 ? 0 : 90;
  for (let by = 15; by <= most && bottomOf(placed.cel) > floor + rig.unit; by += 15) {
    const other = rigid(rig, part, joint, placed.turn + way * by);
    if (bottomOf(other.cel) <= floor) return other;
  }
  return movedBy(placed, { x: 0, y: Math.min(0, floor - bottomOf(placed.cel)) });
}

/** The parts on the trunk that do not simply go along with it, each after its carrier. */
export function upperParts(
  rig: Rig,
  stroke: Stroke | undefined,
  viewed: ViewedAngles,
  trunk: Trunk,
): Placed[] {
  const placed: Placed[] = [];
  for (const part of rig.parts.filter(({ name }) => !/trunk|leg|shadow/.test(name))) {
    const { name } = part, at = trunk.place(part.joint);
    if (name.endsWith("arm")) {
      placed.push(
        anglesOf(part, viewed) || !trunk.turn
          ? arm(rig, part, armIn(rig, part, viewed, trunk.lean), at)
          : rigid(rig, part, at, trunk.turn),
      );
    } else if (isHeld(part)) {
      const carrier = placed.find((one) => one.part.name === part.parent);
      const grip = gripOf(rig, part, viewed, trunk, carrier);
      placed.push(rigid(rig, { ...part, behind: grip.behind }, grip.at, grip.turn));
    } else if (stroke && name.endsWith("wing")) {
      const { cel, near } = kept(rig, [name, stroke], () => beatWing(rig, part, stroke));
      const wing = { ...part, part: { ...part, behind: part.behind && !near }, cel, turn: 0 };
      placed.push(movedBy(wing, rounded(minus(at, part.joint))));
    } else if (name === "head") {
      const nod = viewed.plane === "head-on" ? 0 : viewed.angles.neck ?? 0;
      const turn = trunk.turn + (Math.abs(nod) < SLACK.head ? 0 : snapped(nod, 0));
      if (turn !== trunk.turn) placed.push(rigid(rig, part, at, turn));
    } else {
      const raise = raiseOf(rig, part, viewed);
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
