// Lets the layers below display/ heed the notebook cell that calls them. In a script it does nothing.

/** The notebook cell that is running. */
export interface Cell {
  /** Set if it was queued behind a cell that failed or was stopped, so its inputs are stale. */
  readonly skipped?: Error;
  /** Set once the stop button has been pressed. */
  readonly stopped?: Error;
}

let runningCell: (() => Promise<Cell | undefined>) | undefined;

/** Says how to find the running cell. The module calls it as it loads in a kernel. */
export function setCellFinder(find: typeof runningCell): void {
  runningCell = find;
}

/** Call before a piece of work. It throws if the signal or the notebook says that work is to end. */
export async function checkpoint(signal?: AbortSignal): Promise<void> {
  const cell = await runningCell?.();
  signal?.throwIfAborted();
  const reason = cell?.skipped ?? cell?.stopped;
  if (reason) throw reason;
}

/** Call before writing. A stopped cell may still write what it has finished; a skipped one may not. */
export async function refuseIfStale(): Promise<void> {
  const cell = await runningCell?.();
  if (cell?.skipped) throw cell.skipped;
}

/** Prints a line under the running cell, if there is one. */
export async function tellCell(message: string): Promise<void> {
  if (await runningCell?.()) console.log(message);
}
