import { type Box, unpackColor } from "../../../image/bitmap.ts";
import { distance } from "../../../image/color.ts";
import { brightness, colorAt, type Layer } from "./layer.ts";

/** A small patch of one colour inside the silhouette: an eye, a button, an emblem. */
export interface Mark extends Box {
  readonly area: number;
  /** Its brightness, from 0 to 255. */
  readonly light: number;
  /** How much it stands out from the pixels around it, from 0 to 1. */
  readonly contrast: number;
}

const SIDES = [[0, 1], [-1, 0], [1, 0], [0, -1]] as const;
/** Colours this close in RGB are one, so that soft shading does not break a mark up. */
const ALIKE = 24;

/** The marks of a sprite. */
export function findMarks(layer: Layer): Mark[] {
  const { width, height, colors } = layer, seen = new Uint8Array(colors.length), marks: Mark[] = [];
  const largest = Math.max(3, Math.max(width, height) * 0.27);
  colors.forEach((color, first) => {
    if (!color || seen[first]) return;
    const pixels = [first], light = brightness(color), rgb = unpackColor(color);
    let [left, top, right, bottom] = [width, height, 0, 0], gaps = 0, ring = 0, difference = 0;
    seen[first] = 1;
    for (const i of pixels) {
      const x = i % width, y = i / width | 0;
      [left, right] = [Math.min(left, x), Math.max(right, x)];
      [top, bottom] = [Math.min(top, y), Math.max(bottom, y)];
      for (const [dx, dy] of SIDES) {
        const other = colorAt(layer, x + dx, y + dy), next = i + dy * width + dx;
        if (!other) gaps++;
        else if (other !== color && distance(unpackColor(other), rgb) > ALIKE) {
          ring++;
          // The square root lets a mark that fades out on one side count for less.
          difference += Math.sqrt(Math.abs(brightness(other) - light) / 255);
        } else if (!seen[next]) {
          seen[next] = 1;
          pixels.push(next);
        }
      }
    }
    const box = { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
    if (gaps || !ring || Math.max(box.width, box.height) > largest) return;
    marks.push({ ...box, area: pixels.length, light, contrast: (difference / ring) ** 2 });
  });
  return marks;
}
