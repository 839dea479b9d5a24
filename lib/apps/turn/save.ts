import { basename, resolve } from "node:path";
import { tellCell } from "../../base/cell.ts";
import { InputError } from "../../base/errors.ts";
import { checkOutput, type Output, writeOutput } from "../../base/files/output.ts";
import { type Files, jsonText } from "../../base/files/write.ts";
import type { Say } from "../../base/progress.ts";
import type { Direction } from "../../image/direction.ts";
import { encodeSprite } from "../../steps/sprite/sprite.ts";
import { MIRROR } from "../batch/directions.ts";
import type { Manifest } from "../batch/manifest.ts";
import type { Turn } from "./turn.ts";

export const MANIFEST = "manifest.json";

/** A view that was retouched, or a manifest that was added to, stays while ours is the same. */
const OUTPUT: Output = { ownerOf: () => "turn", stays: (_, asBefore) => asBefore };

/** Refuses a folder that these views could not be written to, before they are paid for. */
export function checkTurnFolder(folder: string, pictured: readonly Direction[]): Promise<void> {
  return checkOutput(folder, [MANIFEST, ...pictured.map((one) => `${one}.png`)], OUTPUT);
}

/**
 * Writes each view as a PNG file, and a `manifest.json` that `batch` takes as it is. The character's
 * `name` is by default the folder's.
 */
export async function saveTurn(
  turn: Turn,
  folder: string,
  { name = basename(resolve(folder)), say }: { name?: string; say?: Say } = {},
): Promise<Manifest> {
  if (turn?.kind !== "turn") throw new InputError("saveTurn() takes what `await turn()` gives.");
  const files: Files = {}, directions: Partial<Record<Direction, string>> = {};
  for (const { direction, image, origin } of turn.views) {
    directions[direction] = origin === "mirror" ? MIRROR : `${direction}.png`;
    if (origin !== "mirror") files[`${direction}.png`] = await encodeSprite(image);
  }
  const manifest = {
    version: 1,
    characters: { [name]: { directions } },
    actions: ["idle", "walk"],
  };
  await writeOutput(folder, { ...files, [MANIFEST]: jsonText(manifest) }, OUTPUT, say);
  tellCell(`Saved the views to ${folder}`);
  return manifest;
}
