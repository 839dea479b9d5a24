import { setTimeout as delay } from "node:timers/promises";
import { Semaphore } from "../../base/concurrency.ts";
import { InputError, messageOf, SpritereelError } from "../../base/errors.ts";
import type { CallOptions, Progress } from "../../base/progress.ts";
import type { Hold } from "../../commands/paths.ts";
import { isWithin } from "../../commands/root.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import { hideLogins } from "../logins.ts";
import { contactSheet } from "../../display/contact_sheet.ts";

/** Slow tasks that run at once. Later ones wait their turn. */
export const IN_FLIGHT = 5;
/** Finished tasks that are remembered. Each holds a contact sheet of some tens of kB. */
const MOST_FINISHED = 200;

/** What a tool has checked, and is ready to do. */
export interface Work {
  readonly holds: readonly Hold[];
  run(): Promise<{ facts: object; notes: readonly string[]; frames?: readonly Bitmap[] }>;
}

/** All that an assistant is told of a task. */
export interface Status {
  readonly task_id: string;
  readonly tool: string;
  state: "queued" | "running" | "done" | "failed" | "cancelled";
  progress?: string;
  result?: Record<string, unknown>;
  error?: string;
  /** The remarks so far. Those of a task that is done are in its result. */
  notes?: string[];
}

/** One call of a tool. */
export interface Task {
  readonly status: Status;
  readonly holds: readonly Hold[];
  readonly stop: AbortController;
  /** Resolves when it has ended, in whichever way. */
  ended: Promise<void>;
  /** The contact sheet of its result, as a PNG file. */
  sheet?: Uint8Array;
}

/** Whether a task has yet to end. */
export function isActive({ status: { state } }: Task): boolean {
  return state === "queued" || state === "running";
}

/** Waits until a task has ended, the time is up or `signal` aborts. The task goes on. */
export async function waitFor(task: Task, seconds: number, signal?: AbortSignal): Promise<void> {
  if (!seconds) return;
  const over = new AbortController();
  const either = AbortSignal.any(signal ? [signal, over.signal] : [over.signal]);
  await Promise.race([task.ended, delay(seconds * 1000, 0, { signal: either }).catch(() => {})]);
  over.abort();
}

/** The tasks of one server. Those that hold the same folder run in the order of their calls. */
export class Tasks {
  readonly #tasks = new Map<string, Task>();
  readonly #slots = new Semaphore(IN_FLIGHT);

  get all(): Task[] {
    return [...this.#tasks.values()];
  }

  get(id: string): Task {
    const task = this.#tasks.get(id);
    if (task) return task;
    throw new InputError(`There is no task ${id}. list_tasks has those since the server started.`);
  }

  /** Only a `slow` task takes a slot, so that an edit never waits for unrelated videos. */
  async start(
    tool: string,
    slow: boolean,
    plan: (call: CallOptions) => Promise<Work>,
  ): Promise<Task> {
    const status: Status = { task_id: crypto.randomUUID().slice(0, 8), tool, state: "queued" };
    const onProgress = ({ step, message, note, loss }: Progress): void => {
      if (!note && !loss) status.progress = `${step}: ${message}`;
      else status.notes = [...new Set(status.notes).add(message)];
    };
    const stop = new AbortController(), work = await plan({ signal: stop.signal, onProgress });
    const earlier = this.all.filter((task) => isActive(task) && collide(task.holds, work.holds));
    const task: Task = { status, holds: work.holds, stop, ended: Promise.resolve() };
    task.ended = this.#run(task, work, earlier, slow);
    for (const old of this.all.filter((one) => !isActive(one)).slice(0, -MOST_FINISHED)) {
      this.#tasks.delete(old.status.task_id);
    }
    this.#tasks.set(task.status.task_id, task);
    return task;
  }

  /** Cancels every task, and waits until ComfyUI has been told. */
  async cancelAll(): Promise<void> {
    for (const { stop } of this.all) stop.abort();
    await Promise.all(this.all.map(({ ended }) => ended));
  }

  async #run(task: Task, work: Work, earlier: readonly Task[], slow: boolean): Promise<void> {
    const { status, stop: { signal } } = task;
    let release: (() => void) | undefined;
    try {
      // The id goes out before any work can keep the process busy.
      await delay(0);
      for (const other of earlier) {
        status.progress = `waiting for task ${other.status.task_id}, which uses the same files`;
        while (isActive(other) && !signal.aborted) await waitFor(other, 60, signal);
      }
      status.progress = `waiting for one of the ${IN_FLIGHT} tasks in flight`;
      if (slow) release = await this.#slots.take(signal);
      signal.throwIfAborted();
      Object.assign(status, { state: "running", progress: "starting" });
      const made = await work.run();
      task.sheet = made.frames && await contactSheet(made.frames);
      status.result = {
        ...made.facts,
        notes: [...new Set([...status.notes ?? [], ...made.notes])],
      };
      delete status.notes;
      status.state = "done";
    } catch (error) {
      status.state = signal.aborted ? "cancelled" : "failed";
      if (signal.aborted) return;
      status.error = messageOf(error);
      if (!(error instanceof SpritereelError)) console.error(hideLogins(Deno.inspect(error)));
    } finally {
      delete status.progress;
      release?.();
    }
  }
}

function collide(some: readonly Hold[], others: readonly Hold[]): boolean {
  return some.some((a) =>
    others.some((b) =>
      (a.writes || b.writes) && (isWithin(a.path, b.path) || isWithin(b.path, a.path))
    )
  );
}
