// A body that is hit or explodes lights up in a flat colour. What it wears and holds does so too.

import { type Bitmap, colorsOf, packedPixels } from "../../image/bitmap.ts";
import { commonestColor } from "../../puppet/autorig/shape.ts";
import { createLayer, isOnRim, pixelsWhere } from "../../puppet/layer.ts";
import type { Glow } from "../../puppet/render/effects.ts";

/** A flash has a core, a rim, and at most one more colour, as for an artist's eyes. */
const MOST_COLORS = 3;
/** The share of the sprite's area that a flash has. The last drops of a melting body are as plain. */
const LEAST_AREA = 0.5;

/** The colours of a frame that shows `sprite` lit up, if it does. */
export function flashIn(frame: Bitmap, sprite: Bitmap): Glow | undefined {
  const { length } = colorsOf(frame);
  if (!length || length > MOST_COLORS || colorsOf(sprite).length <= 2 * length) return;
  const layer = { ...createLayer(frame.width, frame.height), colors: packedPixels(frame) };
  const drawn = pixelsWhere(layer);
  if (drawn.length < LEAST_AREA * packedPixels(sprite).filter(Boolean).length) return;
  const rim = drawn.filter((i) => isOnRim(layer, i));
  return { core: commonestColor(layer, drawn), edge: commonestColor(layer, rim) };
}
