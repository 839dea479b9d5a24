// Sheets as image models lay them out, made of frames whose true pixels are known.
import { createBitmap, packedPixels } from "../../lib/image/bitmap.ts";
import { boundsOf, crop, paste, unionOf } from "../../lib/image/geometry.ts";
import { enlarge } from "../../lib/image/resize.ts";

export const MAGENTA = [255, 0, 255];

/** A sheet with each frame at `zoom`, at the place that `at(index)` gives. */
export function sheetOf(frames, at, { zoom = 4, backdrop = MAGENTA, pad = 16 } = {}) {
  const boxes = frames.map((frame, i) => {
    const [x, y] = at(i);
    return { x: x + pad, y: y + pad, width: zoom * frame.width, height: zoom * frame.height };
  });
  const all = unionOf(boxes);
  const sheet = createBitmap(all.x + all.width + pad, all.y + all.height + pad);
  if (backdrop) {
    const shade = typeof backdrop === "function" ? backdrop : () => backdrop;
    for (let i = 0; i < packedPixels(sheet).length; i++) {
      sheet.data.set([...shade(i % sheet.width, Math.floor(i / sheet.width)), 255], 4 * i);
    }
  }
  frames.forEach((frame, i) => paste(sheet, enlarge(frame, zoom), boxes[i]));
  return sheet;
}

/** Paints a rectangle, in place. */
export const box = (image, color, x, y, width, height) =>
  paste(image, createBitmap(width, height, color), { x, y });

/** A frame without its empty border. */
export const trimmed = (frame) => crop(frame, boundsOf(frame));

/** Frames without the empty border that they all have, so that they keep their places. */
export function together(frames) {
  const all = unionOf(frames.map(boundsOf));
  return frames.map((frame) => crop(frame, all));
}

/** How far each frame's lowest pixel is above the lowest of all. */
export function liftsOf(frames) {
  const soles = frames.map(boundsOf).map(({ y, height }) => y + height);
  return soles.map((sole) => Math.max(...soles) - sole);
}
