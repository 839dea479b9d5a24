import sharp from "sharp";
import { packedPixels } from "../../../lib/image/bitmap.ts";
import { decodeImage, encodePng } from "../../../lib/image/codec.ts";
import { crop, flatten } from "../../../lib/image/geometry.ts";
import { resizeNearest } from "../../../lib/image/resize.ts";
import { readSprite } from "../../../lib/steps/sprite/read_sprite.ts";
import { spritePath } from "../../support/cli.ts";

export const KEY = [230, 0, 230];
export const knight = await readSprite(spritePath("knight"));

/** An image in the middle of a transparent square, enlarged by nearest neighbour. */
export function enlarged(image, side, cell) {
  const [x, y] = [image.width - side >> 1, image.height - side >> 1];
  const pixels = Math.round(side * cell);
  return resizeNearest(crop(image, { x, y, width: side, height: side }), pixels, pixels);
}

/** A picture on the key colour after a filter and a JPEG codec. */
export async function degraded(image, filter = (picture) => picture.blur(0.8)) {
  const picture = sharp(await encodePng(flatten(image, KEY)));
  return decodeImage(await filter(picture).jpeg({ quality: 85 }).toBuffer());
}

/** The share of a sprite's pixels that another of its size has, to within a shade. */
export function likeness(a, b) {
  const near = (i) =>
    [0, 1, 2, 3].every((c) => Math.abs(a.data[i * 4 + c] - b.data[i * 4 + c]) < 40);
  return packedPixels(a).filter((_, i) => near(i)).length / (a.width * a.height);
}
