// Jupyter expects a kernel to drop its queued cells after an error or a stop. Deno's runs them all,
// on the variables of the run before. This keeps track of which cells should have been dropped.

import type { Cell } from "../base/cell.ts";
import { SpritereelError } from "../base/errors.ts";

/**
 * A cell that starts within this many ms of the last one's end was queued behind it. The kernel
 * takes a few ms between cells, and a person who has read an error takes seconds.
 */
export const QUEUED_MS = 500;

/** An error that a cell shows as one line: where it was thrown would tell its reader nothing. */
export function notice(message: string): Error {
  return Object.assign(new SpritereelError(message), { stack: message });
}

/** What the kernel's cells have done so far. It begins inside the cell that loads the module. */
export class CellQueue {
  #running?: Cell = {};
  /** Why the cells that are queued now must not run. */
  #halt?: string;
  /** Runs from the end of a cell until no other can be queued behind it. */
  #gap?: ReturnType<typeof setTimeout>;
  #wasQueued = false;
  #imports = false;
  /** The number that Jupyter gives the latest cell, once that is known. */
  #count?: number;

  /** `caughtUp` waits until all that the kernel has done so far has been reported here. */
  constructor(private readonly caughtUp: () => Promise<void>) {}

  /** The cell that is running, if any. */
  async current(): Promise<Cell | undefined> {
    await this.caughtUp();
    return this.#running;
  }

  /** A cell has begun. One that `imports` is the top of a notebook, and needs no other. */
  start({ imports = false } = {}): void {
    this.#wasQueued = this.#gap !== undefined;
    this.#imports = imports;
    clearTimeout(this.#gap);
    this.#gap = undefined;
    if (!this.#wasQueued) this.#halt = undefined;
    if (this.#count !== undefined) this.#count++;
    this.#running = { skipped: this.#skipNotice() };
  }

  /** The stop button was pressed. */
  stop(reason: Error): void {
    this.#halt ??= "you stopped the run";
    if (this.#running) this.#running = { ...this.#running, stopped: reason };
  }

  /** The cell has thrown. */
  fail(): void {
    if (!this.#running) this.start();
    this.#halt ??= `${this.#count ? `cell [${this.#count}]` : "an earlier cell"} failed`;
    this.end();
  }

  /** The cell numbered `count` has a result. Returns what to show instead, if that is stale. */
  async finish(count: number): Promise<Error | undefined> {
    let skipped = (await this.current())?.skipped;
    // A cell that Deno cannot parse shows no error and runs nothing. It only uses up a number.
    if (count > (this.#count ?? count) && !this.#imports) {
      this.#halt ??= `cell [${count - 1}] had a syntax error`;
      // A cell that was run by hand is most likely that same cell, mended.
      if (this.#wasQueued) skipped ??= this.#skipNotice();
    }
    this.#count = count;
    return skipped;
  }

  /** The cell's result or error has gone out. */
  end(): void {
    this.#running = undefined;
    clearTimeout(this.#gap);
    const gap = setTimeout(async () => {
      // The next cell may have begun long ago, and been too busy for its start to be reported.
      await this.caughtUp();
      if (this.#gap === gap) this.#gap = undefined;
    }, QUEUED_MS);
    this.#gap = gap;
  }

  #skipNotice(): Error | undefined {
    return this.#halt ? notice(`Skipped, because ${this.#halt}.`) : undefined;
  }
}
