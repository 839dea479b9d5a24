// Fits a guide to a sprite, and lays it out as the clip of skeletons that leads the model.

import { InputError } from "../../../base/errors.ts";
import { range } from "../../../base/numbers.ts";
import type { Bitmap, Point } from "../../../image/bitmap.ts";
import { defaultSide, placeSprite, type StartImage } from "../../start/mod.ts";
import { mapSkeleton, type Skeleton } from "../../../puppet/keyframes/body.ts";
import type { Key, Keyframes } from "../../../puppet/keyframes/format.ts";
import { givenKeyframes } from "../guide_option.ts";
import {
  bodyOf,
  keyedView,
  requireWalker,
  restSkeleton,
  skeletonsOf,
} from "../../../puppet/biped.ts";
import { handed } from "../../../puppet/keyed.ts";
import { withParts } from "../puppet/mod.ts";
import { type BodyWords, facingOf, performerOf, rigFor, viewOf } from "../puppet/perform.ts";
import type { Rig } from "../../../puppet/autorig/mod.ts";
import { readSentence } from "../../../puppet/sentence.ts";
import type { GuideOptions } from "./mod.ts";
import { drawKeypoints, keypointsOf } from "./openpose.ts";

/** Frames from the sprite's own pose to the guide's first: one step of Wan's latent. */
export const LEAD_IN = 4;

/** The smallest side, in pixels, that the makers of Fun Control list. */
const LEAST_SIDE = 512;

/** What the model is given. */
export interface Lead {
  readonly motion: Keyframes;
  /** Its keys for the sprite's view. */
  readonly keys: readonly Key[];
  /** The start image, with room for the motion. */
  readonly start: StartImage;
  /** One picture for each frame of the video. The motion begins at `LEAD_IN`. */
  readonly pictures: readonly Bitmap[];
}

type Fitting = Pick<GuideOptions, "guide"> & BodyWords;

/** A sprite's rig, which must walk, and the motion that the option `guide` gives it. */
export async function fitGuide(
  sprite: Bitmap,
  options: Fitting,
): Promise<{ rig: Rig; motion: Keyframes }> {
  const given = await givenKeyframes(options.guide);
  const rig = rigFor(sprite, performerOf(options));
  requireWalker(rig, true);
  return { rig, motion: handed(rig, given ?? puppetKeyframes(rig, options.action ?? "")) };
}

function puppetKeyframes(rig: Rig, sentence: string): Keyframes {
  const advice = "Give --guide a keyframe file, such as a copy of recipes/guides/march.json.";
  const { action, manner } = readSentence(sentence, advice);
  const keyed = action.keyframes?.(rig, manner);
  if (keyed) return keyed;
  throw new InputError(
    `The puppet acts "${action.name}" without its joints, so it has no skeleton to give. ${advice}`,
  );
}

/** The skeletons for a start image. The video is `length` frames long, or as long as they need. */
export async function leadOf(given: StartImage, options: GuideOptions): Promise<Lead> {
  const { image } = given.sprite;
  const { rig, motion } = await fitGuide(image, withParts(options, given.sprite));
  const view = viewOf(options.view), mirrored = facingOf(options.view) === "left";
  const body = bodyOf(rig), rest = restSkeleton(rig), played = skeletonsOf(rig, motion, view);
  const length = Math.max(options.length, 4 * Math.ceil((LEAD_IN + played.length - 1) / 4) + 1);
  const skeletons = range(-LEAD_IN, length - LEAD_IN).map((t) =>
    t < 0
      ? between(rest, played[0], 1 + t / LEAD_IN)
      : played[motion.loop ? t % played.length : Math.min(t, played.length - 1)]
  );
  const margin = options.margin ?? marginFor(given, rest, played);
  const side = options.side ?? defaultSide(given.canvas + 2 * margin, 16, LEAST_SIDE);
  const start = placeSprite(given, margin, side), cell = side / start.grid;
  const place = ({ x, y }: Point): Point => ({
    x: (start.at.x + (mirrored ? image.width - x : x)) * cell,
    y: (start.at.y + y) * cell,
  });
  const pictures = skeletons.map((skeleton) =>
    drawKeypoints(keypointsOf(skeleton, body, view, mirrored).map((at) => at && place(at)), side)
  );
  return { motion, keys: motion.views[keyedView(motion, view)]!, start, pictures };
}

function between(from: Skeleton, to: Skeleton, share: number): Skeleton {
  return mapSkeleton(from, ({ x, y }, name) => ({
    x: x + (to[name].x - x) * share,
    y: y + (to[name].y - y) * share,
  }));
}

/** The margin that holds every joint, and the whole sprite wherever its head is carried. */
function marginFor(start: StartImage, rest: Skeleton, played: readonly Skeleton[]): number {
  const { canvas, at, margin, sprite: { image: { width } } } = start;
  const beside = (canvas - width) / 2, above = at.y - margin;
  const overs = played.flatMap((skeleton) => [
    Math.abs(skeleton.head.x - rest.head.x) - beside,
    rest.head.y - skeleton.head.y - above,
    ...Object.values(skeleton).flatMap(({ x, y }) => [-x - beside, x - width - beside, -y - above]),
  ]);
  const over = Math.round(Math.max(...overs));
  return over > 0 ? over + 1 : 0;
}
