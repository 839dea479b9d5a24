// The puppet's one renderer: the legs first, then the trunk on them, then what hangs from that.

import { clamp, range } from "../../base/numbers.ts";
import type { Point } from "../../image/bitmap.ts";
import { minus, plus, RADIANS, rounded, turned } from "../../image/points.ts";
import type { Rig } from "../autorig/mod.ts";
import type { Part } from "../autorig/parts.ts";
import { isUpright } from "../autorig/plan.ts";
import type { Stance } from "../keyframes/timeline.ts";
import { bottomOf, closeOutline, only, regionsWhere } from "../layer.ts";
import type { Bone, Figure } from "../pose.ts";
import {
  boneAt,
  hangOf,
  middleOf,
  shifted,
  snapped,
  stepToTouch,
  touches,
  turnedWhole,
} from "./bones.ts";
import { type Cel, centreOf, merged, restCel, trim } from "./cel.ts";
import type { ViewedAngles } from "./limbs.ts";
import { basePiece, pieceOf } from "./pieces.ts";
import {
  aboveFloor,
  handBones,
  isHeld,
  kept,
  movedBy,
  type Placed,
  rigid,
  SLACK,
  upperParts,
} from "./placing.ts";
import { strideOf } from "./stride.ts";
import { tearIn } from "./tears.ts";
import { trunkIn } from "./trunk.ts";
import { mend } from "./warp.ts";

/** Degrees from upright beyond which a body is lying. */
const LYING = 40;

type Viewing = Omit<ViewedAngles, "angles">;

/** A body that lies on its side tucks in its arms and weapon, which would else prop it up. */
function tucked({ angles }: Stance, plane: ViewedAngles["plane"]): ViewedAngles["angles"] {
  const tilt = Math.abs(Math.sin((angles.body ?? 0) * RADIANS));
  if (plane === "side" || tilt < Math.sin(LYING * RADIANS)) return angles;
  return { ...angles, right_shoulder: 0, right_elbow: 0, left_shoulder: 0, left_elbow: 0, aim: 0 };
}

/** Draws a rig in a stance. With no joint named, that is the sprite, pixel for pixel. */
export function figureOf(rig: Rig, stance: Stance, viewing: Viewing): Figure {
  const viewed = { ...viewing, angles: tucked(stance, viewing.plane) }, { height } = rig.skin;
  const { squash = 0, dropped = 0 } = stance, { body = 0, spine = 0 } = stance.angles;
  // In a gait a squash bends the knees, so that the trunk above them keeps its pixels.
  const stride = strideOf(rig, viewed, viewing.striding ? squash : 0);
  const { drop = 0, sink = 0, sway = 0 } = stride ?? {};
  const trunk = trunkIn(
    rig,
    stride && viewing.striding ? { ...stance, squash: 0 } : stance,
    viewed,
    {
      sink,
      posed: !!stride,
    },
  );
  // A trunk that turns leaves the legs standing, whether or not the keys name them.
  const legs = stride?.legs ??
    (trunk.turn ? rig.legs.map((part) => rigid(rig, part, part.joint, 0)) : []);
  // In the air, legs that spread or fold do not lower the hips.
  const floats = viewing.striding && stance.root[1] > 0 ? stride?.bend ?? 0 : 0;
  const floor = height - drop + Math.round(stance.root[1] * height);
  const fallen = dropped ? rig.parts.filter(isHeld) : [];
  const upper = upperParts(rig, stance.stroke, viewed, trunk)
    .filter(({ part }) => !dropped || !isHeld(part))
    .map((one) => isHeld(one.part) && Math.abs(body) < LYING ? aboveFloor(rig, one, floor) : one);
  const loose = [...legs.toSorted((a, b) => a.part.name < b.part.name ? -1 : 1), ...upper];
  const core = trunk.draw(coreOf(rig, [...loose.map(({ part }) => part), ...fallen]));
  const parts = fastened(rig, loose, core, trunk.place(middleOf(rig.parts[0])));
  const { face } = rig, eye = { x: face.x + (face.width >> 1), y: face.y + (face.height >> 1) };
  const bones: Record<string, Bone> = { face: boneAt({ joint: eye, tip: eye }, trunk.place) };
  for (const part of rig.parts) bones[part.name] = boneAt(part, trunk.place);
  for (const { part, joint, knee, tip } of parts) bones[part.name] = { joint, knee, tip };
  if (isUpright(rig.plan)) {
    [bones.hand, bones.other_hand] = handBones(rig, viewed, trunk, parts, floor);
  }

  const isAsDrawn = !parts.length && !fallen.length && trunk.isAsDrawn;
  const cel = isAsDrawn ? restCel(rig) : assembled(rig, core, parts);
  // A squash or a lean may rightly run through a face, and folded legs hide behind the trunk.
  const keepsFace = rig.parts.length > 1 && Math.abs(squash) < 0.1 && !spine && !sink &&
    !viewed.angles.neck;
  const share = (1 - Math.max(0, squash)) * (stride && !viewing.striding ? 0.8 : 1);
  const head = keepsFace ? shifted(core, rounded(minus(face, trunk.place(face)))) : undefined;
  const tear = tearIn(rig, cel, { share, hidden: stance.stroke ? rig.wings : fallen, head });
  const figure = staged(rig, { cel, bones, tear }, stance, viewing, { x: sway, y: drop - floats });
  return dropped ? { ...figure, props: fallen.map((part) => falling(rig, part, dropped)) } : figure;
}

