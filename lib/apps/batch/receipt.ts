import { join } from "node:path";
import { digest } from "../../base/digest.ts";
import { readRecord } from "../../base/files/ledger.ts";
import { type Say, writeOutput } from "../../base/files/output.ts";
import { readBytes, unreadable } from "../../base/files/read.ts";
import { jsonText } from "../../base/files/write.ts";
import type { Animation } from "../../chain/results.ts";
import { withMotion } from "../../chain/run_steps.ts";
import type { RunOptions } from "../../comfy/server.ts";
import { readRun } from "../../output/read_run.ts";
import { RECEIPT, runOutput } from "../../output/run_folder.ts";
import { runFiles } from "../../output/save.ts";
import { PATH_OPTIONS, type Recipe } from "../../recipe/schema.ts";

// A receipt is written with an item's other files. It says what they were made from and what they
// hold, so a later run can tell a whole, current result from a stale or half-written one.

interface Receipt {
  readonly fingerprint: string;
  readonly files: Record<string, string>;
}

const FRAME = /^frames\/frame_\d+\.png$/;

/** A hash of a recipe and the content of its input files, wherever they lie. */
export async function fingerprint(recipe: Recipe, run: RunOptions): Promise<string> {
  const parts: Record<string, unknown> = { ...recipe, export: undefined };
  // Release 0.1 filled in this default, and its receipts must still match.
  if (recipe.version === 1) parts.side ??= 384;
  parts.motion = withMotion(recipe, run).motion;
  for (const key of PATH_OPTIONS) {
    const path = recipe[key];
    if (path) parts[key] = await digestInput(path, key.replace("_", " "));
  }
  return digest(
    JSON.stringify(
      Object.keys(parts).sort().flatMap((key) => parts[key] === undefined ? [] : [key, parts[key]]),
    ),
  );
}

/** Saves an item with its receipt. */
export async function saveItem(
  animation: Animation,
  folder: string,
  fingerprint: string,
  say?: Say,
): Promise<void> {
  const run = await runFiles(animation, folder);
  const files = Object.fromEntries(
    Object.keys(run).sort().map((name) => [name, digest(run[name])]),
  );
  const receipt = jsonText({ version: 1, fingerprint, files });
  await writeOutput(folder, { ...run, [RECEIPT]: receipt }, await runOutput(folder), say);
}

/**
 * Whether a folder holds the whole result of the recipe with the fingerprint `wanted`. A frame that
 * was retouched still counts, as long as it is a picture of the same size as the others.
 */
export async function isCurrent(folder: string, wanted: string): Promise<boolean> {
  const receipt = await readRecord(folder, RECEIPT) as Partial<Receipt> | undefined;
  const files = receipt?.files;
  if (receipt?.fingerprint !== wanted || !files?.["meta.json"]) return false;
  const listed = (name: string): boolean => Object.hasOwn(files, name);
  const found = await digestFiles(folder, listed).catch(() => undefined);
  const changed = Object.keys(files).filter((name) => found?.[name] !== files[name]);
  if (!changed.length) return true;
  if (!changed.every((name) => FRAME.test(name))) return false;
  const frames = await readRun(folder).then((reel) => reel.frames, () => []);
  return new Set(frames.map(({ width, height }) => `${width}x${height}`)).size === 1;
}

async function digestInput(path: string, what: string): Promise<unknown> {
  const { isDirectory } = await Deno.stat(path).catch((cause) => {
    throw unreadable(path, what, cause);
  });
  if (!isDirectory) return digest(await readBytes(path, what));
  return await digestFiles(path, (name) => !name.startsWith(".") && !name.includes("/"));
}

async function digestFiles(
  folder: string,
  wanted: (name: string) => boolean,
): Promise<Record<string, string>> {
  const digests: [string, string][] = [];
  for (const name of (await Array.fromAsync(filesIn(folder))).filter(wanted).sort()) {
    digests.push([name, digest(await Deno.readFile(join(folder, name)))]);
  }
  return Object.fromEntries(digests);
}

async function* filesIn(folder: string, prefix = ""): AsyncGenerator<string> {
  for await (const { name, isDirectory } of Deno.readDir(join(folder, prefix))) {
    if (!isDirectory) yield prefix + name;
    else if (!prefix) yield* filesIn(folder, `${name}/`);
  }
}
