/** Steadies a subject by moving the grid with it, so that no pixel is resampled. */
import { clamp, median, minBy } from "../../base/numbers.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import { exactGrid } from "../grid/exact_grid.ts";
import type { Layout } from "../grid/layout.ts";
import type { Cycle } from "./cycle.ts";
import { actionDrift, loopDrift, type Path, plantedDrift, staysPlanted } from "./drift.ts";
import { matchTemplate, type Trunk, trunkOf } from "./trunk.ts";

/** The factors between which a frame is rescaled. */
const ZOOM = { least: 0.5, most: 2 };

/** What is steadied: nothing, slow travel, the feet and trunk, or the height too. */
type Steadying = "none" | "drift" | "pos" | "scale";

/** What a subject is steadied by. All of it is cut out. */
interface Sample {
  /** The chosen frames, and their places in the clip. */
  readonly frames: readonly Bitmap[];
  readonly indices: readonly number[];
  readonly previews: readonly Bitmap[];
  /** A frame's pixels for each of a preview's. */
  readonly scale: number;
  readonly cycle: Cycle;
  /** A frame that shows the subject at its true size. */
  readonly standing?: Bitmap;
}

/** Lays the grid on any frame of the clip, given with its index, so that the subject is steady. */
export function stabilizer(
  { frames, indices, previews, scale, cycle, standing }: Sample,
  grid: Layout,
  stabilize: Steadying,
): (frame: Bitmap, index: number) => Layout {
  if (stabilize === "none") return () => grid;
  const seen = frames.flatMap((frame, i) => {
    const trunk = trunkOf(frame);
    return trunk ? [{ ...trunk, index: indices[i] }] : [];
  });
  if (!seen.length) return () => grid;
  const inOrder = seen.toSorted((a, b) => a.index - b.index);
  if (stabilize === "drift") {
    const repeats = cycle.finding === "loop" && cycle.end < previews.length;
    return along(repeats ? loopDrift(previews, cycle, scale) : actionDrift(inOrder), grid, frames);
  }
  return stabilize === "pos" && staysPlanted(inOrder, grid.cell, cycle.finding)
    ? along(plantedDrift(inOrder, grid.cell), grid, frames)
    : followTrunk(seen, grid, stabilize, standing);
}

/** Moves the grid along a path: by whole cells if the frames are exact pixel art on it. */
function along(
  path: Path,
  grid: Layout,
  frames: readonly Bitmap[],
): (frame: Bitmap, index: number) => Layout {
  const exact = grid.cell === 1 || exactGrid(frames)?.cell === grid.cell;
  const snap = (by: number): number => exact ? Math.round(by / grid.cell) * grid.cell : by;
  return (_, index) => {
    const { x, y } = path(index);
    return { ...grid, x: grid.x + snap(x), y: grid.y + snap(y) };
  };
}

/**
 * Lays the grid so that the foot line and the trunk stand still on it. `seen` say where that is.
 * `standing` is a frame that shows the subject at its true size.
 */
function followTrunk(
  seen: readonly Trunk[],
  grid: Layout,
  how: Steadying,
  standing?: Bitmap,
): (frame: Bitmap) => Layout {
  const usualHeight = median(seen.map(({ height }) => height));
  const trueHeight = (standing && trunkOf(standing))?.height ?? usualHeight;
  const template = minBy(seen, ({ height }) => Math.abs(height - usualHeight));
  const zoomOf = ({ height }: Trunk): number =>
    how === "scale" ? clamp(height / trueHeight, ZOOM.least, ZOOM.most) : 1;
  const centreOf = (trunk: Trunk): number =>
    matchTemplate(template, trunk, zoomOf(trunk) / zoomOf(template)).x;
  const centres = seen.map(centreOf);
  const centre = median(centres) - grid.x;
  const floor = median(seen.map((trunk) => trunk.floor)) - grid.y;
  const layoutAt = (trunk: Trunk, x: number): Layout => {
    const zoom = zoomOf(trunk);
    return { ...grid, x: x - centre * zoom, y: trunk.floor - floor * zoom, cell: grid.cell * zoom };
  };
  const layouts = new WeakMap(seen.map((trunk, i) => [trunk.frame, layoutAt(trunk, centres[i])]));
  return (frame) => {
    if (!layouts.has(frame)) {
      const trunk = trunkOf(frame);
      layouts.set(frame, trunk ? layoutAt(trunk, centreOf(trunk)) : grid);
    }
    return layouts.get(frame)!;
  };
}
