import { basename, join, resolve } from "node:path";
import { tellCell } from "../../base/cell.ts";
import { readLedger } from "../../base/files/ledger.ts";
import { checkOutput, type Output, type Say, writeOutput } from "../../base/files/output.ts";
import type { Files } from "../../base/files/write.ts";
import type { Run } from "../../chain/results.ts";
import { createBitmap } from "../../image/bitmap.ts";
import type { Reel } from "../../image/reel.ts";
import type { SheetOptions } from "../../recipe/sheet_options.ts";
import { parseTargets, type Target } from "../../recipe/targets.ts";
import { showsTheSame } from "../hand_work.ts";
import { RUN_EXPORT } from "../run_folder.ts";
import { characterOf } from "./character.ts";
import { EXPORTERS, isSettledMeta, mayBeExport } from "./exporters.ts";
import { stemOf } from "./names.ts";
import { packSheet } from "./sheet.ts";
import { guidsFor, readGuids } from "./unity/unity.ts";

/** One animation, or several by name. Pairs keep their order, which an object does not for "123". */
export type Animations = Reel | Record<string, Reel> | readonly (readonly [string, Reel])[];

/** What to export to, and under which name. */
export interface ExportOptions extends SheetOptions {
  /** Each target gets a subfolder of its name. */
  readonly to: readonly Target[];
  /** Names the files, and a lone animation. The default is the name of the folder. */
  readonly name?: string;
}

/** `ExportOptions`, with the Unity ids that `exportAnimations` takes from its folder. */
export interface FilesOptions extends ExportOptions {
  /** Unity's guids derive from this and the files' names. */
  readonly id?: string;
  /** Guids to use instead, by file name. */
  readonly guids?: ReadonlyMap<string, string>;
}

/**
 * Writes an animation, or a character's animations by name, for game engines and editors.
 * Animations exported together share one sheet and one pivot. They replace the earlier export of
 * that name; a file that was changed since is moved to `.spritereel-kept/` with a warning.
 */
export async function exportAnimations(
  animations: Animations,
  folder: string,
  options: ExportOptions,
): Promise<void> {
  await writeExport(animations, folder, options);
  await tellCell(`Exported to ${folder}`);
}

/** `exportAnimations` with a function that receives its warnings. */
export async function writeExport(
  animations: Animations,
  folder: string,
  options: ExportOptions,
  say?: Say,
): Promise<void> {
  const files = await exportFilesFor(animations, folder, options);
  const output = exportOutput(folder, options);
  const { stored } = animations as Partial<Run>;
  if (!isReel(animations) || stored?.folder !== resolve(folder)) {
    return await writeOutput(folder, files, output, say);
  }
  // A run's export in its own folder follows its edits, and its .aseprite file may be worked on.
  const owner = RUN_EXPORT + (options.name ?? basename(resolve(folder)));
  await writeOutput(folder, files, {
    ...output,
    ownerOf: () => owner,
    reused: [...(await readLedger(folder)).keys()],
    stays: async (name, asBefore) =>
      isSettledMeta(name, asBefore) ||
      name.endsWith(".aseprite") && await showsTheSame(join(folder, name), animations),
  }, say);
}

/** Refuses a folder that these actions could not be exported to, before they are made. */
export async function checkExportFolder(
  folder: string,
  options: ExportOptions,
  actions: readonly string[],
): Promise<void> {
  const names = await exportNames(folder, options, actions);
  await checkOutput(folder, names, exportOutput(folder, options));
}

/** The paths that an export will write. They do not depend on the art, so one pixel is used. */
export async function exportNames(
  folder: string,
  options: ExportOptions,
  actions?: readonly string[],
): Promise<string[]> {
  const frames = [createBitmap(1, 1)];
  const dot: Reel = { frames, durations: [100], pivots: [{ x: 0, y: 0 }], loop: true };
  const reels = actions ? actions.map((action) => [action, dot] as const) : dot;
  return Object.keys(await exportFilesFor(reels, folder, options));
}

/** An export replaces only the same character's files for the same target, so many share a folder. */
function exportOutput(folder: string, { name }: ExportOptions): Output {
  const stem = stemOf(name ?? basename(resolve(folder)));
  return {
    ownerOf: (file) => `export ${file.split("/")[0]} ${stem}`,
    mayReplace: (file) => mayBeExport(folder, file),
    stays: isSettledMeta,
  };
}

/** `exportFiles` with the name and the guids that a folder gives. */
export async function exportFilesFor(
  animations: Animations,
  folder: string,
  { to, name }: ExportOptions,
): Promise<Files> {
  const id = resolve(folder);
  const guids = await readGuids(join(folder, "unity"));
  return await exportFiles(animations, { to, name: name ?? basename(id), id, guids });
}

/** The files that `exportAnimations` writes, by their path in its folder. */
export async function exportFiles(
  animations: Animations,
  { to, name = "animation", id = "", guids }: FilesOptions,
): Promise<Files> {
  const targets = parseTargets(to);
  const character = characterOf(name, named(animations, name));
  const sheet = await packSheet(character.frames);
  return Object.fromEntries(
    targets.flatMap((target) =>
      Object.entries(EXPORTERS[target].files(character, sheet, guidsFor(id, guids)))
        .map(([file, content]) => [`${target}/${file}`, content])
    ),
  );
}

function isReel(value: Animations): value is Reel {
  return Array.isArray((value as Reel).frames);
}

function named(animations: Animations, name: string): readonly (readonly [string, Reel])[] {
  if (isReel(animations)) return [[name, animations]];
  return Array.isArray(animations) ? animations : Object.entries(animations);
}
