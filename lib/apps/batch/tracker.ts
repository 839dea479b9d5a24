import { sum } from "../../base/numbers.ts";
import { withMotion } from "../../chain/run_steps.ts";
import type { RunOptions, Server } from "../../comfy/server.ts";
import { wantsRedraw } from "../../steps/redraw/mod.ts";
import type { Item } from "./items.ts";
import type { Survey } from "./survey.ts";
import { LOCAL_WORK, TimeLeft } from "./time_left.ts";

/** Turns the reports of many jobs at once into one line for the whole batch. */
export interface Tracker {
  /** The options to run the items with. */
  readonly run: RunOptions;
  finished(item: Item): void;
}

/** Reports the items done and the time left to `run.onProgress`. */
export function track({ todo, kept, plan }: Survey, run: RunOptions): Tracker {
  const workOf = ({ recipe }: Item): number => {
    const frames = recipe.pick?.length ?? recipe.frames;
    return LOCAL_WORK + (wantsRedraw(withMotion(recipe, run)) ? frames : 0);
  };
  const work = sum(todo.map(({ item }) => workOf(item))), total = todo.length + kept.length;
  const left = new TimeLeft(plan.videoJobs, work, performance.now());
  const waitsTold = new Set<string>();
  let done = kept.length, videos = 0;
  const report = (): void => {
    const message = [
      `${done} of ${total} done`,
      videos < plan.videoJobs && `${videos} of ${plan.videoJobs} Wan jobs`,
      done < total && left.describe(performance.now()),
    ].filter(Boolean).join(", ");
    run.onProgress?.({ step: "Batch", message, done, total });
  };
  const watched = (server: Server): Server => ({
    ...server,
    run: (job, options) =>
      server.run(job, options).then((files) => {
        waitsTold.clear();
        if (job.label.startsWith("Wan")) {
          videos++;
          left.videoDone(performance.now());
          report();
        }
        return files;
      }),
  });
  report();
  return {
    run: {
      signal: run.signal,
      server: run.server && watched(run.server),
      onProgress(progress) {
        // A long wait would otherwise look like a hang.
        const wait = progress.waiting && !waitsTold.has(progress.waiting);
        if (wait) waitsTold.add(progress.waiting);
        if (progress.note || wait) run.onProgress?.({ ...progress, note: true });
        else report();
      },
    },
    finished(item) {
      done++;
      left.workDone(workOf(item), performance.now());
      report();
    },
  };
}
