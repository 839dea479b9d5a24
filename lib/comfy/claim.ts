import { dirname } from "node:path";
import { tryLock } from "../base/files/lock.ts";
import type { CallOptions } from "../base/progress.ts";
import { pause } from "./pause.ts";
import { parseRecord, type Receipt } from "./receipt.ts";
import type { Claim } from "./server.ts";
import { Slots } from "./slots.ts";

const LOCK_POLL_MS = 100;

/** Gives out each key to one caller at a time: in this process, and with a file across processes. */
export class Claims {
  readonly #turns = new Map<string, Slots>();
  /** Stands in for the files where there is no folder or it cannot be written. */
  readonly #receipts = new Map<string, Receipt | undefined>();

  /** Waits for `key`. A `path` that cannot be locked or written only leaves other processes out. */
  async take(key: string, label: string, options: CallOptions, path?: string): Promise<Claim> {
    const { signal, onProgress } = options;
    const onWait = (): void =>
      onProgress?.({ step: label, message: "waiting for another run of the same job" });
    await using held = new AsyncDisposableStack();
    if (!this.#turns.has(key)) this.#turns.set(key, new Slots(1));
    held.defer(await this.#turns.get(key)!.take(signal, onWait));
    const file = path ? held.use(await waitForLock(path, onWait, signal)) : undefined;
    let receipt = (file && await readReceipt(file)) ?? this.#receipts.get(key);
    held.defer(async () => {
      if (file && !receipt) await Deno.remove(path!).catch(() => {});
    });
    const release = held.move();
    return {
      receipt,
      record: async (next) => {
        this.#receipts.set(key, receipt = next);
        // The failure of the result's own write, later, tells the user of a full disk.
        if (file) await overwrite(file, JSON.stringify({ label, receipt })).catch(() => {});
      },
      [Symbol.asyncDispose]: () => release.disposeAsync(),
    };
  }
}

async function waitForLock(
  path: string,
  onWait: () => void,
  signal?: AbortSignal,
): Promise<Deno.FsFile | undefined> {
  for (let first = true;; first = false) {
    try {
      await Deno.mkdir(dirname(path), { recursive: true });
      const file = await tryLock(path);
      if (file) return file;
    } catch {
      return undefined;
    }
    if (first) onWait();
    await pause(LOCK_POLL_MS, signal);
  }
}

// Windows lets only the locking handle at a locked file, so both of these go through it.

async function readReceipt(file: Deno.FsFile): Promise<Receipt | undefined> {
  const bytes = new Uint8Array((await file.stat()).size);
  await file.read(bytes);
  return parseRecord(new TextDecoder().decode(bytes))?.receipt;
}

/** One write, padded over the old text, so that a kill leaves the old record or the new. */
async function overwrite(file: Deno.FsFile, text: string): Promise<void> {
  const { size } = await file.stat();
  await file.seek(0, Deno.SeekMode.Start);
  await file.write(new TextEncoder().encode(text.padEnd(size)));
}
