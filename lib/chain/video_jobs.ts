import { jobKey } from "../comfy/job_key.ts";
import type { Job, RunOptions } from "../comfy/server.ts";
import type { Recipe } from "../recipe/schema.ts";
import { wanJob } from "../steps/motion/wan/job.ts";
import { spriteFor } from "./animate.ts";
import { candidatesOf } from "./best_of.ts";
import { motionOf, startImage } from "./steps.ts";

/** The Wan jobs that a recipe needs, by their keys. It is empty for other motion. */
export async function videoJobs(recipe: Recipe, run: RunOptions): Promise<Map<string, Job>> {
  if (recipe.video || motionOf(recipe, run) !== "wan") return new Map();
  const start = startImage(await spriteFor(recipe), recipe);
  const jobs = await Promise.all(candidatesOf(recipe).map((one) => wanJob(start, one)));
  return new Map(jobs.map((job) => [jobKey(job), job]));
}
