import { join, relative, sep } from "node:path";
import { z } from "zod";
import { messageOf } from "../../base/errors.ts";
import { isAsWritten, readRecord } from "../../base/files/ledger.ts";
import type { Say } from "../../base/progress.ts";
import { showable } from "../../base/showable.ts";
import {
  type Character,
  EXPORT_FOLDER,
  exportCharacter,
  readBack,
  type Reader,
} from "../../document/character.ts";
import { keyOf } from "../../document/document.ts";
import { openHead, type RunFolder } from "../../document/open_run.ts";
import { withHandWork } from "../../document/transaction.ts";
import { checkExportFolder } from "../../export/export.ts";
import { parseSize } from "../../image/frame_size.ts";
import { sheetOptionsOf } from "../../recipe/sheet_options.ts";
import { checkReport, type ReportFiles, saveReport } from "../report.ts";
import { type CastItem, folderName } from "./items.ts";
import { type Batch, type BatchRecord, batchReport, type CharacterExport } from "./result.ts";
import type { Survey } from "./survey.ts";

const REPORT: ReportFiles = {
  command: "batch",
  record: "batch.json",
  page: "gallery.html",
  shape: z.object({ ok: z.boolean(), items: z.array(z.unknown()) }),
};

/** The characters that are exported, by their names in the manifest. */
function charactersOf(items: readonly CastItem[]): [string, Character][] {
  return [...Map.groupBy(items, (item) => item.character)].flatMap(([character, own]) => {
    const asked = own.flatMap(({ recipe }) => recipe.export);
    if (!asked.length) return [];
    const others = items.filter((item) =>
      item.character !== character && own.some(({ folder }) => folder === item.derived?.from)
    );
    const [asIs, ...sizes] = new Set(own.map(({ recipe }) => recipe.frame_size));
    return [[character, {
      name: folderName(character),
      members: own.map(({ action, folder, derived }) => ({ action, folder, derived })),
      variants: [...new Set(others.map((item) => folderName(item.character)))],
      to: [...new Set(["sheet" as const, ...asked])],
      sheet: Object.assign({}, ...own.map(({ recipe }) => sheetOptionsOf(recipe))),
      size: asIs && !sizes.length ? parseSize(asIs) : undefined,
    }]];
  });
}

/** Refuses a folder that the gallery or an export could not be written to, before any work. */
export async function checkBatchFolder(items: readonly CastItem[], root: string): Promise<void> {
  await checkReport(root, REPORT);
  for (const [, { name, to, members }] of charactersOf(items)) {
    await checkExportFolder(
      join(root, name, EXPORT_FOLDER),
      { to, name },
      members.map(({ action }) => action),
    );
  }
}

/** Takes what was drawn in the characters' .aseprite files into their items. */
export async function readCharactersBack(
  items: readonly CastItem[],
  root: string,
  say?: Say,
): Promise<void> {
  for (const [, { name, members }] of charactersOf(items)) await readBack(root, name, say, members);
}

/** How a batch ended. Its animations are opened only for those who ask. */
export interface Finished {
  readonly record: BatchRecord;
  open(): Promise<Batch>;
}

/** Writes the exports, the gallery and the record, as far as they do not show the items already. */
export async function finishBatch(
  wanted: readonly CastItem[],
  root: string,
  found: Survey,
  say?: Say,
  file?: string,
): Promise<Finished> {
  const manifest = file && relative(root, file).replaceAll(sep, "/");
  const isAsSurveyed = found.kept.length === wanted.length,
    folders = new Map<string, Promise<RunFolder>>();
  const reread: Reader = async (home) => {
    const surveyed = isAsSurveyed ? await found.read(home) : undefined;
    return surveyed?.hand?.isChanged === false ? surveyed : await withHandWork(home, say);
  };
  const read: Reader = (home) => folders.getOrInsertComputed(home, reread);
  const failed = new Map(found.failed), identities: (string | undefined)[] = [];
  for (const item of wanted) {
    const folder = failed.has(item)
      ? undefined
      : await read(join(root, item.folder)).catch((cause) =>
        void failed.set(item, messageOf(cause))
      );
    identities.push(folder?.doc.head?.identity ?? failed.get(item));
  }
  const exports: CharacterExport[] = [];
  // A failed remake leaves the earlier result in the game.
  for (const [character, plan] of charactersOf(wanted)) {
    const outcome = await exportCharacter(root, plan, say, read).catch(messageOf);
    const error = typeof outcome === "string" ? outcome : undefined;
    if (outcome) {
      exports.push({ character, folder: `${plan.name}/${EXPORT_FOLDER}`, to: plan.to, error });
    }
  }
  const ok = !failed.size && !exports.some((one) => one.error);
  const statusOf = (item: CastItem): "made" | "kept" => found.kept.includes(item) ? "kept" : "made";
  const open = async (): Promise<Batch> => {
    const items: Batch["items"][number][] = [];
    for (const item of wanted) {
      const { character, action, folder } = item, error = failed.get(item);
      if (error !== undefined) {
        items.push({ character, action, folder, status: "failed", error });
        continue;
      }
      const reel = await openHead(await read(join(root, folder)));
      const { score: { score, verdict, reasons }, provenance: { motion }, notes } = reel;
      const result = { motion, score, verdict, reasons, notes, reel };
      items.push({ character, action, folder, status: statusOf(item), ...result });
    }
    return showable<Batch>({ kind: "batch", ok, items, exports });
  };

  const shows = keyOf([
    wanted.map(({ character, action, folder }) => [character, action, folder]),
    identities,
    exports,
  ]);
  const earlier = await readRecord(root, REPORT.record) as BatchRecord | undefined;
  if (earlier?.shows === shows && await isAsWritten(root)) {
    const items = earlier.items.map((one, i) =>
      one.status === "failed" ? one : { ...one, status: statusOf(wanted[i]) }
    );
    const record = { ...earlier, items, manifest };
    await saveReport(root, REPORT, { record }, say);
    return { record, open };
  }
  const batch = await open();
  for (const note of outOfStep(wanted, batch.items)) say?.(note);
  const items = batch.items.map((item) => ({ ...item, reel: undefined }));
  const record = { version: 1, ok, items, exports, shows, manifest };
  await saveReport(root, REPORT, { report: batchReport(batch), record }, say);
  return { record, open: () => Promise.resolve(batch) };
}

/** A hand edit wins over the common timing of an action's directions, but not unremarked. */
function outOfStep(wanted: readonly CastItem[], results: Batch["items"]): string[] {
  const timed = results.flatMap((result, i) => {
    const { facing, character } = wanted[i];
    if (!facing || result.status === "failed") return [];
    return [{ action: `${character}/${facing.of}`, timing: String(result.reel.durations) }];
  });
  return [...Map.groupBy(timed, ({ action }) => action)]
    .filter(([, all]) => all.some(({ timing }) => timing !== all[0].timing))
    .map(([action]) =>
      `After an edit, the directions of ${action} differ in frames or durations, so turning may ` +
      "stutter. Make the same edit in the others."
    );
}
