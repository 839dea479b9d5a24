import { layMap, type TileMap } from "../../apps/tiles/map.ts";
import type { Tileset } from "../../apps/tiles/tileset.ts";
import { count } from "../../base/phrases.ts";
import { captioned, column, picture, row, swatches, text, type View } from "../view.ts";
import { LARGE, MOST_SWATCHES, noteLines } from "./parts.ts";

/** A layout with coasts, a hole, a path and an island. */
const SAMPLE = [".........", ".####..#.", ".#.##....", ".#######.", "..##...#.", "........."]
  .map((line) => [...line].map((sign) => sign === "#"));

/** The sheet beside a small map that is laid with it. */
export function tilesetView(tileset: Tileset): View {
  const { type, size, terrains: [first, second], image, palette, borders, notes } = tileset;
  const sample = layMap(SAMPLE, tileset).image;
  return column([
    text(`${second.name} on ${first.name}: ${type} tiles of ${size}×${size}`, "title"),
    {
      ...row([
        captioned(picture(image, LARGE, "The sheet"), "The sheet"),
        captioned(picture(sample, 1.75 * LARGE, "A sample map"), "A sample map"),
      ]),
      wrapAt: 720,
    },
    swatches(palette.slice(0, MOST_SWATCHES)),
    text(
      `${count(palette.length, "colour")}, borders from seed ${borders.seed}` +
        (borders.redraw === "krea" ? ", redrawn by Krea 2" : ""),
    ),
    ...noteLines(notes),
  ]);
}

/** A map above its size. */
export function tileMapView({ image, cells }: TileMap): View {
  return captioned(
    picture(image, 3 * LARGE, "The map"),
    `${cells[0].length}×${cells.length} tiles, ${image.width}×${image.height} pixels`,
  );
}
