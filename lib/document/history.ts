// Takes, undo and redo: ways to move among a document's revisions.
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../base/errors.ts";
import { count } from "../base/phrases.ts";
import type { Say } from "../base/progress.ts";
import { showable } from "../base/showable.ts";
import type { Run } from "../engine/results.ts";
import { SHEET_OPTIONS } from "../recipe/sheet_options.ts";
import { describeEdit, isDrawing } from "../steps/edit/mod.ts";
import { picturesOf } from "../steps/edit/schema.ts";
import type { Score } from "../steps/verdict/score.ts";
import { keyOf, type Mark, type Revision, type RunDocument } from "./document.ts";
import { undo, withOwnChanges } from "./edit.ts";
import { findRun, openHead, readRun } from "./open_run.ts";
import { identityOf, openRevision, putBase, settingsOf } from "./revision.ts";
import { change, type ChangeOptions, saveRun } from "./save.ts";
import { commit, moveHead, type SaveOptions, transact } from "./transaction.ts";

/** One state that a run has been in, without its pixels. */
export interface TakeFacts extends Pick<Score, "score" | "verdict"> {
  /** Its number, from 1. */
  readonly take: number;
  /** When it was saved, in ISO 8601. */
  readonly date: string;
  readonly starred: boolean;
  /** Whether it is what the folder holds now. */
  readonly current: boolean;
  /** How it differs from the take before it, such as `seed 3 → 4`. */
  readonly changes: readonly string[];
  /** How many frames it has. */
  readonly frames: number;
}

/** One state that a run has been in. */
export interface Take extends TakeFacts {
  readonly animation: Run;
}

/** A run's takes, oldest first. In a notebook they play side by side. */
export type History = readonly Take[] & { readonly kind: "history" };

/** Lists every state that a run has been in, the present one included. */
export async function history(folder: string): Promise<History> {
  const found = await readRun(folder), { doc } = found;
  const takes = await Promise.all(
    takesIn(doc).map(async (facts) => ({
      ...facts,
      animation: facts.current
        ? await openHead(found)
        : await openRevision(doc, revisionOf(doc, facts.take)),
    })),
  );
  return showable(Object.assign(takes, { kind: "history" as const }));
}

/** `history()` without the animations, which need not be opened then. */
export async function listTakes(folder: string): Promise<TakeFacts[]> {
  return takesIn((await readRun(folder)).doc);
}

function takesIn(doc: RunDocument): TakeFacts[] {
  const present = doc.mark(doc.head!), { takes } = doc.content;
  const revisions = takes.map((mark) => doc.revision(mark.revision)!);
  return takes.map(({ take, starred }, i) => {
    const { date, verdict, score, frames } = revisions[i];
    const changes = i ? changesBetween(doc, revisions[i - 1], revisions[i]) : [];
    return {
      take,
      date,
      starred,
      current: take === present.take,
      verdict,
      score,
      changes,
      frames: frames.length,
    };
  });
}

/** A take by its number. The present state becomes one first, so that its number never changes. */
function findTake(doc: RunDocument, number: number): Mark {
  doc.mark(doc.head!);
  const { takes } = doc.content, found = takes.find(({ take }) => take === number);
  if (found) return found;
  throw new InputError(
    `There is no take ${number}. Choose from ${takes.map(({ take }) => take).join(", ")}.`,
  );
}

function revisionOf(doc: RunDocument, take: number): Revision {
  return doc.revision(findTake(doc, take).revision)!;
}

/** Puts an earlier take back in a run's folder. What was there is kept as a take. */
export function restore(folder: string, take: number): Promise<Run> {
  return restoreTake(folder, take);
}

/** `restore()` with the options that commands have. */
export function restoreTake(folder: string, number: number, options?: ChangeOptions): Promise<Run> {
  return change(folder, ({ doc }) => goBackTo(doc, revisionOf(doc, number)), options);
}

