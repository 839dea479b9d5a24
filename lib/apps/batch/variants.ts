import { join } from "node:path";
import { z } from "zod";
import { InputError } from "../../base/errors.ts";
import { readRecord } from "../../base/files/ledger.ts";
import { readBytes } from "../../base/files/read.ts";
import { minBy } from "../../base/numbers.ts";
import { text } from "../../base/options/fields.ts";
import { entriesAsWritten, isRecord, parseOptions } from "../../base/options/parse.ts";
import { META, type Meta } from "../../document/meta.ts";
import {
  type Bitmap,
  colorsOf,
  packedPixels,
  unpackColor,
  zeroTransparent,
} from "../../image/bitmap.ts";
import { decodeImage } from "../../image/codec.ts";
import { distance, parseColors, type Rgb, toHex } from "../../image/color.ts";
import { colors } from "../../image/color_fields.ts";
import { encodeDataUrl } from "../../image/data_url.ts";
import { resolvePaths } from "../../recipe/recipe.ts";
import type { Recipe } from "../../recipe/schema.ts";
import { LEAST_OVERLAP } from "../../steps/dress/mod.ts";
import { type Edit, heldSchema } from "../../steps/edit/mod.ts";
import { readSprite } from "../../steps/sprite/read_sprite.ts";
import { recoloring } from "../../vision/raster/recolor.ts";
import { overlayOn } from "../../vision/skin/align.ts";
import type { CastItem, Model } from "./items.ts";
import { hasOwnSprite, makeLook, readLook } from "./look.ts";

/** Colours and what they become, all at once. */
type Swaps = Readonly<Record<string, string>>;

/** Things that hang on points. */
export type Hold = NonNullable<Edit["hold"]>;

/** How a variant differs from its character. */
export interface Variant {
  readonly swaps?: Swaps;
  /** Repainted copies of the sprite: one, or one for each drawn direction. */
  readonly skins?: readonly string[];
  readonly held?: Hold;
}

/** Checks things by their names. A path is taken as relative to `folder`. */
export function parseHeld(given: unknown, folder: string, where: string, baked?: boolean): Hold {
  if (!isRecord(given)) {
    throw new InputError(`${where} must be an object such as {"sword": "sword.png"}.`);
  }
  return entriesAsWritten(given).map(([name, value]) => {
    const written = typeof value === "string" ? { picture: value } : value;
    const thing = parseOptions(heldSchema, written, `${where}.${name}`);
    const picture = resolvePaths({ sprite: thing.picture }, folder).sprite;
    return { name, baked, ...thing, picture };
  });
}

/** Things that hold their pictures themselves, so that a changed file is a changed manifest. */
export function withPictures(things: Hold): Promise<Hold> {
  return Promise.all(things.map(async (thing) => {
    const image = await decodeImage(await readBytes(thing.picture, "picture"), thing.picture);
    return { ...thing, picture: await encodeDataUrl(zeroTransparent(image)) };
  }));
}

const outfitSchema = z.strictObject({
  skin: z.union(
    [text(), z.array(text())],
    "must be a file, or a list with one for each drawn direction",
  ).optional(),
  held: z.unknown().optional(),
});

/** Checks a variant as it is written. A path is taken as relative to `folder`. */
export function parseVariant(given: unknown, folder: string, where: string): Variant {
  if (typeof given === "string" && given.trim()) given = { skin: given };
  if (!isRecord(given) || !Object.keys(given).length) {
    throw new InputError(
      `${where} must be a repainted copy of the sprite, or colours such as {"#3050a0": "#a03030"}.`,
    );
  }
  if ("skin" in given || "held" in given) {
    const { skin, held } = parseOptions(outfitSchema, given, where);
    return {
      skins: skin === undefined
        ? undefined
        : [skin].flat().map((sprite) => resolvePaths({ sprite }, folder).sprite),
      held: held === undefined ? undefined : parseHeld(held, folder, `${where}.held`, true),
    };
  }
  const hexOf = (value: unknown): string => {
    const found = colors().safeParse(value).data;
    if (found?.length === 1) return toHex(found[0]);
    throw new InputError(`In ${where}: ${JSON.stringify(value)} is no colour. Write #rrggbb.`);
  };
  const swaps: Record<string, string> = {};
  for (const [from, to] of Object.entries(given).map((pair) => pair.map(hexOf))) {
    if ((swaps[from] ??= to) !== to) {
      throw new InputError(`${where} swaps ${from} twice. Keep one.`);
    }
  }
  return { swaps };
}

/** The edit that makes a variant of each of a character's `items`. `root` is their batch's. */
export async function changesOf(
  { swaps, skins = [], held }: Variant,
  items: readonly CastItem[],
  root?: string,
): Promise<Edit[]> {
  const hold = held && { hold: await withPictures(held) };
  const recolor = (swaps || skins.length === 1) && await swapsOf(swaps ?? skins[0], items, root);
  return await Promise.all(
    items.map(async ({ recipe }) =>
      recolor
        ? { recolor, ...hold }
        : recipe.effect
        ? {}
        : { ...skins.length > 0 && { skin: await skinFor(recipe, skins) }, ...hold }
    ),
  );
}

