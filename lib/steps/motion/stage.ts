import { showable } from "../../base/showable.ts";
import { type Bitmap, colorsOf, createBitmap, type Point } from "../../image/bitmap.ts";
import { boundsOf, crop, flatten, unionOf } from "../../image/geometry.ts";
import { resizeNearest } from "../../image/resize.ts";
import type { Sprite } from "../sprite/mod.ts";
import { makeStartImage, type StartImage } from "../start/mod.ts";

/** A picture, with its corner counted from that of the trimmed sprite. */
export interface Drawing {
  readonly image: Bitmap;
  readonly at: Point;
}

/** A start image, and other drawings on its grid. */
export interface Stage {
  readonly start: StartImage;
  readonly drawings: readonly Bitmap[];
}

/** A start image whose canvas holds some more drawings, and whose key colour suits them all. */
export function stageDrawings(
  sprite: Sprite,
  others: readonly Drawing[],
  options: Parameters<typeof makeStartImage>[1],
): Stage {
  const all = [{ image: sprite.image, at: { x: 0, y: 0 } }, ...others];
  const room = unionOf(all.map(({ image, at }) => {
    const box = boundsOf(image);
    return box && { ...box, x: box.x + at.x, y: box.y + at.y };
  }))!;
  const palette = colorsOf(...all.map(({ image }) => image));
  const whole = makeStartImage(
    { ...sprite, image: createBitmap(room.width, room.height), palette },
    options,
  );
  const at = { x: whole.at.x - room.x, y: whole.at.y - room.y };
  const size = { width: whole.grid, height: whole.grid };
  const [native, ...drawings] = all.map(({ image, at: { x, y } }) =>
    crop(image, { ...size, x: -at.x - x, y: -at.y - y })
  );
  const start = showable({ ...whole, sprite, at, native, image: videoFrame(whole, native) });
  return { start, drawings };
}

/** A drawing on the grid of a start image, as its video would show it. */
export function videoFrame({ key, image }: StartImage, drawing: Bitmap): Bitmap {
  return resizeNearest(flatten(drawing, key.color), image.width, image.height);
}
