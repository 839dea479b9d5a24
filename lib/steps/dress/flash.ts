// A body that is hit or explodes lights up in a flat colour. What it wears and holds does so too.

import { type Bitmap, colorsOf, packedPixels } from "../../image/bitmap.ts";
import { minBy } from "../../base/numbers.ts";
import type { Glow } from "../../puppet/render/effects.ts";

/** A flash has a core, a rim, and at most one more colour, as for an artist's eyes. */
const MOST_COLORS = 3;
/** The share of the sprite's area that a flash has. The last drops of a melting body are as plain. */
const LEAST_AREA = 0.5;

/** The colours of a frame that shows `sprite` lit up, if it does. */
export function flashIn(frame: Bitmap, sprite: Bitmap): Glow | undefined {
  const { length } = colorsOf(frame), words = packedPixels(frame), { width } = frame;
  if (!length || length > MOST_COLORS || colorsOf(sprite).length <= 2 * length) return;
  const drawn = [...words.keys()].filter((i) => words[i]);
  if (drawn.length < LEAST_AREA * packedPixels(sprite).filter(Boolean).length) return;
  const commonest = (pixels: number[]): number =>
    minBy([...Map.groupBy(pixels, (i) => words[i])], ([, all]) => -all.length)[0];
  const rim = drawn.filter((i) => [1, -1, width, -width].some((step) => !words[i + step]));
  return { core: commonest(drawn), edge: commonest(rim) };
}
