import { join } from "node:path";
import { z } from "zod";
import { readRecord } from "../base/files/ledger.ts";
import { checkOutput, type Output } from "../base/files/output.ts";
import { exists, isSameFile } from "../base/files/write.ts";
import { range } from "../base/numbers.ts";
import type { Recipe } from "../recipe/schema.ts";
import { frameName } from "./export/names.ts";
import { mayBeExport } from "./export/exporters.ts";

/** What a batch writes beside each of its runs. */
export const RECEIPT = "receipt.json";
const SEAL = "meta.json";
/** What every run writes, besides its frames. */
const ALWAYS = [
  SEAL,
  "recipe.json",
  "start.png",
  "preview.gif",
  "spritesheet.png",
  "spritesheet.json",
];
/** The copies that a run makes of its inputs, by the option that names each. */
const COPIES = [
  ["sprite", "input.png"],
  ["wan_workflow", "wan_workflow.json"],
  ["krea_workflow", "krea_workflow.json"],
] as const;

/** What a command started a run from. */
export interface Origin {
  /** With the command's flags, and without what the run itself decides. */
  readonly recipe: Recipe;
  /** The sprite or recipe file that it was given. */
  readonly path?: string;
}

/** Refuses a folder that a run could not be saved to, before any work is spent on it. */
export async function checkRunFolder(
  folder: string,
  origin?: Origin,
  more: readonly string[] = [],
): Promise<void> {
  const names = [...ALWAYS, ...origin ? await namesFor(origin.recipe, folder) : [], ...more];
  await checkOutput(folder, names, await runOutput(folder, origin));
}

/** The other names that a recipe is known to need before it runs. */
async function namesFor(recipe: Recipe, folder: string): Promise<string[]> {
  // A run may make fewer frames than `frames` allows, and the user may have added the next one.
  const count = await exists(join(folder, SEAL)) ? 1 : recipe.frames;
  const names = range(0, count).map((i) => `frames/${frameName(i, count)}`);
  for (const [option, name] of COPIES) {
    const path = recipe[option];
    if (path && !await isSameFile(path, join(folder, name))) names.push(name);
  }
  if (!recipe.export.length) return names;
  const { exportNames } = await import("./export/export.ts");
  return [...names, ...await exportNames(folder, { to: recipe.export, name: recipe.name })];
}

/** How a run takes the place of the one in a folder. */
export async function runOutput(folder: string, origin?: Origin): Promise<Output> {
  return {
    ownerOf: () => "run",
    seal: SEAL,
    listed: await listedFiles(folder),
    // To be run in place, the user's own recipe.json has to make way for the one that repeats it.
    mayReplace: async (name) =>
      name === "recipe.json"
        ? !!origin?.path && await isSameFile(origin.path, join(folder, name))
        : await mayBeExport(folder, name),
  };
}

const Listing = z.object({ picked: z.array(z.number()), files: z.array(z.string()) });
const Receipt = z.object({ fingerprint: z.string(), files: z.record(z.string(), z.string()) });

/** What a run's own records say of its files: meta.json has their names, and a receipt hashes. */
async function listedFiles(folder: string): Promise<Map<string, string[]>> {
  const meta = Listing.safeParse(await readRecord(folder, SEAL)).data;
  const receipt = Receipt.safeParse(await readRecord(folder, RECEIPT)).data;
  // A receipt of release 0.1.0 also lists what the user had put in video/, so alone it proves nothing.
  const hashes = new Map(Object.entries(meta && receipt?.files || {}));
  const names = meta ? [SEAL, ...meta.files] : Object.keys(receipt?.files ?? {});
  if (receipt) names.push(RECEIPT);
  return new Map(names.map((name) => [name, hashes.has(name) ? [hashes.get(name)!] : []]));
}
