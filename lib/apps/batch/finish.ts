import { join } from "node:path";
import { z } from "zod";
import { messageOf } from "../../base/errors.ts";
import type { Say } from "../../base/files/output.ts";
import { showable } from "../../base/showable.ts";
import type { Reel } from "../../image/reel.ts";
import { checkExportFolder, writeExport } from "../../output/export/export.ts";
import { metaOf } from "../../output/meta.ts";
import { openRun } from "../../output/open_run.ts";
import { takeInHandWork } from "../../output/save.ts";
import type { Target } from "../../recipe/targets.ts";
import { checkReport, type ReportFiles, saveReport } from "../report.ts";
import { EXPORT_FOLDER, folderName, type Item } from "./items.ts";
import { type Batch, batchRecord, batchReport, type CharacterExport } from "./result.ts";
import type { Survey } from "./survey.ts";

const REPORT: ReportFiles = {
  command: "batch",
  record: "batch.json",
  page: "gallery.html",
  shape: z.object({ ok: z.boolean(), items: z.array(z.unknown()) }),
};

/** What a character's export will be. */
interface PlannedExport {
  readonly character: string;
  readonly name: string;
  readonly folder: string;
  readonly to: Target[];
  readonly actions: string[];
}

function exportsOf(items: readonly Item[]): PlannedExport[] {
  return [...Map.groupBy(items, (item) => item.character)].flatMap(([character, own]) => {
    const asked = own.flatMap(({ recipe }) => recipe.export);
    if (!asked.length) return [];
    const name = folderName(character);
    const to = [...new Set(["sheet" as const, ...asked])];
    const actions = own.map(({ action }) => folderName(action));
    return [{ character, name, folder: `${name}/${EXPORT_FOLDER}`, to, actions }];
  });
}

/** Refuses a folder that the gallery or an export could not be written to, before any work. */
export async function checkBatchFolder(items: readonly Item[], root: string): Promise<void> {
  await checkReport(root, REPORT);
  for (const { folder, name, to, actions } of exportsOf(items)) {
    await checkExportFolder(join(root, folder), { to, name }, actions);
  }
}

/** Reads the saved items back, and writes the exports, the gallery and the record. */
export async function finishBatch(
  wanted: readonly Item[],
  root: string,
  found: Survey,
  say?: Say,
): Promise<Batch> {
  const items: Batch["items"][number][] = [];
  for (const item of wanted) items.push(await resultOf(item, root, found, say));
  const exports: CharacterExport[] = [];
  for (const { character, folder, name, to } of exportsOf(wanted)) {
    const reels: [string, Reel][] = [];
    for (const item of items.filter((one) => one.character === character)) {
      // A failed remake leaves the earlier result in the game.
      const reel = item.status === "failed"
        ? await openRun(join(root, item.folder)).catch(() => undefined)
        : item.reel;
      if (reel) reels.push([folderName(item.action), reel]);
    }
    if (!reels.length) continue;
    const error = await writeExport(
      Object.fromEntries(reels),
      join(root, folder),
      { to, name },
      say,
    )
      .then(() => undefined, messageOf);
    exports.push({ character, folder, to, error });
  }
  const ok = items.every(({ status }) => status !== "failed") && !exports.some((one) => one.error);
  const batch = showable<Batch>({ kind: "batch", ok, items, exports });
  await saveReport(root, REPORT, { report: batchReport(batch), record: batchRecord(batch) }, say);
  return batch;
}

async function resultOf(
  item: Item,
  root: string,
  found: Survey,
  say?: Say,
): Promise<Batch["items"][number]> {
  const { recipe: _, ...named } = item, error = found.failed.get(item);
  if (error !== undefined) return { ...named, status: "failed", error };
  try {
    const folder = join(root, item.folder), status = found.kept.includes(item) ? "kept" : "made";
    const reel = await takeInHandWork(folder, say);
    const { motion, score, verdict, reasons, notes } = metaOf(reel);
    return { ...named, status, motion, score, verdict, reasons, notes, reel };
  } catch (cause) {
    return { ...named, status: "failed", error: messageOf(cause) };
  }
}
