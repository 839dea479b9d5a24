// A map: its layout, from text or a picture, and the tiles that are laid by it.

import { InputError } from "../../base/errors.ts";
import { readBytes } from "../../base/files/read.ts";
import { decodeText } from "../../base/files/text.ts";
import { clamp, minBy, range, sum } from "../../base/numbers.ts";
import { seededRandom } from "../../base/random.ts";
import { showable } from "../../base/showable.ts";
import { type Bitmap, colorsOf, hardenAlpha, packColor, packedPixels } from "../../image/bitmap.ts";
import { openImage } from "../../image/codec.ts";
import { distance, type Rgb, toLab } from "../../image/color.ts";
import { isAseprite, sniffImage } from "../../image/sniff.ts";
import { layTiles } from "../stills/wrap.ts";
import { KINDS } from "./kinds.ts";
import { openTileset } from "./store.ts";
import type { Tileset } from "./tileset.ts";

/** A map's picture takes four bytes a pixel, so this side is 256 MB. */
const MOST_SIDE = 8192;

/** A layout, laid with a tile set. */
export interface TileMap {
  readonly kind: "tile-map";
  readonly tileset: Tileset;
  /** Each tile's place in the sheet, row by row. */
  readonly cells: readonly (readonly number[])[];
  readonly image: Bitmap;
}

/**
 * Lays a map with a tile set, or with the one in a folder. A layout's values are the cells of a blob
 * map, and the corners of a wang map, which therefore has one row and one column fewer.
 */
export async function tileMap(layout: LayoutSource, tiles: Tileset | string): Promise<TileMap> {
  const tileset = typeof tiles === "string" ? await openTileset(tiles) : tiles;
  if (tileset?.kind !== "tileset") {
    throw new InputError(
      "tileMap() takes a layout, then a folder or what `await tileset()` gives.",
    );
  }
  return layMap(await readLayout(layout, tileset), tileset);
}

export function layMap(layout: Layout, tileset: Tileset): TileMap {
  const { extra, maskAt } = KINDS[tileset.type], { tiles } = tileset;
  const width = layout[0].length - extra, height = layout.length - extra;
  if (width < 1 || height < 1) {
    throw new InputError("A wang layout gives the tiles' corners, so it must be at least 2×2.");
  }
  // Terrain that reaches the map's edge goes on beyond it.
  const at = (x: number, y: number): boolean =>
    layout[clamp(y, 0, layout.length - 1)][clamp(x, 0, layout[0].length - 1)];
  const choices = Map.groupBy(tiles.keys(), (id) => tiles[id].mask);
  // A variant depends on its place alone, so a change to a layout leaves the rest as it was.
  const tileAt = (x: number, y: number): number => {
    const ids = choices.get(maskAt(at, x, y))!;
    return ids[Math.floor(seededRandom(y * MOST_SIDE + x)() * ids.length)];
  };
  const cells = range(0, height).map((y) => range(0, width).map((x) => tileAt(x, y)));
  const image = layTiles(cells.flat().map((id) => tiles[id].image), width);
  return showable<TileMap>({ kind: "tile-map", tileset, cells, image });
}

/** Refuses a layout by its size, before memory is spent on its places. */
function checkSize(layout: { width: number; height: number }, { type, size }: Tileset): void {
  const [width, height] = [layout.width, layout.height].map((side) => side - KINDS[type].extra);
  if (Math.max(width, height) * size > MOST_SIDE) {
    throw new InputError(
      `A map of ${width}×${height} tiles is over ${MOST_SIDE} pixels a side. Each character or ` +
        "pixel of the layout is one tile, so give a smaller one.",
    );
  }
}

/** A text or picture file, rows of text, or a bitmap. */
export type LayoutSource = string | readonly string[] | Bitmap;

/** Rows of equal length that are true where the second terrain lies. */
export type Layout = readonly (readonly boolean[])[];

/** The characters that stand for each terrain. */
const SIGNS = [".0Aa", "#1Bb"];
const BLACK_AND_WHITE: readonly Rgb[] = [[0, 0, 0], [255, 255, 255]];

async function readLayout(source: LayoutSource, tileset: Tileset): Promise<Layout> {
  if (typeof source === "string") {
    const bytes = await readBytes(source, "layout"), name = `The layout ${source}`;
    if (!sniffImage(bytes) && !isAseprite(bytes)) {
      return fromText(decodeText(bytes).split(/\r\n?|\n/), tileset, name);
    }
    const file = await openImage(bytes, source);
    checkSize(file, tileset);
    return fromPicture(await file.frame(0), tileset, name);
  }
  if (Array.isArray(source) && source.every((line) => typeof line === "string")) {
    return fromText(source, tileset, "The layout");
  }
  if ((source as Bitmap)?.data instanceof Uint8Array) {
    checkSize(source as Bitmap, tileset);
    return fromPicture(source as Bitmap, tileset, "The layout");
  }
  throw new InputError("The layout must be a file, a list of rows of text, or a bitmap.");
}

function fromText(lines: readonly string[], tileset: Tileset, name: string): Layout {
  const rows = lines.map((line, i) => ({ text: line.trim(), number: i + 1 }))
    .filter(({ text }) => text);
  const advice = 'Write "." for the first terrain and "#" for the second.';
  if (!rows.length) throw new InputError(`${name} is empty. ${advice}`);
  const width = rows[0].text.length;
  checkSize({ width, height: rows.length }, tileset);
  return rows.map(({ text, number }) => {
    const signs = [...text], stray = signs.find((sign) => !SIGNS.join("").includes(sign));
    if (stray) {
      throw new InputError(`${name} has ${JSON.stringify(stray)} in line ${number}. ${advice}`);
    }
    if (signs.length !== width) {
      throw new InputError(
        `${name} has ${signs.length} characters in line ${number}, and ${width} ` +
          `in line ${rows[0].number}. Make all lines equally long.`,
      );
    }
    return signs.map((sign) => SIGNS[1].includes(sign));
  });
}

function fromPicture(picture: Bitmap, { terrains }: Tileset, name: string): Layout {
  const image = hardenAlpha(picture), pixels = packedPixels(image), colors = colorsOf(image);
  const isLayer = pixels.includes(0);
  if (colors.length + +isLayer > 2) {
    throw new InputError(
      `${name} has ${colors.length} colours${isLayer ? " and transparency" : ""}. Paint one ` +
        "pixel for each place, in one colour for each terrain, and save it as a PNG file.",
    );
  }
  const second = isLayer ? colors[0] : secondColor(colors, terrains);
  const word = second && packColor(second), { width, height } = image;
  return range(0, height).map((y) => range(0, width).map((x) => pixels[y * width + x] === word));
}

/** Of one or two colours, the one that stands for the second terrain. Greys are read as a mask. */
function secondColor(colors: readonly Rgb[], terrains: Tileset["terrains"]): Rgb | undefined {
  const isGrey = colors.every(([r, g, b]) => r === g && g === b);
  const targets = isGrey ? BLACK_AND_WHITE : terrains.map(({ color }) => color);
  const misfit = (pair: (Rgb | undefined)[]): number =>
    sum(
      pair.map((color, i) =>
        color && targets[i] ? distance(toLab(color), toLab(targets[i])) ** 2 : 0
      ),
    );
  return minBy([[colors[0], colors[1]], [colors[1], colors[0]]], misfit)[1];
}
