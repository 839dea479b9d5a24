import { range } from "../base/numbers.ts";
import { type Bitmap, type Box, createBitmap, packedPixels, type Point } from "./bitmap.ts";
import type { Rgb } from "./color.ts";

/** The box around the visible pixels, or `undefined` when there are none. */
export function boundsOf({ width, height, data }: Bitmap): Box | undefined {
  let left = width;
  let top = height;
  let right = -1;
  let bottom = -1;
  for (let y = 0; y < height; y++) {
    const alpha = y * width * 4 + 3;
    let first = 0;
    let last = width - 1;
    while (first < width && !data[alpha + first * 4]) first++;
    if (first === width) continue;
    while (last > right && !data[alpha + last * 4]) last--;
    if (first < left) left = first;
    if (y < top) top = y;
    right = last;
    bottom = y;
  }
  if (right < 0) return undefined;
  return { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
}

/** The box around all the given boxes, or `undefined` when there are none. */
export function unionOf(boxes: readonly (Box | undefined)[]): Box | undefined {
  const all = boxes.filter((box) => box !== undefined);
  if (!all.length) return undefined;
  const x = Math.min(...all.map((box) => box.x));
  const y = Math.min(...all.map((box) => box.y));
  return {
    x,
    y,
    width: Math.max(...all.map((box) => box.x + box.width)) - x,
    height: Math.max(...all.map((box) => box.y + box.height)) - y,
  };
}

/** Draws the visible pixels of `source` over `target`, in place and without blending. */
export function paste(target: Bitmap, source: Bitmap, at: Point = { x: 0, y: 0 }): Bitmap {
  const from = packedPixels(source);
  const to = packedPixels(target);
  const right = Math.min(source.width, target.width - at.x);
  const bottom = Math.min(source.height, target.height - at.y);
  for (let y = Math.max(0, -at.y); y < bottom; y++) {
    for (let x = Math.max(0, -at.x); x < right; x++) {
      const word = from[y * source.width + x];
      if (word >>> 24) to[(y + at.y) * target.width + x + at.x] = word;
    }
  }
  return target;
}

/** A copy of `box`. Where the box leaves the image, the copy is transparent. */
export function crop(image: Bitmap, box: Box): Bitmap {
  return paste(createBitmap(box.width, box.height), image, { x: -box.x, y: -box.y });
}

/** An opaque copy of an image with hard alpha, on a flat colour. */
export function flatten(image: Bitmap, backdrop: Rgb): Bitmap {
  return paste(createBitmap(image.width, image.height, backdrop), image);
}

/** Equal-sized images side by side in one row. */
export function row(images: readonly Bitmap[]): Bitmap {
  const { width, height } = images[0];
  const sheet = createBitmap(width * images.length, height);
  images.forEach((image, i) => paste(sheet, image, { x: i * width, y: 0 }));
  return sheet;
}

/** The images of a `row`, if its width divides into so many. */
export function splitRow(image: Bitmap, count: number): Bitmap[] | undefined {
  const width = image.width / count;
  if (!Number.isInteger(width)) return undefined;
  return range(0, count).map((i) =>
    crop(image, { x: i * width, y: 0, width, height: image.height })
  );
}

/** The image mirrored left to right. */
export function mirror(image: Bitmap): Bitmap {
  const result = { ...image, data: image.data.slice() };
  const pixels = packedPixels(result);
  for (let y = 0; y < image.height; y++) {
    pixels.subarray(y * image.width, (y + 1) * image.width).reverse();
  }
  return result;
}

/** The middle of a frame's pixels, to a tenth, and their number. */
export function massOf(frame: Bitmap): Point & { area: number } {
  let [x, y, area] = [0, 0, 0];
  packedPixels(frame).forEach((word, i) => {
    if (!word) return;
    x += i % frame.width + 0.5;
    y += Math.floor(i / frame.width) + 0.5;
    area++;
  });
  return { x: +(x / (area || 1)).toFixed(1), y: +(y / (area || 1)).toFixed(1), area };
}

/** The greater of a picture's or a box's width and height. */
export function longerSide({ width, height }: Pick<Box, "width" | "height">): number {
  return Math.max(width, height);
}
