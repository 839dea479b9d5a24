import { InputError } from "../base/errors.ts";
import { showable } from "../base/showable.ts";
import type { RunOptions } from "../comfy/server.ts";
import { parseRecipe } from "../recipe/recipe.ts";
import type { Recipe, RecipeInput } from "../recipe/schema.ts";
import type { Clip } from "../steps/motion/clip.ts";
import { readSprite } from "../steps/sprite/read_sprite.ts";
import type { Sprite } from "../steps/sprite/sprite.ts";
import type { Animation } from "../steps/verdict/mod.ts";
import { preflight } from "./preflight.ts";
import { createShare, keyOf, type Share } from "./share.ts";
import {
  makeClip,
  pickFrames,
  rasterize,
  readClip,
  redraw,
  startImage,
  wantsRedraw,
} from "./steps.ts";

/**
 * Runs the whole chain: the five steps in a row. `save()` writes the result.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * const run = await animate({ sprite: "recipes/sprites/knight.png", action: "runs" });
 * assert.equal(run.loop, true);
 * ```
 */
export async function animate(options: RecipeInput, run: RunOptions = {}): Promise<Animation> {
  const recipe = parseRecipe(options);
  await preflight(recipe, run);
  return await runChain(recipe, run, { share: createShare() });
}

/** How one run of the chain fits in among others. */
export interface Company {
  readonly share: Share;
  /** What must end before this run may send a Krea job. */
  readonly beforeRedraw?: Promise<unknown>;
}

/** `animate()` for a checked recipe, sharing its clip and its pick with other runs. */
export async function runChain(
  given: Recipe,
  run: RunOptions,
  { share, beforeRedraw }: Company,
): Promise<Animation> {
  const timing: Record<string, number> = {};
  const timed = async <T>(step: string, work: () => Promise<T>): Promise<T> => {
    const began = performance.now(), result = await work();
    timing[step] = Math.round(performance.now() - began) / 1000;
    return result;
  };
  run.signal?.throwIfAborted();
  const clip = await timed("video", () => share(keyOf(given, "clip"), () => clipOf(given, run)));
  // A shared result carries the options of the run that made it, so ours go on it again.
  const { motion, video, seed, best_of, sent } = clip.recipe!;
  const recipe = { ...given, motion, video, seed, best_of, sent };
  const picked = await timed(
    "pick",
    () => share(keyOf(recipe, "pick"), () => pickFrames(showable({ ...clip, recipe }), {}, run)),
  );
  if (wantsRedraw(recipe)) await beforeRedraw;
  const redrawn = await timed("redraw", () => redraw({ ...picked, recipe }, {}, run));
  const animation = await timed("raster", () => rasterize(redrawn, {}, run));
  return showable({ ...animation, timing });
}

/** Steps 1 and 2: the clip that a recipe asks for. */
export async function clipOf(recipe: Recipe, run: RunOptions): Promise<Clip> {
  if (recipe.video) return await readClip(recipe.video, recipe, run);
  return await makeClip(startImage(await spriteFor(recipe), recipe), {}, run);
}

/** The sprite that a recipe names. */
export async function spriteFor(recipe: Recipe): Promise<Sprite> {
  if (recipe.sprite) return await readSprite(recipe.sprite, recipe);
  throw new InputError("There is nothing to animate. Give a sprite, a recipe or a --video.");
}
