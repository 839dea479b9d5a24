import { join } from "node:path";
import type { Say } from "../../base/files/output.ts";
import { inTurn } from "../../base/files/write.ts";
import { animateEach } from "../../chain/scheduler.ts";
import type { RunOptions } from "../../comfy/server.ts";
import type { RecipeInput } from "../../recipe/schema.ts";
import { type Item, readItems } from "./items.ts";
import type { Manifest } from "./manifest.ts";
import { track } from "./progress.ts";
import { saveItem } from "./receipt.ts";
import type { Batch } from "./result.ts";
import { describeSurvey, type Survey, survey } from "./survey.ts";

/** What `batch` accepts. */
export interface BatchOptions extends RunOptions {
  /** Options that win over the manifest's, for every item. */
  readonly overrides?: RecipeInput;
}

/**
 * Makes every animation of a manifest, or of its file, in `folder/character/action/`, and ends with
 * `gallery.html` and `batch.json`. Called again, it makes only what is missing or changed. An item
 * that fails is listed in the result, and does not stop the others.
 */
export async function batch(
  manifest: string | Manifest,
  folder: string,
  { overrides, ...run }: BatchOptions = {},
): Promise<Batch> {
  return await runBatch(await readItems(manifest, overrides), folder, run);
}

/** `batch()` for the items of a checked manifest. */
export async function runBatch(
  items: readonly Item[],
  folder: string,
  run: RunOptions,
): Promise<Batch> {
  const { checkBatchFolder, finishBatch } = await import("./finish.ts");
  const { onProgress, signal } = run;
  const say = onProgress &&
    ((message: string) => onProgress({ step: "Batch", message, note: true }));
  await checkBatchFolder(items, folder);
  const onWait = (): void => say?.(`Another batch is writing to ${folder}. Waiting for it to end.`);
  return await inTurn(
    folder,
    async () => await finishBatch(items, folder, await makeItems(items, folder, run, say), say),
    { lock: "batch", signal, onWait },
  );
}

/** Makes and saves what is missing or changed. The survey that it returns lists every failure. */
async function makeItems(
  items: readonly Item[],
  folder: string,
  run: RunOptions,
  say?: Say,
): Promise<Survey> {
  const found = await survey(items, folder, run), { todo } = found;
  say?.(describeSurvey(found));
  const sayOf = ({ folder }: Item): Say | undefined => say && ((note) => say(`${folder}: ${note}`));
  const tracker = track(found, run);
  const outcomes = await animateEach(
    // Exports are made for a whole character at the end.
    todo.map(({ recipe }) => ({ ...recipe, export: [] })),
    tracker.run,
    async (animation, i) => {
      const { item, fingerprint } = todo[i];
      await saveItem(animation, join(folder, item.folder), fingerprint, sayOf(item));
      tracker.finished(item);
    },
  );
  const failed = new Map(found.failed);
  outcomes.forEach((one, i) => one.status === "failed" && failed.set(todo[i].item, one.error));
  return { ...found, failed };
}
