import type { Bitmap } from "../../image/bitmap.ts";
import type { Rgb } from "../../image/color.ts";
import { shrink } from "../../image/resize.ts";
import { cutOut, cutOutFrame } from "../../vision/backdrop/cut_out.ts";
import { collapse } from "../../vision/cells/collapse.ts";
import type { PaletteRule } from "../../vision/cells/palette.ts";
import type { Layout } from "../../vision/grid/layout.ts";

/** Cells larger than this, such as Krea's, cost time and tell no more. */
const ENOUGH_CELL = 8;

/** Keys and collapses pictures from a model that a square grid of `side` cells fills exactly. */
export function collapsePlates(
  plates: readonly Bitmap[],
  side: number,
  rule: PaletteRule,
  sprite?: Bitmap,
): Bitmap[] {
  const small = plates.map((plate) => reduce(plate, side));
  const cutouts = cutOut(small, { colors: rule.free ? undefined : rule.fixed });
  return collapse(cutouts, small.map((plate) => filling(plate, side)), rule, sprite);
}

/** The same for one picture by itself. `colors` help the keying, if the subject's are known. */
export function collapsePlate(
  plate: Bitmap,
  side: number,
  { palette, colors, sprite }: {
    palette: readonly Rgb[];
    colors?: readonly Rgb[];
    sprite?: Bitmap;
  },
): Bitmap {
  const cutout = cutOutFrame(reduce(plate, side), { colors });
  return collapse([cutout], [filling(cutout, side)], { fixed: palette, free: 0 }, sprite)[0];
}

function reduce(plate: Bitmap, side: number): Bitmap {
  return shrink(plate, Math.ceil(plate.width / side / ENOUGH_CELL));
}

function filling({ width }: Bitmap, side: number): Layout {
  return { x: 0, y: 0, width: side, height: side, cell: width / side };
}
