// A correction belongs to the cell that it was made on. `best/` shows whichever cell ranks first, so
// its corrections move out with that cell, and those of the next one move in.
import { basename, join, parse } from "node:path";
import { z } from "zod";
import { staysInside } from "../../base/files/ledger.ts";
import { type Say, warn } from "../../base/progress.ts";
import { keyOf } from "../../document/document.ts";
import { isRunFolder, openHead, readRun } from "../../document/open_run.ts";
import { settingsOf } from "../../document/revision.ts";
import { inherit, putRun } from "../../document/transaction.ts";
import { isPath, readRecipe } from "../../recipe/recipe.ts";
import type { Recipe } from "../../recipe/schema.ts";
import { settingText, type Sweep } from "./sweep.ts";

const path = z.string().refine(staysInside);

/** The cells in a `sweep.json`. Release 0.1.0 wrote no `folder`. */
export const listedCells = z.object({
  cells: z.array(z.object({
    rank: z.number(),
    label: z.string(),
    values: z.record(z.string(), z.unknown()),
    recipe: path,
    folder: path.optional(),
  })),
}).transform(({ cells }) => cells).catch([]);

/** The cells in a `sweep.json` that could not be made. */
export const failedCells = z.object({
  failed: z.array(z.object({ label: z.string(), error: z.string() })),
}).transform(({ failed }) => failed).catch([]);

/** What a cell's exports are called, since its folder is named by a hash: `runs-seed-2`. */
export function cellName({ action }: Recipe, values: Readonly<Record<string, unknown>>): string {
  const words = Object.entries(values).flatMap(([key, value]) => {
    if (isPath(key, value)) return parse(value).name;
    return key === "action" ? [] : settingText(key, value);
  });
  const verb = "action" in values ? action : action?.split(" ")[0];
  return [verb ?? "", ...words].join(" ").match(/[\p{L}\p{M}\p{N}_]+/gu)?.join("-") ?? "cell";
}

/** A cell's folder, which is the same in every sweep that has that cell. */
export function cellFolder(recipe: Recipe, values: Readonly<Record<string, unknown>>): string {
  const files = Object.entries(values).flatMap(([key, value]) =>
    isPath(key, value) ? basename(value) : []
  );
  return `cells/${keyOf([settingsOf(recipe), files]).slice(0, 8)}`;
}

/** Saves the best cell as `best/`, and any other that has a folder. `earlier` is the last sweep's record. */
export async function keepCorrections(
  { cells }: Sweep,
  root: string,
  earlier: unknown,
  say: Say = warn,
): Promise<void> {
  const best = join(root, "best"), [first] = listedCells.parse(earlier);
  const folders = cells.map(({ recipe, values }) => cellFolder(recipe, values));
  const was = first?.folder ?? (first && await readRecipe(join(root, first.recipe))
    .then((recipe) => cellFolder(recipe, first.values), () => undefined));
  const isAnother = was !== undefined && was !== folders[0], alone = { say, inherits: () => false };
  if (isAnother && await isRunFolder(best)) {
    const found = await readRun(best, say), { identity, origin, edits } = found.doc.head!;
    const isWorkedOn = identity !== origin || edits.length > 0;
    if (isWorkedOn || await isRunFolder(join(root, was))) {
      const run = await openHead(found);
      await putRun(run, join(root, was), { ...alone, name: cellName(run.recipe, first.values) });
    }
    if (isWorkedOn) {
      say(
        `The corrections in best/ were made on ${first.label}, and stay with it in ${was}/.`,
        "loss",
      );
    }
  }
  for (const [i, { animation, values }] of cells.entries()) {
    const folder = join(root, folders[i]);
    const name = cellName(animation.recipe, values);
    if (i && await isRunFolder(folder)) await putRun(animation, folder, { say, name });
  }
  const [{ animation }] = cells, own = join(root, folders[0]);
  const comesWith = isAnother && await isRunFolder(own)
    ? await openHead(await readRun(own, say))
    : undefined;
  const moved = comesWith ? await inherit(animation, comesWith.recipe.edits ?? []) : animation;
  const { notes } = await putRun(moved, best, {
    say,
    workedFrom: animation,
    ...isAnother && { inherits: () => false },
  });
  for (const note of notes) if (!animation.notes.includes(note)) say(note);
}
