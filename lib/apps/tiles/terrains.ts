// The tiles that a set is made from: read, checked and brought into one palette.

import { parse } from "node:path";
import { InputError } from "../../base/errors.ts";
import { readBytes } from "../../base/files/read.ts";
import { mean, range } from "../../base/numbers.ts";
import { distinct } from "../../export/names.ts";
import {
  type Bitmap,
  colorsOf,
  createBitmap,
  packedPixels,
  unpackColor,
} from "../../image/bitmap.ts";
import { decodeImage } from "../../image/codec.ts";
import { distance, type Rgb, toLab } from "../../image/color.ts";
import { crop, row } from "../../image/geometry.ts";
import { readPalette } from "../../image/read_palette.ts";
import { cellsOf } from "../../vision/raster/cells.ts";
import { lockPalette } from "../../vision/raster/palette.ts";
import { lockColors } from "../stills/colors.ts";
import type { Tile } from "../stills/draw.ts";

/** A tile's side in pixels. Under 8 a blob has no room for a border. */
const LEAST_SIZE = 8, MOST_SIZE = 256;
/** A tile whose edges differ this many times more than any two lines inside it does not repeat. */
const VISIBLE_SEAM = 1.5;

/** Stands for a tile with nothing in it. */
export const NONE = "none";

/** A file, a bitmap, what `drawTile` gives, or `"none"`. */
export type TileSource = string | Bitmap | Tile;

/** An empty terrain comes first, wherever it was given, since the other lies on it. */
export interface Terrains {
  readonly images: readonly Bitmap[];
  /** The cap of ground against nothing. */
  readonly top?: Bitmap;
  readonly names: readonly string[];
  readonly notes: readonly string[];
}

export async function readTerrains(
  pair: readonly TileSource[],
  { top, ...limits }: { top?: string; colors?: number; palette?: string | readonly Rgb[] },
): Promise<Terrains> {
  const sources = top === undefined ? pair : [...pair, top];
  const labels = sources.map((source, i) =>
    typeof source === "string" ? source : `The ${i ? "second" : "first"} tile`
  );
  const read = await Promise.all(sources.map((source, i) => readTile(source, labels[i])));
  const drawn = [...read.keys()].filter((i) => read[i]), images = drawn.map((i) => read[i]!);
  if (!read[0] && !read[1]) {
    throw new InputError("Both terrains are empty. Give a tile for one of them.");
  }
  const isGround = !read[0] || !read[1];
  if (top !== undefined && !isGround) {
    throw new InputError(
      `top caps a platformer's ground. Give ${NONE} as the second tile, or leave it out.`,
    );
  }
  const [first, second = first] = images.map(({ width }) => `${width}×${width}`);
  if (first !== second) {
    throw new InputError(`The tiles are ${first} and ${second}. Give two of the same size.`);
  }
  const names = distinct(
    pair.map((source, i) => typeof source === "string" ? parse(source).name : "AB"[i]),
  );
  const notes = drawn.filter((i) => hasSeam(read[i]!)).map((i) =>
    `${labels[i]} does not seem to repeat: its edges differ, and a map will show that as a grid.`
  );
  const tiles = await inOnePalette(images, limits), { width } = tiles[0];
  if (!isGround) return { images: tiles, names, notes };
  return {
    images: [createBitmap(width, width), tiles[0]],
    top: tiles[1],
    names: [NONE, names[drawn[0]]],
    notes,
  };
}

/** Gives nothing for an empty terrain. */
async function readTile(source: TileSource, label: string): Promise<Bitmap | undefined> {
  if (source === NONE) return;
  const image = typeof source === "string"
    ? await decodeImage(await readBytes(source, "tile"), source)
    : (source as Tile)?.image ?? source;
  if (!(image?.data instanceof Uint8Array)) {
    throw new InputError(`${label} must be a file, a bitmap or what \`await drawTile()\` gives.`);
  }
  if (packedPixels(image).every((word) => !(word >>> 24))) return;
  const { width, height } = image;
  if (width !== height || width < LEAST_SIZE || width > MOST_SIZE) {
    throw new InputError(
      `${label} is ${width}×${height}. Give a square of ${LEAST_SIZE} to ${MOST_SIZE} pixels a side.`,
    );
  }
  if (packedPixels(image).some((word) => word >>> 24 < 255)) {
    throw new InputError(
      `${label} is partly transparent. A terrain must fill its whole tile, or be ${NONE}.`,
    );
  }
  return image;
}

async function inOnePalette(
  images: readonly Bitmap[],
  { colors, palette }: { colors?: number; palette?: string | readonly Rgb[] },
): Promise<readonly Bitmap[]> {
  const both = row(images), { width, height } = images[0];
  if (!palette && colorsOf(both).length <= (colors ?? Infinity)) return images;
  const inks = typeof palette === "string"
    ? await readPalette(palette)
    : palette ?? lockPalette([cellsOf(both)], { fixed: [], free: colors! }, []);
  const locked = lockColors(both, inks, colors);
  return images.map((_, i) => crop(locked, { x: i * width, y: 0, width, height }));
}

function hasSeam(tile: Bitmap): boolean {
  const size = tile.width, all = range(0, size);
  const labs = Array.from(packedPixels(tile), (word) => toLab(unpackColor(word)));
  return [[1, size], [size, 1]].some(([across, along]) => {
    const steps = all.map((line) =>
      mean(
        all.map((at) =>
          distance(labs[line * across + at * along], labs[(line + 1) % size * across + at * along])
        ),
      )
    );
    return steps.pop()! > VISIBLE_SEAM * Math.max(...steps);
  });
}
