// Marks that are drawn into an enlarged picture, to point at something in it.

import { type Bitmap, type Box, createBitmap, type Point } from "../image/bitmap.ts";
import type { Rgb } from "../image/color.ts";
import { paste } from "../image/geometry.ts";
import { rounded } from "../image/points.ts";

export const WHITE: Rgb = [255, 255, 255];

/** Fills a box, which may reach outside the picture. */
export function fillBox(image: Bitmap, { x, y, width, height }: Box, color: Rgb): void {
  paste(image, createBitmap(width, height, color), rounded({ x, y }));
}

/** Colours the outermost pixels of a box. */
export function outlineBox(image: Bitmap, box: Box, color: Rgb): void {
  for (const y of [box.y, box.y + box.height - 1]) fillBox(image, { ...box, y, height: 1 }, color);
  for (const x of [box.x, box.x + box.width - 1]) fillBox(image, { ...box, x, width: 1 }, color);
}

/** Fills a square about a point. */
export function dot(image: Bitmap, { x, y }: Point, side: number, color: Rgb): void {
  fillBox(image, { x: x - side / 2, y: y - side / 2, width: side, height: side }, color);
}
