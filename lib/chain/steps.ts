import { InputError } from "../base/errors.ts";
import type { CallOptions } from "../base/progress.ts";
import { showable } from "../base/showable.ts";
import type { RunOptions } from "../comfy/server.ts";
import { parseRecipe } from "../recipe/recipe.ts";
import type { Recipe, RecipeInput } from "../recipe/schema.ts";
import type { Clip } from "../steps/motion/clip.ts";
import { readVideoFile } from "../steps/motion/file/clip_file.ts";
import { puppetClip, puppetMargin } from "../steps/motion/puppet/puppet.ts";
import { wanClip } from "../steps/motion/wan/mod.ts";
import { select } from "../steps/pick/mod.ts";
import type { Selection } from "../steps/pick/selection.ts";
import { makeAnimation } from "../steps/raster/mod.ts";
import { redrawFrames } from "../steps/redraw/redraw_frames.ts";
import { readSprite } from "../steps/sprite/read_sprite.ts";
import type { Sprite } from "../steps/sprite/sprite.ts";
import { makeStartImage, type StartImage } from "../steps/start/mod.ts";
import type { Animation } from "../steps/verdict/mod.ts";
import { bestClip } from "./best_of.ts";
import { inherit } from "./inherit.ts";

// The five steps as users call them. Each takes any options of a recipe and hands them on, so
// options given to the first step reach the last.

/** Step 1: stands the sprite on the key colour that is least like it. */
export function startImage(sprite: Sprite, options: RecipeInput = {}): StartImage {
  return makeStartImage(sprite, parseRecipe(options));
}

/** Step 2: sets the start image in motion, with Wan if there is a server and else the puppet. */
export async function makeClip(
  start: StartImage,
  options: RecipeInput = {},
  run: RunOptions = {},
): Promise<Clip> {
  const given = inherit(start.recipe, "start", options);
  const recipe = { ...given, motion: motionOf(given, run), video: undefined };
  const make = (one: Recipe): Promise<Clip> => oneClip(start, one, run);
  if (recipe.best_of === 1) return await make(recipe);
  return await bestClip(recipe, make, async (clip) => {
    const animation = await rasterize(await pickFrames(clip, {}, run), { raster: "local" }, run);
    return animation.score.score;
  });
}

/** Where a recipe without a video gets its motion. */
export function motionOf({ motion }: Recipe, { server }: RunOptions): "wan" | "puppet" {
  return motion ?? (server ? "wan" : "puppet");
}

async function oneClip(start: StartImage, recipe: Recipe, run: RunOptions): Promise<Clip> {
  if (!recipe.action && !recipe.wan.prompt) {
    throw new InputError('Say what the sprite does, such as --action "runs", or give a --video.');
  }
  const { sprite, canvas } = start;
  if (recipe.motion === "wan") {
    // The side that suits the grid depends on the model, which may have been named only now.
    const sameModel = recipe.wan.model === start.recipe.wan.model;
    return await wanClip(sameModel ? start : makeStartImage(sprite, recipe), recipe, run);
  }
  const margin = recipe.margin ?? puppetMargin(sprite.image, canvas, recipe);
  const clip = puppetClip(makeStartImage(sprite, { ...recipe, margin }), recipe);
  return showable({ ...clip, recipe });
}

/**
 * Step 2 from a file: a GIF, animated WebP, movie or folder of frames. `options.sprite` names the
 * sprite that its first frame shows.
 */
export async function readClip(
  path: string,
  options: RecipeInput = {},
  call: CallOptions = {},
): Promise<Clip> {
  const recipe = { ...parseRecipe(options, { video: path }), motion: undefined };
  const sprite = recipe.sprite ? await readSprite(recipe.sprite, recipe) : undefined;
  return showable({ ...await readVideoFile(path, call), sprite, recipe });
}

/** Step 3: picks one period of the motion, or spreads frames over a single action. */
export async function pickFrames(
  clip: Clip,
  options: RecipeInput = {},
  call: CallOptions = {},
): Promise<Selection> {
  const recipe = inherit(clip.recipe ?? parseRecipe(), "clip", options);
  // A clip from a file gets its canvas only now.
  const { canvas, margin } = clip.start ? recipe : parseRecipe(recipe, options);
  return await select(clip, { ...recipe, canvas, margin }, call);
}

/** Step 4: has Krea draw the picked frames as pixel art. Only Wan's get that unless asked. */
export async function redraw(
  selection: Selection,
  options: RecipeInput = {},
  run: RunOptions = {},
): Promise<Selection> {
  const recipe = inherit(selection.recipe, "pick", options);
  const plain = showable({ ...selection, redrawn: undefined, recipe });
  return wantsRedraw(recipe) ? await redrawFrames(plain, recipe, run) : plain;
}

/** Whether a recipe, once its motion is settled, has Krea redraw the frames. */
export function wantsRedraw(recipe: Recipe): boolean {
  return recipe.redraw ? recipe.redraw === "krea" : recipe.motion === "wan";
}

/** Step 5: collapses the frames to the exact grid, with one palette and no backdrop. */
export async function rasterize(
  selection: Selection,
  options: RecipeInput = {},
  run: RunOptions = {},
): Promise<Animation> {
  const recipe = inherit(selection.recipe, "redraw", options);
  const skipped = wantsRedraw(recipe) && !selection.redrawn;
  return await makeAnimation(selection, skipped ? { ...recipe, redraw: "none" } : recipe, run);
}
