// Lays a repainted picture over the one that it was painted on.

import { minBy, range } from "../../base/numbers.ts";
import { type Bitmap, packedPixels, type Point } from "../../image/bitmap.ts";
import { boundsOf } from "../../image/geometry.ts";

/** Where one picture lies on another, and how alike they are there. */
export interface Overlay extends Point {
  /** The pixels that both cover, as a share of those that either does. */
  readonly overlap: number;
  /** The pixels that are equal, as the same share. */
  readonly sameness: number;
}

/** Pixels by which a repainting may reach out on one side while it is cut back on the other. */
const SLACK = 3;
/** No more pixels than this are compared at each place that is tried. */
const SAMPLE = 1500;

/** Where the corner of `painted` lies on `original`. Equal colours count most, and then the outline. */
export function overlayOn(original: Bitmap, painted: Bitmap): Overlay {
  const [under, over] = [original, painted].map(packedPixels);
  const [a, b] = [original, painted].map((image) =>
    boundsOf(image) ?? { x: 0, y: 0, width: 0, height: 0 }
  );
  const drawn = [...over.keys()].filter((i) => over[i]), area = under.filter(Boolean).length;
  const at = (x: number, y: number, step: number): Overlay => {
    let both = 0, same = 0;
    for (let n = 0; n < drawn.length; n += step) {
      const i = drawn[n], u = i % painted.width + x;
      const word = u >= 0 && u < original.width &&
        under[((i / painted.width | 0) + y) * original.width + u];
      if (word) both += step;
      if (word === over[i]) same += step;
    }
    const either = area + drawn.length - both || 1;
    return { x, y, overlap: both / either, sameness: same / either };
  };
  const between = (start: number, growth: number): number[] =>
    range(start + Math.min(0, growth) - SLACK, start + Math.max(0, growth) + SLACK + 1);
  const tried = between(a.y - b.y, a.height - b.height).flatMap((y) =>
    between(a.x - b.x, a.width - b.width).map((x) => at(x, y, Math.ceil(drawn.length / SAMPLE)))
  );
  const { x, y } = minBy(tried, ({ overlap, sameness }) => -overlap - sameness);
  return at(x, y, 1);
}
