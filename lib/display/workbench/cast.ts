// A manifest and its batch in the workbench. Every change is written to the manifest, and the `batch`
// command does the rest: at once if that needs no server job, and else when the user says so.

import { basename, dirname, join } from "node:path";
import pLimit from "p-limit";
import { amended, type Amendment, EMPTY_MANIFEST } from "../../apps/batch/amend.ts";
import { type CastItem, folderName, readItems } from "../../apps/batch/items.ts";
import type { BatchRecord } from "../../apps/batch/result.ts";
import { InputError, messageOf } from "../../base/errors.ts";
import { readSettings } from "../../base/files/read.ts";
import { decodeText } from "../../base/files/text.ts";
import { exists, writeFiles } from "../../base/files/write.ts";
import type { Progress } from "../../base/progress.ts";
import type { Server } from "../../comfy/server.ts";
import { batchCommand, type BatchPlan } from "../../commands/batch.ts";
import { type Caller, perform } from "../../commands/command.ts";
import type { Root } from "../../commands/root.ts";
import { isFree } from "./offer.ts";

/** A change is tried in this file beside the manifest, so that its paths mean the same. */
const TRIAL = ".spritereel-manifest.json";

export class Cast {
  revision = Date.now();
  job?: { progress: Progress; stop: AbortController; done: Promise<void> };
  error?: string;
  notes: string[] = [];
  /** The manifest's text before and after each change from the page. */
  readonly #changes: { before: string; after: string }[] = [];
  readonly #inTurn = pLimit(1);

  /** `manifest` and `out` are absolute, and lie under `root`. */
  constructor(
    readonly root: Root,
    readonly manifest: string,
    readonly out: string,
    readonly server?: Server,
  ) {}

  get canUndo(): boolean {
    return this.#changes.length > 0;
  }

  async text(): Promise<string> {
    await this.root.manifest(this.manifest);
    return await exists(this.manifest)
      ? decodeText(readSettings(this.manifest, "manifest"))
      : EMPTY_MANIFEST;
  }

  async items(): Promise<CastItem[]> {
    return await readItems(await this.root.manifest(this.manifest), {}, this.out);
  }

  /** What the manifest has left to do. */
  async plan(manifest = this.manifest): Promise<BatchPlan> {
    const { data } = await perform(
      batchCommand,
      { manifest, out: this.out, dry_run: true },
      this.#caller(),
    );
    return data as unknown as BatchPlan;
  }

  /** The plan of a changed manifest. A change that the character could not be made with is refused. */
  quote(name: string, change: Amendment): Promise<BatchPlan> {
    return this.#inTurn(async () =>
      this.#planChange(name, amended(await this.text(), name, change))
    );
  }

  /** Changes a character, and makes what that changes unless it costs a job that the user has not `agreed` to. */
  amend(name: string, change: Amendment, agreed = false): Promise<void> {
    return this.#inTurn(async () => {
      const before = await this.text(),
        after = amended(before, name, change),
        plan = await this.#planChange(name, after);
      await this.#write(after, plan, agreed);
      if (before !== EMPTY_MANIFEST && !agreed) this.#changes.push({ before, after });
    });
  }

  undo(): Promise<void> {
    return this.#inTurn(async () => {
      const last = this.#changes.pop();
      if (last?.after !== await this.text()) {
        this.#changes.length = 0;
        throw new InputError(
          "The manifest was changed elsewhere since, so there is nothing to undo.",
        );
      }
      await this.#write(last.before);
    });
  }

  /** Makes all that is left to make, after any work that is under way. */
  make(): void {
    const stop = new AbortController(), earlier = this.job;
    if (earlier) stop.signal.addEventListener("abort", () => earlier.stop.abort());
    const onProgress = (progress: Progress): void => {
      if (progress.loss) this.notes = [...new Set([...this.notes, progress.message])];
      if (progress.note || !this.job) return;
      if (progress.done !== this.job.progress.done) this.revision++;
      this.job.progress = progress;
    };
    const work = async (): Promise<void> => {
      await earlier?.done;
      const caller = { ...this.#caller(), signal: stop.signal, onProgress };
      const { items, exports } =
        (await perform(batchCommand, { manifest: this.manifest, out: this.out }, caller))
          .data as BatchRecord;
      const failures = [...items, ...exports].flatMap((one) =>
        "error" in one && one.error ? [`${one.folder}: ${one.error}`] : []
      );
      this.error = failures.join("\n") || undefined;
    };
    this.error = undefined;
    const done = work().catch((error) =>
      void (this.error = stop.signal.aborted ? undefined : messageOf(error))
    ).finally(() => {
      if (this.job?.stop === stop) this.job = undefined;
      this.revision++;
    });
    this.job = { progress: { step: "Batch", message: "starting" }, stop, done };
  }

  async close(): Promise<void> {
    this.job?.stop.abort();
    await this.job?.done;
  }

  #caller(): Caller {
    return { folder: this.root, server: this.server, onProgress() {} };
  }

  /** Plans the manifest with this text. It refuses a text under which a character fails in a new way. */
  async #planChange(name: string, text: string): Promise<BatchPlan> {
    const trial = await this.root.locate(join(dirname(this.manifest), TRIAL));
    const failedBefore = async (): Promise<string[]> =>
      (await this.plan().catch(() => undefined))?.failed.map(({ error }) => error) ?? [];
    await Deno.writeTextFile(trial, text);
    try {
      const plan = await this.plan(trial),
        own = plan.failed.filter(({ folder }) => folder.startsWith(folderName(name)));
      const known = own.length ? await failedBefore() : [],
        fresh = own.find(({ error }) => !known.includes(error));
      if (fresh) throw new InputError(fresh.error);
      return plan;
    } catch (cause) {
      throw cause instanceof InputError
        ? new InputError(cause.message.replace(`In ${trial}`, "In the manifest"), { cause })
        : cause;
    } finally {
      await Deno.remove(trial);
    }
  }

  async #write(text: string, known?: BatchPlan, agreed = false): Promise<void> {
    await writeFiles(dirname(this.manifest), { [basename(this.manifest)]: text });
    this.revision++;
    if (agreed || isFree(known ?? await this.plan())) this.make();
  }
}
