import { dirname } from "node:path";
import { InputError } from "../../base/errors.ts";
import { readJson } from "../../base/files/read.ts";
import { parseRecipe } from "../../recipe/recipe.ts";
import type { Recipe, RecipeInput } from "../../recipe/schema.ts";
import { type Character, charactersOf, isPreset, type Manifest } from "./manifest.ts";
import { folderName, refuseCollisions } from "./names.ts";

/** The folder, beside a character's actions, that holds its exports. */
export const EXPORT_FOLDER = "export";

/** One character doing one action. */
export interface Item {
  readonly character: string;
  readonly action: string;
  /** `character/action`, made safe, inside the batch's folder. */
  readonly folder: string;
  readonly recipe: Recipe;
}

/** The items of a manifest or of its file. Any mistake in it is an `InputError`. */
export async function readItems(
  manifest: string | Manifest,
  overrides: RecipeInput = {},
): Promise<Item[]> {
  parseRecipe(overrides);
  if (typeof manifest !== "string") return itemsOf(charactersOf(manifest, "."), overrides);
  const content = await readJson(manifest, "manifest");
  return within(manifest, () => itemsOf(charactersOf(content, dirname(manifest)), overrides));
}

function itemsOf(characters: readonly Character[], overrides: RecipeInput): Item[] {
  refuseCollisions(characters.map(({ name }) => name), "characters");
  return characters.flatMap(({ name: character, layers, actions }) => {
    refuseCollisions(actions.map(([name]) => name), "actions");
    return actions.map(([action, own]) =>
      within(`${character}/${action}`, () => {
        if (folderName(action).toLowerCase() === EXPORT_FOLDER) {
          throw new InputError(`The folder "${EXPORT_FOLDER}" holds exports. Rename the action.`);
        }
        const recipe = recipeOf(action, [...layers, ...own, overrides]);
        const folder = `${folderName(character)}/${folderName(action)}`;
        return { character, action, folder, recipe };
      })
    );
  });
}

/** The preset goes below every layer, so that whatever the user wrote wins over it. */
function recipeOf(name: string, layers: readonly RecipeInput[]): Recipe {
  const described = layers.some(({ action, video }) => action || video);
  const preset = layers.findLast((layer) => layer.preset)?.preset ??
    (isPreset(name) || !described ? name : undefined);
  const recipe = parseRecipe({ preset }, ...layers.map(({ preset: _, ...rest }) => rest));
  if (recipe.sprite || recipe.video) return recipe;
  throw new InputError('There is nothing to animate. Give the character a "sprite".');
}

function within<T>(where: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    if (!(cause instanceof InputError)) throw cause;
    const { message } = cause;
    const rest = message.startsWith("In ") ? `, ${message.slice(3)}` : `: ${message}`;
    throw new InputError(`In ${where}${rest}`, { cause });
  }
}
