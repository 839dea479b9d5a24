// Lets the layers below display/ heed a notebook's stop button. In a script it does nothing.

import { setTimeout as delay } from "node:timers/promises";
import type { CallOptions } from "./progress.ts";

/**
 * A stop lasts until no call has run for this many ms. Deno's kernel goes on through the cells that
 * were queued, each of which would send its own job; a person takes longer to run one again.
 */
export const QUIET_MS = 2000;

/** A notebook's stop button. */
export class StopButton {
  #controller = new AbortController();
  #calls = 0;
  #quiet?: ReturnType<typeof setTimeout>;

  /** Aborts at the next press, unless the last one still lasts. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  press(reason: Error): void {
    this.#controller.abort(reason);
    this.#count(0);
  }

  /** Counts a call as running, until the function that this returns is called. */
  enter(): () => void {
    this.#count(1);
    return () => this.#count(-1);
  }

  #count(change: number): void {
    this.#calls += change;
    clearTimeout(this.#quiet);
    if (this.#calls || !this.signal.aborted) return;
    this.#quiet = setTimeout(() => this.#controller = new AbortController(), QUIET_MS);
  }
}

let button: StopButton | undefined;

/** Says that this code runs in a notebook. The module calls it as it loads in a kernel. */
export function setStopButton(next: StopButton | undefined): void {
  button = next;
}

/** A call's options, with a signal that the stop button aborts too. Declare them with `using`. */
export function stoppable<Options extends CallOptions>(options: Options): Options & Disposable {
  if (!button) return { ...options, [Symbol.dispose]: () => {} };
  const signal = AbortSignal.any([button.signal, options.signal ?? button.signal]);
  return { ...options, signal, [Symbol.dispose]: button.enter() };
}

/** Call before a piece of work. It throws if the signal or the stop button says that it is to end. */
export async function checkpoint(signal?: AbortSignal): Promise<void> {
  // Work on the CPU keeps the news of a press waiting, so let the event loop turn.
  if (button) await delay(0);
  signal?.throwIfAborted();
  button?.signal.throwIfAborted();
}

/** Prints a line under the running cell, if this is a notebook. */
export function tellCell(message: string): void {
  if (button) console.log(message);
}
