import { range } from "../../base/numbers.ts";
import { count } from "../../base/phrases.ts";
import { type Bitmap, type Box, packColor, packedPixels, unpackColor } from "../../image/bitmap.ts";
import type { Rgb } from "../../image/color.ts";
import { mirror } from "../../image/geometry.ts";
import { enlarge } from "../../image/resize.ts";
import type { Recipe } from "../../recipe/schema.ts";
import { bitmapOf } from "../../steps/motion/puppet/layer.ts";
import { facingOf, rigFor } from "../../steps/motion/puppet/perform.ts";
import type { Rig } from "../../steps/motion/puppet/rig/mod.ts";
import { column, picture, row, text, type View } from "../view.ts";
import { LARGE } from "./parts.ts";

const LEGS: readonly Rgb[] = [[255, 40, 40], [30, 110, 255]];
const WING: Rgb = [30, 220, 70];
const FACE: Rgb = [255, 220, 0];
const HEAD: Rgb = [0, 220, 230];
const TRUNK: Rgb = [235, 80, 235];

/** The sprite, enlarged, with its limbs tinted and its other parts framed. */
function drawRig({ skin, legs, wings, face, head, trunk }: Rig, zoom: number): Bitmap {
  const tinted = bitmapOf(skin), pixels = packedPixels(tinted);
  const tint = (i: number, [r, g, b]: Rgb): void => {
    const [p, q, s] = unpackColor(skin.colors[i]);
    if (pixels[i]) pixels[i] = packColor([p + r >> 1, q + g >> 1, s + b >> 1]);
  };
  wings.forEach((wing) => wing.pixels.forEach((i) => tint(i, WING)));
  legs.filter((leg) => !leg.hidden).forEach(({ spans }, n) => {
    for (const { y, left, right } of spans) {
      range(left, right + 1).forEach((x) => tint(y * skin.width + x, LEGS[n % 2]));
    }
  });
  const image = enlarge(tinted, zoom), large = packedPixels(image), line = zoom > 3 ? 2 : 1;
  for (const [box, color] of [[trunk, TRUNK], [head, HEAD], [face, FACE]] as const) {
    const [x, y, width, height] = [box.x, box.y, box.width, box.height].map((n) => n * zoom);
    for (let v = 0; v < height; v++) {
      for (let u = 0; u < width; u++) {
        if (Math.min(u, v, width - 1 - u, height - 1 - v) >= line) continue;
        large[(y + v) * image.width + x + u] = packColor(color);
      }
    }
  }
  return image;
}

/** The rig as the user sees the sprite, beside the numbers that the option `rig` corrects. */
export function rigView(sprite: Bitmap, recipe: Pick<Recipe, "view" | "rig">, side = LARGE): View {
  const facing = facingOf(recipe.view), flipped = facing === "left";
  const rig = rigFor(sprite, { facing, correction: recipe.rig }), { legs, wings } = rig;
  const drawn = drawRig(rig, Math.max(1, Math.floor(side / Math.max(sprite.width, sprite.height))));
  const numbers = ({ x, y, width, height }: Box): string =>
    `${[flipped ? sprite.width - x - width : x, y, width, height]}`;
  const wingBoxes = wings.map(({ pixels }) => {
    const ends = (along: (i: number) => number): [number, number] => [
      pixels.reduce((least, i) => Math.min(least, along(i)), Infinity),
      pixels.reduce((most, i) => Math.max(most, along(i)), 0) + 1,
    ];
    const [x, right] = ends((i) => i % sprite.width), [y, end] = ends((i) => i / sprite.width | 0);
    return numbers({ x, y, width: right - x, height: end - y });
  });
  const hidden = legs.filter((leg) => leg.hidden).length;
  return row([
    picture(flipped ? mirror(drawn) : drawn, side, "The sprite with its rig"),
    column([
      text(`Rig: ${count(legs.length, "leg")}, ${count(wings.length, "wing")}`),
      text(`Face, yellow: ${numbers(rig.face)}`),
      text("Head, cyan; trunk, magenta"),
      ...legs.length
        ? [text(`Legs, red and blue: hip ${rig.hipRow}${hidden ? `, ${hidden} hidden` : ""}`)]
        : [],
      ...wings.length ? [text(`Wings, green: ${wingBoxes.join("; ")}`)] : [],
      text(`Boxes are x,y,width,height in ${sprite.width}×${sprite.height}.`, "label"),
    ], 4),
  ]);
}
