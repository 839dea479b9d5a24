import {
  type Bitmap,
  createBitmap,
  packColor,
  packedPixels,
  unpackColor,
} from "../../image/bitmap.ts";
import { distance, type Rgb } from "../../image/color.ts";
import { flatten } from "../../image/geometry.ts";
import { enlarge } from "../../image/resize.ts";
import type { PictureName } from "./approach.ts";
import type { Character } from "./character.ts";
import { drawSkeleton, drawTemplate } from "./figures.ts";

const BLACK: Rgb = [0, 0, 0], WHITE: Rgb = [255, 255, 255], INK = packColor([40, 40, 48]);
/** Neighbouring colours further apart than this get a line between them. */
const EDGE = 90;

/**
 * An opaque picture for one frame, at `cell` pixels an art pixel. What a model paints over is on
 * the key colour; what only steers it is on black. `previous` is the sprite until a frame exists.
 */
export function drawPicture(
  name: PictureName,
  { start, poses }: Character,
  frame: number,
  cell: number,
): Bitmap {
  const { grid, key: { color: key } } = start, { figure, joints } = poses[frame];
  const onKey = (art: Bitmap): Bitmap => enlarge(flatten(art, key), cell);
  switch (name) {
    case "sprite":
    case "previous":
      return onKey(start.native);
    case "skeleton":
    case "pose":
      return flatten(drawSkeleton(joints, grid, cell), name === "pose" ? BLACK : key);
    case "silhouette":
      return onKey({
        ...figure,
        data: new Uint8Array(packedPixels(figure).map((word) => word && INK).buffer),
      });
    case "template":
      return onKey(drawTemplate(joints, grid, start.sprite.image.height));
    case "line":
      return lines(figure, cell);
    case "depth":
      return enlarge(depth(figure), cell);
    case "mask":
      return createBitmap(grid * cell, grid * cell, frame ? WHITE : BLACK);
  }
}

/** Thin white lines along the silhouette and between unlike colours. */
function lines(figure: Bitmap, cell: number): Bitmap {
  const large = enlarge(figure, cell), { width, height } = large, from = packedPixels(large);
  const image = createBitmap(width, height, BLACK),
    to = packedPixels(image),
    reach = Math.ceil(cell / 8);
  const differ = (a: number, b = 0): boolean =>
    a !== b && (!a || !b || distance(unpackColor(a), unpackColor(b)) > EDGE);
  from.forEach((word, i) => {
    const right = i % width + reach < width ? from[i + reach] : 0;
    if (differ(word, right) || differ(word, from[i + reach * width])) to[i] = packColor(WHITE);
  });
  return image;
}

/** The silhouette blown up like a cushion: the further from its edge, the nearer and brighter. */
function depth(figure: Bitmap): Bitmap {
  const { width, height } = figure, image = createBitmap(width, height, BLACK);
  const inset = Array.from(packedPixels(figure), (word) => word ? Infinity : 0);
  const at = (x: number, y: number): number => x < 0 || x >= width ? 0 : inset[y * width + x] ?? 0;
  for (const step of [1, -1]) {
    for (let i = step > 0 ? 0 : inset.length - 1; i in inset; i += step) {
      const x = i % width, y = Math.floor(i / width);
      inset[i] = Math.min(inset[i], at(x - step, y) + 1, at(x, y - step) + 1);
    }
  }
  const deepest = inset.reduce((a, b) => Math.max(a, b));
  inset.forEach((value, i) => {
    const grey = Math.round(70 + 185 * Math.sqrt(value / deepest));
    if (value) packedPixels(image)[i] = packColor([grey, grey, grey]);
  });
  return image;
}
