import { InputError } from "../../base/errors.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import { parseRecipe } from "../../recipe/recipe.ts";
import type { RecipeInput } from "../../recipe/schema.ts";
import { collapsePlates } from "../../steps/raster/collapse_plates.ts";
import { cellMajority, plainShrink } from "../simulation/plain_rasters.ts";
import { WEAR } from "../simulation/wear.ts";
import { simulate } from "./simulation.ts";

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
  recipe: RecipeInput,
  level: keyof typeof WEAR = "hard",
): Promise<Ladder> {
  if (!Object.hasOwn(WEAR, level)) {
    throw new InputError(
      `There is no level "${level}". Choose from ${Object.keys(WEAR).join(", ")}.`,
    );
  }
  const { clip, truth, picked } = await simulate(parseRecipe(recipe, { motion: "puppet" }), level);
  const video = await clip.frames(picked);
  const { grid, key, sprite } = clip.start!,
    palette = [...sprite.palette, ...clip.extraColors ?? []];
  const told = { grid, palette, key: key.color }, rule = { fixed: palette, free: 0 };
  const rungs = {
    "shrink": video.map((frame) => plainShrink(frame, told)),
    "majority": video.map((frame) => cellMajority(frame, told)),
    "grid": video.flatMap((frame) => collapsePlates([frame], grid, rule)),
    "all frames": collapsePlates(video, grid, rule),
    "sprite": collapsePlates(video, grid, rule, sprite.image),
  };
  return { truth: picked.map((i) => truth[i]), video, rungs };
}
