import { basename, dirname } from "node:path";
import { InputError } from "../../base/errors.ts";
import { readJson } from "../../base/files/read.ts";
import { BATCH, EXPORT_FOLDER } from "../../document/character.ts";
import { type Direction, mirrorOf } from "../../image/direction.ts";
import { lendsSettings } from "../../puppet/vocabulary.ts";
import { parseRecipe } from "../../recipe/recipe.ts";
import type { Recipe, RecipeInput } from "../../recipe/schema.ts";
import type { Edit } from "../../steps/edit/mod.ts";
import { needsSprite } from "../../steps/motion/mod.ts";
import { DRAWINGS } from "../../steps/sprite/mod.ts";
import { mergeFacings, MIRROR, VIEWS } from "./directions.ts";
import { type Character, charactersOf, type Manifest } from "./manifest.ts";
import { changesOf, withPictures } from "./variants.ts";

/** One character doing one action. */
export interface Item {
  readonly character: string;
  readonly action: string;
  /** `character/action`, made safe, inside the batch's folder. */
  readonly folder: string;
  readonly recipe: Recipe;
}

/** An item, with its place among its character's others. */
export interface CastItem extends Item {
  readonly model: Model;
  /** For one direction of an action. Then `action` ends in the direction, and `of` does not. */
  readonly facing?: { readonly direction: Direction; readonly of: string };
  /** For a mirror or a variant: the folder of the item that it is made from, and how. */
  readonly derived?: { readonly from: string; readonly change: Edit };
  /** Whether the manifest or a flag names its palette, and not merely its preset. */
  readonly ownPalette: boolean;
}

/** What a character looks like whatever it does. All its items share one of these. */
export interface Model {
  readonly folder: string;
  /** Its options without any action's. */
  readonly recipe: Recipe;
  /** The same for each of its sprites: one, one for each drawn direction, or none. */
  readonly sprites: readonly Recipe[];
}

/**
 * The items of a manifest or of its file. Any mistake in it is an `InputError`. `folder` is the
 * batch's, where a character's colours may be known already.
 */
export async function readItems(
  manifest: string | Manifest,
  overrides: RecipeInput = {},
  folder?: string,
): Promise<CastItem[]> {
  parseRecipe(overrides);
  if (typeof manifest !== "string") {
    return await castOf(charactersOf(manifest, "."), overrides, folder);
  }
  const content = await readJson(manifest, "manifest");
  return await within(
    manifest,
    () => castOf(charactersOf(content, dirname(manifest)), overrides, folder),
  );
}

async function castOf(
  characters: readonly Character[],
  overrides: RecipeInput,
  root?: string,
): Promise<CastItem[]> {
  refuseCollisions(
    characters.flatMap(({ name, variants }) => [name, ...variants.map(([v]) => `${name}-${v}`)]),
    characters.some(({ variants }) => variants.length) ? "characters and variants" : "characters",
  );
  const cast: CastItem[] = [];
  for (const character of characters) {
    const items = await itemsOf(character, overrides);
    cast.push(...items);
    for (const [variant, given] of character.variants) {
      const name = `${character.name}-${variant}`;
      const changes = await within(name, () => changesOf(given, items, root));
      cast.push(...items.map((item, i) => ({
        ...item,
        character: name,
        folder: `${folderName(name)}/${basename(item.folder)}`,
        derived: { from: item.folder, change: changes[i] },
      })));
    }
  }
  return cast;
}

