import { join } from "node:path";
import { InputError, messageOf } from "../../base/errors.ts";
import { ifMissing, tryLock } from "../../base/files/write.ts";
import { sum } from "../../base/numbers.ts";
import { CACHE_VERSION, readHeader } from "./cache.ts";
import { parseRecord } from "./claim.ts";

const OUR_FOLDER = /^v\d+$/;
const OUR_FILE = /^[\da-f]{64}\.(job|claim|job\.[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\.tmp)$/;
const DAY_MS = 86_400_000;
/** No write takes this long, so an older temporary file was left by a kill. */
const STALE_MS = 3_600_000;
const HEADER_BYTES = 65_536;

/** One file of the cache. */
export interface CacheFile {
  readonly path: string;
  /** `sent` is the receipt of a job whose result has not been fetched, `paid` of a hosted one. */
  readonly kind: "result" | "sent" | "paid" | "temporary" | "damaged" | "other version";
  /** The job, such as `"Wan video"`. */
  readonly label?: string;
  readonly pictures?: number;
  readonly bytes: number;
  readonly lastUsed: Date;
}

/** What to remove besides damaged and stale temporary files. */
interface PruneOptions {
  readonly olderThanDays?: number;
  /** The least recently used results go until the rest fit. */
  readonly maxBytes?: number;
  readonly all?: boolean;
}

/** Our files in a cache folder, most recently used first. Links and other names are not ours. */
export async function listCache(directory: string): Promise<CacheFile[]> {
  const files: CacheFile[] = [];
  for (const folder of await entriesOf(directory)) {
    if (!folder.isDirectory || !OUR_FOLDER.test(folder.name)) continue;
    for (const { name, isFile } of await entriesOf(join(directory, folder.name))) {
      if (!isFile || !OUR_FILE.test(name)) continue;
      const path = join(directory, folder.name, name);
      const stat = await Deno.lstat(path).catch(ifMissing);
      if (!stat) continue;
      const what = folder.name === `v${CACHE_VERSION}`
        ? await identify(path, stat.size)
        : { kind: "other version" } as const;
      files.push({ path, ...what, bytes: stat.size, lastUsed: stat.mtime ?? new Date(0) });
    }
  }
  return files.sort((a, b) => b.lastUsed.getTime() - a.lastUsed.getTime());
}

/** Removes files from the cache, but none that a run is using. */
export async function pruneCache(
  directory: string,
  { olderThanDays = Infinity, maxBytes = Infinity, all }: PruneOptions = {},
): Promise<{ removed: CacheFile[]; kept: CacheFile[] }> {
  const removed: CacheFile[] = [], kept: CacheFile[] = [];
  let room = maxBytes;
  for (const file of await listCache(directory)) {
    const age = Date.now() - file.lastUsed.getTime();
    let unwanted = all || file.kind === "damaged" || age > olderThanDays * DAY_MS;
    // Without its receipt, a hosted job would be bought again unasked.
    if (file.kind === "paid") unwanted = false;
    else if (file.kind === "temporary") unwanted = all || age > STALE_MS;
    // A receipt is tiny, and may stand for minutes of GPU work.
    else if (file.kind !== "sent") unwanted ||= (room -= file.bytes) < 0;
    (unwanted && await remove(file.path) ? removed : kept).push(file);
  }
  return { removed, kept };
}

async function entriesOf(folder: string): Promise<Deno.DirEntry[]> {
  try {
    return await Array.fromAsync(Deno.readDir(folder));
  } catch (cause) {
    if (cause instanceof Deno.errors.NotFound) return [];
    throw new InputError(
      `Cannot read the cache in ${folder} (${messageOf(cause)}). Check SPRITEREEL_CACHE.`,
    );
  }
}

/** Reads only the head of a result, so damage further in shows when it is used. */
async function identify(
  path: string,
  size: number,
): Promise<Pick<CacheFile, "kind" | "label" | "pictures">> {
  if (path.endsWith(".tmp")) return { kind: "temporary" };
  if (path.endsWith(".claim")) {
    const record = parseRecord(await Deno.readTextFile(path).catch(() => ""));
    return record
      ? { kind: record.price ? "paid" : "sent", label: record.label }
      : { kind: "temporary" };
  }
  using file = await Deno.open(path).catch(() => undefined);
  // Another user's entry in a shared folder may be sound.
  if (!file) return { kind: "result" };
  const head = new Uint8Array(Math.min(size, HEADER_BYTES));
  await file.read(head);
  const header = readHeader(head);
  if (!header || header.start + sum(header.sizes) !== size) return { kind: "damaged" };
  return { kind: "result", label: header.label, pictures: header.sizes.length };
}

async function remove(path: string): Promise<boolean> {
  try {
    using lock = path.endsWith(".claim") ? await tryLock(path) : null;
    if (lock === undefined) return false;
    await Deno.remove(path).catch(ifMissing);
    return true;
  } catch (cause) {
    throw new InputError(
      `Cannot remove ${path} (${messageOf(cause)}). Check the folder's permissions.`,
    );
  }
}
