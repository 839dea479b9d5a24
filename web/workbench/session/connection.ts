import { useEffect, useMemo, useState } from "preact/hooks";
import type { Drafts } from "../../../lib/display/workbench/drafts.ts";
import type { Action, RunState } from "../../../lib/display/workbench/protocol.ts";
import { addressOf, get, post, Refusal, wordsOf } from "./api.ts";

/** What the page knows of a run at one moment. */
export interface Snapshot {
  readonly state?: RunState;
  /** The actions that `state` does not include yet, oldest first. */
  readonly waiting: readonly Action[];
  /** Why the last action, or the opening of the run, failed. */
  readonly refusal?: string;
  readonly gone: boolean;
  /** The drafts that the latest undo or redo changed. */
  readonly undone?: readonly (keyof Drafts)[];
}

/** Keeps one run's state in step with the server, and sends actions to it one at a time. */
export class Connection {
  #snapshot: Snapshot = { waiting: [], gone: false };
  #newest?: RunState;
  #lastSent: Promise<unknown> = Promise.resolve();
  readonly #events: EventSource;

  constructor(readonly run: string, readonly onChange: (snapshot: Snapshot) => void) {
    this.#events = new EventSource(addressOf("events", run));
    this.#events.onmessage = ({ data }) => this.#hear(JSON.parse(data));
    // The stream reconnects by itself, but neither repeats what was missed nor says why it failed.
    this.#events.onopen = () => this.#fetchState();
    this.#events.onerror = () => this.#fetchState();
  }

  /** Resolves to whether the server took the action. */
  send(action: Action): Promise<boolean> {
    if (this.#snapshot.gone) return Promise.resolve(false);
    this.#update({ waiting: [...this.#snapshot.waiting, action], refusal: undefined });
    // Another program may change the run before this arrives.
    const seen = this.#snapshot.state?.revision;
    const sent = this.#lastSent.then(() => this.#post({ ...action, seen }));
    this.#lastSent = sent;
    return sent;
  }

  dismissRefusal(): void {
    this.#update({ refusal: undefined });
  }

  /** Stops listening. Actions that wait are still sent. */
  close(): void {
    this.#events.close();
  }

  async #post(action: Action & { seen?: number }): Promise<boolean> {
    let failure: Partial<Snapshot> | undefined, { undone } = this.#snapshot;
    try {
      const before = this.#newest?.drafts, state = await post("state", this.run, action);
      this.#remember(state);
      if (action.type === "undo" || action.type === "redo") {
        undone = differing(state.drafts, before);
      }
    } catch (error) {
      failure = failureOf(error);
    }
    const waiting = this.#snapshot.waiting.slice(1);
    this.#update({ state: this.#newest, waiting, undone, ...failure });
    return !failure;
  }

  async #fetchState(): Promise<void> {
    try {
      this.#hear(await get("state", this.run));
    } catch (error) {
      this.#update(failureOf(error));
    }
  }

  #hear(state: RunState): void {
    this.#remember(state);
    // This state may include an action that still waits for its answer, and the page would then
    // show that action twice. It shows with the answer instead.
    const shown = this.#snapshot.waiting.length ? this.#snapshot.state : this.#newest;
    this.#update({ state: shown, gone: false });
  }

  #remember(state: RunState): void {
    if (!this.#newest || state.revision >= this.#newest.revision) this.#newest = state;
  }

  #update(change: Partial<Snapshot>): void {
    this.#snapshot = { ...this.#snapshot, ...change };
    this.onChange(this.#snapshot);
  }
}

/** A run's connection, and what it knows now. */
export function useConnection(run: string): [Snapshot, Connection] {
  const [snapshot, setSnapshot] = useState<Snapshot>({ waiting: [], gone: false });
  const connection = useMemo(() => new Connection(run, setSnapshot), [run]);
  useEffect(() => () => connection.close(), [connection]);
  return [snapshot, connection];
}

function differing(one: Drafts, other: Drafts = {}): (keyof Drafts)[] {
  const names = Object.keys({ ...one, ...other }) as (keyof Drafts)[];
  return names.filter((name) => JSON.stringify(one[name]) !== JSON.stringify(other[name]));
}

function failureOf(error: unknown): Partial<Snapshot> {
  return error instanceof Refusal ? { refusal: wordsOf(error) } : { gone: true };
}
