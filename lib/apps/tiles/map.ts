import { InputError } from "../../base/errors.ts";
import { clamp, range } from "../../base/numbers.ts";
import { showable } from "../../base/showable.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import { KINDS } from "./kinds.ts";
import { type Layout, type LayoutSource, readLayout } from "./layout.ts";
import { openTileset } from "./store.ts";
import { layTiles, type Tileset } from "./tileset.ts";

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
  return layMap(await readLayout(layout, tileset.terrains.map(({ color }) => color)), tileset);
}

export function layMap(layout: Layout, tileset: Tileset): TileMap {
  const { extra, masks, maskAt } = KINDS[tileset.type];
  const width = layout[0].length - extra, height = layout.length - extra;
  if (width < 1 || height < 1) {
    throw new InputError("A wang layout gives the tiles' corners, so it must be at least 2×2.");
  }
  if (Math.max(width, height) * tileset.size > MOST_SIDE) {
    throw new InputError(
      `A map of ${width}×${height} tiles is over ${MOST_SIDE} pixels a side. Each character or ` +
        "pixel of the layout is one tile, so give a smaller one.",
    );
  }
  // Terrain that reaches the map's edge goes on beyond it.
  const at = (x: number, y: number): boolean =>
    layout[clamp(y, 0, layout.length - 1)][clamp(x, 0, layout[0].length - 1)];
  const cells = range(0, height)
    .map((y) => range(0, width).map((x) => masks.indexOf(maskAt(at, x, y))));
  const image = layTiles(cells.flat().map((id) => tileset.tiles[id].image), width);
  return showable<TileMap>({ kind: "tile-map", tileset, cells, image });
}
