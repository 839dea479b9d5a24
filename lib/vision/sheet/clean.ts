// Image models dress a sheet up: a checkerboard, panels, ruled lines, an emblem. These are painted
// over before the figures are looked for, since they join them or lie on them.

import { type Bitmap, createBitmap, packedPixels } from "../../image/bitmap.ts";
import { crop, longerSide, paste } from "../../image/geometry.ts";
import { type Mask, type Region, regionsOf } from "../../image/mask.ts";
import { shrink } from "../../image/resize.ts";
import { countColors, PALETTE_LIMIT } from "../grid/native.ts";
import { borderColor, hasAlpha } from "../matte/border.ts";
import { hideCheckerboard } from "../matte/checkerboard.ts";
import { roughMasks } from "../matte/rough_mask.ts";
import { areaOf, usualArea } from "./pieces.ts";
import { eraseRules } from "./rules.ts";
import { liftSparkle } from "./sparkle.ts";

/** A sheet on a plain backdrop or on none, and what stands out from that. */
export interface CleanSheet {
  readonly image: Bitmap;
  readonly mask: Mask;
}

/** The share of its box that a panel fills, with its rounded corners. */
const PANEL_FILL = 0.95;
/** The side in pixels under which a box has no room for a figure. */
const SMALLEST_PANEL = 12;
/** A panel's rim, as a share of its shorter side, may be a line or blurred. */
const PANEL_RIM = 0.03;

/** A sheet of more pixels than this is shrunk, as far as its figures stay this long. */
const LARGE = 3_000_000, FIGURE = 280;
/** The longer side at which figures are only counted or measured. */
export const GLANCE = 512;

/** The whole factor by which a sheet can shrink with no loss to art of the usual sizes. */
export function shrinkFactor(sheet: Bitmap): number {
  if (sheet.width * sheet.height <= LARGE || countColors([sheet], PALETTE_LIMIT) <= PALETTE_LIMIT) {
    return 1;
  }
  const factor = Math.ceil(longerSide(sheet) / GLANCE);
  const pieces = regionsOf(cleanSheet(shrink(sheet, factor)).mask), usual = usualArea(pieces);
  const { width = 0, height = 0 } = pieces.find((piece) => areaOf(piece) === usual) ?? {};
  // Figures that touch are one long piece.
  const length = Math.min(Math.max(width, height), 2 * width, 2 * height);
  return Math.max(1, Math.floor(factor * length / FIGURE));
}

/** A copy of a sheet without what is drawn behind and over its figures. */
export function cleanSheet(source: Bitmap): CleanSheet {
  const copy = { width: source.width, height: source.height, data: source.data.slice() };
  if (!hasAlpha(copy)) liftSparkle(copy);
  let image = withoutBoard(copy), masks = roughMasks(image);
  const plain = onePanel(image, masks.unlike);
  if (plain) masks = roughMasks(image = plain);
  // A line along the border hides a checkerboard.
  if (eraseRules(image, masks.unlike)) {
    masks = roughMasks(image = withoutBoard(image));
  }
  return { image, mask: masks.mask };
}

/** A sheet with transparency for its checkerboard. On a flat grey, grey paint would pass for gaps. */
function withoutBoard(image: Bitmap): Bitmap {
  const board = hideCheckerboard(image);
  if (!board) return image;
  const pixels = packedPixels(board.frame);
  for (let i = 0; i < pixels.length; i++) if (board.shown[i]) pixels[i] = 0;
  return board.frame;
}

/** If the figures stand on panels of one colour, the sheet with that colour between them too. */
function onePanel(image: Bitmap, mask: Mask): Bitmap | undefined {
  const regions = regionsOf(mask);
  const large = regions.filter(({ pixels }) => 4 * pixels.length > regions[0].pixels.length);
  const isPanel = ({ pixels, width, height }: Region): boolean =>
    Math.min(width, height) >= SMALLEST_PANEL && pixels.length >= PANEL_FILL * width * height;
  if (!large.every(isPanel)) return;
  const panels = large.map(({ x, y, width, height }) => {
    const rim = Math.ceil(PANEL_RIM * Math.min(width, height));
    const box = { x: x + rim, y: y + rim, width: width - 2 * rim, height: height - 2 * rim };
    const shown = crop(image, box);
    return { box, shown: hideCheckerboard(shown)?.frame ?? shown };
  });
  const colors = panels.map(({ shown }) => borderColor(shown));
  // A crate or a block of stone fills its box too, but has no room around what is on it.
  if (!colors[0] || colors.includes(undefined) || !panels.every(({ shown }) => isRoomy(shown))) {
    return;
  }
  const plain = createBitmap(image.width, image.height, colors[0]);
  for (const { box, shown } of panels) paste(plain, shown, box);
  return plain;
}

function isRoomy(panel: Bitmap): boolean {
  const { data } = roughMasks(panel).mask;
  return 2 * data.reduce((total, one) => total + one, 0) < data.length;
}
