import { type Command, InvalidArgumentError } from "commander";
import { sum } from "../base/numbers.ts";
import { count } from "../base/phrases.ts";
import { type CacheFile, listCache, pruneCache } from "../comfy/cache/prune.ts";
import { GB, gigabytes } from "../comfy/farm/memory.ts";
import { setAction } from "./context.ts";
import { cacheFolder } from "./environment.ts";

/** Adds the `cache list` and `cache prune` commands. */
export function addCache(program: Command): void {
  const cache = program.command("cache").description("List or prune the results kept from servers");
  const list = cache.command("list")
    .description("Show what each entry is, its size and its last use");
  setAction(list, async ({ result }) => {
    const folder = cacheFolder(), entries = await listCache(folder);
    const text = [...entries.map(lineOf), `${totalOf(entries)} in ${folder}`].join("\n");
    result(text, { folder, bytes: bytesOf(entries), entries });
  });
  const prune = cache.command("prune")
    .description("Remove damaged entries and stale temporary files, and what the options name")
    .option("--older-than <days>", "Also entries not used for this long", amount)
    .option("--max-size <gb>", "Also the least recently used, until the rest fit", amount)
    .option("--all", "Everything");
  setAction(
    prune,
    async ({ result }, flags: { olderThan?: number; maxSize?: number; all?: boolean }) => {
      const folder = cacheFolder(), { olderThan, maxSize = Infinity, all } = flags;
      const limits = { olderThanDays: olderThan, maxBytes: maxSize * GB, all };
      const { removed, kept } = await pruneCache(folder, limits);
      result(
        `Removed ${totalOf(removed)}; kept ${totalOf(kept)} in ${folder}`,
        { folder, freed: bytesOf(removed), bytes: bytesOf(kept), removed },
      );
    },
  );
}

function amount(text: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a number without a unit, such as 30 or 0.5.");
}

function lineOf({ kind, label = "", pictures, bytes, lastUsed }: CacheFile): string {
  const when = `${lastUsed.toISOString().slice(0, 16).replace("T", " ")} UTC`;
  const content = pictures ? `${label}, ${count(pictures, "picture")}` : label;
  return `${when}  ${sizeOf(bytes).padStart(9)}  ${kind.padEnd(13)}  ${content}`.trimEnd();
}

function bytesOf(files: readonly CacheFile[]): number {
  return sum(files.map(({ bytes }) => bytes));
}

function totalOf(files: readonly CacheFile[]): string {
  return `${files.length} ${files.length === 1 ? "entry" : "entries"} (${sizeOf(bytesOf(files))})`;
}

function sizeOf(bytes: number): string {
  if (bytes >= GB) return gigabytes(bytes);
  return bytes >= 2 ** 20 ? `${(bytes / 2 ** 20).toFixed(1)} MB` : `${Math.ceil(bytes / 1024)} kB`;
}
