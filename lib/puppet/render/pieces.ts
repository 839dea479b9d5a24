// Cuts a rig into the pieces of a cut-out puppet, and paints what each of them hid.

import { type Point, unpackColor } from "../../image/bitmap.ts";
import { distance, type Rgb } from "../../image/color.ts";
import { besideSource } from "../../image/source_map.ts";
import type { Rig } from "../autorig/mod.ts";
import type { Part } from "../autorig/parts.ts";
import { hueGap } from "../autorig/shape.ts";
import {
  brightness,
  copyPixel,
  createLayer,
  isOnRim,
  type Layer,
  NEIGHBOURS,
  regionsWhere,
} from "../layer.ts";
import { type Cel, trim } from "./cel.ts";

/** The pixels of some parts, on a layer of the sprite's size. */
export function layerWith({ skin }: Rig, parts: readonly Part[]): Layer {
  const layer = createLayer(skin.width, skin.height);
  for (const { pixels } of parts) for (const i of pixels) copyPixel(skin, i, layer, i);
  // What the artist drew under other layers is outlined as that colour is elsewhere.
  for (const [i, color] of parts.flatMap(({ covered }) => [...covered ?? []])) {
    if (layer.colors[i]) continue;
    layer.colors[i] = color;
    layer.inks[i] = skin.inks[skin.colors.indexOf(color)] ?? 0;
  }
  return layer;
}

/** The sprite without its limbs and what they hold. */
export function trunkAndHead(rig: Rig): Layer {
  return layerWith(rig, rig.parts.filter(({ name }) => name === "trunk" || name === "head"));
}

const celOf = (layer: Layer): Cel => trim({ ...layer, x: 0, y: 0 });

/** Spreads a layer's fill, never its outline, into the `open` pixels, by up to `steps` pixels. */
function spread(layer: Layer, open: Uint8Array, steps = Infinity): void {
  const { width, colors, inks } = layer, outlined = inks.some(Boolean);
  let edge: number[] = [];
  colors.forEach((color, i) => color && (inks[i] || !outlined) && edge.push(i));
  for (let step = 0; step < steps && edge.length; step++) {
    const next: number[] = [];
    for (const [dx, dy] of NEIGHBOURS) {
      for (const i of edge) {
        const x = i % width + dx, to = i + dy * width + dx;
        if (x < 0 || x >= width || !open[to]) continue;
        open[to] = 0;
        copyPixel(layer, i, layer, to);
        layer.sources[to] &&= besideSource(layer.sources[to]);
        next.push(to);
      }
    }
    edge = next;
  }
}

/** Marks the pixels that lie between two of a layer's, along a row or along a column. */
function enclosedBy({ width, height, colors }: Layer): Uint8Array {
  const marks = new Uint8Array(colors.length);
  const mark = (first: number, last: number, step: number): void => {
    while (first < last && !colors[first]) first += step;
    while (last > first && !colors[last]) last -= step;
    for (let i = first; i < last; i += step) marks[i] = 1;
  };
  for (let y = 0; y < height; y++) mark(y * width, (y + 1) * width - 1, 1);
  for (let x = 0; x < width; x++) mark(x, (height - 1) * width + x, width);
  return marks;
}

