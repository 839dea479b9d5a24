import { InputError } from "../../base/errors.ts";
import { showable } from "../../base/showable.ts";
import { type Bitmap, colorsOf, hardenAlpha } from "../../image/bitmap.ts";
import type { Rgb } from "../../image/color.ts";
import { boundsOf, crop } from "../../image/geometry.ts";

/** A sprite at its native size, trimmed, with hard alpha. */
export interface Sprite {
  readonly kind: "sprite";
  readonly image: Bitmap;
  /** Its colours, commonest first. */
  readonly palette: readonly Rgb[];
  /** What was done to the file to get here. */
  readonly notes: readonly string[];
}

/** Makes a sprite of an image at native size. `name` is for the error message. */
export function toSprite(source: Bitmap, name = "The sprite", notes: string[] = []): Sprite {
  const hard = hardenAlpha(source);
  const box = boundsOf(hard);
  if (!box) throw new InputError(`${name} is fully transparent. Export it with its layers shown.`);
  const image = crop(hard, box);
  return showable({ kind: "sprite", image, palette: colorsOf(image), notes });
}
