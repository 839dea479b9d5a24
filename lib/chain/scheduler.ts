import pLimit from "p-limit";
import { SpritereelError } from "../base/errors.ts";
import { DEFAULT_IN_FLIGHT } from "../comfy/connect.ts";
import { runCached } from "../comfy/run_cached.ts";
import type { Job, RunOptions } from "../comfy/server.ts";
import type { Recipe } from "../recipe/schema.ts";
import type { Animation } from "../steps/verdict/mod.ts";
import { runChain } from "./animate.ts";
import { inspector } from "./needs.ts";
import { preflight } from "./preflight.ts";
import { createShare, keyOf } from "./share.ts";
import { videoJobs } from "./video_jobs.ts";

/** How one recipe of many ended. */
export type Outcome<T = Animation> =
  | { readonly animation: T; readonly error?: undefined }
  | { readonly animation?: undefined; readonly error: Error };

/** Work in hand beyond the jobs in flight: enough to keep the servers fed, and little memory. */
const SPARE = 3;

function atOnce({ server }: RunOptions): number {
  return Math.max(server?.inFlight ?? 0, DEFAULT_IN_FLIGHT) + SPARE;
}

/**
 * Runs many recipes. Steps that they share run once, and every Wan job ends before the first Krea
 * job starts, so a server changes its model once. A recipe that fails does not stop the others.
 */
export function animateAll(recipes: readonly Recipe[], run: RunOptions): Promise<Outcome[]> {
  return animateEach(recipes, run, (animation) => Promise.resolve(animation));
}

/** Like `animateAll`, but keeps only what `keep` makes of each animation, as it is finished. */
export async function animateEach<T>(
  recipes: readonly Recipe[],
  run: RunOptions,
  keep: (animation: Animation, index: number) => Promise<T>,
): Promise<Outcome<T>[]> {
  const videos = queueVideos(recipes, run), allVideos = Promise.allSettled(videos);
  const outcomes: Outcome<T>[] = [], limit = pLimit(atOnce(run));
  const groups = (
    indices: Iterable<number>,
    step: "clip" | "frames",
  ): number[][] => [...Map.groupBy(indices, (i) => keyOf(recipes[i], step)).values()];

  await Promise.all(
    groups(recipes.keys(), "clip").map((sameClip) => {
      const share = createShare();
      // Recipes that may want the same redrawn frame go in turn, so the later finds it in the cache.
      return limit.map(groups(sameClip, "frames"), async (lane) => {
        for (const i of lane) {
          try {
            await videos[i];
            const animation = await runChain(recipes[i], run, { share, beforeRedraw: allVideos });
            outcomes[i] = { animation: await keep(animation, i) };
          } catch (error) {
            outcomes[i] = {
              error: error instanceof Error ? error : new SpritereelError(String(error)),
            };
          }
        }
      });
    }),
  );
  await allVideos;
  run.signal?.throwIfAborted();
  return outcomes;
}

/** Gets every video into the cache. Each promise settles when that recipe's are there. */
function queueVideos(recipes: readonly Recipe[], run: RunOptions): Promise<unknown>[] {
  const share = createShare(), prepare = pLimit(1), send = pLimit(atOnce(run)), { server } = run;
  const lacks = server && inspector(server, run);
  const fetch = async (job: Job): Promise<void> => void await runCached(server!, job, run);
  return recipes.map(async (recipe) => {
    const jobs = await prepare(async () => {
      await preflight(recipe, run, lacks);
      return server ? await videoJobs(recipe, run) : [];
    });
    return Promise.all([...jobs].map(([key, job]) => share(key, () => send(fetch, job))));
  });
}
