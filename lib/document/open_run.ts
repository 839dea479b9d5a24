// Reading a run's folder. Readers take no lock, unless a write is under way or was killed.
import { basename, dirname, join } from "node:path";
import { InputError } from "../base/errors.ts";
import { hashOf } from "../base/files/ledger.ts";
import { exists, inTurn } from "../base/files/write.ts";
import { type Say, warn } from "../base/progress.ts";
import type { RunOptions } from "../comfy/server.ts";
import { animate as runChain } from "../engine/animate.ts";
import { type Held, withHeld } from "../engine/held.ts";
import type { Animation, Run } from "../engine/results.ts";
import { parseRecipe, readRecipe as readRecipeFile } from "../recipe/recipe.ts";
import type { Recipe, RecipeInput } from "../recipe/schema.ts";
import { checkOut } from "./checkout.ts";
import { type Base, DOCUMENT, keyOf, OBJECTS, type RunDocument } from "./document.ts";
import { type HandWork, readHandWork } from "./hand_work.ts";
import { META, readPlayback } from "./meta.ts";
import { readDocument } from "./migrate.ts";
import { type OpenedRun, openRevision, recipeOf } from "./revision.ts";

/** A run's document, whose head has all that was done to its files by hand. */
export interface RunFolder {
  readonly doc: RunDocument;
  /** None, if the folder holds no run. */
  readonly hand?: HandWork;
}

/**
 * Opens a saved run, with no server and no cache. It shows, scores, edits, saves and exports like a
 * fresh animation. What a person changed in `frames/` or in its .aseprite file is its last edit.
 */
export async function openRun(folder: string): Promise<Run> {
  return await openHead(await readRun(folder));
}

/** The run that a folder shows. */
export function openHead({ doc, hand }: RunFolder): Promise<OpenedRun> {
  return openRevision(doc, doc.head!, [...hand?.notes ?? [], ...hand?.losses ?? []]);
}

/** Whether a path is the folder of a run, and not only of frames. */
export async function isRunFolder(path: string): Promise<boolean> {
  return await exists(join(path, DOCUMENT)) ||
    await exists(join(path, META)) && await exists(join(path, "frames"));
}

/** Reads a folder that must hold a run. */
export async function readRun(folder: string, say?: Say): Promise<RunFolder> {
  const found = await findRun(folder, say);
  return found.doc.head ? found : await noRun(folder);
}

/** Throws the reason why a folder holds no run. */
export async function noRun(folder: string): Promise<never> {
  await readPlayback(join(folder, META)).catch((cause) => {
    if (!/^In /.test(cause.message)) throw cause;
    throw new InputError(`${folder} is not the folder of a run. ${cause.message}`, { cause });
  });
  throw new InputError(`${folder} has no frames. Run its recipe.json again to make them.`);
}

/** Reads a folder that may hold a run. */
export async function findRun(folder: string, say: Say = warn): Promise<RunFolder> {
  const state = (): Promise<string> => Deno.readTextFile(join(folder, DOCUMENT)).catch(() => "");
  for (;;) {
    const before = await state();
    const [read] = await Promise.allSettled([Promise.try(async () => {
      const doc = await readDocument(folder);
      if (!doc.content.writing) return { doc, hand: doc.head && await readHandWork(doc) };
      await inRunTurn(folder, () => wholeDocument(folder, say));
    })]);
    // Files that another writer was replacing just then would pass for hand work.
    if (await state() !== before) continue;
    if (read.status === "rejected") throw read.reason;
    if (read.value) return read.value;
  }
}

/** A folder's document, after finishing the write of a process that was killed. It needs the turn. */
export async function wholeDocument(folder: string, say: Say): Promise<RunDocument> {
  const doc = await readDocument(folder);
  if (!doc.content.writing) return doc;
  await checkOut(doc, await openRevision(doc, doc.head!), { shown: {}, say });
  return await readDocument(folder);
}

/** Does some work while no other process changes the run. It makes the folder. */
export async function inRunTurn<T>(folder: string, work: () => Promise<T>): Promise<T> {
  const isNew = !await exists(folder);
  try {
    return await inTurn(folder, work, { lock: "run" });
  } catch (error) {
    if (isNew) await Deno.remove(folder).catch(() => {});
    throw error;
  }
}

/**
 * Reads a recipe file, ours or one that `pvs` wrote, with absolute paths. A run's own recipe.json
 * repeats what is in its frames/, even if that was retouched a moment ago.
 */
export async function readRecipe(path: string): Promise<Recipe> {
  const recipe = await readRecipeFile(path), folder = dirname(path);
  if (basename(path) !== "recipe.json" || !await isRunFolder(folder)) return recipe;
  const { doc } = await findRun(folder), edits = doc.head && doc.editsOf(doc.head);
  return edits ? { ...recipe, edits: edits.length ? edits : recipe.edits && [] } : recipe;
}

/** The server's work that a document holds: its head's, and that of every take. */
export async function heldIn(doc: RunDocument): Promise<Held[]> {
  const revisions = [doc.head, ...doc.content.revisions.toReversed()].filter((one) => !!one);
  const paid = revisions.map((revision) => doc.baseOf(revision))
    .filter(({ facts }) =>
      facts.redraw === "krea" || !["puppet", "video", "sheet"].includes(facts.motion)
    );
  // Until a migrated document is written, its recipes can name only the sprite in the folder.
  const sprite = doc.stored.size ? undefined : await hashOf(join(doc.folder, "input.png"));
  const isInDoubt = ({ recipeInDoubt, sources }: Base): boolean =>
    !!recipeInDoubt || !doc.stored.size && sources["input.png"] !== sprite;
  const distinct = Map.groupBy(paid, ({ sources, facts }) => keyOf([sources, facts.jobs]));
  return [...distinct.values()].map(([base, ...alike]) => ({
    searches: [base, ...alike].flatMap(({ facts }) => facts.search ?? []),
    jobs: base.facts.jobs,
    recipe: isInDoubt(base) ? undefined : recipeOf(doc, base, { exact: true }),
    picked: base.facts.picked,
    names: Object.keys(base.sources),
    read: async (name) =>
      name in base.sources ? await doc.read(base.sources[name], name) : undefined,
  }));
}

/** Options under which `folders`, and the run that a recipe's files lie in, answer for their jobs. */
export async function withFolders(
  run: RunOptions,
  { sprite, video }: Recipe,
  ...folders: string[]
): Promise<RunOptions> {
  const homes = [sprite, video].flatMap((path) => path ? dirname(path) : [])
    .map((home) => [OBJECTS, "video"].includes(basename(home)) ? dirname(home) : home);
  const held: Held[] = [];
  for (const folder of new Set([...folders, ...homes])) {
    if (await isRunFolder(folder)) held.push(...await heldIn(await readDocument(folder)));
  }
  return held.length ? withHeld(run, held) : run;
}

/**
 * Runs the whole chain: sprite, start image, motion, pick, redraw, raster, edits and verdict.
 * `save()` writes the result. A saved run's recipe takes its video and Krea's frames from its folder.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * const run = await animate({ sprite: "recipes/sprites/knight.png", action: "runs" });
 * assert.equal(run.loop, true);
 * ```
 */
export async function animate(options: RecipeInput, run: RunOptions = {}): Promise<Animation> {
  const recipe = parseRecipe(options);
  return await runChain(recipe, await withFolders(run, recipe));
}
