// What the Guide panel is sent: a run's keyframes, and the puppet acting any that are being edited.

import { InputError } from "../../base/errors.ts";
import { parseOptions } from "../../base/options/parse.ts";
import { readSprite } from "../../engine/steps.ts";
import { encodeDataUrl } from "../../image/data_url.ts";
import { mirror } from "../../image/geometry.ts";
import { bodyOf, keyedView } from "../../puppet/biped.ts";
import { actionOf } from "../../puppet/keyed.ts";
import { type Keyframes, keyframesSchema } from "../../puppet/keyframes/format.ts";
import { fitGuide } from "../../steps/motion/guide/lead.ts";
import { clipFileOf, spriteOf } from "../../steps/motion/mod.ts";
import { withParts } from "../../steps/motion/puppet/mod.ts";
import { facingOf, perform, performerOf, viewOf } from "../../steps/motion/puppet/perform.ts";
import type { Sprite } from "../../steps/sprite/mod.ts";
import type { GuideDraft } from "./protocol.ts";
import type { Session } from "./session.ts";

/** Where a guide begins if the puppet has no joints for the run's sentence. */
const STANDING: Keyframes = {
  version: 1,
  length: 16,
  loop: true,
  views: { side: [{ at: 0 }] },
};

/** A run's sprite, unless its motion is from a file. `what` is what it would not take then. */
export async function posableSprite(session: Session, what: string): Promise<Sprite> {
  const { recipe } = session.run;
  if (clipFileOf(recipe)) {
    throw new InputError(`This run's motion is from a file, so it takes no ${what}.`);
  }
  const clip = (await session.selection())?.clip;
  return clip && spriteOf(clip) || await readSprite(recipe.sprite!, recipe);
}

/** A guide on a run's sprite: `edited`, else the run's own, else the puppet's. It changes nothing. */
export async function draftOf(session: Session, edited?: unknown): Promise<GuideDraft> {
  const sprite = await posableSprite(session, "guide"), { image } = sprite;
  const recipe = withParts(session.run.recipe, sprite), { view: said } = recipe;
  const guide = edited ? parseOptions(keyframesSchema, edited, "the guide") : recipe.guide;
  const { rig, motion } = await fitGuide(image, { ...recipe, guide }).catch((error) => {
    if (guide) throw error;
    return fitGuide(image, { ...recipe, guide: STANDING });
  });
  const facing = facingOf(said), seen = viewOf(said), size = Math.max(image.width, image.height);
  const side = Math.ceil(size * 1.25);
  const origin = { x: (side - image.width) >> 1, y: side - image.height - Math.ceil(size / 12) };
  // The panel shows every sprite facing right, as the keys have it.
  const stage = { side, origin, seed: 0, ...performerOf(recipe) };
  const { frames, holds } = perform(image, actionOf(motion), stage);
  const urls = await Promise.all(
    frames.map((frame) => encodeDataUrl(facing === "left" ? mirror(frame) : frame)),
  );
  return {
    motion,
    view: keyedView(motion, seen),
    body: bodyOf(rig),
    side,
    origin: facing === "left" ? { ...origin, x: side - origin.x - image.width } : origin,
    frames: urls.flatMap((url, i) => Array<string>(holds[i]).fill(url)),
  };
}