/** Some parts as one piece, filled in where the `lifted` ones lay on it. It may leave the floor if it `steps`. */
export function basePiece(
  rig: Rig,
  parts: readonly Part[],
  lifted: readonly Part[],
  steps: boolean,
): Cel {
  const layer = layerWith(rig, parts), { width, colors, inks } = layer, within = enclosedBy(layer);
  const covered = lifted.flatMap(({ pixels }) => pixels).filter((i) => within[i] && !colors[i]);
  const { skin } = rig, open = new Uint8Array(colors.length), hole = new Set(covered);
  const isRim = (i: number): boolean =>
    NEIGHBOURS.some(([dx, dy]) => {
      const near = i + dy * width + dx, x = i % width + dx;
      return x < 0 || x >= width || !colors[near] && !hole.has(near);
    });
  const outlined = inks.some(Boolean);
  for (const i of covered) {
    if (!outlined || !isRim(i)) open[i] = 1;
    // The line that was drawn round the lifted part would stay behind as its ghost.
    for (const [dx, dy] of outlined ? NEIGHBOURS : []) {
      const near = i + dy * width + dx;
      if (colors[near] && !inks[near] && !isRim(near)) open[near] = 1;
    }
  }
  spread(layer, open);
  for (const i of covered) if (!isRim(i)) colors[i] ||= skin.colors[i];
  // What hung on the legs alone, such as a spur or a line on the ground, goes with them.
  for (const { y, pixels } of steps ? regionsWhere(layer).slice(1) : []) {
    if (y >= rig.hipRow && pixels.length < width) pixels.forEach((i) => colors[i] = inks[i] = 0);
  }
  // Many artists draw no outline along the floor, but a body that leaves the floor needs one there.
  for (let i = colors.length - width; steps && i < colors.length; i++) {
    const isFill = (color: number, n: number): boolean => color === colors[i] && skin.inks[n] > 0;
    if (colors[i]) inks[i] = skin.inks[skin.colors.findLastIndex(isFill)] ?? 0;
  }
  return celOf(layer);
}

/** A part by itself. One that lies behind goes on for `depth` pixels under what hides it. */
export function pieceOf(rig: Rig, part: Part, depth = 0): Cel {
  const layer = layerWith(rig, [part]), { skin } = rig;
  if (depth) {
    const open = new Uint8Array(skin.colors.length);
    for (const i of rig.parts.find(({ name }) => name === part.parent)?.pixels ?? []) {
      open[i] = Number(!isOnRim(skin, i));
    }
    spread(layer, open, depth);
  }
  return celOf(layer);
}

/** A piece that is given no outline within `radius` of its joint, where it grows out of another. */
export function openAt(cel: Cel, joint: Point, radius: number): Cel {
  const isNear = (i: number): boolean =>
    Math.hypot(cel.x + i % cel.width - joint.x, cel.y + (i / cel.width | 0) - joint.y) <= radius;
  return { ...cel, inks: cel.inks.map((ink, i) => ink && isNear(i) ? 0 : ink) };
}

/** The greatest gap in hue to a shade. Beyond it, the knight's steel took the blue of his tunic. */
const SAME_MATERIAL = 0.13;

/** The sprite's own colour that best serves as a shadow of `color`. */
function shadeOf(color: number, palette: readonly number[]): number {
  const [r, g, b] = unpackColor(color), wanted: Rgb = [r * 0.72, g * 0.72, b * 0.78];
  const error = (other: number): number => distance(unpackColor(other), wanted);
  return palette.filter((other) =>
    brightness(other) < brightness(color) && error(other) < 45 &&
    hueGap(other, color) < SAME_MATERIAL
  )
    .sort((p, q) => error(p) - error(q))[0] ?? color;
}

/** Gives each fill colour of a rig a tone darker, where the sprite has one. */
export function shadesOf({ skin }: Rig): (color: number) => number {
  const fills = skin.colors.filter((_, i) => skin.inks[i]);
  const palette = [...new Set(fills.length ? fills : skin.colors)].filter(Boolean);
  const shades = new Map(palette.map((color) => [color, shadeOf(color, palette)]));
  return (color) => shades.get(color) ?? color;
}

/** A rig without its painted shadow, and that shadow, whole where the feet stood on it. */
export function liftedOffShadow(rig: Rig): { rig: Rig; shadow?: Cel } {
  const part = rig.parts.find(({ name }) => name === "shadow");
  if (!part) return { rig };
  const parts = rig.parts.filter((other) => other !== part);
  const body = layerWith(rig, parts), { width } = body;
  const height = Math.floor(body.colors.findLastIndex(Boolean) / width) + 1;
  const [colors, inks, sources] = [body.colors, body.inks, body.sources].map((plane) =>
    plane.slice(0, width * height)
  );
  const ground = layerWith(rig, [part]);
  ground.inks.fill(0);
  spread(ground, enclosedBy(ground).map((is, i) => is && body.colors[i] ? 1 : 0));
  return {
    rig: {
      ...rig,
      parts,
      skin: { width, height, colors, inks, sources },
      hipRow: Math.min(rig.hipRow, height),
      rowCosts: rig.rowCosts.slice(0, height),
    },
    shadow: celOf(ground),
  };
}
