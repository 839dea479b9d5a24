import { InputError } from "../base/errors.ts";
import { serverSteps } from "../chain/jobs.ts";
import { withMotion } from "../chain/run_steps.ts";
import type { RunOptions } from "../comfy/server.ts";
import { isRecipeFile, parseRecipe, readRecipe, resolvePaths } from "../recipe/recipe.ts";
import { type Recipe, type RecipeInput, recipeSchema } from "../recipe/schema.ts";
import type { Context } from "./context.ts";
import { userFolder, userPath } from "./environment.ts";
import { addFlags } from "./flags.ts";
import type { Command } from "commander";

/** What a command says when the puppet stands in for Wan. */
export const PUPPET_NOTICE =
  "No ComfyUI server is named, so the built-in puppet makes the motion. " +
  "For Wan 2.2, pass --url or set COMFY_URL.";

/**
 * Gives a command the `[sprite | recipe.json]` argument and a flag for each recipe option. Returns
 * a function that makes the recipe, in which flags override the file.
 */
export function addRecipeFlags(
  command: Command,
): (input: string | undefined, context: Context) => Promise<Recipe> {
  command.argument("[input]", "A sprite, or a recipe (.json)");
  const typed = addFlags(command, recipeSchema, ["version", "sprite"]);
  return async (input, context) => {
    const flags: RecipeInput = resolvePaths(typed(), userFolder());
    if (flags.video && flags.motion) {
      throw new InputError("--video and --motion both say where the motion comes from. Drop one.");
    }
    const path = input && userPath(input);
    const base = path && await isRecipeFile(path) ? await readRecipe(path) : { sprite: path };
    const recipe = parseRecipe(flags.motion ? { ...base, video: undefined } : base, flags);
    if (context.server && recipe.motion === "puppet" && !flags.motion) {
      context.say("The recipe names the puppet as its motion. For Wan 2.2, add --motion wan.");
    }
    return withNamedServer(recipe, context);
  };
}

/**
 * A recipe that needs a server goes to ComfyUI's usual address if none is named. That must not make
 * Wan its default motion, which only a named server does.
 */
function withNamedServer(recipe: Recipe, { server }: Context): Recipe {
  return !server && needsServer(recipe) ? withMotion(recipe, {}) : recipe;
}

function needsServer(recipe: Recipe): boolean {
  return serverSteps(withMotion(recipe, {})).length > 0;
}

/** The server that some recipes run on, if any. Says so when the puppet stands in for Wan. */
export function runOptionsFor(recipes: readonly Recipe[], context: Context): RunOptions {
  if (recipes.some(needsServer)) return { ...context, server: context.needServer() };
  const open = recipes.some(({ motion, video, sprite, action }) =>
    !motion && !video && sprite && action
  );
  if (open && !context.server) context.say(PUPPET_NOTICE);
  return context;
}
