import type { Graph } from "../comfy/server.ts";
import type { Recipe } from "../recipe/schema.ts";
import { wanJob } from "../steps/motion/wan/job.ts";
import { redrawJob } from "../steps/redraw/job.ts";
import { FRAMES_PER_JOB } from "../steps/redraw/redraw_frames.ts";
import { clipOf, spriteFor } from "./animate.ts";
import { pickFrames, startImage, wantsRedraw } from "./steps.ts";

/** The graphs of a run; `null` where it would send none. */
export interface Graphs {
  readonly video: Graph | null;
  /** The job for the first frames. */
  readonly redraw: Graph | null;
}

/** Builds a recipe's graphs without contacting anything. The motion is Wan unless it says not. */
export async function dryRun(given: Recipe): Promise<Graphs> {
  const recipe = { ...given, motion: given.video ? undefined : given.motion ?? "wan" };
  if (recipe.motion !== "wan") {
    const selection = await pickFrames(await clipOf(recipe, {}));
    if (!wantsRedraw(recipe)) return { video: null, redraw: null };
    const job = await redrawJob(selection.plates().slice(0, FRAMES_PER_JOB), selection, recipe);
    return { video: null, redraw: job.graph };
  }
  const start = startImage(await spriteFor(recipe), recipe);
  const count = Math.min(FRAMES_PER_JOB, recipe.pick?.length ?? recipe.frames);
  const setting = { grid: { width: start.grid, height: start.grid }, key: start.key };
  return {
    video: (await wanJob(start, recipe)).graph,
    redraw: wantsRedraw(recipe)
      ? (await redrawJob(Array(count).fill(start.image), setting, recipe)).graph
      : null,
  };
}
