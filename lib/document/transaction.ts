// Every change to a run is one transaction: read the document, take in hand work, change it, commit
// it and write its files.
import { basename } from "node:path";
import config from "../../deno.json" with { type: "json" };
import { exists } from "../base/files/write.ts";
import { count } from "../base/phrases.ts";
import { type Say, warn } from "../base/progress.ts";
import { showable } from "../base/showable.ts";
import type { Run } from "../engine/results.ts";
import type { RecipeInput } from "../recipe/schema.ts";
import { describeEdit, type Edit } from "../steps/edit/mod.ts";
import { parkedNotes } from "../steps/verdict/mod.ts";
import { checkOut, type Origin, sheetNotes } from "./checkout.ts";
import type { Receipt, Revision, RunDocument } from "./document.ts";
import { append, withOwnChanges } from "./edit.ts";
import { type Drawing, readHandWork } from "./hand_work.ts";
import { inRunTurn, noRun, openHead, readRun, type RunFolder, wholeDocument } from "./open_run.ts";
import { addBase, addRevision, editKey, identityOf, replay } from "./revision.ts";
import { addSources } from "./sources.ts";

/** A paint program that saves during every one of this many writes in a row waits for the next. */
const MOST_PASSES = 4;

/** How a command writes a run. */
export interface WriteOptions {
  readonly say?: Say;
  /** What the run was started from. */
  readonly origin?: Origin;
  /** The identity of a state that needs no take when it is left, since undo leads back to it. */
  readonly amend?: string;
  /** Whether the folder may hold no run yet. */
  readonly creates?: boolean;
  /** Write again every file that is missing or damaged. */
  readonly mends?: boolean;
  /** Hand work from a file outside the folder. */
  readonly drawing?: Drawing;
}

/** A run's folder in the turn of one writer. */
export interface Turn extends RunFolder {
  /** Tells the user something, once the change is written. */
  readonly say: Say;
}

/**
 * Changes a folder's document with no other writer in between, and writes its files. `change` may
 * return the run that the head then shows, which saves opening it. Returns the folder's run.
 */
export async function transact(
  folder: string,
  change: (turn: Turn) => Run | void | Promise<Run | void>,
  { say = warn, origin, creates, mends, drawing }: WriteOptions = {},
): Promise<Run> {
  // Outside the turn, which would make a folder whose name is mistyped.
  if (!creates && !await exists(folder)) await noRun(folder);
  return await inRunTurn(folder, async () => {
    for (let pass = 1;; pass++) {
      const doc = await wholeDocument(folder, say), { content } = doc;
      if (!doc.head && !creates) await noRun(folder);
      const shown = doc.head ? doc.baseOf(doc.head).sources : {};
      const hand = doc.head && await readHandWork(doc, drawing), notes: Parameters<Say>[] = [];
      const found: Turn = { doc, hand, say: (...note) => notes.push(note) };
      const made = pass === 1 ? await change(found) : undefined,
        run = made ?? await openHead(found);
      if (run.recipe.export.length && !run.recipe.name) content.name ??= basename(doc.folder);
      const raced = await checkOut(doc, run, {
        hand,
        shown,
        isFresh: mends || !run.stored,
        origin,
        say,
      });
      for (const note of hand?.losses ?? []) say(note, "loss");
      for (const note of notes) say(...note);
      if (!raced || pass === MOST_PASSES) return run;
    }
  });
}

/** Makes a revision the head. The one before becomes a take, unless it is `amend` and nothing is lost. */
export function moveHead(doc: RunDocument, to: Revision, amend?: string): number | undefined {
  const before = doc.head;
  doc.content.head = to.id;
  if (!before || before.identity === to.identity) return undefined;
  const [jobs, now] = [before, to].map((one) => Object.keys(doc.baseOf(one).facts.jobs ?? {}));
  const isSlight = to.parked <= before.parked && jobs.every((job) => now.includes(job));
  return before.identity === amend && isSlight ? undefined : doc.mark(before).take;
}

/** Makes a run the head. `said` are facts of its revision. */
export async function commit(
  { doc, say }: Turn,
  run: Run,
  { amend, ...said }: Pick<WriteOptions, "amend"> & Partial<Revision> = {},
): Promise<void> {
  const before = doc.head, identity = identityOf(run);
  const base = await addBase(doc, run, await addSources(doc, run));
  const shows = (one?: Revision): boolean => one?.base === base && one.identity === identity;
  if (shows(before)) return void Object.assign(before!, said);
  const parent = doc.revision(before?.parent);
  const next = run.undone && shows(parent) ? parent! : addRevision(doc, run, base, said);
  const isOneLess = base === before?.base && `${next.edits}` === `${before.edits.slice(0, -1)}`;
  if (run.undone && next !== parent && isOneLess) {
    // The run came with that edit. Undo must go on backwards from here, and redo lead to where it was.
    [next.parent, before.parent] = [before.parent, next.id];
  }
  const take = moveHead(doc, next, amend), isOther = base !== before?.base;
  if (isOther) sheetNotes(run).forEach((note) => say(note));
  if (next.parked && (isOther || next.parked > before.parked)) {
    say(parkedNotes(run.parked)[0], "loss");
  }
  if (before && take && !run.stored) await tellOfTake({ doc, say }, before, take);
}

