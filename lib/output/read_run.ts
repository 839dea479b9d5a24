import { join } from "node:path";
import { z } from "zod";
import { InputError } from "../base/errors.ts";
import { readBytes, readJson } from "../base/files/read.ts";
import { decodeImage } from "../image/codec.ts";
import type { Reel } from "../image/reel.ts";
import { frameName } from "./export/names.ts";
import { META_VERSION } from "./meta.ts";

const Versioned = z.object({ version: z.int().positive() });
const Playback = Versioned.extend({
  mode: z.enum(["loop", "once"]),
  durations: z.array(z.number().positive()).min(1),
  pivots: z.array(z.object({ x: z.number(), y: z.number() })),
}).refine(({ durations, pivots }) => durations.length === pivots.length, {
  path: ["pivots"],
  error: "expected as many as there are durations",
});

/** Reads the folder of an earlier run. Frames that were retouched since are read as they are. */
export async function readRun(folder: string): Promise<Reel> {
  const path = join(folder, "meta.json"), record = await readJson(path, "run's record");
  const version = Versioned.safeParse(record).data?.version ?? 0;
  if (version > META_VERSION) {
    throw new InputError(
      `${path} has version ${version}, and this release reads up to ${META_VERSION}. ` +
        "Update spritereel.",
    );
  }
  const { data, error } = Playback.safeParse(record);
  if (!data) {
    const [{ path: key, message }] = error.issues;
    throw new InputError(
      `${path} is not the record of a run (${key.join(".") || "file"}: ${message}). ` +
        "Name a folder that animate wrote.",
    );
  }
  const { durations, pivots, mode } = data;
  const frames = await Promise.all(durations.map(async (_, i) => {
    const file = join(folder, "frames", frameName(i, durations.length));
    return decodeImage(await readBytes(file, "frame"), file);
  }));
  return { frames, durations, pivots, loop: mode === "loop" };
}

/** The `name` that a run's recipe gave its animation, if the recipe is there and gave one. */
export async function readRunName(folder: string): Promise<string | undefined> {
  const recipe = await readJson(join(folder, "recipe.json"), "recipe").catch(() => undefined);
  return z.object({ name: z.string().min(1) }).safeParse(recipe).data?.name;
}
