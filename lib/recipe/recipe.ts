import { basename, dirname, relative, resolve, sep } from "node:path";
import { tellCell } from "../base/cell.ts";
import { InputError } from "../base/errors.ts";
import { readHead, readJson } from "../base/files/read.ts";
import { decodeText } from "../base/files/text.ts";
import { exists, isSameFile, jsonText, writeFiles } from "../base/files/write.ts";
import { isRecord, parseOptions, tidyKeys } from "../base/options/parse.ts";
import { toHex } from "../image/color.ts";
import { namesFile } from "../image/color_fields.ts";
import { sniffImage } from "../image/sniff.ts";
import { mapPictures } from "../steps/edit/mod.ts";
import { needsSprite } from "../steps/motion/mod.ts";
import { migrateOptions, migrateRecipe } from "./migrate.ts";
import { expandPreset, setByPreset } from "./presets.ts";
import { fromPvs } from "./pvs.ts";
import { PATH_OPTIONS, type Recipe, type RecipeInput, recipeSchema } from "./schema.ts";

/**
 * Checks a recipe and fills in its fixed defaults. Later arguments override earlier ones, and the
 * `wan` and `krea` settings merge key by key. It reads no file, so a recipe of version 1 stays at 1:
 * `loadRecipe` finishes its migration.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * assert.equal(parseRecipe({ seed: 1 }, { seed: 7 }).seed, 7);
 * ```
 */
export function parseRecipe(...layers: RecipeInput[]): Recipe {
  const merged = new Map<string, unknown>();
  for (const layer of layers) {
    // A second preset takes the place of the first, and is not mixed with it.
    if (layer?.preset) setByPreset(merged).forEach((key) => merged.delete(key));
    for (const [key, value] of Object.entries(optionsIn(layer))) {
      const earlier = merged.get(key);
      merged.set(key, isRecord(earlier) && isRecord(value) ? { ...earlier, ...value } : value);
    }
  }
  // A preset's palette is the sprite's, and a clip may come without one.
  const isBare = (merged.get("video") || merged.get("sheet")) && !merged.get("sprite");
  if (isBare && layers.every((layer) => tidied(layer).palette === undefined)) {
    merged.delete("palette");
  }
  return parseOptions(recipeSchema, Object.fromEntries(merged));
}

/**
 * A recipe of any version, checked and in today's. `folder` is the one that its paths are relative
 * to, if it was stored in one.
 */
export async function loadRecipe(given: RecipeInput, folder?: string): Promise<Recipe> {
  return await migrateRecipe(parseRecipe(folder ? resolvePaths(optionsIn(given), folder) : given));
}

function optionsIn(layer: object): Record<string, unknown> {
  return migrateOptions(expandPreset(tidied(layer)));
}

function tidied(layer: object): Record<string, unknown> {
  return tidyKeys(recipeSchema, layer) as Record<string, unknown>;
}

/**
 * Reads a recipe file, ours or one that `pvs` wrote. Its paths, written relative to the file, come
 * back absolute. If it names no sprite, video or sheet, the sprite is the `input.png` beside it.
 */
export async function readRecipe(path: string): Promise<Recipe> {
  const content = await readJson(path, "recipe"), folder = dirname(path);
  const recipe = parseOptions(recipeSchema, optionsInFile(content, path), path);
  const beside = resolve(folder, "input.png");
  const implied = !recipe.sprite && needsSprite(recipe) && await exists(beside);
  return await migrateRecipe(implied ? { ...recipe, sprite: beside } : recipe);
}

function optionsInFile(content: unknown, path: string): unknown {
  if (!isRecord(content)) return content;
  try {
    return resolvePaths(optionsIn(fromPvs(content)), dirname(path));
  } catch (cause) {
    if (!(cause instanceof InputError)) throw cause;
    throw new InputError(`In ${path}: ${cause.message}`, { cause });
  }
}

