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
