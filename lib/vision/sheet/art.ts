import type { Bitmap } from "../../image/bitmap.ts";
import { gridOfClip, type GridOptions } from "../grid/clip_grid.ts";
import { cutOut } from "../matte/cut_out.ts";
import { collapse } from "../raster/collapse.ts";
import type { PaletteRule } from "../raster/palette.ts";

/** A sheet's registered figures as pixel art, for work that does not go on through the chain. */
export function artOfFigures(
  figures: readonly Bitmap[],
  options: GridOptions,
  rule: PaletteRule,
): Bitmap[] {
  const frames = cutOut(figures, { colors: rule.fixed, ofSheet: true });
  const { grid } = gridOfClip(frames[0], frames, { ...options, ofSheet: true });
  return collapse(frames, frames.map(() => grid), rule, options.sprite);
}
