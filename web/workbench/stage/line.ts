import type { Point } from "../../../lib/image/bitmap.ts";
import { range } from "../../../lib/base/numbers.ts";

/** The pixels from one point to another, both included, with no gap. */
export function line(from: Point, to: Point): Point[] {
  const steps = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y), 1);
  return range(0, steps + 1).map((step) => ({
    x: Math.round(from.x + (to.x - from.x) * step / steps),
    y: Math.round(from.y + (to.y - from.y) * step / steps),
  }));
}
