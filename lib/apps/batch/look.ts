// A character's look is settled before its first action and kept in its folder. Later actions take
// it over, so they fit the finished ones and do not change them.

import { join } from "node:path";
import { z } from "zod";
import { digest } from "../../base/digest.ts";
import { InputError } from "../../base/errors.ts";
import { readRecord } from "../../base/files/ledger.ts";
import { jsonText, writeFiles } from "../../base/files/write.ts";
import type { CallOptions } from "../../base/progress.ts";
import { openRun } from "../../document/open_run.ts";
import { animate } from "../../engine/animate.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import { type Rgb, toHex } from "../../image/color.ts";
import { colors } from "../../image/color_fields.ts";
import { MOST_COLORS } from "../../image/read_palette.ts";
import { type Recipe, recipeSchema } from "../../recipe/schema.ts";
import { optionsFor } from "../../steps/mod.ts";
import { spriteStep } from "../../steps/sprite/mod.ts";
import { readSprite } from "../../steps/sprite/read_sprite.ts";
import { bodyOf } from "../../vision/faults/body.ts";
import { chooseColors } from "../../vision/raster/limit_colors.ts";
import { recolor } from "../../vision/raster/recolor.ts";
import { clipFileOf } from "../../steps/motion/mod.ts";
import type { CastItem, Model } from "./items.ts";
import { digestInput } from "./receipt.ts";

/** Unity and Godot ignore whatever starts with a dot. */
const LOOK = ".spritereel-look.json";
const LOOK_VERSION = 1;

/** What all actions of a character share. */
export interface Look {
  /** The body's colours. */
  readonly palette: readonly Rgb[];
  /** The body's height in art pixels. */
  readonly height?: number;
}

const StoredLook = z.object({ key: z.string(), palette: colors(), height: z.int().optional() });
const Versioned = z.object({ version: z.int() });

/** A hash of what a look is made from. When it changes, so does every action. */
export async function lookKey(
  { recipe: { colors, size, palette }, sprites }: Model,
): Promise<string> {
  const drawings = await Promise.all(
    sprites.map(async (one) =>
      JSON.stringify({
        ...optionsFor(spriteStep, one),
        sprite: await digestInput(one.sprite!, "sprite"),
      })
    ),
  );
  return digest(JSON.stringify([colors, size, palette, drawings.sort()]));
}

/** The look in a character's folder, if it is still the one that the manifest asks for. */
export async function readLook(model: Model, root: string): Promise<Look | undefined> {
  const folder = join(root, model.folder), stored = await readRecord(folder, LOOK);
  if ((Versioned.safeParse(stored).data?.version ?? 0) > LOOK_VERSION) {
    throw new InputError(`${join(folder, LOOK)} is of a newer release. Update spritereel.`);
  }
  const look = StoredLook.safeParse(stored).data;
  return look?.key === await lookKey(model) ? look : undefined;
}

/** Reads or makes the look of one character's items, and keeps it. `kept` are finished already. */
export async function settleLook(
  items: readonly CastItem[],
  kept: readonly CastItem[],
  root: string,
  call: CallOptions,
): Promise<Look | undefined> {
  const [{ model }] = items, stored = await readLook(model, root);
  if (stored) return stored;
  const look = await makeLook(items, call, { kept, root });
  if (!look) return undefined;
  const key = await lookKey(model), palette = look.palette.map(toHex);
  const text = jsonText({ version: LOOK_VERSION, key, ...look, palette });
  await writeFiles(join(root, model.folder), { [LOOK]: text });
  return look;
}

/** The look of a character's sprites, or else of its first clip. It needs no server. */
export async function makeLook(
  items: readonly CastItem[],
  { signal }: CallOptions = {},
  finished?: { kept: readonly CastItem[]; root: string },
): Promise<Look | undefined> {
  const [{ model }] = items, { colors = MOST_COLORS } = model.recipe;
  const framesOf = async (item: CastItem): Promise<readonly Bitmap[]> => {
    if (finished?.kept.includes(item)) {
      return (await openRun(join(finished.root, item.folder))).provenance.unedited.frames;
    }
    const local = { redraw: "none", raster: "local", frame_size: undefined } as const;
    return (await animate({ ...item.recipe, ...local, edits: undefined }, { signal })).frames;
  };
  const pictures = await spritesOf(model);
  if (!pictures.length) {
    const clips = items.filter(({ recipe, derived }) => clipFileOf(recipe) && !derived);
    // A loop shows the body without the effects of an attack.
    const rank = (item: CastItem): number =>
      (finished?.kept.includes(item) ? 0 : 2) + (item.recipe.mode === "once" ? 1 : 0);
    for (const item of clips.toSorted((a, b) => rank(a) - rank(b))) {
      // A clip that cannot be read fails as an item, with its own message.
      pictures.push(...await framesOf(item).catch(() => []));
      signal?.throwIfAborted();
      if (pictures.length) break;
    }
  }
  const body = bodyOf(pictures);
  return body && { palette: chooseColors(pictures, colors), height: body.box.height };
}

async function spritesOf({ sprites }: Model): Promise<Bitmap[]> {
  return await Promise.all(sprites.map(async (recipe) => {
    const { image } = await readSprite(recipe.sprite!, recipe), { palette } = recipe;
    return Array.isArray(palette) ? recolor([image], palette)[0] : image;
  }));
}

/** Whether an item starts from a sprite that is none of its character's. */
export function hasOwnSprite({ recipe, model }: CastItem): boolean {
  return !!recipe.sprite && !model.sprites.some(({ sprite }) => sprite === recipe.sprite);
}

/** Whether an item's body is in its character's colours, and not in any that it was given. */
export function wearsLook(item: CastItem): boolean {
  const { recipe, ownPalette } = item;
  return !hasOwnSprite(item) && !recipe.as_drawn && !recipe.effect && !recipe.body_palette &&
    (!ownPalette || recipe.palette === "base");
}

/** An item's recipe with the look written into it, so that it repeats the item by itself. */
export function withLook(item: CastItem, recipe: Recipe, look?: Look): Recipe {
  if (!look) return recipe;
  const scales = !recipe.sprite && !recipe.as_drawn && !recipe.effect &&
    recipe.size === item.model.recipe.size &&
    recipeSchema.shape.body_size.safeParse(look.height).success;
  // An action that allows fewer colours than the body has takes its pick of them.
  const lock = look.palette.length > (recipe.colors ?? Infinity) ? "palette" : "body_palette";
  return {
    ...recipe,
    // A video that follows a changed sprite stays in the colours that it was made in.
    ...wearsLook(item) && !recipe.body_palette && { [lock]: [...look.palette] },
    ...scales && { body_size: recipe.body_size ?? look.height },
  };
}
