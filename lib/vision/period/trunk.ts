/** Finds and matches a subject's trunk, which swinging limbs and weapons do not move. */
import { quantile, range } from "../../base/numbers.ts";
import type { Bitmap, Point } from "../../image/bitmap.ts";
import { boundsOf, crop } from "../../image/geometry.ts";
import { distanceTransform } from "../../image/mask.ts";

/** Parts thinner than this share of the thickest are limbs, weapons or tails. */
const TRUNK_THICKNESS = 0.45;
/** How many of the trunk's pixels are matched from frame to frame. */
const MAX_SAMPLES = 500;
/** The cap on a pixel's difference, summed over RGB, so that a limb in front weighs little. */
const MAX_DIFFERENCE = 120;
/** The difference added to each sample per radius from the centroid. It places a flat-coloured body. */
const CENTROID_PULL = 4;
/** The lowest share of a subject is its soles: two rows of a 32 px sprite. */
const SOLE_SHARE = 0.06;
/** The same for its feet, with the ankles. */
const FEET_SHARE = 0.14;

/** The thick part of a subject, with its centroid, in the frame's pixels. */
export interface Trunk extends Point {
  readonly frame: Bitmap;
  /** Half its thickness. */
  readonly radius: number;
  /** The line that the feet below it stand on. */
  readonly floor: number;
  /** Where they touch that line, from side to side. */
  readonly soles: { readonly left: number; readonly right: number };
  /** From the floor to the top of the head, whatever is raised above that. */
  readonly height: number;
  /** Some of its pixels, as indices into the frame. */
  readonly samples: readonly number[];
}

/** Finds the trunk in a frame whose alpha marks the subject, if there is a subject. */
export function trunkOf(frame: Bitmap): Trunk | undefined {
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
  const isBelowTrunk = (i: number): boolean =>
    depths[i] > 0 && i % width >= left - radius && i % width <= right + radius;
  const rows = Math.floor(depths.findLastIndex((_, i) => isBelowTrunk(i)) / width) + 1;
  const floor = box.y + rows;
  const soles = range(Math.floor((1 - SOLE_SHARE) * rows) * width, rows * width)
    .filter(isBelowTrunk).map((i) => box.x + i % width);
  const every = Math.ceil(pixels.length / MAX_SAMPLES);
  return {
    frame,
    x: box.x + total.x / pixels.length,
    y: box.y + total.y / pixels.length,
    radius,
    floor,
    soles: { left: quantile(soles, 0), right: quantile(soles, 1) + 1 },
    height: Math.max(1, floor - (box.y + top)),
    samples: pixels.filter((_, i) => i % every === 0),
  };
}

/** The feet below a trunk, to be matched as a trunk is. */
export function solesOf(trunk: Trunk): Trunk & { breadth: number } {
  const { frame: { width, data }, floor, height } = trunk;
  const pixels = range(Math.max(0, Math.floor(floor - FEET_SHARE * height)) * width, floor * width)
    .filter((i) => data[4 * i + 3]);
  const every = Math.ceil(pixels.length / MAX_SAMPLES) | 1;
  const samples = pixels.filter((_, i) => i % every === 0);
  const [left, right] = [0, 1].map((share) => quantile(pixels.map((i) => i % width), share));
  return { ...trunk, x: (left + right) / 2, y: floor, samples, breadth: right - left };
}

/**
 * Where `template`, enlarged by `zoom`, best matches the frame of `trunk`: coarse to fine. `cost`
 * is the mean difference there, summed over RGB.
 */
export function matchTemplate(
  template: Trunk,
  trunk: Trunk,
  zoom: number,
): Point & { cost: number } {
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
        const cost = matchCost(template, trunk, zoom, at, lowestCost);
        if (cost >= lowestCost) continue;
        lowestCost = cost;
        best = at;
      }
    }
  }
  return { ...best, cost: lowestCost / template.samples.length };
}

function matchCost(
  template: Trunk,
  trunk: Trunk,
  zoom: number,
  at: Point,
  limit = Infinity,
): number {
  const { width, height, data } = trunk.frame;
  const source = template.frame;
  const offCentre = Math.hypot(at.x - trunk.x, at.y - trunk.y) / trunk.radius;
  let total = offCentre * template.samples.length * CENTROID_PULL;
  for (const sample of template.samples) {
    if (total >= limit) break;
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
