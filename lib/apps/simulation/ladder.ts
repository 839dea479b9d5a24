import type { Bitmap } from "../../image/bitmap.ts";
import { makeClip, pickFrames, readSprite, startImage } from "../../chain/steps.ts";
import { parseRecipe } from "../../recipe/recipe.ts";
import type { RecipeInput } from "../../recipe/schema.ts";
import { collapsePlates } from "../../steps/raster/collapse_plates.ts";
import { cellMajority, plainShrink } from "./plain_rasters.ts";
import { posesOf, simulateVideo } from "./simulate.ts";

/** One simulated video as five rasters read it. Each knows more than the one before. */
export interface Ladder {
  readonly truth: readonly Bitmap[];
  readonly video: readonly Bitmap[];
  readonly rungs: Readonly<Record<Rung, readonly Bitmap[]>>;
}

/** The name of a raster. */
export type Rung = "shrink" | "majority" | "grid" | "all frames" | "sprite";

/** Simulates video on one period of the puppet's motion, and gives it to each raster. */
export async function rasterLadder(
  recipe: RecipeInput & { readonly sprite: string },
  faults: Parameters<typeof simulateVideo>[1] = {},
): Promise<Ladder> {
  const start = startImage(await readSprite(recipe.sprite, parseRecipe(recipe)), recipe);
  const clean = await makeClip(start, { motion: "puppet" });
  const { picked } = await pickFrames(clean), poses = await posesOf(clean, start);
  const video = await (await simulateVideo(clean, faults)).frames(picked);
  const { grid, key, sprite } = start, palette = [...sprite.palette, ...clean.extraColors ?? []];
  const told = { grid, palette, key: key.color }, rule = { fixed: palette, free: 0 };
  const rungs = {
    "shrink": video.map((frame) => plainShrink(frame, told)),
    "majority": video.map((frame) => cellMajority(frame, told)),
    "grid": video.flatMap((frame) => collapsePlates([frame], grid, rule)),
    "all frames": collapsePlates(video, grid, rule),
    "sprite": collapsePlates(video, grid, rule, sprite.image),
  };
  return { truth: picked.map((i) => poses[i]), video, rungs };
}
