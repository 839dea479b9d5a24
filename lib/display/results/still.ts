import type { Scene } from "../../apps/stills/scene.ts";
import { seamText, type Tile } from "../../apps/stills/tile.ts";
import { count } from "../../base/phrases.ts";
import { captioned, column, picture, row, swatches, text, type View } from "../view.ts";
import { LARGE, MOST_SWATCHES, noteLines } from "./parts.ts";

/** A scene above its colours. */
export function sceneView(scene: Scene): View {
  return column([picture(scene.image, 3 * LARGE, "The scene"), ...facts("Scene", scene)]);
}

/** A tile among eight copies of itself, and how much its joins differ. */
export function tileView(tile: Tile): View {
  return column([
    row([
      captioned(picture(tile.preview, 1.5 * LARGE, "Nine copies of the tile"), "3×3"),
      column(facts("Tile", tile)),
    ]),
    text(seamText(tile.seam)),
  ]);
}

function facts(name: string, { image, palette, notes }: Scene | Tile): View[] {
  return [
    text(`${name}: ${image.width}×${image.height}, ${count(palette.length, "colour")}`, "title"),
    swatches(palette.slice(0, MOST_SWATCHES)),
    ...noteLines(notes),
  ];
}
