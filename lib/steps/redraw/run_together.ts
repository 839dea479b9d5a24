import type { CallOptions, Progress } from "../../base/progress.ts";

/**
 * Starts all tasks at once, so that the server finds its next job already queued. They report as
 * one: a task that only waits for an earlier one stays silent. The first failure cancels the rest,
 * and is thrown once they have all stopped.
 */
export async function runTogether(
  tasks: readonly ((options: CallOptions) => Promise<void>)[],
  { signal, onProgress }: CallOptions,
): Promise<void> {
  const failure = new AbortController();
  const stop = signal ? AbortSignal.any([signal, failure.signal]) : failure.signal;
  const open = new Set(tasks.keys());
  let speaker = 0;
  await Promise.all(tasks.map(async (task, i) => {
    const report = (progress: Progress): void => {
      // The server may take the jobs in another order; the one that counts steps is running.
      if (progress.done !== undefined || !open.has(speaker)) speaker = i;
      if (speaker !== i && !progress.note) return;
      const job = tasks.length > 1 ? `job ${i + 1} of ${tasks.length}: ` : "";
      onProgress?.(progress.note ? progress : { ...progress, message: job + progress.message });
    };
    try {
      await task({ signal: stop, onProgress: report });
    } catch (error) {
      failure.abort(error);
    }
    open.delete(i);
  }));
  failure.signal.throwIfAborted();
}
