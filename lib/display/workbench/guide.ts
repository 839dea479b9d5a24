// What the Guide panel is sent: a run's keyframes, and the puppet acting any that are being edited.

import { InputError } from "../../base/errors.ts";
import { parseOptions } from "../../base/options/parse.ts";
import { readSprite } from "../../engine/steps.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import { encodeDataUrl } from "../../image/data_url.ts";
import { longerSide, mirror } from "../../image/geometry.ts";
import { bodyOf, drawnSkeleton, keyedView, unseenLimbs } from "../../puppet/biped.ts";
import { actionOf } from "../../puppet/keyed.ts";
import { type Skeleton, skeletonOf } from "../../puppet/keyframes/body.ts";
import { keyframesSchema } from "../../puppet/keyframes/format.ts";
import { begunFrom, blankGuide } from "../../puppet/keyframes/timeline.ts";
import { fitGuide } from "../../steps/motion/guide/lead.ts";
import { clipFileOf, spriteOf } from "../../steps/motion/mod.ts";
import { withParts } from "../../steps/motion/puppet/mod.ts";
import {
  facingOf,
  marginFor,
  perform,
  performerOf,
  viewOf,
} from "../../steps/motion/puppet/perform.ts";
import type { Sprite } from "../../steps/sprite/mod.ts";
import type { GuideDraft } from "./protocol.ts";
import type { Session } from "./session.ts";

/** A preview is asked for on every move of a drag, so the sprite is read once for each base. */
const sprites = new WeakMap<Session, { base: string; sprite: Sprite }>();

/** A run's sprite, unless its motion is from a file. `what` is what it would not take then. */
export async function posableSprite(session: Session, what: string): Promise<Sprite> {
  const { recipe } = session.run, { base } = session.doc.head!, known = sprites.get(session);
  if (known?.base === base) return known.sprite;
  if (clipFileOf(recipe)) {
    throw new InputError(`This run's motion is from a file, so it takes no ${what}.`);
  }
  const clip = (await session.selection())?.clip;
  const sprite = clip && spriteOf(clip) || await readSprite(recipe.sprite!, recipe);
  sprites.set(session, { base, sprite });
  return sprite;
}

/** A guide on a run's sprite: `edited`, else the run's own, else the puppet's. It changes nothing. */
export async function guideDraftOf(session: Session, edited?: unknown): Promise<GuideDraft> {
  const sprite = await posableSprite(session, "guide"), { image } = sprite;
  const recipe = withParts(session.run.recipe, sprite), { view: said } = recipe;
  const guide = edited ? parseOptions(keyframesSchema, edited, "the guide") : recipe.guide;
  const facing = facingOf(said), seen = viewOf(said), size = longerSide(image);
  const blank = blankGuide(seen), performer = performerOf(recipe);
  const { rig, motion: fitted } = await fitGuide(image, { ...recipe, guide }).catch((error) => {
    if (guide && guide !== "puppet") throw error;
    // The puppet has no joints for this sentence.
    return fitGuide(image, { ...recipe, guide: blank });
  });
  const motion = guide && guide !== "puppet" ? fitted : begunFrom(fitted),
    action = actionOf(motion);
  // The room grows in large steps, so that the picture seldom shifts under a drag.
  const step = Math.ceil(size / 5);
  const side = size +
    2 * step * Math.max(1, Math.ceil(marginFor(image, action, size, performer) / step));
  const origin = { x: (side - image.width) >> 1, y: side - image.height - Math.ceil(size / 8) };
  const { frames, holds, beats } = perform(image, action, { side, origin, seed: 0, ...performer });
  const view = keyedView(motion, seen), body = bodyOf(rig);
  const skeletons = beats.flatMap(({ figure, stance, hold }) =>
    Array<Skeleton>(hold).fill(drawnSkeleton(rig, figure!, skeletonOf(body, stance!, view)))
  );
  // The panel shows every sprite facing right, as the keys have it.
  const urls = await heldUrls(facing === "left" ? frames.map(mirror) : frames, holds);
  return {
    motion,
    view,
    body,
    blank,
    skeletons,
    unseen: unseenLimbs(rig),
    side,
    origin: facing === "left" ? { ...origin, x: side - origin.x - image.width } : origin,
    frames: urls,
  };
}

/** Poses as `data:` URLs, each repeated for the frames that it is held. */
export async function heldUrls(
  poses: readonly Bitmap[],
  holds: readonly number[],
): Promise<string[]> {
  const urls = await Promise.all(poses.map(encodeDataUrl));
  return urls.flatMap((url, i) => Array<string>(holds[i]).fill(url));
}
