// Makes a sheet's figures the frames of a clip: each alone on the sheet's backdrop, and all on one
// point.

import { median, range } from "../../base/numbers.ts";
import {
  type Bitmap,
  type Box,
  createBitmap,
  packColor,
  packedPixels,
  type Point,
} from "../../image/bitmap.ts";
import { crop, longerSide, paste, unionOf } from "../../image/geometry.ts";
import { type Mask, type Region, regionsOf } from "../../image/mask.ts";
import { resizeNearest } from "../../image/resize.ts";
import { colorAt, hasAlpha, medianColor } from "../matte/border.ts";
import { trunkOf } from "../period/trunk.ts";
import { align } from "./align.ts";
import type { CleanSheet } from "./clean.ts";

/** A figure as a frame. */
export interface Registered {
  /** All frames have one size, and the sheet's backdrop. */
  readonly frame: Bitmap;
  /** The middle of its trunk in the sheet, which no spark or cut moves. */
  readonly at: Point;
}

/** Shares of a figure's size: the backdrop around it in a frame, and the blur or glow that is its own. */
const MARGIN = 0.15, HALO = 0.04;

/** The figures of all rows, in reading order. */
export function register(sheet: CleanSheet, figures: readonly (readonly Region[])[]): Registered[] {
  const all = align(
    figures.map((row) =>
      row.map((figure) => ({ figure, trunk: trunkOf(bodyIn(sheet.image, figure))! }))
    ),
  );
  const margin = Math.ceil(MARGIN * median(all.map(({ figure }) => longerSide(figure)))) + 2;
  const boxes = all.map(({ figure, x, y, zoom }) => ({
    x: -Math.round((x + margin) / zoom),
    y: -Math.round((y + margin) / zoom),
    width: Math.round((figure.width + 2 * margin) / zoom),
    height: Math.round((figure.height + 2 * margin) / zoom),
  }));
  const canvas = unionOf(boxes)!;
  return all.map(({ figure, trunk }, n) => {
    const { picture, fill } = pictureOf(sheet, figure, margin), { x, y, width, height } = boxes[n];
    const frame = createBitmap(canvas.width, canvas.height);
    packedPixels(frame).fill(fill);
    paste(frame, resizeNearest(picture, width, height), { x: x - canvas.x, y: y - canvas.y });
    return { frame, at: { x: Math.round(figure.x + trunk.x), y: Math.round(figure.y + trunk.y) } };
  });
}

/** A figure's pixels in a box around it. */
function maskIn({ x, y, width, height }: Box, { pixels }: Region, across: number): Mask {
  const data = new Uint8Array(width * height);
  for (const i of pixels) data[((i / across | 0) - y) * width + i % across - x] = 1;
  return { width, height, data };
}

/** The largest piece of a figure, cut out in the figure's box. */
function bodyIn(sheet: Bitmap, figure: Region): Bitmap {
  const shown = packedPixels(crop(sheet, figure)), body = createBitmap(figure.width, figure.height);
  const pixels = packedPixels(body);
  for (const i of regionsOf(maskIn(figure, figure, sheet.width))[0].pixels) pixels[i] = shown[i];
  return body;
}

/** A figure with a margin of backdrop, in which `fill` takes the place of its neighbours. */
function pictureOf(
  { image, mask: { data: shown } }: CleanSheet,
  figure: Region,
  margin: number,
): { picture: Bitmap; fill: number } {
  const width = figure.width + 2 * margin, height = figure.height + 2 * margin;
  const box = { x: figure.x - margin, y: figure.y - margin, width, height };
  const picture = crop(image, box), pixels = packedPixels(picture);
  // Each pixel of backdrop goes to whatever is nearest, up to the width of a halo.
  const OWN = 1, OTHER = 2, owners = maskIn(box, figure, image.width).data;
  let front: number[] = [];
  for (let v = 0, i = 0; v < height; v++) {
    for (let u = box.x, at = (box.y + v) * image.width + u; u < box.x + width; u++, i++, at++) {
      if (u < 0 || u >= image.width || !shown[at]) continue;
      owners[i] ||= OTHER;
      const isInside = shown[at - 1] & shown[at + 1] & shown[at - image.width] &
        shown[at + image.width];
      if (!isInside) front.push(i);
    }
  }
  for (const _ of range(0, Math.ceil(margin * HALO / MARGIN))) {
    const reached: number[] = [];
    for (const i of front) {
      for (const k of [i - 1, i + 1, i - width, i + width]) {
        if (owners[k] === 0) owners[k] = owners[i], reached.push(k);
      }
    }
    front = reached;
  }
  const around = front.filter((i) => owners[i] === OWN && pixels[i] >>> 24);
  const fill = hasAlpha(image)
    ? 0
    : packColor(medianColor(around.map((i) => colorAt(picture.data, i))));
  for (let i = 0; i < pixels.length; i++) if (owners[i] === OTHER || !pixels[i]) pixels[i] = fill;
  return { picture, fill };
}
