import { inParallel } from "../../base/concurrency.ts";
import type { CallOptions, Progress } from "../../base/progress.ts";
import type { Receipt } from "../../comfy/cache/claim.ts";
import { soundEntry } from "../../comfy/cache/run_cached.ts";
import type { Claim, Job, JobCache } from "../../comfy/server.ts";
import type { Bitmap } from "../../image/bitmap.ts";

/** One distinct frame on its way through the redraw. */
export interface Frame {
  readonly plate: Bitmap;
  /** The job that would draw it alone, under which it is cached. */
  readonly job: Job;
  readonly key: string;
  /** The redrawn picture, once there is one. */
  png?: Uint8Array;
  claim?: Claim;
}

/** The frames of one job, and the receipt if an earlier run has sent it. */
export interface Group {
  readonly frames: readonly Frame[];
  readonly receipt?: Receipt;
}

/** Fills in each frame's picture from the cache, or else claims it until the result is disposed. */
export async function claimFrames(
  frames: readonly Frame[],
  cache: JobCache,
  options: CallOptions,
): Promise<AsyncDisposableStack> {
  const look = async (frame: Frame): Promise<void> => {
    frame.png = (await soundEntry(cache, frame.job))?.[0];
  };
  await Promise.all(frames.map(look));
  await using claims = new AsyncDisposableStack();
  // Every run claims in one order, so no two can wait for each other.
  for (const frame of frames.filter(({ png }) => !png).sort((a, b) => a.key < b.key ? -1 : 1)) {
    frame.claim = claims.use(await cache.claim?.(frame.job, options));
    await look(frame);
  }
  return claims.move();
}

/**
 * Shares the undrawn frames out among jobs. A job that an earlier run sent keeps its frames, even
 * those that were cached before the kill: grouped anew, they would match nothing on the server.
 */
export function groupFrames(frames: readonly Frame[], size: number): Group[] {
  const free = new Map(frames.map((frame) => [frame.key, frame])), groups: Group[] = [];
  for (const { png, key, claim } of frames) {
    const receipt = claim?.receipt, parts = receipt?.parts;
    if (png || !parts?.includes(key) || !parts.every((part) => free.has(part))) continue;
    groups.push({ frames: parts.map((part) => free.get(part)!), receipt });
    for (const part of parts) free.delete(part);
  }
  const rest = [...free.values()].filter(({ png }) => !png);
  while (rest.length) groups.push({ frames: rest.splice(0, size) });
  return groups;
}

/**
 * Starts all tasks at once, so that the server finds its next job already queued. Progress is
 * reported for the one that is running, and not for those that only wait for it.
 */
export async function runTogether(
  tasks: readonly ((options: CallOptions) => Promise<void>)[],
  { signal, onProgress }: CallOptions,
): Promise<void> {
  const open = new Set(tasks.keys());
  let running = 0;
  await inParallel(tasks, Infinity, signal, async (task, stop, i) => {
    const report = (progress: Progress): void => {
      if (progress.note) return onProgress?.(progress);
      // The server may take the jobs in another order; the one that counts steps is running.
      if (progress.done !== undefined || !open.has(running)) running = i;
      const job = tasks.length > 1 ? `job ${i + 1} of ${tasks.length}: ` : "";
      if (running === i) onProgress?.({ ...progress, message: job + progress.message });
    };
    await task({ signal: stop, onProgress: report }).finally(() => open.delete(i));
  });
}
