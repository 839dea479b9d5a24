// A packed sheet is a JSON file and the pictures beside it. Either may be the one that is named.

import { basename, dirname, join, parse } from "node:path";
import { InputError } from "../../../base/errors.ts";
import { readBytes, readJson } from "../../../base/files/read.ts";
import { exists } from "../../../base/files/write.ts";
import type { DrawnReel } from "../../../image/aseprite/reel.ts";
import { type Atlas, parseAtlas, reelOfAtlas } from "../../../image/atlas.ts";
import { decodeImage } from "../../../image/codec.ts";
import { checkFrameCount } from "./limits.ts";

const JSON_FILE = /\.json$/i, PAGE = /\.(png|webp)$/i;

/** Whether a path names the JSON of a packed sheet. */
export function isAtlasFile(path: string): boolean {
  return JSON_FILE.test(path);
}

/** The JSON file that `path` is or would have beside it, if it can be part of a packed sheet. */
export function jsonFor(path: string): string | undefined {
  return isAtlasFile(path) ? path : PAGE.test(path) ? path.replace(PAGE, ".json") : undefined;
}

/** The JSON and the pictures of the packed sheet that a file belongs to, or else that file alone. */
export async function filesOfAtlas(path: string): Promise<string[]> {
  const found = await findAtlas(path).catch(() => undefined);
  return found ? [found.json, ...found.pages] : [path];
}

/** The frames of the packed sheet that a file belongs to, if it belongs to one. */
export async function readAtlas(path: string): Promise<DrawnReel | undefined> {
  const found = await findAtlas(path);
  if (!found) return undefined;
  const { atlas, json } = found, pages = [];
  checkFrameCount(json, atlas.textures.flatMap(({ frames }) => frames).length);
  for (const [n, file] of found.pages.entries()) {
    const page = await decodeImage(await readBytes(file, `picture of ${basename(json)},`), file);
    const { w = page.width, h = page.height } = atlas.textures[n].size ?? {};
    if (w !== page.width || h !== page.height) {
      throw new InputError(
        `${json} describes a picture of ${w}×${h}, but ${file} is ${page.width}×${page.height}. ` +
          "Export the two together again, or give the picture with --sheet-cell.",
      );
    }
    pages.push(page);
  }
  return reelOfAtlas(atlas, pages, json);
}

async function findAtlas(
  path: string,
): Promise<{ atlas: Atlas; json: string; pages: string[] } | undefined> {
  const json = jsonFor(path);
  if (!json || json !== path && !await exists(json)) return undefined;
  // Whatever else lies beside a picture is none of its business.
  const content = await readJson(json, "atlas").catch((error) => {
    if (json === path) throw error;
  });
  const { data: atlas, error } = parseAtlas(content);
  if (!atlas) {
    if (json !== path) return undefined;
    const [{ path: key, message }] = error.issues;
    throw new InputError(
      `${path} is no sheet's JSON as Aseprite or TexturePacker write it ` +
        `(${key.join(".") || "file"}: ${message}).`,
    );
  }
  if (atlas.textures.length === 1 && json !== path) return { atlas, json, pages: [path] };
  // The name in the file may be a path on the artist's computer, or be out of date.
  const pages = await Promise.all(atlas.textures.map(async ({ image = "" }, _, all) => {
    const named = join(dirname(json), image.split(/[\\/]/).at(-1)!);
    const twin = join(dirname(json), `${parse(json).name}.png`);
    return all.length === 1 && (!image || !await exists(named) && await exists(twin))
      ? twin
      : named;
  }));
  return { atlas, json, pages };
}
