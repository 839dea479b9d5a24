// The chain step by step, as notebooks call it. Each function takes any options of a recipe and
// hands them on, so options given to the first reach the last.

import { resolve } from "node:path";
import type { CallOptions } from "../base/progress.ts";
import type { RunOptions } from "../comfy/server.ts";
import { loadRecipe, parseRecipe } from "../recipe/recipe.ts";
import { type Recipe, type RecipeInput, recipeSchema } from "../recipe/schema.ts";
import { type AnyStep, optionsFor } from "../steps/mod.ts";
import { motionStep } from "../steps/motion/mod.ts";
import { pickStep } from "../steps/pick/mod.ts";
import { rasterStep } from "../steps/raster/mod.ts";
import { redrawStep, wantsRedraw } from "../steps/redraw/mod.ts";
import { type Sprite, spriteStep } from "../steps/sprite/mod.ts";
import { readSprite as readSpriteFile, type SpriteOptions } from "../steps/sprite/read_sprite.ts";
import { makeStartImage, startStep } from "../steps/start/mod.ts";
import { verdictStep } from "../steps/verdict/mod.ts";
import { advance, evaluate, withMotion, withValue } from "./evaluate.ts";
import { changesTo, withLateOptions, withOptions } from "./late_options.ts";
import {
  type Animation,
  type Clip,
  type Result,
  resultOf,
  type Selection,
  type StartImage,
  take,
  type Taken,
} from "./results.ts";
import { givenIn, initialState, recipeOf, valuesOf, withNotes } from "./state.ts";

/**
 * Reads a sprite from an image file: at its native size, trimmed, and without a flat backdrop. An
 * image model's picture of a sprite is pixelated first. The sprite's notes say what was done.
 */
export async function readSprite(path: string, options: SpriteOptions = {}): Promise<Sprite> {
  const recipe = recipeSchema.safeParse(optionsFor(spriteStep, { ...options, sprite: path })).data;
  // Options that no recipe could hold give a sprite that cannot be read again with others.
  if (!recipe) return await readSpriteFile(path, options);
  return resultOf(
    await advance(initialState({ ...recipe, sprite: path }), spriteStep, {}),
    spriteStep,
  )!;
}

/** Step 1: stands the sprite on the key colour that is least like it. */
export function startImage(sprite: Sprite, options: RecipeInput = {}): StartImage {
  const taken = take(sprite, spriteStep), before = taken.state;
  const { late, timely } = Object.groupBy(
    Object.entries(changesTo(before, options)),
    ([key]) => key in spriteStep.options && !givenIn(before) ? "late" : "timely",
  );
  const { sprite: named, ...postponed }: Partial<Recipe> = Object.fromEntries(late ?? []);
  const state = withOptions(before, Object.fromEntries(timely ?? []));
  // The sprite in hand wins over a recipe that was written for another file.
  const sameFile = !named || resolve(named) === resolve(before.asked.sprite!);
  const keys = sameFile ? Object.keys(postponed) : [];
  const notes = keys.map((key) =>
    `${key} applies from the next step on. To see it here, give it to readSprite().`
  );
  const made = makeStartImage(valuesOf(state).sprite!, recipeOf(state));
  const after = withNotes(withValue(state, startStep, made), notes);
  return resultOf({ ...after, postponed: sameFile ? postponed : undefined }, startStep, taken);
}

/** Step 2: sets the start image in motion, with Wan if there is a server and else the puppet. */
export async function makeClip(
  start: StartImage,
  options: RecipeInput = {},
  run: RunOptions = {},
): Promise<Clip> {
  const taken = take(start, startStep), { postponed, ...state } = taken.state;
  const changes = { ...postponed, ...changesTo(state, options) };
  // A video that an earlier step was told of is no reason to ignore the start image.
  const { motion, video, sheet } = withMotion(
    { ...recipeOf(state), video: undefined, sheet: undefined, ...changes },
    run,
  );
  const decided = { ...taken, state: withOptions(state, { motion, video, sheet }) };
  return await goOn(decided, motionStep, motionStep, changes, run);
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
  return await evaluate(await loadRecipe(parseRecipe(options, { video: path })), motionStep, call);
}

/** Step 2 from an image model's sprite sheet: its figures in reading order, laid over each other. */
export async function readSheet(
  path: string,
  options: RecipeInput = {},
  call: CallOptions = {},
): Promise<Clip> {
  return await evaluate(await loadRecipe(parseRecipe(options, { sheet: path })), motionStep, call);
}

/** Step 3: picks one period of the motion, or spreads frames over a single action. */
export async function pickFrames(
  clip: Clip,
  options: RecipeInput = {},
  call: CallOptions = {},
): Promise<Selection> {
  const taken = take(clip, motionStep);
  return await goOn(taken, pickStep, pickStep, changesTo(taken.state, options), call);
}

/** Step 4: has Krea draw the picked frames as pixel art. Only Wan's get that unless asked. */
export async function redraw(
  selection: Selection,
  options: RecipeInput = {},
  run: RunOptions = {},
): Promise<Selection> {
  const taken = take(selection, pickStep);
  return await goOn(taken, redrawStep, redrawStep, changesTo(taken.state, options), run);
}

/** Step 5: collapses the frames to the exact grid, with one palette and no backdrop. */
export async function rasterize(
  selection: Selection,
  options: RecipeInput = {},
  run: RunOptions = {},
): Promise<Animation> {
  const taken = take(selection, selection.redrawn ? redrawStep : pickStep);
  let { state } = taken;
  // The caller left step 4 out, so the recipe must leave it out too.
  if (!selection.redrawn && wantsRedraw(recipeOf(state))) {
    state = { ...state, settled: { ...state.settled, redraw: "none" } };
  }
  return await goOn({ ...taken, state }, rasterStep, verdictStep, changesTo(state, options), run);
}

/** Runs the steps from `next` to `last`, after any earlier ones that `changes` make stale. */
async function goOn<Step extends AnyStep>(
  from: Taken,
  next: AnyStep,
  last: Step,
  changes: Partial<Recipe>,
  run: RunOptions,
): Promise<Result<Step>> {
  const { state, notes } = await withLateOptions(from.state, next, changes, run);
  return resultOf(withNotes(await advance(state, last, run), notes), last, from);
}
