import { InputError, SpritereelError } from "../base/errors.ts";
import { sum } from "../base/numbers.ts";
import { count } from "../base/phrases.ts";
import { showable } from "../base/showable.ts";
import { dollars, totalPrice } from "../comfy/paid/budget.ts";
import type { Job, RunOptions } from "../comfy/server.ts";
import type { Recipe } from "../recipe/schema.ts";
import { motionStep, sourceOf, SOURCES } from "../steps/motion/mod.ts";
import { redrawStep, wantsRedraw } from "../steps/redraw/mod.ts";
import { FRAMES_PER_JOB, planFrames } from "../steps/redraw/redraw_frames.ts";
import { groupByKey, withMotion } from "./evaluate.ts";
import { freeSelection, isHeld } from "./held.ts";
import { hasVideo, videoJobs } from "./jobs.ts";
import { retriesOf } from "./seeds.ts";

/** The work that some recipes ask of the server. */
export interface Plan {
  readonly kind: "plan";
  readonly animations: number;
  /** Wan jobs still to run, and those that the cache or a run's folder has. */
  readonly videoJobs: number;
  readonly cachedVideos: number;
  /** At most this many more videos, where `tries` finds the first not good. */
  readonly retryJobs: number;
  /** At most this many Krea jobs: which frames are picked, or cached, is not known yet. */
  readonly redrawJobs: number;
  readonly redrawFrames: number;
  readonly modelChanges: number;
  /** Set if a hosted model makes any of the videos. Those are not counted above. */
  readonly hosted?: HostedPlan;
}

/** The hosted videos still to buy, and those that are paid for. Sums are in US dollars. */
interface HostedPlan {
  readonly jobs: number;
  readonly cached: number;
  readonly price: number;
  /** The most that further tries add. */
  readonly retryPrice: number;
  /** What the server's spending limit has left. */
  readonly allowance?: number;
}

/** Daybun's published seconds on an RTX 4090, at the default settings. */
export const VIDEO_SECONDS = 45, FRAME_SECONDS = 11.5;

/** Counts the jobs of some recipes. It reads the cache, and contacts no server. */
export async function planOf(given: readonly Recipe[], run: RunOptions): Promise<Plan> {
  const recipes = given.map((recipe) => withMotion(recipe, run));
  const videos = new Map<string, Job>();
  let retryJobs = 0;
  const retryPrices: number[] = [];
  for (const [i] of await groupByKey(recipes, motionStep)) {
    const recipe = recipes[i];
    const jobs = await videoJobs(recipe, run);
    for (const [key, job] of jobs) videos.set(key, job);
    const retries = retriesOf(recipe) && !await isHeld(recipe, run) ? retriesOf(recipe) : 0;
    for (const { price } of jobs.values()) {
      if (price) retryPrices.push(price * retries);
      else retryJobs += retries;
    }
  }
  const cached = new Set<Job>();
  for (const job of videos.values()) if (await hasVideo(job, run)) cached.add(job);
  const { paid = [], wan = [] } = Object.groupBy(
    videos.values(),
    (job) => job.price ? "paid" : "wan",
  );
  const cachedVideos = wan.filter((job) => cached.has(job)).length;
  const toBuy = await unpaid(paid, run);
  const redrawn = recipes.filter(wantsRedraw);
  const frames: number[] = [];
  for (const [i] of await groupByKey(redrawn, redrawStep)) {
    frames.push(await framesToRedraw(redrawn[i], run));
  }
  return showable<Plan>({
    kind: "plan",
    animations: recipes.length,
    videoJobs: wan.length - cachedVideos,
    cachedVideos,
    retryJobs,
    redrawJobs: sum(frames.map((drawn) => Math.ceil(drawn / FRAMES_PER_JOB))),
    redrawFrames: sum(frames),
    modelChanges: +(wan.length + retryJobs > cachedVideos && sum(frames) > 0),
    ...paid.length > 0 && {
      hosted: {
        jobs: toBuy.length,
        cached: paid.length - toBuy.length,
        price: totalPrice(toBuy.map(({ price }) => price!)),
        retryPrice: totalPrice(retryPrices),
        allowance: run.server?.allowance?.(),
      },
    },
  });
}

