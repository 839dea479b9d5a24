import { sum } from "../base/numbers.ts";
import { count } from "../base/phrases.ts";
import { showable } from "../base/showable.ts";
import type { Job, RunOptions } from "../comfy/server.ts";
import type { Recipe } from "../recipe/schema.ts";
import { motionStep } from "../steps/motion/mod.ts";
import { redrawStep, wantsRedraw } from "../steps/redraw/mod.ts";
import { FRAMES_PER_JOB } from "../steps/redraw/redraw_frames.ts";
import { videoJobs } from "./jobs.ts";
import { withMotion } from "./run_steps.ts";
import { retriesOf } from "./seeds.ts";
import { keyOf } from "./share.ts";

/** The work that some recipes ask of the server. */
export interface Plan {
  readonly kind: "plan";
  readonly animations: number;
  /** Wan jobs still to run, and those already in the cache. */
  readonly videoJobs: number;
  readonly cachedVideos: number;
  /** At most this many more videos, where `tries` finds the first not good. */
  readonly retryJobs: number;
  /** At most this many Krea jobs: which frames are picked, or cached, is not known yet. */
  readonly redrawJobs: number;
  readonly redrawFrames: number;
  readonly modelChanges: number;
}

/** Daybun's published seconds on an RTX 4090, at the default settings. */
const VIDEO_SECONDS = 45, FRAME_SECONDS = 11.5;

/** Counts the jobs of some recipes. It reads the cache, and contacts no server. */
export async function planOf(given: readonly Recipe[], run: RunOptions): Promise<Plan> {
  const recipes = given.map((recipe) => withMotion(recipe, run));
  const videos = new Map<string, Job>();
  let retryJobs = 0;
  for (const recipe of new Map(recipes.map((one) => [keyOf(one, motionStep), one])).values()) {
    const jobs = await videoJobs(recipe, run);
    for (const [key, job] of jobs) videos.set(key, job);
    retryJobs += jobs.size * retriesOf(recipe);
  }
  let cachedVideos = 0;
  for (const job of videos.values()) if (await run.server?.cache.get(job)) cachedVideos++;
  const redrawn = recipes.filter(wantsRedraw);
  const frames = [
    ...new Map(redrawn.map((one) => [keyOf(one, redrawStep), one.pick?.length ?? one.frames]))
      .values(),
  ];
  return showable<Plan>({
    kind: "plan",
    animations: recipes.length,
    videoJobs: videos.size - cachedVideos,
    cachedVideos,
    retryJobs,
    redrawJobs: sum(frames.map((drawn) => Math.ceil(drawn / FRAMES_PER_JOB))),
    redrawFrames: sum(frames),
    modelChanges: +(videos.size + retryJobs > cachedVideos && frames.length > 0),
  });
}

/** A plan in a sentence or two. */
export function describePlan(plan: Plan): string {
  const head = count(plan.animations, "animation");
  if (!plan.videoJobs && !plan.retryJobs && !plan.redrawJobs) {
    return `${head}, with no Wan or Krea job.`;
  }
  return `${head}: ${describeJobs(plan)}`;
}

/** The jobs of a plan, and the time that they take. */
export function describeJobs(plan: Plan): string {
  const minutes =
    ((plan.videoJobs + plan.retryJobs) * VIDEO_SECONDS + plan.redrawFrames * FRAME_SECONDS) / 60;
  const cached = plan.cachedVideos ? ` (${plan.cachedVideos} more in the cache)` : "";
  const retries = plan.retryJobs ? ` and up to ${plan.retryJobs} more for further tries` : "";
  return `${count(plan.videoJobs, "Wan job")}${cached}${retries}, then at most ` +
    `${count(plan.redrawJobs, "Krea job")} for ${count(plan.redrawFrames, "frame")}, with ` +
    `${count(plan.modelChanges, "change")} of model. At Daybun's RTX 4090 timings for the ` +
    `default settings, that is up to ${count(Math.ceil(minutes), "minute")}.`;
}
