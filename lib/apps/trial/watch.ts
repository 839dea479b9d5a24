// Looking over a feature's shoulder: the jobs that it sends, whichever function sends them.

import { jobKey } from "../../comfy/cache/cache.ts";
import type { Job, Server } from "../../comfy/server.ts";

/** A job that a feature sent, or found in the cache. */
export interface Seen {
  readonly job: Job;
  /** Its PNG files, if it finished. */
  files?: readonly Uint8Array[];
  /** The time from sending to the last download. A job from the cache has none. */
  seconds?: number;
}

/** A server that notes its jobs in `seen`, by their keys. */
export function watched(server: Server, seen: Map<string, Seen>): Server {
  return {
    ...server,
    cache: {
      ...server.cache,
      async get(job) {
        const files = await server.cache.get(job), key = jobKey(job);
        if (files && !seen.has(key)) seen.set(key, { job, files });
        return files;
      },
    },
    async run(job, options) {
      const entry: Seen = { job };
      seen.set(jobKey(job), entry);
      const began = performance.now();
      const files = await server.run(job, options);
      Object.assign(entry, { files, seconds: secondsSince(began) });
      return files;
    },
  };
}

/** Seconds since a reading of `performance.now()`, to a tenth. */
export function secondsSince(began: number): number {
  return Math.round((performance.now() - began) / 100) / 10;
}