/** Says how to get a run back that a rerun has replaced, if the user may want to. */
async function tellOfTake({ doc, say }: Turn, before: Revision, take: number): Promise<void> {
  const head = doc.head!, [old, now] = [before, head].map((one) => doc.baseOf(one));
  const wayBack = `The run as it was is take ${take}. To go back: history --restore ${take}`;
  const differing = now.raster.frames.filter((picture) => !old.raster.frames.includes(picture));
  const idsOf = (one: Revision): string[] =>
    doc.editsOf(one).map((edit) => edit.id ?? describeEdit(edit));
  const dropped = new Set(idsOf(before)).difference(new Set(idsOf(head))).size;
  if (old.release !== config.version && differing.length) {
    const [was, is] = await Promise.all([before, head].map(async (revision) => {
      const { frames } = await replay(doc, revision);
      return `${count(frames.length, "frame")} of ${frames[0].width}×${frames[0].height}`;
    }));
    say(
      `spritereel ${old.release} made this run, as ${was}. Besides any change of yours, a rerun moves, picks and draws with the ` +
        `code of ${config.version}: it has ${is}, with other pixels. ${wayBack}`,
      "loss",
    );
  } else if (dropped) say(`The run has ${count(dropped, "edit")} no more. ${wayBack}`, "loss");
  else if (before.edits.length && differing.length) say(wayBack);
}

/**
 * Adds the edits of the run that an animation replaces. One with no `edits` takes them all. One with
 * its own takes those made on the folder, but for any that it took back or made itself before.
 */
export async function inherit<T extends Run>(
  run: T,
  theirs: readonly Edit[],
  wanted?: (edit: Edit) => boolean,
): Promise<T> {
  const { recipe: { edits }, stored, undone = [] } = run;
  const known = new Set([...undone, ...edits?.flatMap((edit) => [edit.id, editKey(edit)]) ?? []]);
  wanted ??= ({ id }) =>
    id ? !known.has(id) && !(stored && id.startsWith(stored.writer)) : !edits && !stored;
  const inherited = theirs.filter((edit) => wanted(edit) && !known.has(editKey(edit)));
  if (!inherited.length) return run;
  const merged = await append(run, inherited);
  const kept = merged.provenance.edited.outcomes.slice(-inherited.length).filter(({ applied }) =>
    applied
  );
  const note = kept.length
    ? [`Kept ${count(kept.length, "edit")} of the run that this one replaces.`]
    : [];
  const own = run.notes.filter((one) => !parkedNotes(run.parked).includes(one));
  return showable({ ...merged, notes: [...new Set([...own, ...note, ...merged.notes])] });
}

/** How a run is saved. */
export interface SaveOptions extends WriteOptions {
  /** Which edits of the run that it replaces it takes over. The others stay in that one's take. */
  readonly inherits?: (edit: Edit) => boolean;
  /** The result that it is a corrected copy of, if its caller has added edits from elsewhere. */
  readonly workedFrom?: Run;
  /** What its exports are called unless the recipe says, if the folder's name says nothing. */
  readonly name?: string;
  /** What a batch made it from, given its recipe as that is stored. */
  receipt?(made: RecipeInput): Receipt;
}

/** Puts an animation in a folder, with the edits that it takes over there. Returns what was saved. */
export async function putRun<T extends Run>(
  animation: T,
  folder: string,
  options: SaveOptions,
): Promise<T> {
  const given = await withOwnChanges(animation);
  let run = given;
  await transact(folder, async (turn) => {
    const { doc } = turn;
    run = await inherit(given, doc.head ? doc.editsOf(doc.head) : [], options.inherits);
    await commit(turn, run, { origin: identityOf(options.workedFrom ?? given) });
    if (options.name) doc.content.name ??= options.name;
    doc.content.receipt = options.receipt?.(doc.baseOf(doc.head!).recipe) ?? doc.content.receipt;
    return run;
  }, { ...options, creates: true });
  return run;
}

/** Reads a run. If a person has changed its files, the others are first brought up to date. */
export async function withHandWork(folder: string, say?: Say): Promise<RunFolder> {
  const found = await readRun(folder, say);
  if (!found.hand!.isChanged) return found;
  await transact(folder, () => {}, { say });
  return await readRun(folder, say);
}
