// What the puppet knows of a frame besides its pixels: which pixel of the sprite each one shows,
// which are effects, and where the hands and the head are.

import { minBy } from "../../base/numbers.ts";
import type { Bitmap, Box, Point } from "../../image/bitmap.ts";
import { gap, plus } from "../../image/points.ts";
import { type FramePoints, type Socket, socketAt } from "../../image/reel.ts";
import { partIn, sourceX, sourceY, withPart } from "../../image/source_map.ts";
import { motionNear } from "../../vision/skin/motion.ts";
import { partMapOf, type Rig } from "../autorig/mod.ts";
import { partNumber } from "../autorig/parts.ts";
import { bitmapOf, pixelsWhere, pointOf } from "../layer.ts";
import type { Beat, Bone } from "../pose.ts";
import { hangOf } from "./bones.ts";
import { type Cel, fits, moved, renderCels, slideInto } from "./cel.ts";
import { kept } from "./placing.ts";

/** One frame of the puppet, whole and taken apart. */
export interface Dissected {
  readonly frame: Bitmap;
  readonly body: Bitmap;
  readonly effects: Bitmap;
  readonly map: Bitmap;
  readonly points: FramePoints;
}

/** Draws a beat over its shadow, which goes when the figure does. */
export function dissect(rig: Rig, beat: Beat, room: Box, shadow?: Cel): Dissected {
  const { cels, figure, shift = 0 } = beat;
  // Without a figure, as in an explosion, what is not the sprite is still the action itself.
  const isEffect = (cel: Cel): boolean => !!figure && !cel.sources.some(Boolean);
  const shows = cels.some((cel) => fits(cel, room) && cel.colors.some(Boolean));
  const all = shadow && shows ? [moved(shadow, shift), ...cels] : cels;
  const whole = renderCels(all, room);
  const bare = all.some(isEffect) ? renderCels(all.filter((cel) => !isEffect(cel)), room) : whole;
  const effects = bitmapOf({
    ...whole,
    colors: whole.colors.map((color, i) => color === bare.colors[i] ? 0 : color),
  });
  const labels = kept(rig, ["labels"], () => partMapOf(rig).map(partNumber));
  const labelled = bare.sources.map((word, i) => {
    if (!word || !bare.colors[i]) return 0;
    const source = sourceY(word) * rig.skin.width + sourceX(word);
    return partIn(word) ? word : withPart(word, labels[source] ?? 0);
  });
  const map = bitmapOf({ ...bare, colors: labelled });
  const points = pointsIn(rig, beat, room, map);
  return { frame: bitmapOf(whole), body: bitmapOf(bare), effects, map, points };
}

/** Hands are where the bones have them. Any other point goes where the pixels around it went. */
function pointsIn(rig: Rig, { figure }: Beat, room: Box, map: Bitmap): FramePoints {
  const points: Record<string, Socket> = {}, reach = Math.max(4, rig.skin.height / 5);
  for (const [name, at] of Object.entries(kept(rig, ["rest points"], () => restPoints(rig)))) {
    const motion = motionNear(map, at, reach);
    if (motion) points[name] = socketAt(motion.move(at), motion.angle);
  }
  if (!figure?.bones.hand) return points;
  const slid = slideInto(figure.cel, room);
  const corner = { x: slid.x - figure.cel.x - room.x, y: slid.y - figure.cel.y - room.y };
  const place = (at: Point, bone: Bone): Socket => socketAt(plus(at, corner), 180 - hangOf(bone));
  const { hand, other_hand, held, left_held } = figure.bones;
  return {
    ...points,
    hand: place(hand.joint, hand),
    other_hand: place(other_hand!.joint, other_hand!),
    muzzle: place(held ?? left_held ? hand.tip : hand.joint, hand),
  };
}

/** The top of the head, and the foremost pixel, which is the mouth of a body without hands. */
function restPoints({ skin, face, sideView }: Rig): Record<string, Point> {
  const drawn = pixelsWhere(skin).map((i) => pointOf(skin, i));
  const middle = { x: face.x + face.width / 2, y: face.y + face.height / 2 };
  const head = minBy(drawn, ({ x, y }) => y + 4 * Math.abs(x + 0.5 - middle.x));
  const muzzle = sideView
    ? minBy(drawn, ({ x, y }) => Math.abs(y - middle.y) - x)
    : minBy(drawn, (at) => gap(at, middle));
  return { head, hand: muzzle, muzzle };
}
