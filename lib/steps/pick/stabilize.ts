import { clamp, median, minBy } from "../../base/numbers.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import type { PickOptions } from "./mod.ts";
import type { Layout } from "../../vision/grid/layout.ts";
import { locate, type Trunk, trunkOf } from "./trunk.ts";

/**
 * Moves the grid with the subject in each frame, so that the foot line and the trunk stand still on
 * it. No pixel is resampled. `standing` is a frame that shows the subject at its true size.
 */
export function stabilize(
  frames: readonly Bitmap[],
  grid: Layout,
  how: PickOptions["stabilize"],
  standing?: Bitmap,
): Layout[] {
  const trunks = how === "none" ? [] : frames.map(trunkOf);
  const seen = trunks.filter((trunk) => trunk !== undefined);
  if (!seen.length) return frames.map(() => grid);
  const usual = median(seen.map(heightOf)), own = standing && trunkOf(standing);
  const model = minBy(seen, (trunk) => Math.abs(heightOf(trunk) - usual));
  const zoomOf = (trunk: Trunk): number =>
    how === "scale" ? clamp(heightOf(trunk) / (own ? heightOf(own) : usual), 0.5, 2) : 1;
  const across = new Map(
    seen.map((trunk) => [trunk, locate(model, trunk, zoomOf(trunk) / zoomOf(model))]),
  );
  const centre = median([...across.values()]) - grid.x;
  const floor = median(seen.map((trunk) => trunk.floor)) - grid.y;
  return trunks.map((trunk) => {
    if (!trunk) return grid;
    const zoom = zoomOf(trunk), x = across.get(trunk)! - centre * zoom;
    return { ...grid, x, y: trunk.floor - floor * zoom, cell: grid.cell * zoom };
  });
}

function heightOf({ top, floor }: Trunk): number {
  return Math.max(1, floor - top);
}
