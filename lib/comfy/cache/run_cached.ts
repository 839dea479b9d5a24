import { checkpoint, stoppable } from "../../base/cell.ts";
import { messageOf } from "../../base/errors.ts";
import type { CallOptions } from "../../base/progress.ts";
import { swapsIn } from "../graph/counterparts.ts";
import type { Claim, Job, JobCache, Server } from "../server.ts";
import { faultIn } from "./blank.ts";

/** The caches whose failure to write was reported, so that it is reported once. */
const reported = new WeakSet<JobCache>();

/**
 * A job's PNG files: from the cache without contacting the server, from the job that an earlier run
 * left there, or else run. Of several runs that want one job, the rest wait for the first.
 */
export async function runCached(
  server: Server,
  job: Job,
  call: CallOptions = {},
): Promise<Uint8Array[]> {
  using options = stoppable(call);
  await checkpoint(options.signal);
  const { cache } = server;
  let kept = await soundEntry(cache, job);
  await using claim = kept ? undefined : await cache.claim?.(job, options);
  kept ??= await soundEntry(cache, job);
  if (kept) {
    options.onProgress?.({ step: job.label, message: "from the cache" });
    noteSwaps(job, kept, cache, options);
    return kept;
  }
  const files = await server.run(job, {
    ...options,
    receipt: claim?.receipt,
    onReceipt: claim?.record,
  });
  const fault = await faultIn(job, files);
  if (fault) {
    await claim?.record(undefined);
    throw fault;
  }
  await keep(cache, job, files, claim, options);
  // The farm has told of them already.
  noteSwaps(job, files, cache, {});
  return files;
}

/** The swaps that have been told of, for each store of results. */
const told = new WeakMap<object, Set<string>>();

/** Says, once for a `store`, that kept pictures were made with counterparts of published files. */
export function noteSwaps(
  { label }: Job,
  files: readonly Uint8Array[],
  store: object,
  { onProgress }: CallOptions,
): void {
  const swaps = swapsIn(files), known = told.getOrInsert(store, new Set());
  if (!swaps || known.has(swaps)) return;
  known.add(swaps);
  const message = `${label}: the kept result was made with ${swaps}.`;
  onProgress?.({ step: label, message, note: true });
}

/** A job's files from the cache. Blank ones, which release 0.1 kept, count as missing. */
export async function soundEntry(cache: JobCache, job: Job): Promise<Uint8Array[] | undefined> {
  const files = await cache.get(job);
  return files && !await faultIn(job, files) ? files : undefined;
}

/** Caches a result. A full disk costs a note, and the receipt stays for the next run to fetch by. */
export async function keep(
  cache: JobCache,
  job: Job,
  files: readonly Uint8Array[],
  claim: Claim | undefined,
  { onProgress }: CallOptions,
): Promise<void> {
  try {
    await cache.put(job, files);
    // A paid job's receipt stays, so that a pruned or damaged result is not bought again unasked.
    if (!job.price) await claim?.record(undefined);
  } catch (error) {
    if (!reported.has(cache)) {
      onProgress?.({ step: job.label, message: messageOf(error), note: true });
    }
    reported.add(cache);
  }
}
