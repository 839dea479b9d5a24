import { basename, dirname, join, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { inParallel } from "../concurrency.ts";
import { digest } from "../digest.ts";
import { InputError, messageOf, SpritereelError } from "../errors.ts";

/** Files to write, by their path inside a folder, with forward slashes. */
export type Files = Record<string, Uint8Array | string>;

/** A file that is read again when it is written, so that a clip is never in memory all at once. */
export interface Deferred {
  readonly sha256: string;
  read(): Promise<Uint8Array>;
}

/** `Files`, of which some may be deferred. */
export type Contents = Record<string, Files[string] | Deferred>;

/** Files read or written at a time: enough to keep a disk busy, and few enough for any memory. */
export const FILES_AT_ONCE = 8;

const [CR, LF] = [13, 10];

/** The SHA-256 of a file's content. Git may change the line endings of text, so they do not count. */
export function hashOfContent(content: Contents[string]): string {
  if (isDeferred(content)) return content.sha256;
  if (typeof content === "string") return digest(content.replaceAll("\r\n", "\n"));
  const isText = content.includes(CR) && !content.includes(0);
  return digest(
    isText ? content.filter((byte, i) => byte !== CR || content[i + 1] !== LF) : content,
  );
}

function isDeferred(content: Contents[string]): content is Deferred {
  return typeof content !== "string" && "sha256" in content;
}

/** Puts a written draft in its place, while the folder is locked. */
export type MoveIn = (draft: string) => Promise<void>;

/** The start of the name of a folder in which files wait until all are written. */
export const DRAFT = ".spritereel-draft-";
const UUID_LENGTH = 36;

/** A value as the text of a JSON file. */
export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/**
 * Writes files into a folder, all or none. They are written aside first, so a full disk or a kill
 * leaves what was there. A new folder appears in one step; in an existing one, writers take turns.
 *
 * By itself this replaces whatever has those names, which suits only a file that the user named or
 * a folder that is new. Everything else goes through `writeOutput`, which brings its own `moveIn`.
 */
export async function writeFiles(
  folder: string,
  files: Contents,
  moveIn: MoveIn = (draft) => moveFiles(draft, folder, Object.keys(files)),
): Promise<void> {
  const target = resolve(folder);
  const beside = `${DRAFT}${digest(basename(target)).slice(0, 8)}-`;
  try {
    if (!await exists(target)) {
      await withDraft(
        join(dirname(target), beside),
        files,
        (draft) => renameWithRetry(draft, target),
      )
        .then(() => removeDrafts(dirname(target), beside), async (error) => {
          // Another process may have made the folder first, and then we queue behind it.
          if (!await exists(target)) throw error;
          await writeFiles(folder, files, moveIn);
        });
      return;
    }
    await inTurn(target, async () => {
      await withDraft(join(target, DRAFT), files, moveIn);
      await removeDrafts(target, DRAFT);
      await removeDrafts(dirname(target), beside);
    });
  } catch (cause) {
    throw cause instanceof SpritereelError ? cause : unwritable(folder, cause);
  }
}

/** Moves files from one folder to the same paths in another, in the order given. */
export async function moveFiles(from: string, to: string, names: readonly string[]): Promise<void> {
  const folders = new Set(names.map((name) => dirname(join(to, name))));
  for (const path of folders) await Deno.mkdir(path, { recursive: true });
  for (const name of names) await renameWithRetry(join(from, name), join(to, name));
}

/** Which lock to take, and how to wait for it. */
export interface Turn {
  /** A command that writes several times has a lock of its own, apart from that of each write. */
  readonly lock?: string;
  readonly signal?: AbortSignal;
  /** Called once, if another process has the folder. */
  readonly onWait?: () => void;
}

/** A write holds the lock for some tens of ms, so a waiter looks again about as often. */
const LOCK_POLL_MS = 25;

/** Does some work while no other process does any under the same lock. It makes the folder. */
export async function inTurn<T>(
  folder: string,
  work: () => Promise<T>,
  { lock = "write", signal, onWait }: Turn = {},
): Promise<T> {
  const path = join(folder, `.spritereel-${lock}.lock`);
  const take = (): Promise<Deno.FsFile | undefined> =>
    Deno.mkdir(folder, { recursive: true })
      .then(() => retryWhileBlocked(() => tryLock(path)))
      .catch((cause) => Promise.reject(unwritable(folder, cause)));
  let file = await take();
  if (!file) onWait?.();
  while (!file) {
    await delay(LOCK_POLL_MS);
    signal?.throwIfAborted();
    file = await take();
  }
  try {
    return await work();
  } finally {
    // Remove the lock file before unlocking it, or we might remove the next holder's.
    await removeWithRetry(path).catch(() => {});
    file.close();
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

/** Whether two paths name one file, as links and disks that ignore letter case allow. */
export async function isSameFile(one: string, other: string): Promise<boolean> {
  const [first, second] = await Promise.all([one, other].map(identity));
  return first !== undefined && first === second;
}

async function identity(path: string): Promise<string | undefined> {
  const info = await Deno.stat(path).catch(() => undefined);
  return info && (info.ino ? `${info.dev}:${info.ino}` : await Deno.realPath(path));
}

/** Pauses between tries, in ms. They add up to 5 s, for a scanner that is reading a large video. */
const RETRY_PAUSES_MS = [10, 20, 40, 80, 160, 320, 640, 1280, 2560];

/** Renames a file or folder, and tries again while a virus scanner or an indexer holds it open. */
export async function renameWithRetry(from: string, to: string): Promise<void> {
  await retryWhileBlocked(() => Deno.rename(from, to));
}

/** Removes a file, or a folder with `recursive`, as patiently as `renameWithRetry` renames. */
async function removeWithRetry(path: string, options?: Deno.RemoveOptions): Promise<void> {
  await retryWhileBlocked(() => Deno.remove(path, options));
}

/** Repeats a change to a file for as long as its failure may be another program's brief hold. */
export async function retryWhileBlocked<T>(
  change: () => Promise<T>,
  os: string = Deno.build.os,
): Promise<T> {
  for (const pause of RETRY_PAUSES_MS) {
    try {
      return await change();
    } catch (error) {
      if (!isBlocked(error, os)) throw error;
      await delay(pause);
    }
  }
  return await change();
}

/** Windows reports an open file as denied access, or as a sharing (32) or lock (33) violation. */
function isBlocked(error: unknown, os: string): boolean {
  if (error instanceof Deno.errors.Busy) return true;
  return os === "windows" &&
    (error instanceof Deno.errors.PermissionDenied || /\(os error 3[23]\)/.test(messageOf(error)));
}

async function withDraft(prefix: string, files: Contents, use: MoveIn): Promise<void> {
  const draft = prefix + crypto.randomUUID();
  try {
    await writeDraft(draft, files);
    await use(draft);
  } finally {
    await removeWithRetry(draft, { recursive: true }).catch(() => {});
  }
}

/** Clears away the drafts of killed processes. */
async function removeDrafts(parent: string, prefix: string): Promise<void> {
  for (const { name } of await Array.fromAsync(Deno.readDir(parent)).catch(() => [])) {
    if (name.slice(0, -UUID_LENGTH) !== prefix) continue;
    await removeWithRetry(join(parent, name), { recursive: true }).catch(() => {});
  }
}

async function writeDraft(draft: string, files: Contents): Promise<void> {
  const folders = new Set([draft, ...Object.keys(files).map((name) => dirname(join(draft, name)))]);
  for (const path of folders) await Deno.mkdir(path, { recursive: true });
  await inParallel(Object.entries(files), FILES_AT_ONCE, undefined, async ([name, content]) => {
    const path = join(draft, name);
    if (typeof content === "string") await Deno.writeTextFile(path, content);
    else await Deno.writeFile(path, isDeferred(content) ? await content.read() : content);
  });
}

function unwritable(folder: string, cause: unknown): SpritereelError {
  const reason = messageOf(cause).replace(/ \(os error.*/s, "");
  return /space|quota|too large/i.test(reason)
    ? new SpritereelError(`Cannot write to ${folder}: ${reason}. Free some space and run again.`, {
      cause,
    })
    : new InputError(`Cannot write to ${folder}: ${reason}. Choose another place.`, { cause });
}

/**
 * Opens a file, making it if need be, and locks it; or returns `undefined` if another holds it.
 * The system unlocks it when it is closed or the process dies, so no lock is ever stale.
 */
export async function tryLock(path: string): Promise<Deno.FsFile | undefined> {
  for (;;) {
    using opened = new DisposableStack();
    const file = opened.use(await Deno.open(path, { read: true, write: true, create: true }));
    if (!await file.tryLock(true)) return undefined;
    // The last holder may have removed the file between our opening and locking it.
    const [held, named] = await Promise.all([file.stat(), Deno.stat(path).catch(ifMissing)]);
    if (named && named.ino === held.ino) {
      opened.move();
      return file;
    }
  }
}

/** For `catch`: a missing file gives `undefined`, and any other error stands. */
export function ifMissing(error: unknown): undefined {
  if (!(error instanceof Deno.errors.NotFound)) throw error;
}
