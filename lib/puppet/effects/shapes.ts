// What effects are drawn with. Lengths are shares of half the effect's side, from its middle.

import type { Point } from "../../image/bitmap.ts";
import { gap, turned } from "../../image/points.ts";

/** The tone at a place, from 0 for the lightest, or `undefined` where there is nothing. */
export type Shape = (x: number, y: number) => number | undefined;

/** Shapes over each other, back to front. */
export function stacked(shapes: readonly Shape[]): Shape {
  return (x, y) =>
    shapes.reduce<number | undefined>((under, shape) => shape(x, y) ?? under, undefined);
}

/** A round cloud, lit from the upper left. As it is `spent`, from 0 to 1, a hole eats it from the side `from`. */
export function puff(
  at: Point,
  radius: number,
  tone: number,
  spent: number,
  from: Point,
): Shape {
  const hole = {
    x: at.x + from.x * radius * (1.1 - 0.75 * spent),
    y: at.y + from.y * radius * (1.1 - 0.75 * spent),
  };
  return (x, y) => {
    if (gap({ x, y }, at) > radius || gap({ x, y }, hole) < radius * spent * 1.05) return undefined;
    return tone + +(Math.hypot(x - at.x + 0.2 * radius, y - at.y + 0.28 * radius) > 0.86 * radius);
  };
}

/** A needle that points outward at `degrees`, from one distance to another, and is widest at `belly` of its length. */
export function ray(
  degrees: number,
  [from, to]: readonly number[],
  width: number,
  tone: number,
  belly = 0.3,
): Shape {
  return (x, y) => {
    const { x: out, y: aside } = turned({ x, y }, -degrees), share = (out - from) / (to - from);
    const half = width * (share < belly ? share / belly : (1 - share) / (1 - belly));
    return share >= 0 && share <= 1 && Math.abs(aside) <= half
      ? tone + +(Math.abs(aside) > half * 0.6 || share > 0.8)
      : undefined;
  };
}

/** A four-pointed star, centred on a pixel of side `pixel` so that its points are alike. */
export function star(at: Point, radius: number, pixel: number): Shape {
  const [cx, cy] = [at.x, at.y].map((n) => (Math.round((n + 1) / pixel - 0.51) + 0.5) * pixel - 1);
  return (x, y) => {
    const out = (Math.abs(x - cx) ** 0.6 + Math.abs(y - cy) ** 0.6) / radius ** 0.6;
    return out < 0.7 ? 0 : out < 0.88 ? 1 : out < 1 ? 2 : undefined;
  };
}

/** A ring, or with an inner radius of 0 a disc. */
export function ring(inner: number, outer: number, tone: number): Shape {
  return (x, y) => Math.hypot(x, y) >= inner && Math.hypot(x, y) <= outer ? tone : undefined;
}
