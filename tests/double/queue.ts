import { messageOf } from "../../lib/base/errors.ts";
import type { Graph } from "../../lib/comfy/server.ts";
import type { Evaluator, Run } from "./evaluate.ts";
import type { DoubleOptions } from "./options.ts";
import type { Sockets } from "./sockets.ts";

export interface Item {
  number: number;
  id: string;
  graph: Graph;
  outputs: string[];
  clientId?: string;
}

export interface HistoryEntry {
  outputs: Run["saved"];
  status: { status_str: string; completed: boolean; messages: [string, object][] };
}

/** Runs one job at a time, with ComfyUI's events in ComfyUI's order. */
export class Queue {
  pending: Item[] = [];
  running?: Item;
  readonly history = new Map<string, HistoryEntry>();
  /** Settles when the queue is empty. */
  idle: Promise<void> = Promise.resolve();
  #held?: PromiseWithResolvers<void>;
  #stop = new AbortController();

  constructor(
    private evaluator: Evaluator,
    private sockets: Sockets,
    private options: DoubleOptions,
  ) {}

  add(item: Item): void {
    this.pending.push(item);
    this.announce();
    if (!this.running) this.idle = this.#drain();
  }

  /** Removes a waiting job, which leaves no history and no final event. */
  remove(id: string): boolean {
    const before = this.pending.length;
    this.pending = this.pending.filter((item) => item.id !== id);
    if (this.pending.length < before) this.announce();
    return this.pending.length < before;
  }

  /** Stops the running job if it has this id; without an id, whoever's it is. */
  interrupt(id?: string): boolean {
    if (!this.running || (id && id !== this.running.id)) return false;
    this.#stop.abort();
    return true;
  }

  /** Keeps running jobs from getting on until the returned function is called. */
  hold(): () => void {
    const held = this.#held = Promise.withResolvers<void>();
    return () => {
      this.#held = undefined;
      held.resolve();
    };
  }

  announce(): void {
    const queue_remaining = this.pending.length + (this.running ? 1 : 0);
    this.sockets.broadcast("status", { status: { exec_info: { queue_remaining } } });
  }

  async #drain(): Promise<void> {
    while ((this.running = this.pending.shift())) {
      const { id, clientId } = this.running;
      this.#stop = new AbortController();
      this.announce();
      const entry = await this.#execute(this.running);
      await this.#wait(this.options.historyLagMs ?? 2);
      this.history.set(id, entry);
      this.running = undefined;
      this.announce();
      this.sockets.send(clientId, "executing", { node: null, prompt_id: id });
    }
  }

  async #execute({ id, graph, outputs, clientId }: Item): Promise<HistoryEntry> {
    const { jobMs = 0, failing } = this.options, started = performance.now();
    const messages: [string, object][] = [], saved = {};
    let node_id = outputs[0], completed = false;
    const send = (type: string, data: object): void => {
      if (type.startsWith("execution_")) messages.push([type, { ...data, prompt_id: id }]);
      this.sockets.send(clientId, type, { ...data, prompt_id: id });
    };
    const checkpoint = async (node: string): Promise<void> => {
      node_id = node;
      if (this.#held) await this.#wait(this.#held.promise);
      this.#stop.signal.throwIfAborted();
      const failure = failing?.[graph[node].class_type];
      if (failure) throw new Error(failure);
    };
    send("execution_start", {});
    try {
      await this.evaluator.evaluate({ graph, outputs, send, checkpoint, saved });
      if (jobMs) await this.#wait(Math.max(0, started + jobMs - performance.now()));
      this.#stop.signal.throwIfAborted();
      send("execution_success", {});
      completed = true;
    } catch (error) {
      const where = { node_id, node_type: graph[node_id].class_type };
      const cause = { exception_type: "RuntimeError", exception_message: `${messageOf(error)}\n` };
      if (this.#stop.signal.aborted) send("execution_interrupted", where);
      else send("execution_error", { ...where, ...cause });
    }
    const status_str = completed ? "success" : "error";
    return { outputs: saved, status: { status_str, completed, messages } };
  }

  /** Waits for a time or a promise, or until the job is interrupted. */
  async #wait(until: number | Promise<void>): Promise<void> {
    if (this.#stop.signal.aborted) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    const timer = typeof until === "number" ? setTimeout(resolve, until) : void until.then(resolve);
    this.#stop.signal.onabort = () => resolve();
    await promise;
    clearTimeout(timer);
  }
}
