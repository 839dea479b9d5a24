import { ServerError } from "../base/errors.ts";
import type { Progress } from "../base/progress.ts";
import { type Failure, failureError, noPicturesError } from "./explain.ts";
import { JobError, LostError, SilenceError } from "./faults.ts";
import type { Http } from "./http.ts";
import { outOfPatience, silenceReport } from "./patience.ts";
import { cancel, findInQueue } from "./queue.ts";
import type { RemoteFile } from "./receipt.ts";
import type { Job, JobOptions } from "./server.ts";
import type { ServerEvent } from "./socket.ts";

/** Looks in which a job is in neither queue nor history before it counts as lost. */
const MISSES = 3;

/** How a farm keeps track of a job that it has handed to a server. */
export interface FollowOptions extends JobOptions {
  /** The milliseconds that the server may refuse connections or give errors, as things stand. */
  readonly outage: () => number;
  /** Hears that the job is running, perhaps more than once. */
  readonly onStart: () => void;
  /** Hears that the server has finished the job, before its files are fetched. */
  readonly onEnd: () => void;
}

interface History {
  outputs?: Record<string, { images?: RemoteFile[] }>;
  status?: { status_str?: string; messages?: [type: string, data: Failure][] };
}

/**
 * Follows one job to its end. Queue and history decide what happened. Events add detail and prompt
 * an early look, but a socket can fall silent, and `execution_success` can precede the history.
 */
export class Follower {
  readonly #http: Http;
  readonly #job: Job;
  readonly #options: FollowOptions;
  readonly #disowned = new Set<string>();
  #started = false;
  /** Since when no look has worked, and since when they have met errors and not silence. */
  #failingSince?: number;
  #brokenSince?: number;
  #lastReport = "";
  #news = Promise.withResolvers<void>();
  #listenerFailure?: { error: unknown };

  constructor(http: Http, job: Job, options: FollowOptions) {
    this.#http = http;
    this.#job = job;
    this.#options = options;
  }

  /** Takes an event from a socket that serves this job alone. */
  hear({ type, data }: ServerEvent): void {
    if (type === "status" || (type === "executing" && data?.node === null)) this.#news.resolve();
    if ((type !== "executing" && type !== "progress") || !data?.node) return;
    const node = this.#job.graph[data.node];
    const message = node?._meta?.title ?? node?.class_type ?? "running";
    this.#started = true;
    this.#options.onStart();
    try {
      this.#report(
        type === "progress" ? { message, done: data.value, total: data.max } : { message },
      );
    } catch (error) {
      // Thrown inside the socket's handler, it would end the process.
      this.#listenerFailure = { error };
      this.#news.resolve();
    }
  }

  /** Gives up on a submission that never arrived. Should it turn up late, it is cancelled. */
  disown(id: string): void {
    this.#disowned.add(id);
  }

  /** Waits for the job, and returns the files of its output node. */
  async finish(id: string): Promise<RemoteFile[]> {
    const { url } = this.#http;
    let misses = 0;
    while (misses < MISSES) {
      if (this.#listenerFailure) throw this.#listenerFailure.error;
      this.#news = Promise.withResolvers();
      const asked = performance.now();
      let state: History | "waiting" | undefined;
      try {
        state = await this.#look(id);
        // A running job has no other report to replace the one about the wait.
        if (this.#failingSince !== undefined && this.#started) this.#report({ message: "running" });
        this.#failingSince = this.#brokenSince = undefined;
      } catch (error) {
        this.#bearWith(error, asked);
        state = "waiting";
      }
      if (typeof state === "object") return this.#filesOf(state);
      misses = state ? 0 : misses + 1;
      if (misses < MISSES) await this.#pause();
    }
    throw new LostError(
      `ComfyUI at ${url} no longer has the ${this.#job.label} job: ` +
        "it was restarted, or someone cleared its queue. Run again.",
    );
  }

  /** Reports a look that failed, or throws if the server has had its time. */
  #bearWith(error: unknown, asked: number): void {
    if (!(error instanceof ServerError)) throw error;
    const now = performance.now();
    this.#failingSince ??= asked;
    if (error instanceof SilenceError) {
      this.#brokenSince = undefined;
      if (now - this.#failingSince >= this.#http.timing.patience) throw outOfPatience(this.#http);
      return this.#report(silenceReport(this.#http));
    }
    this.#brokenSince ??= asked;
    if (now - this.#brokenSince >= this.#options.outage()) throw error;
    this.#report({ message: `waiting for ${this.#http.url} to answer again`, waiting: "server" });
  }

  /** Reads the queue first, since a job moves from there to the history and never back. */
  async #look(id: string): Promise<History | "waiting" | undefined> {
    const request = { signal: this.#options.signal, once: true };
    for (const late of this.#disowned) {
      if (await findInQueue(this.#http, late, request)) await cancel(this.#http, late);
    }
    const place = await findInQueue(this.#http, id, request);
    if (!place) {
      const path = `/history/${encodeURIComponent(id)}`;
      return (await this.#http.json<Record<string, History>>(path, request))[id];
    }
    if (place.running) this.#options.onStart();
    if (this.#started) return "waiting";
    if (place.running) this.#report({ message: "running" });
    else if (place.ahead === 0) this.#report({ message: "queued" });
    else this.#report({ message: `queued behind ${place.ahead} job${place.ahead > 1 ? "s" : ""}` });
    return "waiting";
  }

  async #pause(): Promise<void> {
    const { signal } = this.#options;
    signal?.throwIfAborted();
    const wake = (): void => this.#news.resolve();
    const timer = setTimeout(wake, this.#http.timing.poll);
    signal?.addEventListener("abort", wake);
    await this.#news.promise;
    clearTimeout(timer);
    signal?.removeEventListener("abort", wake);
    signal?.throwIfAborted();
  }

  #filesOf({ outputs, status }: History): RemoteFile[] {
    const { label, output } = this.#job;
    const messages = new Map(status?.messages);
    if (messages.has("execution_interrupted")) {
      throw new JobError(`Someone interrupted the ${label} job on the server. Run again.`);
    }
    // A failed job keeps the outputs that it had saved by then.
    if (status?.status_str === "error") {
      throw failureError(this.#job, messages.get("execution_error") ?? {}, this.#http.url);
    }
    const files = outputs?.[output]?.images;
    if (files?.length) return files;
    throw noPicturesError(this.#job, this.#http.url);
  }

  #report(report: Omit<Progress, "step">): void {
    const text = JSON.stringify(report);
    if (text === this.#lastReport) return;
    this.#lastReport = text;
    this.#options.onProgress?.({ step: this.#job.label, ...report });
  }
}
