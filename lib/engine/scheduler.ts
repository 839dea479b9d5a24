import pLimit from "p-limit";
import { checkpoint, stoppable } from "../base/cell.ts";
import { jobKey } from "../comfy/cache/cache.ts";
import { runCached } from "../comfy/cache/run_cached.ts";
import { DEFAULT_IN_FLIGHT } from "../comfy/connect.ts";
import type { Job, RunOptions } from "../comfy/server.ts";
import type { Recipe } from "../recipe/schema.ts";
import { motionStep } from "../steps/motion/mod.ts";
import { pickStep } from "../steps/pick/mod.ts";
import { redrawStep, wantsRedraw } from "../steps/redraw/mod.ts";
import { verdictStep } from "../steps/verdict/mod.ts";
import { advance, groupByKey, withMotion } from "./evaluate.ts";
import { preflight, videoJobs } from "./jobs.ts";
import { inspector } from "../recipe/needs.ts";
import { failure, type Outcome } from "./outcome.ts";
import { checkLimit } from "./plan.ts";
import { type Animation, resultOf } from "./results.ts";
import { retriesOf } from "./seeds.ts";
import { initialState, type State } from "./state.ts";

/** Work in hand beyond the jobs in flight: enough to keep the servers fed, and little memory. */
const SPARE = 3;

function atOnce({ server }: RunOptions): number {
  return Math.max(server?.inFlight ?? 0, DEFAULT_IN_FLIGHT) + SPARE;
}

/**
 * Runs many recipes. Steps that they share run once, and every Wan job ends before the first Krea
 * job starts, so a server changes its model once. A recipe that fails does not stop the others.
 */
export function animateAll(
  recipes: readonly Recipe[],
  run: RunOptions,
): Promise<Outcome<{ value: Animation }>[]> {
  return animateEach(recipes, run, (animation) => Promise.resolve(animation));
}

/** Like `animateAll`, but keeps only what `keep` makes of each animation, as it is finished. */
export async function animateEach<T>(
  given: readonly Recipe[],
  call: RunOptions,
  keep: (animation: Animation, index: number) => Promise<T>,
): Promise<Outcome<{ value: T }>[]> {
  using run = stoppable(call);
  const recipes = given.map((recipe) => withMotion(recipe, run));
  await checkLimit(recipes, run);
  const byClip = await groupByKey(recipes, motionStep);
  const videos = queueVideos(recipes, byClip, run);
  const allVideos = Promise.allSettled(videos);
  const outcomes: Outcome<{ value: T }>[] = [];
  const limit = pLimit(atOnce(run));

  const finish = async (i: number, pick: (recipe: Recipe) => Promise<State>): Promise<void> => {
    try {
      await videos[i];
      const picked = await pick(recipes[i]);
      if (wantsRedraw(recipes[i])) await allVideos;
      const animation = resultOf(await advance(picked, verdictStep, run), verdictStep);
      outcomes[i] = { status: "done", value: await keep(animation, i) };
    } catch (error) {
      outcomes[i] = failure(error);
    }
  };
  await Promise.all(byClip.map((sameClip) => {
    const pick = picker(run);
    // Recipes that may want the same redrawn frame go in turn, so the later finds it in the cache.
    const lanes = Map.groupBy(sameClip, (i) => redrawSettings(recipes[i]));
    return limit.map(lanes.values(), async (lane) => {
      for (const i of lane) await finish(i, pick);
    });
  }));
  await allVideos;
  await checkpoint(run.signal);
  return outcomes;
}

/** Picks for the recipes of one clip in turn. The clip stays in hand, whatever memory forgets. */
function picker(run: RunOptions): (recipe: Recipe) => Promise<State> {
  const inTurn = pLimit(1);
  let hand: State | undefined;
  return (asked) =>
    inTurn(async () =>
      hand = await advance({ ...hand ?? initialState(asked), asked }, pickStep, run)
    );
}

function redrawSettings(recipe: Recipe): string {
  return JSON.stringify(Object.keys(redrawStep.options).map((key) => recipe[key as keyof Recipe]));
}

/** Gets every video into the cache. Each promise settles when that recipe's are there. */
function queueVideos(
  recipes: readonly Recipe[],
  byClip: readonly number[][],
  run: RunOptions,
): Promise<unknown>[] {
  const sent = new Map<string | number[], Promise<unknown>>();
  const prepare = pLimit(1), send = pLimit(atOnce(run)), { server } = run;
  const lacks = server && inspector(server, run);
  const fetch = async (job: Job): Promise<void> => {
    if (!await run.held?.video(jobKey(job))) await runCached(server!, job, run);
  };
  return recipes.map(async (recipe, i) => {
    const jobs = await prepare(async () => {
      await preflight(recipe, run, lacks);
      return server ? await videoJobs(recipe, run) : new Map<string, Job>();
    });
    await Promise.all(
      [...jobs].map(([key, job]) => sent.getOrInsertComputed(key, () => send(fetch, job))),
    );
    if (!jobs.size || !retriesOf(recipe)) return;
    // Each later try depends on the verdict before it, so only making the clip finds those jobs.
    const search = async (): Promise<void> =>
      void await advance(initialState(recipe), motionStep, run);
    await sent.getOrInsertComputed(byClip.find((group) => group.includes(i))!, () => send(search));
  });
}
