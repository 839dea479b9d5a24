import type { Bitmap } from "../../image/bitmap.ts";
import { shrink } from "../../image/resize.ts";
import { cutOut } from "../../vision/backdrop/cut_out.ts";
import { collapse } from "../../vision/cells/collapse.ts";
import type { PaletteRule } from "../../vision/cells/palette.ts";

/** Cells larger than this, such as Krea's, cost time and tell no more. */
const ENOUGH_CELL = 8;

/** Keys and collapses pictures from a model that a square grid of `side` cells fills exactly. */
export function collapsePlates(
  plates: readonly Bitmap[],
  side: number,
  rule: PaletteRule,
  sprite?: Bitmap,
): Bitmap[] {
  const small = plates.map((plate) => shrink(plate, Math.ceil(plate.width / side / ENOUGH_CELL)));
  const layouts = small.map(({ width }) => ({
    x: 0,
    y: 0,
    width: side,
    height: side,
    cell: width / side,
  }));
  return collapse(
    cutOut(small, { colors: rule.free ? undefined : rule.fixed }),
    layouts,
    rule,
    sprite,
  );
}
