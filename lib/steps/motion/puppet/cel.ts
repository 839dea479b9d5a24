import { clamp } from "../../../base/numbers.ts";
import { type Box, createBitmap, packedPixels, type Point } from "../../../image/bitmap.ts";
import { unionOf } from "../../../image/geometry.ts";
import { colorAt, createLayer, type Layer, stack } from "./layer.ts";
import type { Beat } from "./pose.ts";

/** A drawing and its place, in sprite pixels. It has no canvas, so nothing can cut it off. */
export interface Cel extends Layer, Point {}

/** A cel that covers `box`, coloured at the centre of each pixel. */
export function paintCel(box: Box, colorOf: (x: number, y: number) => number): Cel {
  const cel = emptyCel(box);
  cel.colors.forEach((_, i) =>
    cel.colors[i] = colorOf(cel.x + i % cel.width + 0.5, cel.y + (i / cel.width | 0) + 0.5)
  );
  return trim(cel);
}

/** An empty cel on the whole pixels that cover `box`. */
export function emptyCel(box: Box): Cel {
  const x = Math.floor(box.x), y = Math.floor(box.y);
  return {
    ...createLayer(Math.ceil(box.x + box.width) - x, Math.ceil(box.y + box.height) - y),
    x,
    y,
  };
}

/** The box with `by` more pixels on every side. */
export function grown({ x, y, width, height }: Box, by: number): Box {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}

/** The same drawing on another box. */
export function reframe(cel: Cel, box: Box): Cel {
  const framed = emptyCel(box);
  for (let v = 0; v < framed.height; v++) {
    for (let u = 0; u < framed.width; u++) {
      const x = framed.x + u - cel.x, y = framed.y + v - cel.y, color = colorAt(cel, x, y);
      if (!color) continue;
      framed.colors[v * framed.width + u] = color;
      framed.inks[v * framed.width + u] = cel.inks[y * cel.width + x];
    }
  }
  return framed;
}

/** The cel without its empty border. */
export function trim(cel: Cel): Cel {
  let left = cel.width, top = cel.height, right = 0, bottom = 0;
  cel.colors.forEach((color, i) => {
    if (!color) return;
    const x = i % cel.width, y = i / cel.width | 0;
    left = Math.min(left, x);
    right = Math.max(right, x + 1);
    top = Math.min(top, y);
    bottom = y + 1;
  });
  const width = Math.max(0, right - left), height = Math.max(0, bottom - top);
  return reframe(cel, { x: cel.x + left, y: cel.y + top, width, height });
}

/** The cel moved forward and up, by whole pixels. */
export function moved(cel: Cel, forward: number, up = 0): Cel {
  return { ...cel, x: cel.x + Math.round(forward), y: cel.y - Math.round(up) };
}

/** The centre of mass. */
export function centreOf({ colors, width, x, y }: Cel): Point {
  let count = 0, across = 0, down = 0;
  colors.forEach((color, i) => {
    if (!color) return;
    count++;
    across += i % width + 0.5;
    down += (i / width | 0) + 0.5;
  });
  return { x: x + across / (count || 1), y: y + down / (count || 1) };
}

const fits = (cel: Cel, room: Box): boolean => cel.width <= room.width && cel.height <= room.height;

/** The cel moved by the least that brings it into the room. */
export function slideInto(cel: Cel, room: Box): Cel {
  return {
    ...cel,
    x: clamp(cel.x, room.x, room.x + room.width - cel.width),
    y: clamp(cel.y, room.y, room.y + room.height - cel.height),
  };
}

/** The boldest drawing that the room holds. `draw` takes a vigour from 1 down to 0, which fits. */
export function fitted(room: Box, draw: (vigour: number) => Cel): Cel {
  for (const vigour of [1, 0.7, 0.4]) {
    const cel = draw(vigour);
    if (fits(cel, room)) return slideInto(cel, room);
  }
  return slideInto(draw(0), room);
}

/** A beat that shows cels, back to front. One that is larger than the room is left out. */
export function showing(room: Box, hold: number, ...cels: Cel[]): Beat {
  const placed = cels.filter((cel) => fits(cel, room)).map((cel) => slideInto(cel, room));
  return {
    pose: {},
    hold,
    effect({ width, height }, origin) {
      const frame = createBitmap(width, height), pixels = packedPixels(frame);
      for (const cel of placed) {
        const first = (origin.y + cel.y) * width + origin.x + cel.x;
        cel.colors.forEach((color, i) => {
          if (color) pixels[first + (i / cel.width | 0) * width + i % cel.width] = color;
        });
      }
      return frame;
    },
  };
}

/** The cel with just the pixels that `keep` names, by index. */
export function only(cel: Cel, keep: (i: number) => boolean): Cel {
  const kept = (value: number, i: number): number => keep(i) ? value : 0;
  return { ...cel, colors: cel.colors.map(kept), inks: cel.inks.map(kept) };
}

/** Cels drawn over each other, back to front, with a pixel to spare for the outline. */
export function merged(cels: readonly Cel[]): Cel {
  const whole = emptyCel(grown(unionOf(cels)!, 1));
  for (const cel of cels) stack(whole, reframe(cel, whole));
  return whole;
}
