/** Measures of one frame's visible pixels, whatever their colour: area, shape, specks, clipping. */
import { mean, minBy, range } from "../../base/numbers.ts";
import { type Bitmap, packedPixels, type Point } from "../../image/bitmap.ts";
import { blur } from "../../image/blur.ts";
import { boundsOf } from "../../image/geometry.ts";
import { maskOf, type Region, regionsOf } from "../../image/mask.ts";

/** A detached part of up to this many pixels is a speck. */
const SPECK_AREA = 3;
/** A part is loose if at least this many pixels lie between it and the body. */
const CLEAR = 3;
/** A subject that touches the bottom row in this share of the frames stands on it. */
const STANDING_SHARE = 0.5;

/** A side of the canvas. */
export type Side = "top" | "left" | "right" | "bottom";

/** The side of the canvas that cuts a subject most, and the share of its breadth that it cuts. */
export interface EdgeContact {
  readonly side: Side;
  readonly share: number;
}

/** A silhouette in a few numbers. */
export interface Shape {
  readonly centroid: Point;
  /** The area, then the central moments of second and third order: spread, lean and skew. */
  readonly moments: readonly number[];
}

/** How many pixels are visible. */
export function areaOf(frame: Bitmap): number {
  const pixels = packedPixels(frame);
  let area = 0;
  for (let i = 0; i < pixels.length; i++) if (pixels[i]) area++;
  return area;
}

/** The shape of the visible pixels, or `undefined` when there are none. */
export function shapeOf(frame: Bitmap): Shape | undefined {
  const { width } = frame;
  const pixels = packedPixels(frame);
  const total = { area: 0, x: 0, y: 0 };
  for (let i = 0; i < pixels.length; i++) {
    if (!pixels[i]) continue;
    total.area++;
    total.x += i % width;
    total.y += Math.floor(i / width);
  }
  if (!total.area) return undefined;
  const centroid = { x: total.x / total.area, y: total.y / total.area };
  const moments = [total.area, 0, 0, 0, 0, 0, 0, 0];
  for (let i = 0; i < pixels.length; i++) {
    if (!pixels[i]) continue;
    const x = i % width - centroid.x;
    const y = Math.floor(i / width) - centroid.y;
    moments[1] += x * x;
    moments[2] += x * y;
    moments[3] += y * y;
    moments[4] += x * x * x;
    moments[5] += x * x * y;
    moments[6] += x * y * y;
    moments[7] += y * y * y;
  }
  return { centroid, moments };
}

/** The parts that lie well clear of the largest. Artists leave a pixel's gap in a thin leg or a tail. */
export function loosePartsOf(frame: Bitmap): Region[] {
  const { width, height } = frame, [body, ...parts] = regionsOf(maskOf(frame));
  if (!parts.length) return [];
  const near = new Float32Array(width * height);
  for (const i of body.pixels) near[i] = 1;
  blur(near, width, CLEAR);
  return parts.filter(({ pixels }) => pixels.every((i) => !near[i]));
}

/** The loose parts that are specks. */
export function crumbsOf(frame: Bitmap): Region[] {
  return loosePartsOf(frame).filter(({ pixels }) => pixels.length <= SPECK_AREA);
}

/** The pixels of loose parts that are more than specks, and in the colours of a sprite that is one piece. */
export function tornOff(frame: Bitmap, sprite: Bitmap): number[] {
  const loose = loosePartsOf(frame).filter(({ pixels }) => pixels.length > SPECK_AREA);
  if (!loose.length || regionsOf(maskOf(sprite)).length > 1) return [];
  const own = new Set(packedPixels(sprite)), words = packedPixels(frame);
  return loose.flatMap(({ pixels }) => pixels.every((i) => own.has(words[i])) ? [...pixels] : []);
}

/** Where the edge of the canvas cuts the subject. */
export function edgeContact(frames: readonly Bitmap[]): EdgeContact {
  const boxes = frames.map(boundsOf);
  const contacts = (["top", "left", "right", "bottom"] as const).map((side) => {
    const horizontal = side === "top" || side === "bottom";
    const shares = frames.map((frame, t) => {
      const { width, height } = frame;
      const box = boxes[t];
      if (!box) return 0;
      const pixels = packedPixels(frame);
      const first = { top: 0, left: 0, right: width - 1, bottom: (height - 1) * width }[side];
      const touching = range(0, horizontal ? width : height)
        .filter((i) => pixels[first + i * (horizontal ? 1 : width)]);
      return touching.length / (horizontal ? box.width : box.height);
    });
    // Feet that rest on the bottom row are not cut off.
    const stands = side === "bottom" &&
      (shares[0] > 0 || mean(shares.map(Math.sign)) >= STANDING_SHARE);
    return { side, share: stands ? 0 : Math.max(...shares) };
  });
  return minBy(contacts, ({ share }) => -share);
}