/** Of some skins, the one that was painted over a recipe's sprite, as a `data:` URL. */
async function skinFor(recipe: Recipe, paths: readonly string[]): Promise<string> {
  const skins = await Promise.all(paths.map(async (path) => (await readSprite(path)).image));
  const sprite = recipe.sprite && await readSprite(recipe.sprite, recipe);
  if (!sprite) return await encodeDataUrl(skins[0]);
  const { skin, overlap } = minBy(
    skins.map((skin) => ({ skin, ...overlayOn(sprite.image, skin) })),
    ({ overlap, sameness }) => -overlap - sameness,
  );
  if (overlap >= LEAST_OVERLAP) return await encodeDataUrl(skin);
  throw new InputError(
    `${
      paths.join(" or ")
    } is no repainting of ${recipe.sprite}. Paint over a copy, and keep its pose and size.`,
  );
}

/** A variant's swaps, checked against the character. A copy that changes more than colours has none. */
async function swapsOf(
  variant: Swaps | string,
  items: readonly CastItem[],
  root?: string,
): Promise<Swaps | undefined> {
  const [{ model }] = items;
  const look = await (async () => root && await readLook(model, root) || await makeLook(items))()
    .catch(() => undefined);
  // Without a look the character's own items fail, and say why.
  if (!look && model.sprites.length) return {};
  const known = new Set([
    ...look?.palette ?? [],
    ...(await Promise.all(items.map((item) => furtherColors(item, root)))).flat(),
  ].map(toHex));
  if (typeof variant === "string") return await swapsInCopy(variant, model, known);
  const absent = Object.keys(variant).find((hex) => !known.has(hex));
  if (!absent || !known.size) return variant;
  const [color] = parseColors(absent);
  const nearest = minBy(parseColors([...known]), (other) => distance(color, other));
  throw new InputError(
    `The character has no colour ${absent}. The nearest is ${toHex(nearest)}, ` +
      `of ${[...known].slice(0, LISTED).join(", ")}${known.size > LISTED ? " and more" : ""}.`,
  );
}

/** An error lists no more colours than this. */
const LISTED = 32;

/** What an item may show besides the look: its own sprite's colours, and its finished effects. */
async function furtherColors(item: CastItem, root?: string): Promise<Rgb[]> {
  const { recipe, folder } = item, isOwn = hasOwnSprite(item);
  const meta = root ? await readRecord(join(root, folder), META) as Meta | undefined : undefined;

  const own = isOwn ? await readSprite(recipe.sprite!, recipe).catch(() => undefined) : undefined;
  return [...parseColors(meta?.palette ?? []), ...own?.palette ?? [], ...recipe.extra_colors];
}

/** What became of each `known` colour in a copy of any one of the character's sprites. */
async function swapsInCopy(
  path: string,
  model: Model,
  known: Set<string>,
): Promise<Swaps | undefined> {
  for (const recipe of model.sprites) {
    const { image: sprite } = await readSprite(recipe.sprite!, recipe);
    const { image: copy } = await readSprite(path, recipe);
    const found = sameShape(sprite, copy) && colorMap(sprite, copy);
    if (found) return inPalette(found, sprite, known, path);
  }
  if (model.sprites.length < 2) return undefined;
  throw new InputError(
    `${path} is more than a change of colours, and shows only one direction. Give a repainting of ` +
      'each drawn direction, as in {"skin": ["front.png", "back.png", "side.png"]}.',
  );
}

function sameShape(one: Bitmap, other: Bitmap): boolean {
  const theirs = packedPixels(other);
  return one.width === other.width && one.height === other.height &&
    packedPixels(one).every((word, i) => !word === !theirs[i]);
}

/** Each colour of the sprite with its colour in the copy, unless one became two. */
function colorMap(sprite: Bitmap, copy: Bitmap): Map<string, string> | undefined {
  const map = new Map<string, string>(), theirs = packedPixels(copy);
  for (const [i, word] of packedPixels(sprite).entries()) {
    if (!word) continue;
    const [from, to] = [word, theirs[i]].map((one) => toHex(unpackColor(one)));
    if ((map.get(from) ?? to) !== to) return undefined;
    map.set(from, to);
  }
  return map;
}

/** The swaps of a copy for the colours that the character has, which `palette` may have changed. */
function inPalette(
  map: Map<string, string>,
  sprite: Bitmap,
  known: Set<string>,
  path: string,
): Swaps {
  const own = colorsOf(sprite), repainted = recoloring([sprite], parseColors([...known]))(sprite);
  const shownAs = colorMap(sprite, repainted)!;
  // Where several colours are shown as one, that colour itself decides, or else the commonest.
  const changed = own.map(toHex).reverse().filter((hex) => map.get(hex) !== hex)
    .filter((hex) => known.has(hex) || !map.has(shownAs.get(hex)!));
  if (changed.length) {
    return Object.fromEntries(changed.map((hex) => [shownAs.get(hex), map.get(hex)]));
  }
  throw new InputError(`${path} changes none of the character's colours. Recolour it.`);
}
