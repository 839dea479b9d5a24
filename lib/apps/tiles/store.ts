// Tile sets and maps on disk.

import { join, parse } from "node:path";
import { z } from "zod";
import { tellCell } from "../../base/cell.ts";
import { InputError } from "../../base/errors.ts";
import { checkOutput, type Output, writeOutput } from "../../base/files/output.ts";
import { readBytes, readJson } from "../../base/files/read.ts";
import { jsonText } from "../../base/files/write.ts";
import { parseOptions } from "../../base/options/parse.ts";
import type { Say } from "../../base/progress.ts";
import { showable } from "../../base/showable.ts";
import { colorsOf } from "../../image/bitmap.ts";
import { decodeImage, encodePng } from "../../image/codec.ts";
import { parseColors, toHex } from "../../image/color.ts";
import { crop } from "../../image/geometry.ts";
import { godotTileset, tiledJson, tiledMap, tiledTileset } from "./engines.ts";
import { KINDS } from "./kinds.ts";
import type { TileMap } from "./map.ts";
import type { Tileset } from "./tileset.ts";

const VERSION = 2;
const SHEET = "tileset.png", RECORD = "tileset.json", TILED = "tileset.tsx", GODOT = "tileset.tres";
export const TILESET_FILES = [SHEET, TILED, GODOT, RECORD];
const OUTPUT: Output = { ownerOf: () => "tileset", seal: RECORD };

/** What is read back. The record's other fields are for the user's own code. */
const recordSchema = z.object({
  version: z.literal([1, VERSION], `must be 1 or ${VERSION}; a later one needs a newer spritereel`),
  kind: z.enum(["wang", "blob"]),
  size: z.int().positive(),
  terrains: z.array(
    z.object({ name: z.string(), color: z.string().regex(/^#[\da-f]{6}$/i).nullable() }),
  )
    .length(2).refine((both) => both[1]?.color, "must give the second terrain a colour"),
  borders: z.object({
    seed: z.number(),
    roughness: z.number(),
    rim: z.boolean(),
    redraw: z.enum(["krea", "none"]),
  }),
});

/** Refuses a folder that a tile set could not be written to, before it is paid for. */
export function checkTilesetFolder(folder: string): Promise<void> {
  return checkOutput(folder, TILESET_FILES, OUTPUT);
}

/** Writes the sheet, its terrain rules for Tiled and Godot 4, and the record that `tileMap` reads. */
export async function saveTileset(
  tileset: Tileset,
  folder: string,
  { say }: { say?: Say } = {},
): Promise<void> {
  if (tileset?.kind !== "tileset") {
    throw new InputError("saveTileset() takes what `await tileset()` gives.");
  }
  const files = {
    [SHEET]: await encodePng(tileset.image),
    [TILED]: tiledTileset(tileset, SHEET),
    [GODOT]: godotTileset(tileset, SHEET),
    [RECORD]: jsonText(recordOf(tileset)),
  };
  await writeOutput(folder, files, OUTPUT, say);
  tellCell(`Saved the tile set to ${folder}`);
}

export function recordOf(tileset: Tileset): Record<string, unknown> {
  const { type, size, terrains, tiles, palette, borders } = tileset;
  return {
    version: VERSION,
    kind: type,
    image: SHEET,
    size,
    columns: KINDS[type].columns,
    masks: tiles.map(({ mask }) => mask),
    terrains: terrains.map(({ name, color }) => ({ name, color: color ? toHex(color) : null })),
    palette: palette.map(toHex),
    borders,
  };
}

/** The tile set in a folder, with whatever was retouched in its sheet. */
export async function openTileset(folder: string): Promise<Tileset> {
  const recordPath = join(folder, RECORD), sheetPath = join(folder, SHEET);
  const record = parseOptions(recordSchema, await readJson(recordPath, "tile set"), recordPath);
  const image = await decodeImage(await readBytes(sheetPath, "sheet"), sheetPath);
  const { kind: type, size, terrains, borders } = record, kind = KINDS[type], { columns } = kind;
  // Version 1 is the same sheet without the rows of variants.
  const masks = [...kind.masks, ...record.version === 1 ? [] : kind.variants];
  const width = columns * size, height = masks.length / columns * size;
  if (image.width !== width || image.height !== height) {
    throw new InputError(
      `${sheetPath} is ${image.width}×${image.height}, but its record needs ${width}×${height}. ` +
        "Restore its size, or make the set again.",
    );
  }
  const tiles = masks.map((mask, i) => {
    const x = i % columns * size, y = Math.floor(i / columns) * size;
    return { mask, image: crop(image, { x, y, width: size, height: size }) };
  });
  return showable<Tileset>({
    kind: "tileset",
    type,
    size,
    terrains: terrains.map(({ name, color }) => ({
      name,
      color: color ? parseColors(color)[0] : undefined,
    })),
    tiles,
    image,
    palette: colorsOf(image),
    borders,
    notes: [],
  });
}

/**
 * Writes `map.png`, `map.tmx`, `map.tmj` and the sheet that they use, `map_tiles.png`, into a folder.
 * A path with one of those endings names the files instead. Returns the paths of the first three.
 */
export async function saveMap(
  map: TileMap,
  path: string,
  { say }: { say?: Say } = {},
): Promise<{ png: string; tmx: string; tmj: string }> {
  if (map?.kind !== "tile-map") {
    throw new InputError("saveMap() takes what `await tileMap()` gives.");
  }
  const { dir, name } = /\.(png|tmx|tmj)$/i.test(path) ? parse(path) : { dir: path, name: "map" };
  const png = `${name}.png`, tmx = `${name}.tmx`, tmj = `${name}.tmj`, sheet = `${name}_tiles.png`;
  const files = {
    [png]: await encodePng(map.image),
    [sheet]: await encodePng(map.tileset.image),
    [tmx]: tiledMap(map, sheet),
    [tmj]: tiledJson(map, sheet),
  };
  await writeOutput(dir || ".", files, { ownerOf: () => `map ${name}`, exclusive: true }, say);
  tellCell(`Saved the map to ${path}`);
  return { png: join(dir, png), tmx: join(dir, tmx), tmj: join(dir, tmj) };
}
