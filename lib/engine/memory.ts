// The last few values of each step, by the hash of what the step read.

import { Buffer } from "node:buffer";
import { LRUCache } from "lru-cache";
import { jobKey } from "../comfy/cache/cache.ts";
import type { Answer, RunOptions } from "../comfy/server.ts";
import type { AnyStep } from "../steps/mod.ts";
import type { Made } from "./state.ts";

/**
 * Values kept of each step: enough to go back and forth between a few settings in the workbench.
 * Wan's usual clip takes 35 MB, and Krea's 12 frames of it 50 MB.
 */
export const REMEMBERED = 4;

/** What a step did while it ran. */
interface Trace {
  readonly answers: Answer[];
  /** The names under which it reported progress. */
  readonly labels: Set<string>;
}

const memory = new Map<AnyStep, LRUCache<string, { keys: string[]; made: Made; trace: Trace }>>();

/** Options that note down what a step does with them. */
export function watched(run: RunOptions): { call: RunOptions; trace: Trace } {
  const trace: Trace = { answers: [], labels: new Set() };
  const call: RunOptions = {
    ...run,
    onAnswer(answer) {
      trace.answers.push(answer);
      trace.labels.add(answer.job.label);
    },
    onProgress(progress) {
      trace.labels.add(progress.step);
      run.onProgress?.(progress);
    },
  };
  return { call, trace };
}

/** Keeps a value under some keys, in place of the one of its step that was used longest ago. */
export function remember(keys: string[], made: Made, trace: Trace): void {
  memory.getOrInsertComputed(made.step, () => new LRUCache({ max: REMEMBERED }))
    .set(keys[0], { keys, made, trace });
}

/** Empties the memory, as it is in a new process. */
export const forget = (): void => memory.clear();

/**
 * A remembered value. Memory is no cache of server jobs: what a job made counts only while this
 * caller's folders or cache answer that job with the same files.
 */
export async function recall(
  step: AnyStep,
  key: string,
  run: RunOptions,
): Promise<Made | undefined> {
  const { made, trace } = memory.get(step)?.find(({ keys }) => keys.includes(key)) ?? {};
  if (!trace) return;
  for (const answer of trace.answers) if (!await stillHolds(answer, run)) return;
  const message = trace.answers.length ? "from the cache" : "unchanged";
  for (const label of trace.labels) run.onProgress?.({ step: label, message });
  return made;
}

async function stillHolds({ job, files, videos }: Answer, run: RunOptions): Promise<boolean> {
  const key = jobKey(job);
  const held = await (videos ? run.held?.frame(key, videos) : run.held?.video(key));
  const now = held ? [held].flat() : await run.server?.cache.get(job);
  return now?.length === files.length && now.every((file, i) => !Buffer.compare(file, files[i]));
}