/**
 * Has a folder show a result. If it has had that one before, the work that was done on it goes on from
 * where it was left.
 */
export async function resume(
  result: Run,
  folder: string,
  options: SaveOptions = {},
): Promise<void> {
  const run = await withOwnChanges(result), identity = identityOf(run);
  const latestIn = ({ content: { revisions }, head }: RunDocument): Revision | undefined => {
    const same = revisions.filter((one) => one.identity === identity).map(({ origin }) => origin);
    const origins = new Set([identity, ...same]);
    // Where another result took its place, the revision that was left then has the work.
    const left = revisions.flatMap((one) =>
      revisions.find(({ id, origin }) => id === one.parent && origin !== one.origin) ?? []
    );
    return [...left, ...head ? [head] : []].findLast(({ origin }) => origins.has(origin));
  };
  const { doc } = await findRun(folder, options.say), latest = latestIn(doc);
  if (!latest) await saveRun(run, folder, options);
  else if (latest !== doc.head) {
    await change(folder, ({ doc }) => goBackTo(doc, latestIn(doc) ?? doc.head!), options);
  }
}

/** Makes a copy of a revision the head. Undo then leads to what it replaced. */
function goBackTo(doc: RunDocument, revision: Revision): void {
  const head = doc.head!,
    old = doc.baseOf(revision),
    now: Record<string, unknown> = doc.baseOf(head).recipe;
  if (head.identity === revision.identity) return;
  // The game goes on reading the files that it reads now.
  const files = ["export", "name", ...Object.keys(SHEET_OPTIONS)].map((key) => [key, now[key]]);
  const base = putBase(doc, { ...old, recipe: { ...old.recipe, ...Object.fromEntries(files) } });
  const copy = { ...revision, id: ++doc.content.last, parent: head.id, base, restored: true };
  copy.drafts = head.drafts;
  doc.content.revisions.push(copy);
  moveHead(doc, copy);
}

/** Where undo leads from the head, unless that is another result altogether. */
function parentOf(doc: RunDocument): Revision | undefined {
  const head = doc.head!, parent = doc.revision(head.parent);
  return head.restored || parent?.origin === head.origin ? parent : undefined;
}

function childOf({ content }: RunDocument): Revision | undefined {
  return content.revisions.findLast(({ parent }) => parent === content.head);
}

/** Whether `stepBack` and `stepForward` have anywhere to go. */
export function stepsOf(doc: RunDocument): { canUndo: boolean; canRedo: boolean } {
  const head = doc.head!, hasEdit = head.edits.length > (doc.baseOf(head).facts.baked ?? 0);
  return { canUndo: hasEdit || !!parentOf(doc), canRedo: !!childOf(doc) };
}

/** Takes back the last change, of options, edits or drafts alike. */
export function stepBack(folder: string, options: ChangeOptions): Promise<Run> {
  return change(folder, async (found) => {
    const parent = parentOf(found.doc), { amend } = options;
    if (parent) moveHead(found.doc, parent, amend);
    else await commit(found, await undo(await openHead(found)), { amend });
  }, options);
}

/** Makes the change again that was last taken back. */
export function stepForward(folder: string, options: ChangeOptions): Promise<Run> {
  return change(folder, ({ doc }) => {
    const child = childOf(doc);
    if (!child) throw new InputError("There is nothing to redo.");
    moveHead(doc, child, options.amend);
  }, options);
}

/** Marks a take as one that pruning leaves, or takes the mark off. */
export async function star(
  folder: string,
  number: number,
  starred = true,
  say?: Say,
): Promise<Run> {
  return await transact(folder, ({ doc }) => void (findTake(doc, number).starred = starred), {
    say,
  });
}

/** Deletes one take for good. The present one cannot be deleted. */
export async function deleteTake(folder: string, number: number, say?: Say): Promise<void> {
  await transact(folder, ({ doc }) => {
    if (findTake(doc, number) === doc.takeOf(doc.head!)) {
      throw new InputError(`Take ${number} is what the folder holds now. Restore another first.`);
    }
    forget(doc, [number]);
  }, { say });
}

