import { join } from "node:path";
import type { RunOptions } from "../../comfy/server.ts";
import { messageOf } from "../../errors.ts";
import { readSentence } from "../../motion/puppet/sentence.ts";
import { describePlan, type Plan, planOf } from "../plan.ts";
import { checkRunFolder, RECEIPT } from "../run_folder.ts";
import { motionOf } from "../steps.ts";
import { videoJobs } from "../video_jobs.ts";
import type { Item } from "./items.ts";
import { fingerprint, isCurrent } from "./receipt.ts";

/** What a batch has left to do. */
export interface Survey {
  readonly todo: readonly { readonly item: Item; readonly fingerprint: string }[];
  /** Items whose saved result is whole and current. */
  readonly kept: readonly Item[];
  /** Items that cannot be made, such as those of a missing sprite, and why. */
  readonly failed: ReadonlyMap<Item, string>;
  readonly plan: Plan;
}

/** Compares the items with what `folder` holds. It changes nothing and contacts no server. */
export async function survey(
  items: readonly Item[],
  folder: string,
  run: RunOptions,
): Promise<Survey> {
  const todo: Survey["todo"][number][] = [], kept: Item[] = [], failed = new Map<Item, string>();
  for (const item of items) {
    run.signal?.throwIfAborted();
    try {
      const { recipe } = item, wanted = await fingerprint(recipe, run);
      const home = join(folder, item.folder);
      if (await isCurrent(home, wanted)) {
        kept.push(item);
        continue;
      }
      // What fails here would stop the plan, and is better known before hours of work.
      await checkRunFolder(home, { recipe: { ...recipe, export: [] } }, [RECEIPT]);
      await videoJobs(recipe, run);
      if (!recipe.video && motionOf(recipe, run) === "puppet") readSentence(recipe.action!);
      todo.push({ item, fingerprint: wanted });
    } catch (error) {
      failed.set(item, messageOf(error));
    }
  }
  return { todo, kept, failed, plan: await planOf(todo.map(({ item }) => item.recipe), run) };
}

/** A survey in a few lines. */
export function describeSurvey({ plan, kept, failed }: Survey): string {
  return [
    plan.animations ? describePlan(plan) : "Nothing to make.",
    ...kept.length ? [`Up to date, and kept: ${kept.length}.`] : [],
    ...[...failed].map(([{ folder }, error]) => `Cannot make ${folder}: ${error}`),
  ].join("\n");
}
