import type { Bitmap } from "../../image/bitmap.ts";
import type { Rgb } from "../../image/color.ts";
import { labelCells, paint } from "../../vision/cells/label.ts";
import { latticeOf } from "../../vision/cells/lattice.ts";
import { lockPalette } from "../../vision/cells/palette.ts";
import { sampleMiddles } from "../../vision/cells/sample.ts";
import { toYcc } from "../../vision/cells/ycc.ts";
import { edgeProfiles, phaseOf } from "../../vision/grid/profile.ts";
import { COLORS_BEFORE_LOCK, lockColors } from "./lock_colors.ts";

/** The limits on a still's colours. */
export interface ColorLimits {
  readonly colors?: number;
  readonly palette?: readonly Rgb[];
}

/** The share of a cell that is read. Its rim is blurred with its neighbours. */
const MIDDLE = 0.5;
/** With fewer of its edges in step, a picture has no grid to line up with. */
const IN_STEP = 0.1;

/**
 * Collapses a picture without a backdrop to exactly `width` × `height` opaque pixels. The grid
 * shifts by up to half a cell to lie on the one that was drawn. `usual` is the default of `colors`.
 */
export function collapseOpaque(
  picture: Bitmap,
  { width, height, cell }: { width: number; height: number; cell: number },
  { colors, palette }: ColorLimits,
  usual: number,
): Bitmap {
  const [x, y] = edgeProfiles(picture).map((profile) => phaseOf(profile, cell))
    .map(({ at, agreement }) => agreement > IN_STEP ? at : 0);
  const { color } = sampleMiddles(picture, latticeOf({ x, y, cell, width, height }), MIDDLE);
  const all = new Uint8Array(width * height).fill(1), cells = { width, height, color, solid: all };
  const free = palette ? COLORS_BEFORE_LOCK : colors ?? usual;
  const own = lockPalette([cells], { fixed: [], free }, []);
  const image = paint(labelCells(cells, toYcc(own), all), width, own);
  return palette ? lockColors(image, palette, colors) : image;
}
