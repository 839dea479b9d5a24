import { clamp } from "../../base/numbers.ts";
import { type Bitmap, type Box, createBitmap, packedPixels } from "../../image/bitmap.ts";
import { distance, type Rgb } from "../../image/color.ts";
import { type Backdrop, measureBackdrop } from "./backdrop.ts";
import { advance } from "./edge.ts";
import { clearPockets, findPockets, type Pocket } from "./gaps.ts";
import { isLossless } from "./lossless.ts";
import { findStrays, type Stray } from "./marks.ts";
import { CLEAR, clearOutside, MARGIN, type Matte, matteOf } from "./matte.ts";
import { clearShadows } from "./shadow.ts";

/** One frame keyed alone. What needs the other frames to decide is still opaque, and listed. */
export interface Keyed {
  readonly cutout: Bitmap;
  readonly pockets: Pocket[];
  readonly strays: Stray[];
  /** Whether anything shows outside the corners. */
  readonly subject: boolean;
}

/** Below this size a picture may have one pixel a cell. */
const CELL_SIZED = 160;

/** Keys the part of a frame inside `picture`. `colors` are the subject's, or empty. */
export function keyFrame(
  frame: Bitmap,
  picture: Box,
  colors: readonly Rgb[],
  blurred = false,
): Keyed {
  const backdrop = measureBackdrop(frame, picture, colors);
  const lossless = !blurred && isLossless(frame, picture, backdrop, colors);
  const { vivid, unique, common, tolerance, grain } = judge(backdrop, colors, lossless);
  const matte = matteOf(frame, picture, backdrop, tolerance);
  const side = Math.max(frame.width, frame.height);
  const reach = lossless ? 1 : clamp(Math.round(side / 64), 1, 8);
  const rule = {
    reach,
    depth: lossless ? 0 : vivid ? 8 * reach : 2 * reach,
    overRidges: unique,
    solid: side < CELL_SIZED ? colors : [],
  };
  const outside = advance(matte, clearOutside(matte), CLEAR, rule);
  if (!lossless) advance(matte, clearShadows(matte, { vivid, reach, colors }), CLEAR, rule);
  if (unique) clearPockets(matte, rule);
  const pockets = findPockets(matte, outside, rule, common);
  const { strays, subject } = findStrays(
    matte,
    lossless ? 0 : Math.max(1.25 * tolerance, 2 * grain),
  );
  return { cutout: apply(matte), pockets, strays: lossless ? [] : strays, subject };
}

/** How boldly a backdrop can be keyed. It is `unique` when the subject cannot have its colour. */
function judge(
  { color, noise }: Backdrop,
  colors: readonly Rgb[],
  lossless: boolean,
): { vivid: boolean; unique: boolean; common: boolean; tolerance: number; grain: number } {
  const high = Math.max(...color), low = Math.min(...color), vivid = high - low > 90;
  const nearest = colors.reduce((least, own) => Math.min(least, distance(own, color)), Infinity);
  // Eyes and highlights are white, and outlines black; other colours seldom match by chance.
  const common = low > 215 || high < 45;
  if (lossless) {
    return { vivid, common, unique: colors.length ? nearest > 0 : !common, tolerance: 0, grain: 0 };
  }
  const grain = 13 + 3 * noise;
  const bold = colors.length ? Math.min(0.4 * nearest, vivid ? 100 : 24) : vivid ? 48 : 0;
  const unique = vivid || colors.length > 0 && nearest > 45;
  return { vivid, common, unique, tolerance: Math.max(grain, bold), grain };
}

function apply({ frame, state, x, y, width, height }: Matte): Bitmap {
  const cutout = createBitmap(frame.width, frame.height), { data } = cutout;
  copyClear(packedPixels(frame), packedPixels(cutout));
  for (let row = 1; row < height - 1; row++) {
    let at = 4 * ((y + row) * frame.width + x) + 3;
    for (let i = row * width, end = i + width; i < end; i++, at += 4) {
      if (state[i] !== CLEAR && state[i] !== MARGIN) data[at] = 255;
    }
  }
  return cutout;
}

function copyClear(from: Uint32Array, to: Uint32Array): void {
  for (let i = 0; i < to.length; i++) to[i] = from[i] & 0xffffff;
}
