import type { Bitmap } from "../../image/bitmap.ts";
import { boundsOf, crop } from "../../image/geometry.ts";

/** Parts thinner than this share of the thickest are limbs, weapons or tails. */
const THICK = 0.45;
const MOST_SAMPLES = 500;
/** Colours further apart than this are simply different, so a limb in front weighs little. */
const UNLIKE = 120;

/** The thick part of a subject, in the frame's pixels. */
export interface Trunk {
  readonly frame: Bitmap;
  readonly x: number;
  readonly y: number;
  /** Half its thickness. */
  readonly radius: number;
  /** The top of the head, whatever is raised above it. */
  readonly top: number;
  /** The line that the feet below it stand on. */
  readonly floor: number;
  /** Some of its pixels, as indices into the frame. */
  readonly samples: readonly number[];
}

/** Finds the trunk in a frame whose alpha marks the subject, if there is a subject. */
export function trunkOf(frame: Bitmap): Trunk | undefined {
  const box = boundsOf(frame);
  if (!box) return undefined;
  const { width, height } = box, depth = depthOf(crop(frame, box));
  const radius = depth.reduce((a, b) => Math.max(a, b)), core: number[] = [];
  let sumX = 0, sumY = 0, top = height, left = width, right = 0;
  depth.forEach((deep, i) => {
    if (deep < THICK * radius) return;
    const x = i % width, y = (i - x) / width;
    sumX += x, sumY += y, top = Math.min(top, y + 1 - deep);
    left = Math.min(left, x - deep), right = Math.max(right, x + deep);
    core.push((box.y + y) * frame.width + box.x + x);
  });
  const foot = depth.findLastIndex((deep, i) =>
    deep > 0 && i % width >= left - radius && i % width <= right + radius
  );
  const stride = Math.ceil(core.length / MOST_SAMPLES);
  return {
    frame,
    x: box.x + sumX / core.length,
    y: box.y + sumY / core.length,
    radius,
    top: box.y + top,
    floor: box.y + Math.floor(foot / width) + 1,
    samples: core.filter((_, i) => i % stride === 0),
  };
}

/** Where the centre of `model` lies across the frame of `trunk`, which is `zoom` times its size. */
export function locate(model: Trunk, trunk: Trunk, zoom: number): number {
  const { width, height, data } = trunk.frame, from = model.frame;
  const cost = (x: number, y: number): number => {
    // The pull towards the trunk's own centre settles bodies of one flat colour.
    let total = Math.hypot(x - trunk.x, y - trunk.y) / trunk.radius * model.samples.length * 4;
    for (const sample of model.samples) {
      const u = Math.round(x + (sample % from.width - model.x) * zoom);
      const v = Math.round(y + (Math.floor(sample / from.width) - model.y) * zoom);
      const i = (v * width + u) * 4, j = sample * 4;
      if (u < 0 || v < 0 || u >= width || v >= height || !data[i + 3]) total += UNLIKE;
      else {
        const apart = Math.abs(data[i] - from.data[j]) + Math.abs(data[i + 1] - from.data[j + 1]) +
          Math.abs(data[i + 2] - from.data[j + 2]);
        total += Math.min(UNLIKE, apart);
      }
    }
    return total;
  };
  let x = model.x + Math.round(trunk.x - model.x), y = model.y + Math.round(trunk.y - model.y);
  let lowest = cost(x, y);
  for (let step = Math.ceil(trunk.radius / 10), around = 5; step; step >>= 1, around = 2) {
    const fromX = x, fromY = y;
    for (let dy = -around; dy <= around; dy++) {
      for (let dx = -around; dx <= around; dx++) {
        const value = cost(fromX + dx * step, fromY + dy * step);
        if (value < lowest) lowest = value, x = fromX + dx * step, y = fromY + dy * step;
      }
    }
  }
  return x;
}

/** Each pixel's distance from the backdrop, by two sweeps. */
function depthOf({ width, height, data }: Bitmap): Float32Array {
  const depth = new Float32Array(width * height).map((_, i) => data[i * 4 + 3] ? Infinity : 0);
  const at = (x: number, y: number): number =>
    x < 0 || y < 0 || x >= width || y >= height ? 0 : depth[y * width + x];
  for (const way of [1, -1]) {
    for (let n = 0; n < depth.length; n++) {
      const i = way > 0 ? n : depth.length - 1 - n, x = i % width, y = (i - x) / width;
      if (!depth[i]) continue;
      const straight = Math.min(at(x - way, y), at(x, y - way));
      const slanted = Math.min(at(x - 1, y - way), at(x + 1, y - way));
      depth[i] = Math.min(depth[i], straight + 1, slanted + Math.SQRT2);
    }
  }
  return depth;
}