function forget(doc: RunDocument, numbers: readonly number[]): void {
  doc.content.takes = doc.content.takes.filter(({ take }) => !numbers.includes(take));
  doc.trim(0);
}

/**
 * Deletes all takes but the present one, the starred ones and the `newest` few of the rest. One with
 * a drawing that no remaining take has is spared.
 */
export async function prune(
  folder: string,
  newest = 0,
  say?: Say,
): Promise<{ removed: number[]; spared: number[] }> {
  const result = { removed: [] as number[], spared: [] as number[] };
  await transact(folder, ({ doc }) => {
    const present = doc.mark(doc.head!), { takes } = doc.content;
    const old = takes.filter((mark) => mark !== present && !mark.starred).reverse().slice(newest);
    const drawingsIn = ({ revision }: Mark): string[] =>
      doc.editsOf(doc.revision(revision)!).filter(isDrawing)
        .map((edit) => keyOf([edit.pixels, picturesOf(edit)]));
    const drawings = new Set(takes.filter((mark) => !old.includes(mark)).flatMap(drawingsIn));
    for (const mark of old) {
      const unique = drawingsIn(mark).filter((drawing) => !drawings.has(drawing));
      unique.forEach((drawing) => drawings.add(drawing));
      result[unique.length ? "spared" : "removed"].unshift(mark.take);
    }
    forget(doc, result.removed);
  }, { say });
  return result;
}

function changesBetween(doc: RunDocument, before: Revision, after: Revision): string[] {
  const bases = [before, after].map((one) => doc.baseOf(one));
  const [old, now] = bases.map(({ recipe }) => settingsOf(recipe));

  const options = Object.keys({ ...old, ...now })
    .filter((key) => !isDeepStrictEqual(old[key], now[key]))
    .map((key) =>
      ["parts", "guide"].includes(key) && typeof (now[key] ?? old[key]) === "object"
        ? `another ${key === "parts" ? "rig" : key}`
        : `${key} ${changeOf(key, old[key], now[key])}`
    );
  const files = Object.entries({ sprite: /^input\.png$/, video: /^video\//, sheet: /^video\// })
    .filter(
      ([key, name]) => {
        const [was, is] = bases.map(({ sources }) =>
          `${Object.entries(sources).filter(([file]) => name.test(file))}`
        );
        // Another release may encode the same sprite in other bytes.
        return key in bases[1].recipe && was !== is && bases[0].release === bases[1].release;
      },
    ).map(([key]) => `another ${key}`);
  const onlyIn = (one: Revision, other: Revision): string[] =>
    [...new Set(one.edits).difference(new Set(other.edits))].map((key) =>
      describeEdit(doc.content.edits[key])
    );
  const unlike = after.frames.filter((frame) => !before.frames.includes(frame));
  return [
    ...options,
    ...files,
    ...onlyIn(before, after).map((edit) => `without: ${edit}`),
    ...onlyIn(after, before).map((edit) => `edit: ${edit}`),
    ...unlike.length ? [`${unlike.length} of ${count(after.frames.length, "frame")} new`] : [],
  ];
}

/** The longest value that a list of takes spells out. */
const LONGEST_VALUE = 48;

/** Such as `3 → 4`. Palettes and long lists are counted, and other long values cut short. */
function changeOf(key: string, ...values: unknown[]): string {
  const [was, is] = values.map((value) => {
    const text = JSON.stringify(value) ?? "unset";
    if (Array.isArray(value) && /palette|colors/.test(key)) return count(value.length, "colour");
    if (text.length <= LONGEST_VALUE) return text;
    return Array.isArray(value) ? count(value.length, "value") : `${text.slice(0, LONGEST_VALUE)}…`;
  });
  return was === is ? `${is}, changed` : `${was} → ${is}`;
}
