import { join, resolve } from "node:path";
import { InputError, messageOf } from "../base/errors.ts";
import { renameWithRetry } from "../base/files/write.ts";
import { CACHE_VERSION, packEntry, unpackEntry } from "./cache_entry.ts";
import { Claims } from "./claim.ts";
import { jobKey } from "./job_key.ts";
import type { JobCache } from "./server.ts";

/** A cache that lasts as long as its server object. */
export function memoryCache(): JobCache {
  const entries = new Map<string, Uint8Array[]>(), claims = new Claims();
  return {
    claim: (job, options) => claims.take(jobKey(job), job.label, options),
    get: (job) => Promise.resolve(entries.get(jobKey(job))?.map((file) => file.slice())),
    put(job, files) {
      entries.set(jobKey(job), files.map((file) => new Uint8Array(file)));
      return Promise.resolve();
    },
  };
}

/**
 * A cache of one file a job. Each is renamed into place whole, so runs can share the folder and be
 * killed at any moment. An entry that cannot be read is a miss, and one that cannot be written is
 * kept in memory before `put` says so.
 */
export function diskCache(directory: string): JobCache {
  const folder = resolve(directory, `v${CACHE_VERSION}`);
  const pathOf = (key: string): string => join(folder, `${key}.job`);
  const unwritten = memoryCache(), claims = new Claims();
  return {
    claim(job, options) {
      const key = jobKey(job);
      return claims.take(key, job.label, options, join(folder, `${key}.claim`));
    },
    async get(job) {
      const key = jobKey(job);
      const entry = await Deno.readFile(pathOf(key)).catch(() => undefined);
      const files = entry && unpackEntry(key, entry);
      if (!files) return unwritten.get(job);
      // Pruning goes by this time: many systems keep no time of access.
      await Deno.utime(pathOf(key), new Date(), new Date()).catch(() => {});
      return files;
    },
    async put(job, files) {
      const key = jobKey(job), draft = `${pathOf(key)}.${crypto.randomUUID()}.tmp`;
      try {
        await Deno.mkdir(folder, { recursive: true });
        await Deno.writeFile(draft, packEntry(key, job.label, files));
        await renameWithRetry(draft, pathOf(key));
      } catch (cause) {
        await Deno.remove(draft).catch(() => {});
        await unwritten.put(job, files);
        throw new InputError(
          `Cannot write to the cache in ${directory} (${messageOf(cause)}). ` +
            "This run goes on in memory. Free some space (`cache prune`) or set SPRITEREEL_CACHE.",
          { cause },
        );
      }
    },
  };
}
