import { basename, join, resolve } from "node:path";
import { InputError } from "../../base/errors.ts";
import { checkWritable } from "../../base/files/write.ts";

/** Where users of Unity's sequence generator look for sequences. The project must exist. */
export async function historyFolder(project = "."): Promise<string> {
  const info = await Deno.stat(project).catch(() => undefined);
  if (!info?.isDirectory) {
    throw new InputError(
      `The project ${project} is not a folder. Name the one that holds Assets/.`,
    );
  }
  const root = resolve(project), assets = basename(root) === "Assets" ? root : join(root, "Assets");
  const history = join(assets, "TJGenerators", "History");
  await checkWritable(history);
  return history;
}

/**
 * Makes a new `Sequence_yyyyMMdd_HHmmss` folder. If that second is taken, by this run or another,
 * it takes the next one that is free.
 */
export async function claimFolder(history: string, now: Date): Promise<string> {
  await Deno.mkdir(history, { recursive: true });
  for (let time = now.getTime() - now.getTimezoneOffset() * 60_000;; time += 1000) {
    const stamp = new Date(time).toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "_");
    try {
      await Deno.mkdir(join(history, `Sequence_${stamp}`));
      return join(history, `Sequence_${stamp}`);
    } catch (error) {
      if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
    }
  }
}