/** The hosted jobs that no run has sent: one with a receipt is taken up, not bought again. */
async function unpaid(jobs: Iterable<Job>, run: RunOptions): Promise<Job[]> {
  const left: Job[] = [];
  for (const job of jobs) {
    if (!await run.server?.cache.hasReceipt?.(job) && !await hasVideo(job, run)) left.push(job);
  }
  return left;
}

/** Refuses recipes whose hosted videos would pass the spending limit, before any is bought. */
export async function checkLimit(recipes: readonly Recipe[], run: RunOptions): Promise<void> {
  const allowance = run.server?.allowance?.(), jobs = new Map<string, Job>();
  if (allowance === undefined) return;
  for (const recipe of recipes.filter((one) => sourceOf(one) === SOURCES.hosted)) {
    try {
      for (const [key, job] of await videoJobs(recipe, run)) jobs.set(key, job);
    } catch (error) {
      // A recipe that cannot be run buys nothing, and fails on its own later.
      if (!(error instanceof SpritereelError)) throw error;
    }
  }
  const toBuy = await unpaid(jobs.values(), run);
  const price = totalPrice(toBuy.map(({ price }) => price!));
  if (price <= allowance) return;
  throw new InputError(
    `${count(toBuy.length, "hosted video")} would cost about ${dollars(price)}, and the spending ` +
      `limit leaves ${dollars(allowance)}, so nothing was sent. Ask for less, or run again with ` +
      "a higher --spend-limit (in code, spendLimit).",
  );
}

/** The most frames that Krea draws for a recipe. Those that a run's folder has are left out. */
async function framesToRedraw(recipe: Recipe, run: RunOptions): Promise<number> {
  const selection = run.held && await freeSelection(recipe, run);
  if (!selection) return recipe.pick?.length ?? recipe.frames;
  const { frames } = await planFrames(selection, recipe, run);
  return new Set(frames.filter(({ png }) => !png)).size;
}

/** A plan in a sentence or two. */
export function describePlan(plan: Plan): string {
  const head = count(plan.animations, "animation");
  if (!plan.videoJobs && !plan.retryJobs && !plan.redrawJobs && !plan.hosted) {
    return `${head}, with no Wan or Krea job.`;
  }
  return `${head}: ${describeJobs(plan)}`;
}

/** The jobs of a plan, and the money and time that they take. */
export function describeJobs(plan: Plan): string {
  if (!plan.hosted) return describeGpuJobs(plan);
  const rest = plan.videoJobs || plan.retryJobs || plan.redrawJobs
    ? ` Also ${describeGpuJobs(plan)}`
    : "";
  return describeHosted(plan.hosted) + rest;
}

function describeHosted(plan: HostedPlan): string {
  const { jobs, cached, price, retryPrice, allowance = Infinity } = plan;
  const retries = retryPrice ? `, and up to ${dollars(retryPrice)} for further tries` : "";
  const free = cached ? ` (${cached} more in the cache or sent before, free)` : "";
  const over = price > allowance
    ? ` The spending limit leaves ${dollars(allowance)}, so none is sent; see --spend-limit.`
    : "";
  return `${count(jobs, "hosted video")} for about ${dollars(price)}${free}${retries}.${over}`;
}

function describeGpuJobs(plan: Plan): string {
  const minutes =
    ((plan.videoJobs + plan.retryJobs) * VIDEO_SECONDS + plan.redrawFrames * FRAME_SECONDS) / 60;
  const cached = plan.cachedVideos ? ` (${plan.cachedVideos} more in the cache)` : "";
  const retries = plan.retryJobs ? ` and up to ${plan.retryJobs} more for further tries` : "";
  return `${count(plan.videoJobs, "Wan job")}${cached}${retries}, then at most ` +
    `${count(plan.redrawJobs, "Krea job")} for ${count(plan.redrawFrames, "frame")}, with ` +
    `${count(plan.modelChanges, "change")} of model. At Daybun's RTX 4090 timings for the ` +
    `default settings, that is up to ${count(Math.ceil(minutes), "minute")}.`;
}
