// What the Rig panel is sent: a run's rig, and the puppet acting with one that is being edited.

import { rigOf } from "../../apps/rig.ts";
import { InputError } from "../../base/errors.ts";
import { jsonText } from "../../base/files/write.ts";
import { encodeDataUrl } from "../../image/data_url.ts";
import type { Points } from "../../puppet/parts/format.ts";
import { drawMask } from "../../puppet/parts/mask.ts";
import { parseRecipe } from "../../recipe/recipe.ts";
import type { Recipe } from "../../recipe/schema.ts";
import { givenKeyframes } from "../../steps/motion/guide_option.ts";
import { puppet, withParts } from "../../steps/motion/puppet/mod.ts";
import { puppetPoses } from "../../steps/motion/puppet/perform.ts";
import type { RigFile, Sprite } from "../../steps/sprite/mod.ts";
import { checkFit } from "../../steps/sprite/parts/read_parts.ts";
import { makeStartImage } from "../../steps/start/mod.ts";
import { heldUrls, posableSprite } from "./guide.ts";
import type { RigDraft } from "./protocol.ts";
import type { Session } from "./session.ts";

/** The rig of a run's sprite: `edited`, else the run's own. It changes nothing. */
export async function rigDraftOf(
  session: Session,
  { parts, points: moved, action }: { parts?: RigFile; points?: Points; action?: string },
): Promise<RigDraft> {
  const own = await posableSprite(session, "rig"), { recipe: run } = session.run;
  if (parts) checkFit(parts, own.image, "the panel", "the run's sprite");
  // An edited rig began as the result of the other keys, so only the face is left for them to say.
  const keys = run.rig?.face && { face: run.rig.face };
  const sprite = parts ? { ...own, parts } : own, said: Recipe["rig"] = parts ? keys : run.rig;
  const recipe = { ...run, rig: moved ? { ...said, points: { ...said?.points, ...moved } } : said };
  const { rig, file, joints, points } = rigOf(sprite, recipe);
  const tried = action ? parseRecipe({ ...recipe, guide: undefined, action }) : recipe;
  const preview = await previewOf(sprite, tried).catch((error) => {
    if (!(error instanceof InputError)) throw error;
    return { frames: [], refusal: error.message };
  });
  return {
    sprite: await encodeDataUrl(sprite.image),
    mask: await encodeDataUrl(drawMask(file.rows)),
    text: jsonText(file),
    plan: rig.plan,
    doubts: rig.doubts,
    isGiven: !!own.parts,
    action: run.action ?? "",
    ...{ file, joints, points, keys, ...preview },
  };
}

async function previewOf(sprite: Sprite, recipe: Recipe): Promise<{ frames: string[] }> {
  const { start } = await puppet.make({ start: makeStartImage(sprite, recipe) }, recipe, {});
  const keyframes = await givenKeyframes(recipe.guide);
  const { frames, holds } = puppetPoses(start!, { ...withParts(recipe, sprite), keyframes });
  return { frames: await heldUrls(frames, holds) };
}
