import { checkpoint } from "../../base/cell.ts";
import { InputError } from "../../base/errors.ts";
import { range } from "../../base/numbers.ts";
import { evaluate } from "../../engine/evaluate.ts";
import type { Clip } from "../../engine/results.ts";
import { pickFrames } from "../../engine/steps.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import type { Recipe } from "../../recipe/schema.ts";
import { clipFromFrames } from "../../steps/motion/clip.ts";
import { motionStep } from "../../steps/motion/mod.ts";
import { puppetPoses } from "../../steps/motion/puppet/perform.ts";
import { WEAR, wear, type WearOptions } from "./wear.ts";

/**
 * Gives the puppet's clip the faults of a video model: drift, zoom, blur, colour shift and JPEG
 * loss. It shows what picking and the raster can undo, with no GPU. It is not a model's output.
 */
export async function simulateVideo(
  clip: Clip,
  { level = "hard", seed = 1 }: { level?: keyof typeof WEAR; seed?: number } = {},
): Promise<Clip> {
  const { start, source, motion, fps, extraColors, mode, tempo, mirrored, recipe } = clip;
  if (!start || motion.kind !== "art" || !Object.hasOwn(WEAR, level)) {
    throw new InputError(
      `simulateVideo takes a clip of the puppet and a level of ${Object.keys(WEAR).join(", ")}.`,
    );
  }
  await checkpoint();
  const side = start.image.width;
  const worn = await wear(motion.frames, { level, seed, key: start.key.color, side });
  const notes = [
    ...clip.notes ?? [],
    `Video faults are simulated (${level}); no model made this clip.`,
  ];
  const facts = { start, source, fps, extraColors, mode, tempo, mirrored, notes };
  return Object.assign(clipFromFrames(worn, facts), { start, recipe });
}

/** A simulated video, and the pixel art that each of its frames was made from. */
export interface Simulation {
  readonly clip: Clip;
  readonly truth: readonly Bitmap[];
  /** The frames that the picker takes from the clip before it is worn. */
  readonly picked: readonly number[];
}

/**
 * Wears the puppet's poses like video. It starts from the poses, not from the puppet's clip, since
 * cutting those out of a white backdrop would already harm the truth.
 */
export async function simulate(recipe: Recipe, level: WearOptions["level"]): Promise<Simulation> {
  const clean = await evaluate(recipe, motionStep),
    { start, previews, fps, extraColors, mode } = clean;
  const { frames, holds } = puppetPoses(start!, recipe);
  const played = frames.flatMap((frame, i) => Array<Bitmap>(holds[i]).fill(frame));
  const truth = range(0, previews.length).map((i) => played[i % played.length]);
  const { seed } = recipe, side = start!.image.width;
  const worn = await wear(truth, { level, key: start!.key.color, side, seed });
  const clip = { ...clipFromFrames(worn, { source: "puppet", fps, extraColors, mode }), start };
  return { clip, truth, picked: (await pickFrames(clean)).picked };
}
