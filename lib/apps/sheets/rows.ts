// A sheet whose rows are a character's actions or directions. Each row is a run of its own, and all
// are read against the whole sheet, so they share one grid, palette and pivot.

import { join } from "node:path";
import { InputError } from "../../base/errors.ts";
import { readRecord } from "../../base/files/ledger.ts";
import { isRecord } from "../../base/options/parse.ts";
import { count } from "../../base/phrases.ts";
import type { RunOptions } from "../../comfy/server.ts";
import { animate } from "../../engine/animate.ts";
import { evaluate } from "../../engine/evaluate.ts";
import type { Animation } from "../../engine/results.ts";
import { presetNamed } from "../../recipe/presets.ts";
import { loadRecipe } from "../../recipe/recipe.ts";
import type { Recipe, RecipeInput } from "../../recipe/schema.ts";
import { motionStep, namedRows } from "../../steps/motion/mod.ts";
import { refuseCollisions } from "../batch/items.ts";

/**
 * The recipe of each row that `rows` names. A row that is called like a preset, such as `jump` or
 * `jump-east`, plays as that does, unless the recipe has a mode.
 */
export async function rowRecipes(
  { rows, ...recipe }: Recipe,
  run: RunOptions = {},
): Promise<Map<string, Recipe>> {
  if (!recipe.sheet || !rows) {
    throw new InputError("--rows names the rows of a --sheet. Give both.");
  }
  const lone = (["pick", "sheet_row", "name", "edits"] as const).find((key) =>
    recipe[key] !== undefined
  );
  if (lone) {
    throw new InputError(`${lone} is for one animation, and --rows makes several. Drop one.`);
  }
  const named = namedRows(rows);
  refuseCollisions(named.map(([name]) => name), "rows");
  const found =
    (await evaluate({ ...recipe, polish: undefined }, motionStep, run)).motion.sheet!.rows;
  if (found.length !== rows.length) {
    throw new InputError(
      `${recipe.sheet} has ${count(found.length, "row")}, with ` +
        `${found.map(({ figures }) => figures.length).join(",")} figures, and --rows names ` +
        `${rows.length}. Give each a name, or - to skip it.`,
    );
  }
  return new Map(named.map(([name, sheet_row]) => {
    const mode = recipe.mode ?? presetNamed(name)?.mode;
    return [name, { ...recipe, sheet_row, mode }];
  }));
}

/** A note on the rows in a folder that an earlier call made, and that were not `made` again. */
export async function otherRowsNote(folder: string, made: readonly string[]): Promise<string[]> {
  const others: string[] = [];
  for await (const { name } of Deno.readDir(folder)) {
    const recipe = !made.includes(join(folder, name)) &&
      await readRecord(join(folder, name), "recipe.json");
    if (isRecord(recipe) && "sheet_row" in recipe) others.push(name);
  }
  const names = others.sort().join(", ");
  return names ? [`${folder} still has earlier rows, which may not match these: ${names}.`] : [];
}

/** Each row of `options.sheet` as an animation, by its name in `options.rows`. */
export async function animateRows(
  options: RecipeInput,
  run: RunOptions = {},
): Promise<Record<string, Animation>> {
  const made: [string, Animation][] = [];
  for (const [name, recipe] of await rowRecipes(await loadRecipe(options), run)) {
    made.push([name, await animate(recipe, run)]);
  }
  return Object.fromEntries(made);
}
