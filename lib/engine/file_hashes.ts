// The content of the files that a recipe names, as a hash.

import { createHash } from "node:crypto";
import { basename, join, resolve } from "node:path";
import { LRUCache } from "lru-cache";
import { digest } from "../base/digest.ts";
import { filesOfAtlas } from "../steps/motion/file/atlas.ts";
import { framesFolder } from "../steps/motion/file/playback.ts";

/**
 * Milliseconds within which a file may change again and keep its times: the tick of FAT's clock.
 * Like git, we trust the times only of a file that was older than this when it was read.
 */
const CLOCK_TICK_MS = 2000;
/** Files whose hashes are kept: the frames of a few of the longest clips. */
const KEPT_HASHES = 10_000;
/** What a clip is read from in a folder. Whatever else lies there may be huge. */
const PART_OF_CLIP = /\.(png|jpe?g|webp|gif|bmp|json)$/i;

const hashes = new LRUCache<string, string>({ max: KEPT_HASHES });

/** A hash of some files and folders of frames. It leaves errors to the step that reads them. */
export async function hashOfFiles(paths: readonly string[]): Promise<string> {
  const parts: string[] = [];
  for (const path of paths) {
    for (const file of await filesAt(resolve(path))) {
      parts.push(file, await Promise.try(hashOfFile, file).catch(() => "unreadable"));
    }
  }
  return digest(JSON.stringify(parts));
}

async function filesAt(path: string): Promise<string[]> {
  try {
    if (!Deno.statSync(path).isDirectory) return await filesOfAtlas(path);
    const folder = await framesFolder(path);
    const names = [...Deno.readDirSync(folder)].map(({ name }) => name)
      .filter((name) => PART_OF_CLIP.test(name)).sort();
    // The timing of a run's frames lies beside their folder.
    if (basename(folder) === "frames") names.push("../meta.json");
    return names.map((name) => join(folder, name));
  } catch {
    return [path];
  }
}

function hashOfFile(path: string): string {
  const now = Date.now(), { isFile, ino, size, mtime, ctime } = Deno.statSync(path);
  // Reading a pipe would empty it.
  if (!isFile) return crypto.randomUUID();
  const stamp = JSON.stringify([path, ino, size, mtime, ctime]), known = hashes.get(stamp);
  if (known) return known;
  const hash = createHash("sha256"), chunk = new Uint8Array(Math.min(size + 1, 2 ** 22));
  // Waiting for each of a folder's small files would take longer than reading them.
  using file = Deno.openSync(path);
  for (let length; (length = file.readSync(chunk));) hash.update(chunk.subarray(0, length));
  const text = hash.digest("hex"), changed = Math.max(Number(mtime ?? now), Number(ctime));
  if (now - changed > CLOCK_TICK_MS) hashes.set(stamp, text);
  return text;
}
