import { basename, extname, join } from "node:path";
import { InputError } from "../base/errors.ts";
import { exists } from "../base/files/write.ts";
import type { Run } from "../chain/results.ts";
import type { RunOptions } from "../comfy/server.ts";
import { META } from "../output/meta.ts";
import { openRun } from "../output/open_run.ts";
import { RECORD } from "../output/record.ts";
import type { RecipeInput } from "../recipe/schema.ts";
import { importAnimation } from "./import.ts";

/** Whether a path is the folder of a run, and not only of frames. */
export async function isRunFolder(path: string): Promise<boolean> {
  return await exists(join(path, RECORD)) ||
    await exists(join(path, META)) && await exists(join(path, "frames"));
}

/** A saved run, or else a drawn animation in a file or a folder of frames. `options` are for that. */
export async function openAnimation(
  path: string,
  options: RecipeInput = {},
  call: RunOptions = {},
): Promise<Run> {
  if (await isRunFolder(path)) {
    const given = Object.keys(options).filter((key) => options[key as keyof RecipeInput]);
    if (!given.length) return await openRun(path);
    throw new InputError(`${given.join(" and ")} apply to a drawn file, but ${path} is a run.`);
  }
  const frames = join(path, "frames");
  return await importAnimation(await exists(frames) ? frames : path, options, call);
}

/** What an animation at a path is called, unless the user says otherwise. */
export function nameOf({ recipe, stored }: Run, path: string): string {
  return recipe.name ?? basename(path, stored ? undefined : extname(path));
}