async function itemsOf(one: Character, overrides: RecipeInput): Promise<CastItem[]> {
  const { name: character, defaults, own, actions } = one;
  const model = await within(character, () => modelOf(one, overrides));
  refuseCollisions(actions.map(([name]) => name), "actions");
  const items: CastItem[] = [], hold = await within(character, () => withPictures(one.held));
  for (const [action, layers] of actions) {
    const home = `${model.folder}/${folderName(action)}`;
    const written = [own, ...layers].map(({ options }) => options);
    const itemWith = (particular: RecipeInput): CastItem => {
      const all = [defaults, ...written, particular, overrides];
      const ownPalette = all.some(({ palette }) => palette);
      const recipe = recipeOf(action, all);
      if (hold.length && !recipe.effect) {
        recipe.edits = [...recipe.edits ?? [], { hold, id: BATCH }];
      }
      return { character, action, folder: home, recipe, model, ownPalette };
    };
    const made = await within(`${character}/${action}`, (): CastItem[] => {
      if (folderName(action).toLowerCase() === EXPORT_FOLDER) {
        throw new InputError(`The folder "${EXPORT_FOLDER}" holds exports. Rename the action.`);
      }
      const given = [own, ...layers].flatMap(({ facings }) => facings ? [facings] : []);
      if (!given.length) return [itemWith({})];
      refuseOneView(
        [...written, overrides],
        own.facings ? ["sprite", "video", "sheet"] : ["video", "sheet"],
      );
      const facings = mergeFacings(given);
      return [...facings].map(([direction, options]) => {
        const drawn = options === MIRROR ? mirrorOf(direction) : direction;
        return {
          ...itemWith({ view: VIEWS[drawn], ...facings.get(drawn) as RecipeInput }),
          action: `${action}-${direction}`,
          folder: `${home}-${direction}`,
          facing: { direction, of: action },
          ...options === MIRROR &&
            { derived: { from: `${home}-${drawn}`, change: { flip: true } } },
        };
      });
    });
    items.push(...made);
  }
  const folders = new Map(items.map(({ action, folder }) => [action, basename(folder)]));
  refuseCollisions(items.map(({ action }) => action), "actions", (name) => folders.get(name)!);
  return items;
}

function modelOf({ name, defaults, own }: Character, overrides: RecipeInput): Model {
  const recipeWith = (more: RecipeInput): Recipe =>
    parseRecipe(defaults, own.options, more, overrides);
  const drawn = [...own.facings?.values() ?? [{}]].filter((options) => options !== MIRROR);
  const sprites = drawn.map(recipeWith).filter(({ sprite }) => sprite);
  return { folder: folderName(name), recipe: recipeWith({}), sprites };
}

/** Refuses what can show only one direction, where there are several. */
function refuseOneView(layers: readonly RecipeInput[], files: readonly string[]): void {
  const key = [...files, "view"].find((key) =>
    layers.some((layer) => layer[key as keyof RecipeInput])
  );
  if (!key) return;
  throw new InputError(
    `One "${key}" cannot serve every direction. Leave it out, or give it under "directions", ` +
      `as in "east": {"${key}": ...}.`,
  );
}

/** The preset goes below every layer, so that whatever the user wrote wins over it. */
function recipeOf(name: string, layers: readonly RecipeInput[]): Recipe {
  const described = layers.some((layer) => layer.action || layer.to || !needsSprite(layer));

  const preset = layers.findLast((layer) => layer.preset)?.preset ??
    (!described || lendsSettings(name) ? name : undefined);
  const recipe = parseRecipe({ preset }, ...layers.map(({ preset: _, ...rest }) => rest));
  // An effect among a character's actions takes nothing of its drawings.
  if (recipe.effect) {
    for (const key of ["sprite", "skin", "points", ...DRAWINGS] as const) delete recipe[key];
  }
  if (recipe.sprite || !needsSprite(recipe)) return recipe;
  throw new InputError('There is nothing to animate. Give the character a "sprite".');
}

async function within<T>(where: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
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
export function refuseCollisions(
  names: readonly string[],
  what: string,
  folderOf = folderName,
): void {
  for (const [folder, same] of Map.groupBy(names, (name) => folderOf(name).toLowerCase())) {
    if (same.length === 1) continue;
    const list = same.map((name) => JSON.stringify(name)).join(" and ");
    throw new InputError(`The ${what} ${list} would share the folder "${folder}". Rename one.`);
  }
}
