// The runs in a folder: a batch's items, a sweep's cells, or any that lie a few folders down.

import { basename, dirname, join, posix } from "node:path";
import { cellName, failedCells, listedCells } from "../../apps/sweep/cells.ts";
import { messageOf } from "../../base/errors.ts";
import { hashOf, readRecord } from "../../base/files/ledger.ts";
import type { Server } from "../../comfy/server.ts";
import type { Root } from "../../commands/root.ts";
import { isRunFolder, openRun, withFolders } from "../../document/open_run.ts";
import { saveRun } from "../../document/save.ts";
import { animate } from "../../engine/animate.ts";
import { cacheOnly } from "../../engine/held.ts";
import { readRecipe } from "../../recipe/recipe.ts";
import { viewerData } from "../viewer/data.ts";
import type { Gallery, GalleryCard } from "./protocol.ts";

/** Folders below the opened one to look in. A batch's items are two down. */
const DEEPEST = 4;
/** A run that can be opened. */
export interface FoundRun extends Pick<GalleryCard, "run" | "label" | "group"> {
  /** For a sweep's cell, the recipe that its run is made from when it is first opened. */
  readonly recipe?: string;
  /** The values that the sweep gave it. */
  readonly values?: Readonly<Record<string, unknown>>;
  /** A cell's folder under `cells/`. The best cell is opened as `best/`, and this one is not listed. */
  readonly ownFolder?: string;
}

/** Finds the runs in a folder. It follows no link, so none lies outside. */
export async function findRuns(root: string, path = "", depth = 0): Promise<FoundRun[]> {
  const folder = join(root, path);
  if (await isRunFolder(folder)) {
    const group = posix.dirname(path);
    return [{ run: path, label: basename(folder), group: group === "." ? undefined : group }];
  }
  if (depth === DEEPEST) return [];
  const cells = await sweepCells(root, path);
  const names = (await Array.fromAsync(Deno.readDir(folder)).catch(() => []))
    .filter(({ name, isDirectory }) => isDirectory && !/^\.|^node_modules$/.test(name))
    .map(({ name }) => name).sort(new Intl.Collator("en", { numeric: true }).compare);
  const below = await Promise.all(
    names.map((name) => findRuns(root, posix.join(path, name), depth + 1)),
  );
  const isListed = ({ run }: FoundRun): boolean =>
    cells.some((cell) => [cell.run, cell.ownFolder].includes(run));
  return [...cells, ...below.flat().filter((entry) => !isListed(entry))];
}

async function sweepCells(root: string, path: string): Promise<FoundRun[]> {
  const folder = join(root, path);
  return await Promise.all(
    listedCells.parse(await readRecord(folder, "sweep.json")).map(async (cell) => {
      const recipe = join(folder, cell.recipe);
      // Release 0.1.0 named a cell's folder for its recipe's file.
      const name = cell.rank === 1
        ? "best"
        : cell.folder ?? `cells/${(await hashOf(recipe))?.slice(0, 8)}`;
      const label = `#${cell.rank} ${cell.label}`;
      return {
        run: posix.join(path, name),
        label,
        group: path || undefined,
        recipe,
        values: cell.values,
        ownFolder: cell.folder && posix.join(path, cell.folder),
      };
    }),
  );
}

/** A found run's folder, checked to lie in the root. A sweep's cell is first made, with no job. */
export async function readyRun(
  root: Root,
  { run, recipe: file, values = {}, group = "" }: FoundRun,
  server?: Server,
): Promise<string> {
  const folder = await root.run(run || ".");
  if (!file || await isRunFolder(folder)) return folder;
  // A sweep's recipes name the user's own video, wherever that lies, but no picture for an edit.
  const { edits } = Object(await readRecord(dirname(await root.locate(file)), basename(file)));
  await root.options({ edits }, dirname(file));
  const recipe = await readRecipe(file), best = await root.run(join(group, "best"));
  await saveRun(
    await animate(recipe, await withFolders({ server: cacheOnly(server) }, recipe, best)),
    folder,
    { name: folder === best ? undefined : cellName(recipe, values) },
  );
  return folder;
}

/** The gallery of a folder. */
export async function galleryOf(root: Root, server?: Server): Promise<Gallery> {
  const runs: GalleryCard[] = [];
  const entries = await findRuns(root.path);
  for (const entry of entries) {
    const { run, label, group } = entry;
    const shown = await readyRun(root, entry, server).then(openRun).then(viewerData)
      .then((animation) => ({ animation }), (error) => ({ error: messageOf(error) }));
    runs.push({ run, label, group, ...shown });
  }
  for (const group of new Set(entries.filter(({ recipe }) => recipe).map(({ group }) => group))) {
    const failed = failedCells.parse(await readRecord(join(root.path, group ?? ""), "sweep.json"));
    // They have no folder, so `run` only tells their cards apart.
    runs.push(
      ...failed.map((cell, i) => ({ ...cell, run: posix.join(group ?? "", `failed/${i}`), group })),
    );
  }
  return { title: basename(root.path), runs };
}
