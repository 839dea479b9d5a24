import { ServerError } from "../base/errors.ts";
import type { Graph, RunOptions } from "../comfy/server.ts";
import type { Recipe } from "../recipe/schema.ts";
import { wanNotes } from "../steps/motion/wan/mod.ts";
import { refinerJob } from "../steps/raster/refiner.ts";
import { redrawJob } from "../steps/redraw/job.ts";
import { spriteFor } from "./animate.ts";
import { type Inspector, inspector } from "./needs.ts";
import { startImage, wantsRedraw } from "./steps.ts";
import { videoJobs } from "./video_jobs.ts";

/**
 * Before a Wan job is paid for, makes sure that the server can run the jobs that follow it. A run
 * whose videos are in the cache contacts nothing.
 */
export async function preflight(recipe: Recipe, run: RunOptions, lacks?: Inspector): Promise<void> {
  const { server } = run;
  if (!server) return;
  const videos = [...(await videoJobs(recipe, run)).values()];
  const cached = await Promise.all(videos.map((job) => server.cache.get(job)));
  if (cached.every(Boolean)) return;

  const start = startImage(await spriteFor(recipe), recipe);
  for (const message of wanNotes(start, recipe)) {
    run.onProgress?.({ step: videos[0].label, message, note: true });
  }
  const setting = { grid: { width: start.grid, height: start.grid }, key: start.key };
  const frames = [start.image, start.image];
  const graphs: Graph[] = [];
  if (wantsRedraw({ ...recipe, motion: "wan" })) {
    graphs.push((await redrawJob(frames, setting, recipe)).graph);
  }
  if (recipe.raster === "refiner") {
    graphs.push(refinerJob(frames, { ...setting, palette: start.sprite.palette.length }).graph);
  }
  lacks ??= inspector(server, run);
  const needs = (await Promise.all(graphs.map((graph) => lacks(graph, [])))).flat();
  if (!needs.length) return;
  throw new ServerError(
    `No video was made, because ComfyUI at ${server.url} lacks what the later steps need:\n` +
      needs.map(({ name, fix }) => `  ${name}: ${fix}\n`).join("") +
      "Add it, or do without that step: --redraw none, --raster local.",
  );
}
