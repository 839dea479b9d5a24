import { stoppable } from "../../base/cell.ts";
import { inTurn } from "../../base/files/write.ts";
import { sayTo } from "../../base/progress.ts";
import type { RunOptions } from "../../comfy/server.ts";
import type { RecipeInput } from "../../recipe/schema.ts";
import type { Finished } from "./finish.ts";
import { type CastItem, readItems } from "./items.ts";
import { makeItems } from "./make.ts";
import type { Manifest } from "./manifest.ts";
import type { Batch } from "./result.ts";
import type { BatchRun } from "./survey.ts";

/** What `batch` accepts. */
export interface BatchOptions extends RunOptions {
  /** Options that win over the manifest's, for every item. */
  readonly overrides?: RecipeInput;
  /** Make new videos of a sprite that has changed a little, where the old ones would follow it as a skin. */
  readonly newVideos?: boolean;
}

/**
 * Makes every animation of a manifest, or of its file, in `folder/character/action/`, and ends with
 * `gallery.html` and `batch.json`. Called again, it makes only what is missing or changed. An item
 * that fails is listed in the result, and does not stop the others.
 */
export async function batch(
  manifest: string | Manifest,
  folder: string,
  { overrides, ...call }: BatchOptions = {},
): Promise<Batch> {
  using run = stoppable(call);
  const items = await readItems(manifest, overrides, folder);
  const file = typeof manifest === "string" ? manifest : undefined;
  return await (await runBatch(items, folder, { ...run, manifest: file })).open();
}

/** `batch()` for the items of a checked manifest. */
export async function runBatch(
  items: readonly CastItem[],
  folder: string,
  run: BatchRun,
): Promise<Finished> {
  const { checkBatchFolder, finishBatch, readCharactersBack } = await import("./finish.ts");
  const { onProgress, signal } = run;
  const say = onProgress && sayTo(onProgress, "Batch");
  await checkBatchFolder(items, folder);
  const onWait = (): void => say?.(`Another batch is writing to ${folder}. Waiting for it to end.`);
  const work = async (): Promise<Finished> => {
    await readCharactersBack(items, folder, say);
    const made = await makeItems(items, folder, run, say);
    return await finishBatch(items, folder, made, say, run.manifest);
  };
  return await inTurn(folder, work, { lock: "batch", signal, onWait });
}
