// Image models dress a sheet up: a checkerboard, panels, ruled lines, an emblem. These are painted
// over before the figures are looked for, since they join them or lie on them.

import { type Bitmap, createBitmap, packColor, packedPixels } from "../../image/bitmap.ts";
import { crop, paste } from "../../image/geometry.ts";
import { type Mask, maskOf, regionsOf } from "../../image/mask.ts";
import { borderColor, hasAlpha } from "../matte/border.ts";
import { hideCheckerboard } from "../matte/checkerboard.ts";
import { roughMask } from "../matte/key_frame.ts";
import { eraseRules } from "./rules.ts";
import { liftSparkle } from "./sparkle.ts";

/** A sheet on a plain backdrop or on none, and what stands out from that. */
export interface CleanSheet {
  readonly image: Bitmap;
  readonly mask: Mask;
}

/** The share of its box that a panel fills, with its rounded corners. */
const PANEL_FILL = 0.95;
/** A panel's rim, as a share of its shorter side, may be a line or blurred. */
const PANEL_RIM = 0.03;

/** A copy of a sheet without what is drawn behind and over its figures. */
export function cleanSheet(source: Bitmap): CleanSheet {
  const copy = { width: source.width, height: source.height, data: source.data.slice() };
  const isCutOut = hasAlpha(source);
  if (!isCutOut) liftSparkle(copy);
  const image = isCutOut ? copy : onePanel(hideCheckerboard(copy)?.frame ?? copy);
  const mask = isCutOut ? maskOf(image) : roughMask(image);
  if (!eraseRules(image, mask)) return { image, mask };
  return { image, mask: isCutOut ? maskOf(image) : roughMask(image) };
}

/** A sheet whose figures stand on panels of one colour, with that colour between them too. */
function onePanel(image: Bitmap): Bitmap {
  const regions = regionsOf(roughMask(image, true));
  const large = regions.filter(({ pixels }) => 4 * pixels.length > regions[0].pixels.length);
  if (large.some(({ pixels, width, height }) => pixels.length < PANEL_FILL * width * height)) {
    return image;
  }
  const panels = large.map(({ x, y, width, height }) => {
    const rim = Math.ceil(PANEL_RIM * Math.min(width, height));
    const box = { x: x + rim, y: y + rim, width: width - 2 * rim, height: height - 2 * rim };
    const shown = crop(image, box);
    return { box, shown: hideCheckerboard(shown)?.frame ?? shown };
  });
  const colors = panels.map(({ shown }) => shown.data.length ? borderColor(shown) : undefined);
  // A crate or a block of stone fills its box too, but has no room around what is on it.
  if (!colors[0] || colors.includes(undefined) || !panels.every(({ shown }) => isRoomy(shown))) {
    return image;
  }
  const plain = createBitmap(image.width, image.height);
  packedPixels(plain).fill(packColor(colors[0]));
  for (const { box, shown } of panels) paste(plain, shown, box);
  return plain;
}

function isRoomy(panel: Bitmap): boolean {
  const { data } = roughMask(panel);
  return 2 * data.reduce((total, one) => total + one, 0) < data.length;
}
