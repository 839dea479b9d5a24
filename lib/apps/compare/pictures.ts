import { clamp } from "../../base/numbers.ts";
import {
  type Bitmap,
  createBitmap,
  mapPixels,
  packColor,
  packedPixels,
  type Point,
  unpackColor,
} from "../../image/bitmap.ts";
import { distance, type Rgb } from "../../image/color.ts";
import { flatten } from "../../image/geometry.ts";
import { enlarge } from "../../image/resize.ts";
import type { Joints, Limb } from "../../puppet/render/joints.ts";
import type { PictureName } from "./catalogue.ts";
import type { Character } from "./character.ts";

const BLACK: Rgb = [0, 0, 0], WHITE: Rgb = [255, 255, 255], INK = packColor([40, 40, 48]);
/** Neighbouring colours further apart than this in RGB get a line between them. */
const EDGE = 90;

/**
 * An opaque picture for one frame, at `cell` pixels an art pixel. What a model paints over is on
 * the key colour; what only steers it is on black. `previous` is the sprite until a frame exists.
 */
export function drawPicture(
  name: PictureName,
  { start, poses }: Character,
  frame: number,
  cell: number,
): Bitmap {
  const { grid, key: { color: key } } = start, { figure, joints } = poses[frame];
  const onKey = (art: Bitmap): Bitmap => enlarge(flatten(art, key), cell);
  switch (name) {
    case "sprite":
    case "previous":
      return onKey(start.native);
    case "skeleton":
    case "pose":
      return flatten(drawSkeleton(joints, grid, cell), name === "pose" ? BLACK : key);
    case "silhouette":
      return onKey(mapPixels(figure, (word) => word && INK));
    case "template":
      return onKey(drawTemplate(joints, grid, start.sprite.image.height));
    case "line":
      return lines(figure, cell);
    case "depth":
      return enlarge(depth(figure), cell);
    case "mask":
      return createBitmap(grid * cell, grid * cell, frame ? WHITE : BLACK);
  }
}

/** Thin white lines along the silhouette and between unlike colours. */
function lines(figure: Bitmap, cell: number): Bitmap {
  const large = enlarge(figure, cell), { width, height } = large, from = packedPixels(large);
  const image = createBitmap(width, height, BLACK),
    to = packedPixels(image),
    reach = Math.ceil(cell / 8);
  const differ = (a: number, b = 0): boolean =>
    a !== b && (!a || !b || distance(unpackColor(a), unpackColor(b)) > EDGE);
  from.forEach((word, i) => {
    const right = i % width + reach < width ? from[i + reach] : 0;
    if (differ(word, right) || differ(word, from[i + reach * width])) to[i] = packColor(WHITE);
  });
  return image;
}

/** The silhouette blown up like a cushion: the further from its edge, the nearer and brighter. */
function depth(figure: Bitmap): Bitmap {
  const { width, height } = figure, image = createBitmap(width, height, BLACK);
  const inset = Array.from(packedPixels(figure), (word) => word ? Infinity : 0);
  const at = (x: number, y: number): number => x < 0 || x >= width ? 0 : inset[y * width + x] ?? 0;
  for (const step of [1, -1]) {
    for (let i = step > 0 ? 0 : inset.length - 1; i in inset; i += step) {
      const x = i % width, y = Math.floor(i / width);
      inset[i] = Math.min(inset[i], at(x - step, y) + 1, at(x, y - step) + 1);
    }
  }
  const deepest = inset.reduce((a, b) => Math.max(a, b));
  inset.forEach((value, i) => {
    const grey = Math.round(70 + 185 * Math.sqrt(value / deepest));
    if (value) packedPixels(image)[i] = packColor([grey, grey, grey]);
  });
  return image;
}

/** OpenPose's bones, as indices of its body points. Bone and point `i` have hue `i`. */
const BONES = [
  [1, 2],
  [1, 5],
  [2, 3],
  [3, 4],
  [5, 6],
  [6, 7],
  [1, 8],
  [8, 9],
  [9, 10],
  [1, 11],
  [11, 12],
  [12, 13],
  [1, 0],
];

/** OpenPose's wheel of 18 colours, from red. */
function hue(index: number, light: number): Rgb {
  const channel = (peak: number): number =>
    Math.round(85 * light * clamp(Math.abs((index - peak + 18) % 18 - 9) - 3, 0, 3));
  return [channel(0), channel(6), channel(12)];
}

/** Paints every pixel within `radius` of the line from `a` to `b`. */
function stroke(image: Bitmap, a: Point, b: Point, radius: number, color: Rgb): void {
  const dx = b.x - a.x, dy = b.y - a.y, pixels = packedPixels(image), word = packColor(color);
  const span = (p: number, q: number, size: number): number[] =>
    [Math.min(p, q) - radius, Math.max(p, q) + radius].map((v) =>
      clamp(Math.floor(v), 0, size - 1)
    );
  const [left, right] = span(a.x, b.x, image.width), [top, bottom] = span(a.y, b.y, image.height);
  for (let y = top; y <= bottom; y++) {
    for (let x = left; x <= right; x++) {
      const u = x + 0.5 - a.x, v = y + 0.5 - a.y;
      const t = clamp((u * dx + v * dy) / (dx * dx + dy * dy || 1), 0, 1);
      if (Math.hypot(u - t * dx, v - t * dy) <= radius) pixels[y * image.width + x] = word;
    }
  }
}

/**
 * A stick figure in OpenPose's colours, at `cell` pixels an art pixel, on nothing. Its black rim
 * keeps green bones visible on a green key.
 */
function drawSkeleton({ head, neck, arms, legs }: Joints, grid: number, cell: number): Bitmap {
  const image = createBitmap(grid * cell, grid * cell), radius = Math.max(1, image.width / 100);
  const absent = [undefined, undefined, undefined];
  const limbs = [arms[0], arms[1], legs[0], legs[1]].flatMap((limb) => [...limb ?? absent]);
  const points = [head, neck, ...limbs].map((point) =>
    point && { x: point.x * cell, y: point.y * cell }
  );
  for (const [width, light] of [[2, 0], [1, 0.6]]) {
    BONES.forEach(([from, to], i) => {
      const a = points[from], b = points[to];
      if (a && b) stroke(image, a, b, radius * width, hue(i, light));
    });
  }
  points.forEach((point, i) => point && stroke(image, point, point, radius * 1.2, hue(i, 1)));
  return image;
}

/** A grey mannequin on the art grid, its near limbs light and its far limbs dark. */
function drawTemplate({ head, neck, arms, legs }: Joints, grid: number, height: number): Bitmap {
  const image = createBitmap(grid, grid), unit = Math.max(1, height / 22);
  const part = (points: readonly Point[], radius: number, grey: number): void => {
    for (const [extra, tone] of [[1, 30], [0, grey]]) {
      points.forEach((point, i) =>
        stroke(image, point, points[i + 1] ?? point, radius * unit + extra, [tone, tone, tone])
      );
    }
  };
  const side = (i: number): Limb[] => [legs[i], arms[i]].filter(Boolean);
  for (const limb of side(1)) part(limb, 0.9, 105);
  const [near, far = near] = legs.map(([hip]) => hip);
  if (near) part([neck, { x: (near.x + far.x) / 2, y: near.y - 2 * unit }], 2.4, 165);
  part([head], near ? 3.4 : height / 2 / unit - 1, 195);
  for (const limb of side(0)) part(limb, 0.9, 235);
  return image;
}
