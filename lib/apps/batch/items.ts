import { dirname } from "node:path";
import { InputError } from "../../base/errors.ts";
import { readJson } from "../../base/files/read.ts";
import { parseRecipe } from "../../recipe/recipe.ts";
import type { Recipe, RecipeInput } from "../../recipe/schema.ts";
import { type Character, charactersOf, isPreset, type Manifest } from "./manifest.ts";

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

const WINDOWS_DEVICES = /^(con|prn|aux|nul|com\d|lpt\d)$/i;
/** At four bytes each, this many characters fit any file system's limit on a name. */
const LONGEST = 48;

/** A user's name as one folder that every system accepts. Letters of any script stay. */
export function folderName(name: string): string {
  const words = name.normalize("NFC").match(/[\p{L}\p{M}\p{N}_]+/gu);
  if (!words) {
    throw new InputError(`${JSON.stringify(name)} cannot name a folder. Add a letter or a digit.`);
  }
  const safe = [...words.join("-")].slice(0, LONGEST).join("");
  return WINDOWS_DEVICES.test(safe) ? `${safe}_` : safe;
}

/** Refuses names that would share a folder, also on a disk that ignores letter case. */
function refuseCollisions(names: readonly string[], what: string): void {
  for (const [folder, same] of Map.groupBy(names, (name) => folderName(name).toLowerCase())) {
    if (same.length === 1) continue;
    const list = same.map((name) => JSON.stringify(name)).join(" and ");
    throw new InputError(`The ${what} ${list} would share the folder "${folder}". Rename one.`);
  }
}
