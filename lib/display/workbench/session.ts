// One run in the workbench. The page holds no truth of its own: every action is a transaction on the
// run's document, and is answered only once it is on disk.
import { relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { InputError, messageOf, SpritereelError } from "../../base/errors.ts";
import { exists } from "../../base/files/write.ts";
import { isRecord, parseOptions } from "../../base/options/parse.ts";
import type { Progress } from "../../base/progress.ts";
import type { RunOptions, Server } from "../../comfy/server.ts";
import type { Root } from "../../commands/root.ts";
import { followItem } from "../../document/character.ts";
import { DOCUMENT, keyOf, type RunDocument } from "../../document/document.ts";
import { draftsIn, type DraftValues, putDrafts } from "../../document/drafts.ts";
import { append, identify } from "../../document/edit.ts";
import { restoreTake, star, stepBack, stepForward, stepsOf } from "../../document/history.ts";
import { readDocument } from "../../document/migrate.ts";
import { heldIn, openHead, openRun, readRun, type RunFolder } from "../../document/open_run.ts";
import { addExports, change, type ChangeOptions, updateRun } from "../../document/save.ts";
import { undrop } from "../../document/undrop.ts";
import { animate } from "../../engine/animate.ts";
import { cacheOnly, freeSelection, NeedsJobError, withHeld } from "../../engine/held.ts";
import { planOf } from "../../engine/plan.ts";
import type { Animation, Run } from "../../engine/results.ts";
import type { Recipe } from "../../recipe/schema.ts";
import { parseTargets, TARGETS } from "../../recipe/targets.ts";
import {
  applyEdits,
  type EditInput,
  editSchema,
  picturesOf,
  trimmed,
} from "../../steps/edit/mod.ts";
import type { RedrawnSelection } from "../../steps/redraw/mod.ts";
import { parkedNotes } from "../../steps/verdict/mod.ts";
import type { Changes } from "./controls.ts";
import { checkedDrafts, type DraftChanges, type Drafts, usedUp, withImplied } from "./drafts.ts";
import { type Quote, quotePlan } from "./offer.ts";
import { PoseFiles, posesOf } from "./poses.ts";
import type { Action } from "./protocol.ts";

/** Milliseconds. A paint program writes a file in several goes. */
const READ_AFTER_MS = 100;
/** Milliseconds. Strokes come faster than this, and a batch's character is then exported once for all. */
const FOLLOW_AFTER_MS = 400;
/** The page shows this many of the latest notes on work that was set aside. */
const MOST_LOSSES = 3;

export class Session {
  readonly folder: string;
  /** Each is called after every change. */
  readonly listeners = new Set<() => void>();
  /** The folder's run and document, as they were last read or written. */
  run: Run;
  doc: RunDocument;
  revision = Date.now();
  takesRevision = 0;
  /** Options that wait for a server job, the recipe that they give, and what that costs. */
  pending?: Quote & { changes: Changes; recipe: Recipe };
  job?: { progress: Progress; stop: AbortController; done: Promise<void> };
  losses: string[] = [];

  readonly #root: Root;
  readonly server?: Server;
  readonly #poses = new PoseFiles();
  readonly #inTurn = pLimit(1);
  readonly #watcher: Deno.FsWatcher;
  /** The identity of the page's last change. The next one amends it, or every stroke would be a take. */
  #lastOwn?: string;
  /** The run before another writer last changed it, and the last revision that showed it. */
  #before?: { run: Run; revision: number };
  #errors: { job?: string; folder?: string } = {};
  /** The folder's error that the user has closed. */
  #dismissed?: string;
  /** The key of what `pending` was worked out from. */
  #quoted?: string;
  #readTimer?: ReturnType<typeof setTimeout>;
  #followTimer?: ReturnType<typeof setTimeout>;

  private constructor(root: Root, { doc }: RunFolder, run: Run, server?: Server) {
    [this.folder, this.doc, this.run] = [doc.folder, doc, run];
    [this.#root, this.server] = [root, server];
    this.#watcher = Deno.watchFs(this.folder);
    this.#watch();
  }

  /** Opens the run in a folder under `root`. */
  static async open(root: Root, folder: string, server?: Server): Promise<Session> {
    await root.run(folder);
    const found = await readRun(folder);
    const session = new Session(root, found, await openHead(found), server);
    await session.#quote();
    return session;
  }

  get steps(): ReturnType<typeof stepsOf> {
    return stepsOf(this.doc);
  }

  get drafts(): Drafts {
    return checkedDrafts(this.doc);
  }

  /** What went wrong in the background: in a job, or in reading the folder. */
  get error(): string | undefined {
    const { job, folder } = this.#errors;
    return job ?? (folder === this.#dismissed ? undefined : folder);
  }

  /** Whether the folder has a change that could not be read, or that a character could not follow. */
  get hasFailed(): boolean {
    return this.#errors.folder !== undefined;
  }

  /** False while a batch's character has still to follow the run. */
  get isSaved(): boolean {
    return this.#followTimer === undefined;
  }

  /** Does what the page asks. `seen` is the revision that it showed. A refusal changes nothing. */
  act(action: Action, seen = Infinity): Promise<void> {
    return this.#inTurn(() => this.#perform(action, seen)).finally(() => this.#changed());
  }

  /** Changes the run's edits, as one step of undo. */
  rework(update: (run: Run) => Promise<Run>): Promise<void> {
    return this.#inTurn(() => this.#write((options) => updateRun(this.folder, update, options)))
      .finally(() => this.#changed());
  }

  /** Does server work in the background, where every page sees its progress and its error. */
  startJob(step: string, work: (options: RunOptions) => Promise<void>): void {
    if (this.job) throw new InputError("A job is running. Wait for it, or cancel it.");
    const stop = new AbortController();
    const onProgress = (progress: Progress): void => {
      if (this.job && !progress.note) this.job.progress = progress;
      this.#changed();
    };
    this.#errors.job = undefined;
    const done = work({ server: this.server, signal: stop.signal, onProgress }).catch((error) => {
      if (!stop.signal.aborted) this.#errors.job = messageOf(error);
    }).finally(() => {
      this.job = undefined;
      this.#changed();
    });
    this.job = { progress: { step, message: "starting" }, stop, done };
    this.#changed();
  }

  /** What the frames were picked from, or `undefined` if the clip is not to be had without a job. */
  selection(): Promise<RedrawnSelection | undefined> {
    return this.#inTurn(async () => {
      await this.#guard();
      const recipe = { ...this.run.recipe, edits: undefined },
        free = await this.#withoutJobs(this.doc);
      const made = await animate(recipe, free).catch((error) => {
        if (!(error instanceof SpritereelError)) throw error;
      });
      return made?.selection ?? await freeSelection(recipe, free);
    });
  }

  /** Stops any job, and lets a batch's character follow. */
  async close(): Promise<void> {
    this.job?.stop.abort();
    await this.job?.done;
    this.#watcher.close();
    clearTimeout(this.#readTimer);
    await this.#inTurn(() => this.#follow()).finally(() => this.#poses.close());
  }

  async #perform(action: Action, seen: number): Promise<void> {
    const { folder } = this;
    switch (action.type) {
      case "edit":
        return await this.#edit(action.edit, seen);
      case "options":
        return await this.#setOptions(
          withImplied(action.options, this.run.recipe, this.pending?.changes),
        );
      case "draft":
        return await this.#setDrafts(action.drafts);
      case "dismiss":
        return this.#dismiss();
      case "generate":
        return this.#generate();
      case "cancel":
        return this.job?.stop.abort();
      case "discard":
        return await this.#putDrafts({ options: null });
      case "undo":
        return await this.#write((options) => stepBack(folder, options));
      case "redo":
        return await this.#write((options) => stepForward(folder, options));
      case "save":
        return await this.#write((options) =>
          change(folder, ({ doc }) => void doc.mark(doc.head!), options)
        );
      case "export": {
        const to = parseTargets(action.to);
        if (!to.length) throw new InputError(`Choose what to export to: ${TARGETS.join(", ")}.`);
        return await this.#write((options) => addExports(folder, to, options));
      }
      case "undrop":
        return await this.#write((options) =>
          updateRun(folder, (run) => undrop(run, action.frame), options)
        );
      case "star":
        return await this.#write(({ say }) => star(folder, action.take, action.starred, say));
      case "restore":
        return await this.#write((options) => restoreTake(folder, action.take, options));
    }
  }

  #dismiss(): void {
    if (this.#errors.job) this.#errors.job = undefined;
    else this.#dismissed = this.#errors.folder;
  }

  /** The folder may have been moved, or replaced by a link that leaves the root, since it was opened. */
  async #guard(): Promise<void> {
    if (await exists(this.folder)) return void await this.#root.run(this.folder);
    throw new InputError(
      `${this.folder} has been renamed or moved, with all that was done so far. Open it where it is now.`,
    );
  }

  /** Runs a transaction, and shows what the folder holds after it. */
  async #write(work: (options: ChangeOptions) => Promise<Run>): Promise<void> {
    await this.#guard();
    const losses: string[] = [], before = this.doc.head!.identity;
    const say = (note: string, kind?: "loss"): void => void (kind && losses.push(note));
    this.run = await work({ say, amend: this.#lastOwn, followsLater: true });
    this.doc = await readDocument(this.folder);
    if (this.doc.head!.identity !== before) this.#lastOwn = this.doc.head!.identity;
    // The Edits panel lists parked edits until they fit again, so they need no lasting note.
    const lasting = losses.filter((note) => !parkedNotes(this.run.parked).includes(note));
    this.losses = [...this.losses, ...lasting].slice(-MOST_LOSSES);
    this.#errors.folder = this.#dismissed = undefined;
    this.takesRevision++;
    await this.#quote();
    if (!this.doc.content.receipt) return;
    clearTimeout(this.#followTimer);
    this.#followTimer = setTimeout(() => this.#inBackground(() => this.#follow()), FOLLOW_AFTER_MS);
  }

  /** Has the batch's character that this run is an action of take over its changes. */
  async #follow(): Promise<void> {
    if (this.isSaved) return;
    clearTimeout(this.#followTimer);
    await followItem(this.folder, {
      guard: (folder) => this.#root.character(folder),
      say: (note, kind) =>
        void (kind && (this.losses = [...new Set([...this.losses, note])].slice(-MOST_LOSSES))),
    }).finally(() => this.#followTimer = undefined);
  }

  /** An edit is made on the frames that the page showed, and carried to those that the folder has. */
  async #edit(given: EditInput, seen: number): Promise<void> {
    const edit = trimmed(parseOptions(editSchema, given));
    if (!edit) throw new InputError("The edit is empty.");
    if (picturesOf(edit).some((source) => !source.startsWith("data:"))) {
      throw new InputError("The workbench opens no file outside the run. Send the picture itself.");
    }
    const shown = this.#before && seen <= this.#before.revision ? this.#before.run : this.run;
    const { edits: [made] } = await applyEdits(shown.provenance.edited, [{
      ...edit,
      on: undefined,
    }]);
    await this.#write((options) =>
      updateRun(this.folder, (run) => append(run, [identify(made, run, 0)]), options)
    );
  }

  async #setDrafts(changes: DraftChanges): Promise<void> {
    if (!changes.poses) return await this.#putDrafts(changes);
    const known = this.drafts.poses ?? await posesOf(this.run.recipe), poses: string[] = [];
    for (const url of changes.poses) {
      poses.push(known.includes(url) ? url : await this.#poses.native(url));
    }
    await this.#putDrafts({ ...changes, poses });
  }

  #putDrafts(changes: DraftValues): Promise<void> {
    return this.#write((options) =>
      change(this.folder, ({ doc }) => putDrafts(doc, changes), options)
    );
  }

  /** Options apply at once if they can. One that needs a job does not hold up the others. */
  async #setOptions(changes: Changes): Promise<void> {
    const waiting = this.pending?.changes ?? {};
    const all = { ...waiting, ...changes };
    const wanted = await this.#poses.recipeWith(this.run.recipe, all);
    const isSeparate = this.pending && !Object.keys(changes).some((key) => key in waiting);
    const used = (options: Changes): DraftChanges => usedUp(options, this.drafts, this.drafts);
    if (isSeparate && await this.#tryOptions(changes, used(changes))) return;
    if (await this.#tryOptions(all, { ...used(all), options: null })) return;
    const differing = Object.entries(all).filter(([key]) =>
      !isDeepStrictEqual(wanted[key as keyof Recipe], this.run.recipe[key as keyof Recipe])
    );
    // What cannot be planned is refused, and not kept.
    await planOf([wanted], await this.#withoutJobs(this.doc));
    await this.#putDrafts({ options: differing.length ? Object.fromEntries(differing) : null });
  }

  /** Works out `pending` from the options that wait in the document. */
  async #quote(): Promise<void> {
    const { options: changes } = draftsIn(this.doc), key = keyOf([changes, this.doc.head!.base]);
    if (key === this.#quoted) return;
    this.#quoted = key;
    if (!isRecord(changes)) return this.pending = undefined;
    try {
      const recipe = await this.#poses.recipeWith(this.run.recipe, changes);
      const plan = await planOf([recipe], await this.#withoutJobs(this.doc));
      this.pending = { changes, recipe, ...quotePlan(plan, this.server) };
    } catch (error) {
      // Another program may have changed the run so that they fit no more. They can still be discarded.
      this.pending = { changes, recipe: this.run.recipe, cost: messageOf(error), possible: false };
    }
  }

  /** Applies options, unless that needs a server job. Then `generated` is saved instead, if there is one. */
  async #tryOptions(
    changes: Changes,
    drafts: DraftValues,
    generated?: Animation,
  ): Promise<boolean> {
    const remake = async (run: Run, { doc }: RunFolder): Promise<Run> =>
      animate(await this.#poses.recipeWith(run.recipe, changes), await this.#withoutJobs(doc))
        .catch(
          (error) => {
            if (!generated || !(error instanceof NeedsJobError)) throw error;
            return append(generated, run.recipe.edits ?? []);
          },
        );
    return await this.#write(async (options) => {
      const run = await updateRun(this.folder, remake, { ...options, drafts });
      // Its recipe must name the folder's copies of the poses, since ours are temporary.
      return changes.to ? await openRun(this.folder) : run;
    }).then(() => true, (error) => {
      if (!(error instanceof NeedsJobError)) throw error;
      return false;
    });
  }

  /** Options under which only the folder and the cache answer for jobs. */
  async #withoutJobs(doc: RunDocument): Promise<RunOptions> {
    return withHeld({ server: cacheOnly(this.server) }, await heldIn(doc));
  }

  #generate(): void {
    if (this.job || !this.pending) return;
    const { pending: { changes, possible, cost }, drafts: asked } = this;
    if (!possible) throw new InputError(cost);
    this.startJob("Generate", async (options) => {
      const recipe = {
        ...await this.#poses.recipeWith(this.run.recipe, changes),
        edits: undefined,
      };
      const made = await animate(recipe, withHeld(options, await heldIn(this.doc)));
      // The page stays usable meanwhile, so what was changed there since goes onto the new frames.
      await this.#inTurn(() =>
        this.#tryOptions(changes, {
          ...usedUp(changes, this.drafts, asked),
          ...isDeepStrictEqual(this.pending?.changes, changes) && { options: null },
        }, made)
      );
    });
  }

  async #watch(): Promise<void> {
    for await (const { kind, paths } of this.#watcher) {
      const names = paths.map((path) => relative(this.folder, path));
      if (
        kind === "access" ||
        names.every((name) => name.startsWith(".spritereel") && name !== DOCUMENT)
      ) continue;
      clearTimeout(this.#readTimer);
      this.#readTimer = setTimeout(() => this.#inBackground(() => this.#read()), READ_AFTER_MS);
    }
  }

  #inBackground(work: () => Promise<boolean | void>): void {
    this.#inTurn(work).catch((error) => void (this.#errors.folder = messageOf(error)))
      .then((isNews) => isNews === false || this.#changed());
  }

  /** Shows what another program did to the folder. Returns whether there was anything. */
  async #read(): Promise<boolean> {
    await this.#guard();
    const found = await readRun(this.folder),
      { doc, hand } = found,
      { run, revision, hasFailed } = this;
    const stateOf = (
      { head, content: { takes, exports } }: RunDocument,
    ): unknown => [head!.identity, head!.base, head!.drafts, takes, exports];
    const isOther = !isDeepStrictEqual(stateOf(doc), stateOf(this.doc));
    this.#errors.folder = undefined;
    if (!isOther) return hasFailed;
    // Saving numbers the files afresh, which must not happen while a person is rearranging them.
    if (hand!.isChanged && !hand!.isRearranged) {
      await this.#write((options) => change(this.folder, () => {}, options));
    } else [this.run, this.doc] = [await openHead(found), doc];
    await this.#quote();
    this.#before = { run, revision };
    this.#lastOwn = undefined;
    this.takesRevision++;
    return true;
  }

  #changed(): void {
    this.revision++;
    for (const listener of this.listeners) listener();
  }
}
