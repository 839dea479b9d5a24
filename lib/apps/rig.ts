// Writes a sprite's rig out, to be painted over or kept beside the character.

import { basename, dirname, extname } from "node:path";
import { InputError } from "../base/errors.ts";
import { exists, jsonText, writeFiles } from "../base/files/write.ts";
import { clamp } from "../base/numbers.ts";
import type { Point } from "../image/bitmap.ts";
import { encodePng } from "../image/codec.ts";
import { fileOf } from "../puppet/autorig/given.ts";
import type { Rig } from "../puppet/autorig/mod.ts";
import { isUpright } from "../puppet/autorig/plan.ts";
import { pointsOf } from "../puppet/autorig/points.ts";
import { drawMask } from "../puppet/parts/mask.ts";
import { parseRecipe } from "../recipe/recipe.ts";
import type { RecipeInput } from "../recipe/schema.ts";
import { withParts } from "../steps/motion/puppet/mod.ts";
import { type BodyWords, performerOf, rigFor } from "../steps/motion/puppet/perform.ts";
import type { PartName, PointName, RigFile, Sprite } from "../steps/sprite/mod.ts";

/** A rig as the user sees it: on the sprite as it is drawn, even if that faces left. */
export interface Rigged {
  readonly rig: Rig;
  readonly mirrored: boolean;
  readonly file: RigFile;
  /** Every part's joint, whether it was given or worked out. */
  readonly joints: Partial<Record<PartName, [x: number, y: number]>>;
  /** The points that `rig.points` corrects. Only a figure on two legs has them. */
  readonly points: Partial<Record<PointName, [x: number, y: number]>>;
}

/** The rig that the puppet would use for a sprite. */
export function rigOf(sprite: Sprite, recipe: BodyWords): Rigged {
  const { image } = sprite, performer = performerOf(withParts(recipe, sprite));
  const rig = rigFor(image, performer), mirrored = performer.facing === "left";
  const flip = (x: number): number => mirrored ? image.width - 1 - x : x;
  const joints = rig.parts.map((
    { name, joint: { x, y } },
  ) => [name, [flip(x), y].map((n) => Math.round(2 * n) / 2)]);
  const file = fileOf(rig, mirrored, performer.correction);
  const onSprite = ({ x, y }: Point): number[] =>
    [clamp(flip(x), 0, image.width - 1), clamp(y, 0, image.height - 1)].map(Math.round);
  const found = Object.entries(isUpright(rig.plan) ? pointsOf(rig) : {}).map((
    [name, point],
  ) => [name, onSprite(point)]);
  const points = { ...Object.fromEntries(found), ...recipe.rig?.points };
  return { rig, mirrored, file, joints: Object.fromEntries(joints), points };
}

/** Writes a sprite's rig as a mask (`.png`) or a rig file (`.json`). It replaces no file. */
export async function saveRig(
  sprite: Sprite,
  path: string,
  options: Pick<RecipeInput, keyof BodyWords> = {},
): Promise<void> {
  const ending = extname(path).toLowerCase();
  if (ending !== ".png" && ending !== ".json") {
    throw new InputError(`${path} must end in .png for a mask, or in .json for a rig file.`);
  }
  if (await exists(path)) {
    throw new InputError(`${path} exists, and may be painted by now. Delete it or name another.`);
  }
  const { file } = rigOf(sprite, parseRecipe(options));
  const content = ending === ".png" ? await encodePng(drawMask(file.rows)) : jsonText(file);
  await writeFiles(dirname(path), { [basename(path)]: content });
}
