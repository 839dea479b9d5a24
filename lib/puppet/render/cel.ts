import { clamp } from "../../base/numbers.ts";
import type { Box, Point } from "../../image/bitmap.ts";
import { boundsOf, unionOf } from "../../image/geometry.ts";
import type { Rig } from "../autorig/mod.ts";
import { bitmapOf, centroidOf, copyPixel, createLayer, type Layer } from "../layer.ts";
import type { Beat } from "../pose.ts";

/** A drawing and its place, in sprite pixels. It has no canvas, so nothing can cut it off. */
export interface Cel extends Layer, Point {}

/** The sprite as drawn. */
export function restCel({ skin }: Rig): Cel {
  return { ...skin, x: 0, y: 0 };
}

/** A cel that covers `box`, coloured at the centre of each pixel. */
export function paintCel(box: Box, colorOf: (x: number, y: number) => number): Cel {
  const cel = emptyCel(box), { x, y, width, height, colors } = cel;
  for (let v = 0; v < height; v++) {
    for (let u = 0; u < width; u++) colors[v * width + u] = colorOf(x + u + 0.5, y + v + 0.5);
  }
  return trim(cel);
}

/** An empty cel on the whole pixels that cover `box`. */
export function emptyCel(box: Box): Cel {
  const x = Math.floor(box.x), y = Math.floor(box.y);
  const layer = createLayer(Math.ceil(box.x + box.width) - x, Math.ceil(box.y + box.height) - y);
  return { ...layer, x, y };
}

/** The smallest box that holds some points. */
export function boxAround(...points: Point[]): Box {
  return unionOf(points.map((point) => ({ ...point, width: 0, height: 0 })))!;
}

/** The box with `by` more pixels on every side. */
export function grown({ x, y, width, height }: Box, by: number): Box {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}

/** Draws `source` over `target`, in place, as far as it lies on it. */
export function stackCel(target: Cel, source: Cel): void {
  const { width, height, colors } = source,
    dx = source.x - target.x,
    dy = source.y - target.y;
  const right = Math.min(width, target.width - dx), bottom = Math.min(height, target.height - dy);
  for (let y = Math.max(0, -dy); y < bottom; y++) {
    for (let x = Math.max(0, -dx); x < right; x++) {
      const from = y * width + x, to = (y + dy) * target.width + x + dx;
      if (colors[from]) copyPixel(source, from, target, to);
    }
  }
}

/** The same drawing on another box. */
export function reframe(cel: Cel, box: Box): Cel {
  const framed = emptyCel(box);
  stackCel(framed, cel);
  return framed;
}

/** The cel without its empty border. */
export function trim(cel: Cel): Cel {
  const box = boundsOf(bitmapOf(cel)) ?? { x: 0, y: 0, width: 0, height: 0 };
  return reframe(cel, { ...box, x: cel.x + box.x, y: cel.y + box.y });
}

/** The cel moved forward and up, by whole pixels. */
export function moved(cel: Cel, forward: number, up = 0): Cel {
  return { ...cel, x: cel.x + Math.round(forward), y: cel.y - Math.round(up) };
}

/** The centre of mass. */
export function centreOf(cel: Cel): Point {
  const { x, y } = centroidOf(cel);
  return { x: cel.x + x + 0.5, y: cel.y + y + 0.5 };
}

/** Whether a cel is no larger than the room. */
export function fits(cel: Cel, room: Box): boolean {
  return cel.width <= room.width && cel.height <= room.height;
}

/** The cel moved by the least that brings it into the room. */
export function slideInto(cel: Cel, room: Box): Cel {
  return {
    ...cel,
    x: clamp(cel.x, room.x, room.x + room.width - cel.width),
    y: clamp(cel.y, room.y, room.y + room.height - cel.height),
  };
}

/** The fullest movement that fits the room. `draw` is tried from strength 1 down to 0, at rest. */
export function fitted(room: Box, draw: (strength: number) => Cel): Cel {
  for (const strength of [1, 0.7, 0.4]) {
    const cel = draw(strength);
    if (fits(cel, room)) return slideInto(cel, room);
  }
  return slideInto(draw(0), room);
}

/** A beat that shows cels, back to front. */
export function showing(hold: number, ...cels: Cel[]): Beat {
  return { hold, cels };
}

/** Draws cels on the room. One that is larger than the room is left out. */
export function renderCels(cels: readonly Cel[], room: Box): Cel {
  const frame = emptyCel(room);
  for (const cel of cels) if (fits(cel, room)) stackCel(frame, slideInto(cel, room));
  return frame;
}

/** Cels drawn over each other, back to front, with a pixel to spare for the outline. */
export function merged(cels: readonly Cel[]): Cel {
  const whole = emptyCel(grown(unionOf(cels)!, 1));
  for (const cel of cels) stackCel(whole, cel);
  return whole;
}
