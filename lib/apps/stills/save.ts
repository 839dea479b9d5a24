import { basename, dirname, extname } from "node:path";
import { tellCell } from "../../base/cell.ts";
import { InputError, messageOf } from "../../base/errors.ts";
import { writeOutput } from "../../base/files/output.ts";
import type { Say } from "../../base/progress.ts";
import { encodePng } from "../../image/codec.ts";
import type { Sprite } from "../../steps/sprite/mod.ts";
import type { Scene, Tile } from "./draw.ts";

/** One picture at its native size. */
export type Still = Sprite | Scene | Tile;

/**
 * Writes a sprite, scene or tile as a PNG file, and a tile's preview beside it. A picture there that
 * is not an earlier still, or was changed since, is moved to `.spritereel-kept/` with a warning.
 */
export async function saveStill(still: Still, path: string, say?: Say): Promise<void> {
  if (!["sprite", "scene", "tile"].includes(still?.kind)) {
    throw new InputError("saveStill() takes a sprite, scene or tile. Use save() for an animation.");
  }
  await checkPngPath(path);
  const files = { [basename(path)]: await encodePng(still.image) };
  if (still.kind === "tile") files[basename(previewPath(path))] = await encodePng(still.preview);
  await writeOutput(dirname(path), files, {
    ownerOf: () => `still ${basename(path)}`,
    mayReplace: () => true,
  }, say);
  tellCell(`Saved the ${still.kind} to ${path}`);
}

/** Where the 3×3 preview of the tile at `path` goes. */
export function previewPath(path: string): string {
  return path.replace(/\.png$/i, "_3x3$&");
}

/** Refuses a path that cannot become a PNG file. */
export async function checkPngPath(path: string): Promise<void> {
  if (extname(path).toLowerCase() !== ".png") {
    throw new InputError(`The result is a PNG file, but its name is ${path}. End it in .png.`);
  }
  const info = await Deno.stat(path).catch((cause) => {
    if (cause instanceof Deno.errors.NotFound) return undefined;
    throw new InputError(`Cannot write ${path}: ${messageOf(cause)}. Choose another place.`);
  });
  if (info?.isDirectory) throw new InputError(`${path} is a folder. Name a file.`);
}
