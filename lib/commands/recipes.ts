// How a command's arguments become a recipe, and which server that runs on.
import { fileURLToPath } from "node:url";
import { InputError } from "../base/errors.ts";
import type { RunOptions } from "../comfy/server.ts";
import { readRecipe } from "../document/open_run.ts";
import { withMotion } from "../engine/evaluate.ts";
import { serverSteps } from "../engine/jobs.ts";
import { isRecipeFile, parseRecipe } from "../recipe/recipe.ts";
import type { Recipe, RecipeInput } from "../recipe/schema.ts";
import { clipFileOf, needsSprite } from "../steps/motion/mod.ts";
import { type Context, optional } from "./command.ts";

/** What a command says when the puppet stands in for Wan. */
export const PUPPET_NOTICE =
  "No ComfyUI server is named, so the built-in puppet makes the motion. " +
  "For Wan 2.2, pass --url or set COMFY_URL.";

/** The argument that `recipeFrom` starts from. */
export const INPUT = optional("file", "A sprite, or a recipe (.json)");

/** The recipe for a sprite or a recipe file, with `options` over it. */
export async function recipeFrom(
  input: string | undefined,
  options: RecipeInput,
  context: Context,
): Promise<Recipe> {
  if (options.motion && (clipFileOf(options) || options.effect && options.motion !== "puppet")) {
    const flag = options.video ? "--video" : options.sheet ? "--sheet" : "--effect";
    throw new InputError(`${flag} and --motion both say where the motion comes from. Drop one.`);
  }
  const isFile = input && await isRecipeFile(input);
  if (input && !isFile && options.sprite) {
    throw new InputError(`${input} is no recipe, and the sprite is named already. Drop one.`);
  }
  if (options.effect && input && !isFile) {
    throw new InputError(`--effect needs no sprite. Leave out ${input}.`);
  }
  const base = isFile ? await readRecipe(input) : { sprite: input };
  const replaced = options.motion || clipFileOf(options)
    ? { video: undefined, sheet: undefined }
    : {};
  const recipe = parseRecipe({ ...base, ...replaced }, options);
  // A recipe file may imply a sprite that it does not name.
  await context.paths.options({ sprite: recipe.sprite, video: recipe.video, sheet: recipe.sheet });
  if (context.server && recipe.motion === "puppet" && !options.motion) {
    context.say("The recipe names the puppet as its motion. For Wan 2.2, add --motion wan.");
  }
  // A recipe that needs a server goes to ComfyUI's usual address if none is named. That must not
  // make Wan its default motion, which only a named server does.
  return !context.server && needsServer(recipe) ? withMotion(recipe, {}) : recipe;
}

function needsServer(recipe: Recipe): boolean {
  return serverSteps(withMotion(recipe, {})).length > 0;
}

/** The server that some recipes run on, if any. Says so when the puppet stands in for Wan. */
export function runOptionsFor(recipes: readonly Recipe[], context: Context): RunOptions {
  if (recipes.some(needsServer)) return context.withServer();
  const motionUnset = recipes.some((recipe) =>
    !recipe.motion && needsSprite(recipe) && recipe.sprite && recipe.action
  );
  if (motionUnset && !context.server) context.say(PUPPET_NOTICE);
  return context;
}

/** The running knight, for commands that need no sprite of the user's. */
export function exampleRecipe(): Promise<Recipe> {
  return readRecipe(fileURLToPath(import.meta.resolve("../../recipes/knight-run.json")));
}
