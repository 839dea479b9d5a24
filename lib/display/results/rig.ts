import { type Rigged, rigOf } from "../../apps/rig.ts";
import {
  type Bitmap,
  type Box,
  createBitmap,
  packColor,
  packedPixels,
  unpackColor,
} from "../../image/bitmap.ts";
import { parseColors, type Rgb } from "../../image/color.ts";
import { paste } from "../../image/geometry.ts";
import { enlarge } from "../../image/resize.ts";
import type { BodyWords } from "../../steps/motion/puppet/perform.ts";
import { PARTS, type Sprite } from "../../steps/sprite/mod.ts";
import { drawMask } from "../../puppet/parts/mask.ts";
import { column, LARGE, picture, row, text, type View } from "../view.ts";

const WHITE: Rgb = [255, 255, 255];
const BLACK: Rgb = [0, 0, 0];

/** The sprite, enlarged, with its parts tinted, its joints dotted and its face framed. */
function drawRig(sprite: Bitmap, { file, joints }: Rigged, face: Box, zoom: number): Bitmap {
  const tinted = drawMask(file.rows), pixels = packedPixels(tinted);
  packedPixels(sprite).forEach((word, i) => {
    const [r, g, b] = unpackColor(word), [p, q, s] = unpackColor(pixels[i]);
    if (word) pixels[i] = packColor([p + r >> 1, q + g >> 1, s + b >> 1]);
  });
  const image = enlarge(tinted, zoom);
  const fill = (x: number, y: number, width: number, height: number, color: Rgb): Bitmap =>
    paste(image, createBitmap(width, height, color), { x: Math.round(x), y: Math.round(y) });
  const [left, top, width, height] = [face.x, face.y, face.width, face.height].map((n) => n * zoom);
  for (const y of [top, top + height - 1]) fill(left, y, width, 1, WHITE);
  for (const x of [left, left + width - 1]) fill(x, top, 1, height, WHITE);
  for (const [x, y] of Object.values(joints)) {
    for (const [side, color] of [[7, BLACK], [5, WHITE]] as const) {
      fill((x + 0.5) * zoom - side / 2, (y + 0.5) * zoom - side / 2, side, side, color);
    }
  }
  return image;
}

/** The rig as the user sees the sprite, beside the numbers that the option `rig` corrects. */
export function rigView(sprite: Sprite, recipe: BodyWords, side = LARGE): View {
  const rigged = rigOf(sprite, recipe), { rig, mirrored, joints } = rigged;
  const { width, height } = sprite.image, zoom = Math.floor(side / Math.max(width, height));
  const face = { ...rig.face, x: mirrored ? width - rig.face.x - rig.face.width : rig.face.x };
  const legend = rig.parts.map(({ name }) =>
    row([
      picture(createBitmap(1, 1, parseColors(PARTS[name].color)[0]), 12, PARTS[name].color),
      text(`${name}:${joints[name]}`),
    ], 6)
  );
  return row([
    picture(
      drawRig(sprite.image, rigged, face, Math.max(1, zoom)),
      side,
      "The sprite with its rig",
    ),
    column([
      text(`Rig: ${rig.plan}, ${rig.view} view`),
      ...legend,
      text(`Face, framed: ${[face.x, face.y, face.width, face.height]}`),
      ...rig.legs.length ? [text(`Legs: hip ${rig.hipRow}`)] : [],
      text(`Joints are x,y and the face is x,y,width,height, in ${width}×${height}.`, "label"),
      ...rig.doubts.map((doubt) => text(doubt, "label")),
    ], 4),
  ]);
}
