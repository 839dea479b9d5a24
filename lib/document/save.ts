// The ways in which a run's folder is changed. If it is a batch's item, its character follows.
import { basename, resolve } from "node:path";
import { tellCell } from "../base/cell.ts";
import { checkWritable, exists } from "../base/files/write.ts";
import { count } from "../base/phrases.ts";
import { warn } from "../base/progress.ts";
import type { Run } from "../engine/results.ts";
import type { Animations, ExportOptions } from "../export/export.ts";
import { stemOf } from "../export/names.ts";
import { subjectText } from "../recipe/recipe.ts";
import type { Recipe } from "../recipe/schema.ts";
import { sheetOptionsOf } from "../recipe/sheet_options.ts";
import { followItem, type FollowOptions } from "./character.ts";
import { checkNamesFree, type Origin } from "./checkout.ts";
import { type DraftValues, putDrafts } from "./drafts.ts";
import { withOwnChanges } from "./edit.ts";
import { readHandWork } from "./hand_work.ts";
import { inRunTurn, openHead, wholeDocument } from "./open_run.ts";
import type { OpenedRun } from "./revision.ts";
import {
  commit,
  inherit,
  putRun,
  type SaveOptions,
  transact,
  type Turn,
  type WriteOptions,
} from "./transaction.ts";

/** How a command changes a run. */
export type ChangeOptions = WriteOptions & FollowOptions;

/** A transaction, after which a batch's exports, mirrors and variants show the change too. */
export async function change(
  folder: string,
  work: Parameters<typeof transact>[1],
  options: ChangeOptions = {},
): Promise<Run> {
  const run = await transact(folder, work, options);
  await followItem(folder, options);
  return run;
}

/**
 * Writes the frames, sheet, preview, exports, intermediates and a recipe that repeats the run. A run
 * that is in the folder already is kept as a take, and its edits carry over as far as they fit.
 * Returns what was saved, with those edits.
 */
export async function save<T extends Run>(animation: T, folder: string): Promise<T> {
  const saved = await saveRun(animation, folder);
  tellCell(`Saved ${described(saved)} to ${folder}`);
  return saved;
}

/** Enough to tell a run from the one that a notebook's variable held before. */
function described({ frames, recipe }: Run): string {
  const subject = subjectText(recipe);
  return `${count(frames.length, "frame")}${subject && ` of ${subject}`}`;
}

/** `save()` with the options that commands have. */
export async function saveRun<T extends Run>(
  animation: T,
  folder: string,
  options: SaveOptions & FollowOptions = {},
): Promise<T> {
  const saved = await putRun(animation, folder, options);
  await followItem(folder, options);
  return saved;
}

/** Opens a run, changes it and saves it, with no other writer in between. `drafts` change in the same step. */
export function updateRun(
  folder: string,
  update: (run: OpenedRun, turn: Turn) => Run | Promise<Run>,
  options: ChangeOptions & { readonly drafts?: DraftValues } = {},
): Promise<Run> {
  return change(folder, async (turn) => {
    const run = await update(await openHead(turn), turn), { last } = turn.doc.content;
    await commit(turn, run, { amend: options.amend });
    putDrafts(turn.doc, options.drafts ?? {}, last);
    return run;
  }, options);
}

/** Refuses a folder that a run could not be saved to, before any work is spent on it. */
export async function checkRunFolder(
  folder: string,
  origin?: Origin,
  more?: readonly string[],
): Promise<void> {
  await checkWritable(folder);
  if (!await exists(folder)) return;
  await inRunTurn(folder, async () => {
    const doc = await wholeDocument(folder, warn);
    if (doc.head) await readHandWork(doc);
    await checkNamesFree(doc, origin, more);
  });
}

/**
 * Writes an animation, or a character's animations by name, for game engines and editors.
 * Animations exported together share one sheet and one pivot. They replace the earlier export of
 * that name; a file that was changed since is moved to `.spritereel-kept/` with a warning.
 */
export async function exportAnimations(
  animations: Animations,
  folder: string,
  options: ExportOptions,
): Promise<void> {
  await exportTo(animations, folder, options);
  tellCell(`Exported ${namesIn(animations)} to ${folder}`);
}

function namesIn(animations: Animations): string {
  if (Array.isArray(animations)) return animations.map(([name]) => name).join(", ");
  const { frames } = animations as Run;
  return Array.isArray(frames) ? count(frames.length, "frame") : Object.keys(animations).join(", ");
}

/** `exportAnimations` with the options that commands have. In its own folder, an export follows its run. */
export async function exportTo(
  animations: Animations,
  folder: string,
  given: ExportOptions,
  options: ChangeOptions = {},
): Promise<void> {
  const { checkExport, writeExport } = await import("../export/export.ts");
  const run = animations as Run;
  if (run.stored?.folder !== resolve(folder)) {
    return await writeExport(animations, folder, given, options.say);
  }
  const { to, name: asked, ...format } = checkExport(run, given);
  const own = await withOwnChanges(run);
  await change(folder, async (turn) => {
    const { doc, doc: { content } } = turn;
    const name = asked ?? content.name ?? basename(resolve(folder));
    // The run's other files must not show something else than this export.
    const shown = await inherit(own, doc.editsOf(doc.head!));
    await commit(turn, shown);
    const others = content.exports.filter((one) =>
      !to.includes(one.to[0]) || stemOf(one.name) !== stemOf(name)
    );
    content.exports = [...others, ...to.map((target) => ({ ...format, to: [target], name }))];
    return shown;
  }, options);
}

/** Has a run's folder export to these targets too. Those that it has keep their names and options. */
export function addExports(
  folder: string,
  to: ExportOptions["to"],
  options?: ChangeOptions,
): Promise<Run> {
  return change(folder, ({ doc }) => {
    const present = doc.exports, recipe = doc.baseOf(doc.head!).recipe as Recipe;
    const name = recipe.name ?? present.at(0)?.name ?? doc.content.name ?? basename(doc.folder);
    for (const target of to.filter((target) => !present.some((one) => one.to.includes(target)))) {
      doc.content.exports.push({ ...sheetOptionsOf(recipe), to: [target], name });
    }
  }, options);
}
