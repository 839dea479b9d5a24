/** Steadies a subject by tracking its trunk, which swinging limbs and weapons do not move. */
import { clamp, median, minBy } from "../../base/numbers.ts";
import type { Bitmap, Point } from "../../image/bitmap.ts";
import { boundsOf, crop } from "../../image/geometry.ts";
import { distanceTransform } from "../../image/mask.ts";
import type { Layout } from "../../vision/grid/layout.ts";
import type { PickOptions } from "./mod.ts";

/** Parts thinner than this share of the thickest are limbs, weapons or tails. */
const TRUNK_THICKNESS = 0.45;
/** How many of the trunk's pixels are matched from frame to frame. */
const MAX_SAMPLES = 500;
/** The cap on a pixel's difference, summed over RGB, so that a limb in front weighs little. */
const MAX_DIFFERENCE = 120;
/** The difference added to each sample per radius from the centroid. It places a flat-coloured body. */
const CENTROID_PULL = 4;
/** The factors between which a frame is rescaled. */
const ZOOM = { least: 0.5, most: 2 };

/** The thick part of a subject, with its centroid, in the frame's pixels. */
interface Trunk extends Point {
  readonly frame: Bitmap;
  /** Half its thickness. */
  readonly radius: number;
  /** The line that the feet below it stand on. */
  readonly floor: number;
  /** From the floor to the top of the head, whatever is raised above that. */
  readonly height: number;
  /** Some of its pixels, as indices into the frame. */
  readonly samples: readonly number[];
}

/**
 * Moves the grid with the subject in each frame, so that the foot line and the trunk stand still on
 * it. No pixel is resampled. `frames` say where that is, and the result lays the grid on them or on
 * any other frame of the clip. `standing` is a frame that shows the subject at its true size.
 */
export function stabilizer(
  frames: readonly Bitmap[],
  grid: Layout,
  how: PickOptions["stabilize"],
  standing?: Bitmap,
): (frame: Bitmap) => Layout {
  const trunks = how === "none" ? [] : frames.map(trunkOf);
  const seen = trunks.filter((trunk) => trunk !== undefined);
  if (!seen.length) return () => grid;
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

/** Finds the trunk in a frame whose alpha marks the subject, if there is a subject. */
function trunkOf(frame: Bitmap): Trunk | undefined {
  const box = boundsOf(frame);
  if (!box) return undefined;
  const { width } = box;
  const depths = distanceTransform(crop(frame, box));
  const radius = depths.reduce((a, b) => Math.max(a, b));
  const pixels: number[] = [];
  const total = { x: 0, y: 0 };
  let top = box.height;
  let left = width;
  let right = 0;
  depths.forEach((depth, i) => {
    if (depth < TRUNK_THICKNESS * radius) return;
    const x = i % width;
    const y = Math.floor(i / width);
    total.x += x;
    total.y += y;
    top = Math.min(top, y + 1 - depth);
    left = Math.min(left, x - depth);
    right = Math.max(right, x + depth);
    pixels.push((box.y + y) * frame.width + box.x + x);
  });
  const sole = depths.findLastIndex((depth, i) =>
    depth > 0 && i % width >= left - radius && i % width <= right + radius
  );
  const floor = box.y + Math.floor(sole / width) + 1;
  const every = Math.ceil(pixels.length / MAX_SAMPLES);
  return {
    frame,
    x: box.x + total.x / pixels.length,
    y: box.y + total.y / pixels.length,
    radius,
    floor,
    height: Math.max(1, floor - (box.y + top)),
    samples: pixels.filter((_, i) => i % every === 0),
  };
}

/** Where `template`, enlarged by `zoom`, best matches the frame of `trunk`: coarse to fine. */
function matchTemplate(template: Trunk, trunk: Trunk, zoom: number): Point {
  let best = {
    x: template.x + Math.round(trunk.x - template.x),
    y: template.y + Math.round(trunk.y - template.y),
  };
  let lowestCost = matchCost(template, trunk, zoom, best);
  const coarsest = Math.ceil(trunk.radius / 10);
  for (let step = coarsest; step; step >>= 1) {
    const from = best;
    const reach = step === coarsest ? 5 : 2;
    for (let dy = -reach; dy <= reach; dy++) {
      for (let dx = -reach; dx <= reach; dx++) {
        const at = { x: from.x + dx * step, y: from.y + dy * step };
        const cost = matchCost(template, trunk, zoom, at);
        if (cost >= lowestCost) continue;
        lowestCost = cost;
        best = at;
      }
    }
  }
  return best;
}

function matchCost(template: Trunk, trunk: Trunk, zoom: number, at: Point): number {
  const { width, height, data } = trunk.frame;
  const source = template.frame;
  const offCentre = Math.hypot(at.x - trunk.x, at.y - trunk.y) / trunk.radius;
  let total = offCentre * template.samples.length * CENTROID_PULL;
  for (const sample of template.samples) {
    const x = Math.round(at.x + (sample % source.width - template.x) * zoom);
    const y = Math.round(at.y + (Math.floor(sample / source.width) - template.y) * zoom);
    const i = (y * width + x) * 4;
    const onSubject = x >= 0 && y >= 0 && x < width && y < height && data[i + 3];
    let difference = onSubject ? 0 : MAX_DIFFERENCE;
    for (let c = 0; onSubject && c < 3; c++) {
      difference += Math.abs(data[i + c] - source.data[sample * 4 + c]);
    }
    total += Math.min(MAX_DIFFERENCE, difference);
  }
  return total;
}
