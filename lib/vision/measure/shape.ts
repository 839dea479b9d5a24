import { type Bitmap, packedPixels, type Point } from "../../image/bitmap.ts";

/** A silhouette in a few numbers. */
export interface Shape {
  readonly centre: Point;
  /** Its area, spread, lean and skew about the centre, which moving it leaves unchanged. */
  readonly moments: readonly number[];
}

/** The shape of the visible pixels, or `undefined` when there are none. */
export function shapeOf(frame: Bitmap): Shape | undefined {
  const pixels = packedPixels(frame), { width } = frame;
  let area = 0, left = 0, top = 0;
  for (let i = 0; i < pixels.length; i++) {
    if (!pixels[i]) continue;
    area++;
    left += i % width;
    top += Math.floor(i / width);
  }
  if (!area) return undefined;
  const centre = { x: left / area, y: top / area }, moments = [area, 0, 0, 0, 0, 0, 0, 0];
  for (let i = 0; i < pixels.length; i++) {
    if (!pixels[i]) continue;
    const x = i % width - centre.x, y = Math.floor(i / width) - centre.y;
    moments[1] += x * x;
    moments[2] += x * y;
    moments[3] += y * y;
    moments[4] += x * x * x;
    moments[5] += x * x * y;
    moments[6] += x * y * y;
    moments[7] += y * y * y;
  }
  return { centre, moments };
}
