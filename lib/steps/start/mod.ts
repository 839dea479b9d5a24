import { InputError } from "../../base/errors.ts";
import { range } from "../../base/numbers.ts";
import { showable } from "../../base/showable.ts";
import { type Bitmap, createBitmap, type Point } from "../../image/bitmap.ts";
import { flatten, paste } from "../../image/geometry.ts";
import { resizeNearest } from "../../image/resize.ts";
import type { Recipe } from "../../recipe/schema.ts";
import type { Sprite } from "../sprite/sprite.ts";
import { type KeyColor, keyNamed, type KeyRank, rankKeys } from "./key_color.ts";

/** The published side of the video, in pixels. */
const USUAL_SIDE = 384;
/** The largest side that is chosen unasked: four times the pixels, and so the GPU time. */
const LARGEST_SIDE = 768;

/** The sprite standing on its key colour: the first frame of the video. */
export interface StartImage {
  readonly kind: "start-image";
  readonly sprite: Sprite;
  readonly key: KeyColor;
  /** All three keys, the one least like the sprite first. */
  readonly keys: readonly KeyRank[];
  readonly canvas: number;
  readonly margin: number;
  /** The side in art pixels: the canvas and a margin on either side. */
  readonly grid: number;
  /** The sprite's top left corner on the grid. */
  readonly at: Point;
  /** The grid with the sprite on it, transparent elsewhere. */
  readonly native: Bitmap;
  /** The same on the key colour, enlarged to the side of the video. */
  readonly image: Bitmap;
  /** The options so far. Later steps inherit them. */
  readonly recipe: Recipe;
}

/** The canvas that a sprite gets when the recipe names none. */
export function defaultCanvas({ image }: Sprite, version: number): number {
  const longer = Math.max(image.width, image.height);
  // Version 1 of recipes leaves a clear pixel on each side of a large sprite too.
  const needed = version === 1 ? longer + 2 : longer;
  return longer <= 30 ? 32 : Math.max(64, Math.ceil(needed / 16) * 16);
}

/**
 * A side of the video that the grid divides, so that all art pixels are equally large. Wan 5B takes
 * only multiples of 32, so those come first while they cost little more.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * assert.deepEqual([32, 36, 80].map((grid) => defaultSide(grid)), [384, 432, 480]);
 * ```
 */
export function defaultSide(grid: number, model?: string): number {
  const sides = range(USUAL_SIDE, LARGEST_SIDE + 1).filter((side) =>
    side % grid === 0 && side % (model === "5b" ? 32 : 16) === 0
  );
  return sides.find((side) => side % 32 === 0 && side <= 512) ?? sides[0] ?? USUAL_SIDE;
}

/** Stands the sprite bottom centre on the recipe's key, by default the one least like it. */
export function makeStartImage(
  sprite: Sprite,
  recipe: Recipe,
): StartImage {
  const { version, canvas = defaultCanvas(sprite, version), margin = 0 } = recipe;
  const { width, height } = sprite.image, longer = Math.max(width, height);
  if (longer > canvas) {
    throw new InputError(
      `The sprite is ${width}×${height} and does not fit a canvas of ${canvas}. ` +
        `Set canvas to ${longer} or more, or leave it out.`,
    );
  }
  const grid = canvas + 2 * margin;
  const at = {
    x: margin + Math.floor((canvas - width) / 2),
    y: margin + Math.max(0, canvas - height - 1),
  };
  const side = recipe.side ?? (version === 1 ? USUAL_SIDE : defaultSide(grid, recipe.wan.model));
  const keys = rankKeys([...sprite.palette, ...version === 1 ? recipe.extra_colors : []]);
  const key = keyNamed(recipe.key === "auto" ? keys[0].name : recipe.key);
  const native = paste(createBitmap(grid, grid), sprite.image, at);
  const image = resizeNearest(flatten(native, key.color), side, side);
  return showable({
    kind: "start-image",
    sprite,
    key,
    keys,
    canvas,
    margin,
    grid,
    at,
    native,
    image,
    recipe,
  });
}
