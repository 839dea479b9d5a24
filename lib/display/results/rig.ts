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
import { enlarge } from "../../image/resize.ts";
import { drawMask } from "../../puppet/parts/mask.ts";
import type { BodyWords } from "../../steps/motion/puppet/perform.ts";
import { PARTS, type Sprite } from "../../steps/sprite/mod.ts";
import { dot, outlineBox, WHITE } from "../marks.ts";
import { column, LARGE, picture, row, text, type View } from "../view.ts";

const BLACK: Rgb = [0, 0, 0];

/** The sprite, enlarged, with its parts tinted, its joints dotted and its face framed. */
function drawRig(sprite: Bitmap, { file, joints }: Rigged, face: Box, zoom: number): Bitmap {
  const tinted = drawMask(file.rows), pixels = packedPixels(tinted);
  packedPixels(sprite).forEach((word, i) => {
    const [r, g, b] = unpackColor(word), [p, q, s] = unpackColor(pixels[i]);
    if (word) pixels[i] = packColor([p + r >> 1, q + g >> 1, s + b >> 1]);
  });
  const image = enlarge(tinted, zoom);
  const [x, y, width, height] = [face.x, face.y, face.width, face.height].map((n) => n * zoom);
  outlineBox(image, { x, y, width, height }, WHITE);
  for (const [x, y] of Object.values(joints)) {
    const middle = { x: (x + 0.5) * zoom, y: (y + 0.5) * zoom };
    dot(image, middle, 7, BLACK);
    dot(image, middle, 5, WHITE);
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
