import { InputError, ServerError } from "../base/errors.ts";
import { downloadImages } from "./download.ts";
import { DamagedError, JobError, LostError, OutageError, UnfitError } from "./faults.ts";
import { Follower, type FollowOptions } from "./follow.ts";
import type { Http } from "./http.ts";
import { patiently } from "./patience.ts";
import { cancel, submit } from "./queue.ts";
import type { Receipt, RemoteFile, Ticket } from "./receipt.ts";
import type { Job } from "./server.ts";
import { listen } from "./socket.ts";
import { spellModels } from "./spell_models.ts";
import { uploadImages } from "./upload.ts";

/** Takes one job through one server: upload, submit, follow, download. */
export async function runJob(http: Http, job: Job, options: FollowOptions): Promise<Uint8Array[]> {
  const { signal, onProgress } = options;
  signal?.throwIfAborted();
  for (const id of [job.output, ...Object.keys(job.images)]) {
    if (!Object.hasOwn(job.graph, id)) {
      throw new InputError(`The ${job.label} graph has no node "${id}". Check the workflow.`);
    }
  }
  const ticket = { promptId: crypto.randomUUID(), clientId: crypto.randomUUID() };
  onProgress?.({ step: job.label, message: "sending" });
  const waiter = { step: job.label, signal, onProgress };
  const prepared = await patiently(http, waiter, () => prepare(http, job, ticket, signal));
  const receipt = await execute(http, prepared, { ...ticket, server: http.url }, options);
  return await collect(http, job, receipt, options);
}

/** The files of the job that an earlier run left, or `undefined` if it must be sent again. */
export async function attachJob(
  http: Http,
  job: Job,
  left: Receipt,
  options: FollowOptions,
): Promise<Uint8Array[] | undefined> {
  const { signal, onProgress, onReceipt } = options;
  onProgress?.({ step: job.label, message: "looking for the job of an earlier run" });
  try {
    let { files } = left;
    if (!files) {
      // The run that held this client id has let go of its claim, so ours is its only socket.
      const follower = new Follower(http, job, options);
      await using _socket = await listen(http, left.clientId, (e) => follower.hear(e), signal);
      files = await follow(http, job, follower, left.promptId, options);
    }
    return await collect(http, job, { ...left, files }, options);
  } catch (error) {
    if (error instanceof DamagedError) {
      // Damaged in two runs, the file is likely so on the server's disk.
      await onReceipt?.(undefined);
      throw new DamagedError(`${error.message} The next run makes it anew.`);
    }
    // The cause of an old failure may be gone, and a cancelled job is wanted again.
    if (error instanceof LostError || isOver(error)) return undefined;
    throw error;
  }
}

/** Whether the server has refused or ended the job, so that nothing is left there to take up. */
export function isOver(error: unknown): boolean {
  return error instanceof JobError || error instanceof UnfitError;
}

type Finished = Receipt & { readonly files: readonly RemoteFile[] };

async function collect(
  http: Http,
  job: Job,
  receipt: Finished,
  { signal, onProgress, onReceipt, onEnd }: FollowOptions,
): Promise<Uint8Array[]> {
  await onReceipt?.(receipt);
  onEnd();
  onProgress?.({ step: job.label, message: "downloading" });
  return await downloadImages(http, receipt.files, { step: job.label, signal, onProgress });
}

/** The job as this server needs it, with its pictures uploaded. */
async function prepare(http: Http, job: Job, ticket: Ticket, signal?: AbortSignal): Promise<Job> {
  const graph = await spellModels(http, job, signal);
  const names = await uploadImages(http, Object.values(job.images), signal);
  Object.keys(job.images).forEach((id, i) => graph[id].inputs.image = names[i]);
  // For a repeated graph the server names its old files, even deleted ones. A new prefix makes it
  // save again, and run nothing else.
  for (const { inputs } of Object.values(graph)) {
    if (typeof inputs.filename_prefix === "string") {
      inputs.filename_prefix += `_${ticket.promptId.slice(0, 8)}`;
    }
  }
  return { ...job, graph };
}

/** Submits and follows. Without a reply, it submits again only if the server never got the job. */
async function execute(
  http: Http,
  job: Job,
  receipt: Receipt,
  options: FollowOptions,
): Promise<Finished> {
  const { signal, onReceipt } = options;
  const follower = new Follower(http, job, options);
  await using _socket = await listen(http, receipt.clientId, (e) => follower.hear(e), signal);
  for (let retries = http.timing.retries;; retries--) {
    let noReply: OutageError | undefined;
    try {
      await onReceipt?.(receipt);
      const promptId = await submit(http, job, receipt, signal).catch((error) => {
        if (!(error instanceof OutageError)) throw error;
        noReply = error;
        return receipt.promptId;
      });
      // Old servers choose the id themselves.
      if (promptId !== receipt.promptId) await onReceipt?.(receipt = { ...receipt, promptId });
      return { ...receipt, files: await follow(http, job, follower, promptId, options) };
    } catch (error) {
      if (isOver(error)) await onReceipt?.(undefined);
      if (!noReply || !(error instanceof LostError)) throw error;
      if (retries <= 0) throw noReply;
      follower.disown(receipt.promptId);
      receipt = { ...receipt, promptId: crypto.randomUUID() };
    }
  }
}

async function follow(
  http: Http,
  job: Job,
  follower: Follower,
  id: string,
  { signal, onProgress }: FollowOptions,
): Promise<RemoteFile[]> {
  try {
    return await follower.finish(id);
  } catch (error) {
    // After a ServerError the job is over or out of reach.
    if ((signal?.aborted || !(error instanceof ServerError)) && !await cancel(http, id)) {
      const message = `could not cancel job ${id}; it may still run on ${http.url}`;
      onProgress?.({ step: job.label, message, note: true });
    }
    signal?.throwIfAborted();
    throw error;
  }
}
