import { basename, dirname, join, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { InputError, messageOf, SpritereelError } from "../errors.ts";

/** Files to write, by their path inside a folder, with forward slashes. */
export type Files = Record<string, Uint8Array | string>;

/** How new files take the place of an earlier set. */
export interface Replacement {
  /** The file that vouches for the rest: the old one leaves first, and the new one comes last. */
  readonly seal?: string;
  /** Files of the earlier set that the new one lacks. */
  readonly stale?: readonly string[];
}

/** The start of the name of a folder in which files wait until all are written. */
export const DRAFT = ".spritereel-draft-";

/** A value as the text of a JSON file. */
export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/**
 * Writes files into a folder, all or none. They are written aside first, so a full disk or a kill
 * leaves what was there. A new folder appears in one step.
 */
export async function writeFiles(
  folder: string,
  files: Files,
  how: Replacement = {},
): Promise<void> {
  const target = resolve(folder), fresh = !await exists(target), id = crypto.randomUUID();
  const draft = fresh
    ? join(dirname(target), `${DRAFT}${basename(target).slice(0, 40)}-${id}`)
    : join(target, DRAFT + id);
  try {
    await writeDraft(draft, files);
    if (fresh && await renameWithRetry(draft, target).then(() => true, () => false)) return;
    moveIn(draft, target, Object.keys(files), how);
  } catch (cause) {
    throw unwritable(folder, cause);
  } finally {
    await Deno.remove(draft, { recursive: true }).catch(() => {});
  }
}

/** Refuses a folder that cannot be written, before any work is spent on it. It creates nothing. */
export async function checkWritable(folder: string): Promise<void> {
  let nearest = resolve(folder);
  while (!await exists(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
  try {
    await Deno.remove(await Deno.makeTempDir({ dir: nearest, prefix: DRAFT }));
  } catch (cause) {
    throw unwritable(folder, cause);
  }
}

/** Whether anything is at a path. */
export function exists(path: string): Promise<boolean> {
  return Deno.lstat(path).then(() => true, () => false);
}

/** Pauses between tries, in ms. They add up to 5 s, for a scanner that is reading a large video. */
const RETRY_PAUSES_MS = [10, 20, 40, 80, 160, 320, 640, 1280, 2560];

/** Renames a file or folder, and tries again while a virus scanner or an indexer holds it open. */
export async function renameWithRetry(from: string, to: string): Promise<void> {
  await retryWhileBlocked(() => Deno.rename(from, to));
}

/** Removes a file, or a folder with `recursive`, as patiently as `renameWithRetry` renames. */
export async function removeWithRetry(path: string, options?: Deno.RemoveOptions): Promise<void> {
  await retryWhileBlocked(() => Deno.remove(path, options));
}

/** Repeats a change to a file for as long as its failure may be another program's brief hold. */
export async function retryWhileBlocked(
  change: () => Promise<void>,
  os: string = Deno.build.os,
): Promise<void> {
  for (const pause of RETRY_PAUSES_MS) {
    try {
      return await change();
    } catch (error) {
      if (!isBlocked(error, os)) throw error;
      await delay(pause);
    }
  }
  await change();
}

/** Windows reports an open file as denied access, or as a sharing (32) or lock (33) violation. */
function isBlocked(error: unknown, os: string): boolean {
  if (error instanceof Deno.errors.Busy) return true;
  return os === "windows" &&
    (error instanceof Deno.errors.PermissionDenied || /\(os error 3[23]\)/.test(messageOf(error)));
}

async function writeDraft(draft: string, files: Files): Promise<void> {
  const folders = new Set([draft, ...Object.keys(files).map((name) => dirname(join(draft, name)))]);
  for (const path of folders) await Deno.mkdir(path, { recursive: true });
  const writes = await Promise.allSettled(
    Object.entries(files).map(([name, content]) =>
      typeof content === "string"
        ? Deno.writeTextFile(join(draft, name), content)
        : Deno.writeFile(join(draft, name), content)
    ),
  );
  for (const write of writes) if (write.status === "rejected") throw write.reason;
}

/** Synchronous, so that the old set and the new are mixed for the least time. */
function moveIn(
  draft: string,
  target: string,
  names: string[],
  { seal, stale = [] }: Replacement,
): void {
  const paths = names.map((name) => join(target, name));
  for (const path of new Set(paths.map(dirname))) Deno.mkdirSync(path, { recursive: true });
  const blocked = paths.find((path) => attempt(() => Deno.lstatSync(path).isDirectory));
  if (blocked) throw new Deno.errors.IsADirectory(`${blocked} is a folder`);
  if (seal) attempt(() => Deno.renameSync(join(target, seal), join(draft, `${seal}.old`)));
  for (const name of stale) attempt(() => Deno.removeSync(join(target, name)));
  for (const name of names.toSorted((a, b) => +(a === seal) - +(b === seal))) {
    Deno.renameSync(join(draft, name), join(target, name));
  }
  // Removing a folder fails unless it is empty.
  for (const part of new Set(stale.map(dirname))) {
    if (part !== ".") attempt(() => Deno.removeSync(join(target, part)));
  }
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function unwritable(folder: string, cause: unknown): SpritereelError {
  const reason = messageOf(cause).replace(/ \(os error.*/s, "");
  return /space|quota|too large/i.test(reason)
    ? new SpritereelError(`Cannot write to ${folder}: ${reason}. Free some space and run again.`, {
      cause,
    })
    : new InputError(`Cannot write to ${folder}: ${reason}. Choose another place.`, { cause });
}
