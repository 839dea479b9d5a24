// Arithmetic on points. Angles are degrees clockwise.

import type { Point } from "./bitmap.ts";

export const RADIANS = Math.PI / 180;

export const plus = (a: Point, b: Point): Point => ({ x: a.x + b.x, y: a.y + b.y });
export const minus = (a: Point, b: Point): Point => ({ x: a.x - b.x, y: a.y - b.y });
export const rounded = ({ x, y }: Point): Point => ({ x: Math.round(x), y: Math.round(y) });

/** The distance between two points. */
export function gap(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** A step turned clockwise. */
export function turned({ x, y }: Point, degrees: number): Point {
  const cos = Math.cos(degrees * RADIANS), sin = Math.sin(degrees * RADIANS);
  return { x: x * cos - y * sin, y: x * sin + y * cos };
}
