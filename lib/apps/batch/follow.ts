// A sprite that changes a little is followed as a skin, so that its videos are not bought again.

import type { RunOptions } from "../../comfy/server.ts";
import type { RunDocument } from "../../document/document.ts";
import { heldIn } from "../../document/open_run.ts";
import { isHeld, withHeld } from "../../engine/held.ts";
import { recipeOf } from "../../document/revision.ts";
import { readSprite } from "../../steps/sprite/mod.ts";
import { sameBitmap } from "../../image/bitmap.ts";
import { only } from "../../steps/step.ts";
import type { Recipe } from "../../recipe/schema.ts";
import { motionStep, needsSprite } from "../../steps/motion/mod.ts";
import { overlayOn } from "../../vision/skin/align.ts";

/** The share of their pixels that a sprite and its earlier self have in common. Another view has 0.42. */
const SMALL_CHANGE = 0.5;
/** With this much of its shape, it is the same drawing in whatever colours. */
const SAME_SHAPE = 0.97;

/**
 * A recipe that keeps the video in an item's folder, and has the manifest's sprite as its skin. There is
 * none if that would save no job, or if the sprite is now another character.
 */
export async function followingSprite(
  wanted: Recipe,
  doc: RunDocument,
  run: RunOptions,
): Promise<Recipe | undefined> {
  if (!doc.head || !wanted.sprite || wanted.skin || !needsSprite(wanted)) return undefined;
  const base = doc.baseOf(doc.head), earlier = recipeOf(doc, base, { exact: true });
  if (!earlier.sprite || !motionStep.server!.used(wanted)) return undefined;
  const [was, is] = await Promise.all(
    [earlier, wanted].map(async (one) => (await readSprite(one.sprite!, one)).image),
  );
  const { overlap, sameness } = overlayOn(was, is);
  if (sameBitmap(was, is) || sameness < SMALL_CHANGE && overlap < SAME_SHAPE) return undefined;
  const held = withHeld(run, await heldIn(doc));
  const following = {
    ...wanted,
    ...only(earlier, "sprite", "parts", "rig", "body_palette"),
    skin: wanted.sprite,
  };
  return !await isHeld(wanted, held) && await isHeld(following, held) ? following : undefined;
}