/** The trunk and all that stays on it, filled in where the loose parts lay. */
function coreOf(rig: Rig, loose: readonly Part[]): Cel {
  const names = loose.map(({ name }) => name);
  return kept(rig, ["core", names], () =>
    basePiece(
      rig,
      rig.parts.filter(({ name }) => !names.includes(name)),
      loose.filter(({ name, behind }) => /arm|held/.test(name) || !behind),
      names.some((name) => name.endsWith("leg")),
    ));
}

/** Draws in, towards the trunk, any part that has lost touch with what carries it. */
function fastened(rig: Rig, loose: readonly Placed[], core: Cel, middle: Point): Placed[] {
  const done: Placed[] = [];
  for (const one of loose) {
    const carrier = done.find(({ part }) => part.name === one.part.parent);
    const cel = carrier?.cel ?? core;
    const by = one.part.name.endsWith("leg") || touches(one.cel, cel) || !isJoined(rig, one.part)
      ? undefined
      : stepToTouch(one.cel, cel, one.joint, carrier?.tip ?? middle);
    done.push(by ? movedBy(one, by) : one);
  }
  return done;
}

/** Whether the artist drew a part on the body, and not floating beside it. */
function isJoined(rig: Rig, { name }: Part): boolean {
  const own = rig.parts.find((part) => part.name === name)!;
  return kept(rig, [name, "joined"], () => touches(pieceOf(rig, own), coreOf(rig, [own])));
}

function assembled(rig: Rig, core: Cel, parts: readonly Placed[]): Cel {
  const closed = ({ cel }: Placed): Cel => closeOutline(merged([cel]));
  // A hand is drawn over the grip.
  const layer = (behind: boolean): Cel[] =>
    parts.filter(({ part }) => part.behind === behind)
      .toSorted((a, b) => depthOf(a.part) - depthOf(b.part)).map(closed);
  // A speck that the finder gave to the wrong part would be left in the air.
  const speck = 8 * rig.unit ** 2;
  return mend(closeOutline(merged([...layer(true), core, ...layer(false)])), rig.skin, speck);
}

/** Of the parts on one side of the trunk, those with the greater number are drawn later. */
function depthOf({ name }: Part): number {
  return ["wing", "tail", "cloth", "leg", "head", "held", "arm"].findIndex((kind) =>
    name.endsWith(kind)
  );
}

/** A held thing that was let go, some `share` of the way to lying on the floor. */
function falling(rig: Rig, part: Part, share: number): Cel {
  const { height } = rig.skin, way = part.joint.x < rig.parts[0].joint.x ? -1 : 1;
  const flat = part.name === "held" ? hangOf(part) - way * 90 : way * 90;
  const at = { x: part.joint.x + way * share * height * 0.2, y: part.joint.y };
  const { cel } = rigid(rig, part, at, snapped(flat * share, SLACK.held)),
    gap = height - bottomOf(cel) - 1;
  return trim(closeOutline(merged([shifted(cel, { x: 0, y: Math.min(gap, gap * share ** 2) })])));
}

/** A lying body without the thin thing under it, such as an arm or a barrel, that would prop it up. */
function settled(cel: Cel): Cel {
  const { width, height, colors } = cel;
  const broad =
    range(0, height).findLast((y) =>
      colors.subarray(y * width, (y + 1) * width).filter(Boolean).length > width / 4
    ) ?? height;
  if (height - broad < 4) return cel;
  const rest = trim(only(cel, (i) => i < (broad + 2) * width));
  return regionsWhere(rest).length > 1 ? cel : rest;
}

/** A figure turned whole, stood on the floor, and moved to where the stance's root and its legs have it. */
function staged(
  rig: Rig,
  { cel, bones, tear }: Figure,
  { root: [forward, up], angles }: Stance,
  { plane }: Viewing,
  hips: Point,
): Figure {
  const { height } = rig.skin, turn = snapped(angles.body ?? 0, SLACK.body);
  const isFlier = rig.plan === "flier";
  // Wings change the drawing's box from frame to frame, so a flier turns about a fixed point.
  const pivot = turn ? rounded(centreOf(isFlier ? restCel(rig) : cel)) : { x: 0, y: 0 };
  const tipped = turnedWhole(cel, pivot, turn), lies = !isFlier && Math.abs(turn) === 90;
  const whole = lies && rig.parts.length > 1 ? settled(tipped) : tipped,
    sunk = height - bottomOf(whole);
  const rests = isFlier ? hips.y : turn ? sunk : Math.min(hips.y, sunk + Math.max(0, up) * height);
  // Seen head on, a step forward goes down the picture, or from behind up it, and looks shorter.
  const depth = plane === "head-on" ? (rig.view === "back" ? -0.4 : 0.4) : 0;
  const by = rounded({
    x: hips.x + (depth ? 0 : forward * height),
    y: rests + (clamp(forward, -0.3, 0.3) * depth - up) * height,
  });
  const place = (point: Point): Point => plus(plus(pivot, turned(minus(point, pivot), turn)), by);
  const placed = Object.entries(bones).map(([name, bone]) => [name, boneAt(bone!, place)]);
  return { cel: shifted(whole, by), tear, bones: Object.fromEntries(placed) };
}
