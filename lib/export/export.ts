import { basename, join, resolve } from "node:path";
import { InputError } from "../base/errors.ts";
import { checkOutput, type Output, writeOutput } from "../base/files/output.ts";
import type { Files } from "../base/files/write.ts";
import type { Say } from "../base/progress.ts";
import type { Run } from "../engine/results.ts";
import { createBitmap } from "../image/bitmap.ts";
import type { Reel } from "../image/reel.ts";
import { type SheetOptions, sheetOptionsOf } from "../recipe/sheet_options.ts";
import { parseTargets, type Target } from "../recipe/targets.ts";
import { characterOf, overlaysOf } from "./character.ts";
import { EXPORTERS, isSettledMeta, mayBeExport } from "./exporters.ts";
import { stemOf } from "./names.ts";
import { type Format, formatOf } from "./options.ts";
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
  /** Frames of exactly this size, such as `"48x64"`. Art that does not fit is an `InputError`. */
  readonly frame_size?: string | number | readonly number[];
  /** The most colours that the animations have between them. */
  readonly colors?: number;
}

/** `ExportOptions`, with the Unity ids that an export takes from its folder. */
export interface FilesOptions extends ExportOptions {
  /** Unity's guids derive from this and the files' names. */
  readonly id?: string;
  /** Guids to use instead, by file name. */
  readonly guids?: ReadonlyMap<string, string>;
}

/**
 * Writes an export that follows no run. It replaces the earlier one of that name; a file that was
 * changed since is moved to `.spritereel-kept/` with a note, unless it `showsTheSame`.
 */
export async function writeExport(
  animations: Animations,
  folder: string,
  given: ExportOptions,
  say?: Say,
  showsTheSame?: (name: string) => Promise<boolean>,
): Promise<void> {
  const options = checkExport(animations, given);
  const files = await exportFilesFor(animations, folder, options);
  const stays = async (name: string, asBefore: boolean): Promise<boolean> =>
    isSettledMeta(name, asBefore) || !!await showsTheSame?.(name);
  await writeOutput(folder, files, { ...exportOutput(folder, options), stays }, say);
}

/** The options of an export, checked. A run's sheet is packed as its recipe says, unless they differ. */
export function checkExport(animations: Animations, given: ExportOptions): ExportOptions & Format {
  const to = parseTargets(given.to), format = formatOf(given);
  const packing = Object.keys(sheetOptionsOf(format));
  if (packing.length && !to.some((target) => EXPORTERS[target].hasSheet)) {
    throw new InputError(
      `There is no sheet for ${packing.join(" and ")} in ${to.join(" or ")}. ` +
        "Drop that, or also export to unity, godot, godot3 or sheet.",
    );
  }
  const { recipe }: Partial<Run> = isReel(animations) ? animations : {};
  return { ...recipe && sheetOptionsOf(recipe), ...format, to, name: given.name } as
    & ExportOptions
    & Format;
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
  { to, name }: ExportOptions,
  actions?: readonly string[],
): Promise<string[]> {
  const frames = [createBitmap(1, 1)];
  const dot: Reel = { frames, durations: [100], pivots: [{ x: 0, y: 0 }], loop: true };
  const reels = actions ? actions.map((action) => [action, dot] as const) : dot;
  return Object.keys(await exportFilesFor(reels, folder, { to, name }));
}

/** An export replaces only the same character's files for the same target, so many share a folder. */
function exportOutput(folder: string, { name }: ExportOptions): Output {
  const stem = stemOf(name ?? basename(resolve(folder)));
  return {
    ownerOf: (file) => `export ${file.split("/")[0]} ${stem}`,
    mayReplace: (file) => mayBeExport(folder, file),
  };
}

/** `exportFiles` with the name and the guids that a folder gives. */
export async function exportFilesFor(
  animations: Animations,
  folder: string,
  options: ExportOptions,
): Promise<Files> {
  const id = resolve(folder);
  const guids = await readGuids(join(folder, "unity"));
  return await exportFiles(animations, {
    ...options,
    name: options.name ?? basename(id),
    id,
    guids,
  });
}

/** The files of an export, by their path in its folder. */
export async function exportFiles(
  animations: Animations,
  { to, name = "animation", id = "", guids, ...options }: FilesOptions,
): Promise<Files> {
  const targets = parseTargets(to);
  const format = formatOf(options);
  const character = characterOf(name, named(animations, name), format);
  const sheet = await packSheet(character.frames, format),
    overlays = await overlaysOf(character, format);
  return Object.fromEntries(
    targets.flatMap((target) =>
      Object.entries(EXPORTERS[target].files(character, sheet, overlays, guidsFor(id, guids)))
        .map(([file, content]) => [`${target}/${file}`, content])
    ),
  );
}

/** Whether some animations are just one. */
function isReel(value: Animations): value is Reel {
  return Array.isArray((value as Reel).frames);
}

function named(animations: Animations, name: string): readonly (readonly [string, Reel])[] {
  if (isReel(animations)) return [[name, animations]];
  return Array.isArray(animations) ? animations : Object.entries(animations);
}
