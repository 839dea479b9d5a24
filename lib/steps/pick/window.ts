// Most of a wide frame is backdrop, so only the part that holds the subject is read at full size.

import { clamp } from "../../base/numbers.ts";
import type { Bitmap, Box } from "../../image/bitmap.ts";
import { boundsOf, longerSide, unionOf } from "../../image/geometry.ts";
import { insideLetterbox } from "../../vision/matte/letterbox.ts";
import type { Clip } from "../motion/mod.ts";

/** The backdrop that stays around the subject, as a share of its longer side. It is keyed by that. */
const MARGIN = 0.15;
/** A square of up to this side is read whole: a model's is, and its grid may fill it. */
const SMALL_SQUARE = 1280;
/** Smaller frames cost little, and may be art at its own size. */
const SMALL = 512;
/** A window starts and ends on multiples of this, as a codec's samples of colour do. */
const BLOCK = 4;

/** The part of a clip's frames that holds its subject throughout, if they are not read whole. */
export function windowOn(
  { width, height, start }: Clip,
  cutouts: readonly Bitmap[],
): Box | undefined {
  if (start || Math.max(width, height) <= (width === height ? SMALL_SQUARE : SMALL)) {
    return undefined;
  }
  const all = unionOf(cutouts.map(boundsOf))!, scale = width / cutouts[0].width;
  const margin = 2 + MARGIN * longerSide(all);
  const at = (place: number, limit: number): number =>
    clamp(BLOCK * Math.round(place * scale / BLOCK), 0, limit);
  const x = at(all.x - margin, width), y = at(all.y - margin, height);
  const right = at(all.x + all.width + margin, width),
    bottom = at(all.y + all.height + margin, height);
  return { x, y, width: right - x, height: bottom - y };
}

/** A clip's picture without its black bars, in the pixels of a window that was scaled by `zoom`. */
export function pictureAround({ width, previews: [first] }: Clip, window: Box, zoom: number): Box {
  const picture = insideLetterbox(first), scale = width / first.width;
  return {
    x: zoom * (picture.x * scale - window.x),
    y: zoom * (picture.y * scale - window.y),
    width: zoom * picture.width * scale,
    height: zoom * picture.height * scale,
  };
}