/** Whether a file is a recipe rather than a sprite: by its content, or else by its extension. */
export async function isRecipeFile(path: string): Promise<boolean> {
  const head = await readHead(path, "recipe", 1024).catch(() => new Uint8Array());
  if (sniffImage(head)) return false;
  return /\.json[c5]?$/i.test(path) || /^\s*(\{|```|\/[/*])/.test(decodeText(head));
}

/** Writes a recipe file, such as the `recipe` of an animation or of a sweep's cell. */
export async function saveRecipe(recipe: RecipeInput, path: string): Promise<void> {
  const folder = dirname(path);
  const checked = await loadRecipe(recipe);
  for (const [key, own] of filesOf(checked)) {
    if (!await isSameFile(own, path)) continue;
    throw new InputError(`${path} is the recipe's own ${key}. Save the recipe under another name.`);
  }
  await writeFiles(folder, { [basename(path)]: recipeText(checked, folder) });
  const subject = subjectText(checked);
  tellCell(`Saved the recipe${subject && ` of ${subject}`} to ${path}`);
}

/** What a recipe animates and how, such as `fox.png, “runs”`. It may be empty. */
export function subjectText({ sprite, video, sheet, effect, action }: Recipe): string {
  const file = video ?? sheet ?? sprite;
  return [file && basename(file), effect, action && `“${action}”`].filter(Boolean).join(", ");
}

/** The text of a recipe file in `folder`. Its paths are relative, so a project can move. */
export function recipeText(recipe: Recipe, folder: string): string {
  const { palette, body_palette, extra_colors } = recipe;
  const written = {
    ...recipe,
    palette: Array.isArray(palette) ? palette.map(toHex) : palette,
    body_palette: body_palette?.map(toHex),
    extra_colors: extra_colors.map(toHex),
  };
  return jsonText(inSchemaOrder(relativePaths(written, folder)));
}

/** Makes the paths in a recipe relative to `folder`, as a file there has them. */
export function relativePaths<T extends RecipeInput>(recipe: T, folder: string): T {
  return mapPaths(recipe, (path) => relative(folder, path).replaceAll(sep, "/") || ".");
}

/** A recipe with its keys in one fixed order, so that equal recipes give equal files. */
export function inSchemaOrder(recipe: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.keys(recipeSchema.shape).map((key) => [key, recipe[key]]));
}

/** Makes the paths in a recipe absolute, taking them as relative to `folder`. */
export function resolvePaths<T extends RecipeInput>(recipe: T, folder: string): T {
  return mapPaths(recipe, (path) => resolve(folder, withSlashes(path.trim())));
}

/** Whether an option with this value is a path. */
export function isPath(key: string, value: unknown): value is string {
  const meta = recipeSchema.shape[key as keyof Recipe]?.meta?.();
  return meta?.path
    ? typeof value === "string" && value.trim() !== "" &&
      !(meta.words as string[] | undefined)?.includes(value.trim())
    : ["palette", "body_palette", "extra_colors"].includes(key) && namesFile(value);
}

/** Each file that a recipe's path options name, with its option. */
export function filesOf(recipe: Recipe): [key: keyof Recipe, path: string][] {
  return PATH_OPTIONS.flatMap((key) =>
    [recipe[key]].flat().flatMap((path): [keyof Recipe, string][] =>
      isPath(key, path) ? [[key, path]] : []
    )
  );
}

/** A Windows path for any system. In `"art\new.png"`, JSON has read `\n` as a line break. */
function withSlashes(path: string): string {
  return [...path].map((letter) => {
    const escape = "bfnrt"["\b\f\n\r\t".indexOf(letter)];
    return escape ? `/${escape}` : letter === "\\" ? "/" : letter;
  }).join("");
}

/** A recipe with each of its paths changed. */
export function mapPaths<T extends RecipeInput>(recipe: T, change: (path: string) => string): T {
  const paths = Object.entries(recipe).flatMap(([key, given]): [string, unknown][] => {
    const { separator } = isPath(key, given) && recipeSchema.shape[key as keyof Recipe].meta() ||
      {};
    const value = separator === "\n" ? String(given).split(separator) : given;
    if (!Array.isArray(value) || !PATH_OPTIONS.includes(key as keyof Recipe)) {
      return isPath(key, value) ? [[key, change(value)]] : [];
    }
    return [[key, value.map((one) => isPath(key, one) ? change(one) : one)]];
  });
  // Edits that are not valid stay as they are, for the schema to refuse with its message.
  const edits = recipeSchema.shape.edits.safeParse(recipe.edits).data?.map((edit) =>
    mapPictures(edit, (source) => source.startsWith("data:") ? source : change(source))
  );
  return { ...recipe, ...Object.fromEntries(paths), ...edits && { edits } };
}
