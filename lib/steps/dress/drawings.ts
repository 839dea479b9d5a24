// Other drawings of a part of the sprite, and the moments at which each action shows them.

import { InputError, unlessBroken } from "../../base/errors.ts";
import { readBytes } from "../../base/files/read.ts";
import { minBy, range } from "../../base/numbers.ts";
import {
  type Bitmap,
  hardenAlpha,
  mapPixels,
  packedPixels,
  type Point,
  wordAt,
} from "../../image/bitmap.ts";
import { decodeImage } from "../../image/codec.ts";
import { crop, paste } from "../../image/geometry.ts";
import { resizeNearest } from "../../image/resize.ts";
import type { Raster } from "../raster/mod.ts";
import { canvasOf, type DrawingName, type Sprite } from "../sprite/mod.ts";
import { withSkin } from "./skin.ts";

/** The frames of an action that show a drawing. `peak` is that of its blow. */
type Moments = (count: number, peak: number) => number[];

const aroundPeak: Moments = (_, peak) => [peak - 1, peak, peak + 1];
const between = (from: number, to: number): Moments => (count) =>
  range(Math.ceil(from * count), Math.ceil(to * count));

const MOMENTS: Readonly<Record<DrawingName, Readonly<Record<string, Moments | undefined>>>> = {
  closed_eyes: {
    idle: (count) => [Math.floor(count * 0.7)],
    hit: between(0.1, 0.7),
    collapse: between(0.1, 1),
  },
  open_mouth: {
    ...{ attack: aroundPeak, thrust: aroundPeak, cast: aroundPeak },
    ...{ hit: between(0.1, 0.7), collapse: between(0.1, 0.6) },
  },
};

/** The share of a small picture's pixels that must equal the sprite's, for its place to be known. */
const LEAST_CONTEXT = 0.3;

/**
 * The sprite with a drawing on it. The file is as large as the sprite, or as the sprite's own file, or
 * it is a cutting with some unchanged pixels, by which its place is found.
 */
export async function readDrawing(
  path: string,
  spritePath?: string,
  sprite?: Sprite,
): Promise<Bitmap> {
  if (!sprite) {
    throw new InputError(
      `${path} is a drawing for a sprite, and this run has none. Name the sprite.`,
    );
  }
  const drawing = hardenAlpha(await decodeImage(await readBytes(path, "drawing"), path)),
    { image } = sprite;
  const { width, height } = image,
    drawn = (at: Point, part = drawing): Bitmap =>
      paste(crop(image, { x: 0, y: 0, width, height }), part, at);
  if (drawing.width === width && drawing.height === height) return drawn({ x: 0, y: 0 });
  const canvas = spritePath ? await canvasOf(spritePath, image) : undefined,
    scale = canvas && drawing.width / canvas.width;
  if (canvas && Number.isInteger(scale) && drawing.height === scale! * canvas.height) {
    const native = resizeNearest(drawing, canvas.width, canvas.height),
      [corner] = packedPixels(native);
    return drawn(
      canvas,
      mapPixels(native, (word) => word === corner && !wordAt(image, canvas.x, canvas.y) ? 0 : word),
    );
  }
  const words = packedPixels(drawing), pixels = [...words.keys()].filter((i) => words[i]);
  const alike = ({ x, y }: Point): number =>
    pixels.filter((i) =>
      words[i] === wordAt(image, x + i % drawing.width, y + (i / drawing.width | 0))
    ).length;
  const across = (own: number, all: number): number[] =>
    range(Math.min(0, all - own), Math.max(0, all - own) + 1);
  const at = minBy(
    across(drawing.height, height).flatMap((y) =>
      across(drawing.width, width).map((x) => ({ x, y }))
    ),
    (one) => -alike(one),
  );
  if (pixels.length && alike(at) >= LEAST_CONTEXT * pixels.length) return drawn(at);
  throw new InputError(
    `Nothing in ${path} shows where on the sprite it belongs. Draw it on a canvas of the sprite's size, ` +
      `${width}×${height}, or cut it out with some unchanged pixels around it.`,
  );
}

/** Frames that show a drawing at the moments that their sentence calls for, if it calls for any. */
export async function withDrawing(
  raster: Raster,
  name: DrawingName,
  drawing: Bitmap,
  sprite: Sprite,
  sentence = "",
): Promise<Raster> {
  const { readSentence } = await import("../../puppet/sentence.ts");
  const moments = MOMENTS[name][unlessBroken(() => readSentence(sentence))?.action.name ?? ""],
    { length } = raster.frames;
  const blow = [...raster.cues ?? [], ...raster.events ?? []].find(({ name }) => name === "hit")
    ?.frame;
  return moments
    ? withSkin(raster, sprite.image, drawing, { only: moments(length, blow ?? length >> 1) })
    : raster;
}
