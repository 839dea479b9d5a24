import { count } from "../../base/phrases.ts";
import type { StartImage } from "../../chain/results.ts";
import { crop, flatten } from "../../image/geometry.ts";
import type { Sprite } from "../../steps/sprite/mod.ts";
import { captioned, column, grid, picture, row, swatches, text, type View } from "../view.ts";
import { LARGE, MOST_SWATCHES, noteLines, SMALL } from "./parts.ts";

/** The sprite, enlarged, beside its commonest colours. */
export function spriteView({ image, palette, notes }: Sprite): View {
  const padded = crop(image, { x: -1, y: -1, width: image.width + 2, height: image.height + 2 });
  return row([
    picture(padded, LARGE, "The sprite"),
    column([
      text(`Sprite: ${image.width}×${image.height}, ${count(palette.length, "colour")}`, "title"),
      swatches(palette.slice(0, MOST_SWATCHES)),
      ...noteLines(notes),
    ]),
  ]);
}

/** The canvas on its key colour, and the contest that the key won. */
export function startImageView({ native, image, key, keys, grid: side, notes }: StartImage): View {
  const contest = keys.map(({ name, color, nearest, distance }) => [
    picture(flatten(native, color), SMALL, `The sprite on ${name}`),
    captioned(
      swatches([color, nearest]),
      `${name}: ${Math.round(distance)} apart`,
      name === key.name,
    ),
  ]);
  return row([
    captioned(
      picture(flatten(native, key.color), LARGE, "The start image"),
      `${side}×${side} art pixels, enlarged to ${image.width}×${image.height}`,
    ),
    column([
      text(`Start image on ${key.name}`, "title"),
      text(
        `Each key beside the sprite colour most like it. The widest gap in RGB wins, unless the recipe sets the key.`,
      ),
      grid(contest, 8),
      ...noteLines(notes),
    ], 6),
  ]);
}
