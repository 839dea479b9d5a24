// Image models tend to draw one step twice, or one stride throughout, so that the same leg leads.

import { ascending, mean, median, range } from "../../base/numbers.ts";
import { type Bitmap, packedPixels, unpackColor } from "../../image/bitmap.ts";
import { distance, luma } from "../../image/color.ts";
import { boundsOf, crop, unionOf } from "../../image/geometry.ts";
import { maskOf } from "../../image/mask.ts";
import { footsteps, LEAST_STRIDE } from "../gameplay/events.ts";
import { FEET, keepsItsBody, shapeChange } from "./gait.ts";

/** Steps with less contrast are one drawing. */
const SAME_STEP = 0.4;
/** Feet never pass if they stay this far apart: as a share of their widest, and of the figure's height. */
const APART = { widest: 0.72, height: 0.4 };
/** The lowest share of a figure's height, which holds its legs and swinging hands. */
const LIMBS = 0.45;
/** The RGB distance from which a pixel shows something else, as the far leg does in the near one's place. */
const UNLIKE = 28;

/** Levels of brightness by which the far foot is darker than the near one. */
const SHADE = 12;

/** Whether a loop is a walk or a run in which the legs do not take turns. */
export function sameLegLeads(frames: readonly Bitmap[]): boolean {
  if (frames.length < 4 || !keepsItsBody(frames)) return false;
  const steps = footsteps({ frames, pivots: frames.map(() => ({ x: 0, y: 0 })) });
  return steps.length === 2 && stepContrast(frames) < SAME_STEP &&
      !swapsShade(steps.map((t) => frames[t])) || neverPass(frames);
}

/** Whether the darker foot is ahead in one step and behind in the other. */
function swapsShade(steps: readonly Bitmap[]): boolean {
  const leads = steps.map((frame) => {
    const box = boundsOf(frame)!, height = Math.ceil(FEET * box.height);
    const band = crop(frame, { ...box, y: box.y + box.height - height, height });
    const feet = boundsOf(band)!, width = feet.width >> 1 || 1;
    const [left, right] = [feet.x, feet.x + feet.width - width].map((x) =>
      mean(
        [...packedPixels(crop(band, { ...feet, x, width }))].filter(Boolean).map((word) =>
          luma(...unpackColor(word))
        ),
      )
    );
    return right - left;
  });
  return Math.max(...leads) > SHADE && Math.min(...leads) < -SHADE;
}

/** Whether an upright figure's feet move, but stay apart. */
function neverPass(frames: readonly Bitmap[]): boolean {
  const all = unionOf(frames.map(boundsOf))!, low = Math.ceil(FEET * all.height);
  const feet = frames.map((frame) => {
    const { y, height } = boundsOf(frame)!;
    return crop(frame, { ...all, y: y + height - low, height: low });
  });
  const spreads = feet.map((band) => boundsOf(band)!.width), masks = feet.map(maskOf);
  const least = Math.max(APART.widest * Math.max(...spreads), APART.height * all.height);
  return all.height > 0.9 * all.width && Math.min(...spreads) > least &&
    masks.some((mask) => shapeChange(masks[0], mask) > 2 * LEAST_STRIDE);
}

/**
 * How much a loop's second half differs from its first in the limbs, as a share of how much any two
 * frames do. It is low where both steps are made with the same leg.
 */
function stepContrast(frames: readonly Bitmap[]): number {
  const bounds = frames.map((frame) => boundsOf(frame)!), { x, width } = unionOf(bounds)!;
  const height = Math.round(LIMBS * median(bounds.map((box) => box.height))), count = frames.length;
  const limbs = frames.map((frame, t) =>
    crop(frame, { x, y: bounds[t].y + bounds[t].height - height, width, height })
  );
  const unlike = (t: number, by: number): number => {
    const [a, b] = [t, (t + by) % count].map((k) => packedPixels(limbs[k]));
    // A model draws the same pose a pixel differently each time.
    const isMissing = (from: Uint32Array, to: Uint32Array, i: number): boolean =>
      [0, -1, 1, -width, width].every((step) =>
        !from[i] !== !to[i + step] ||
        distance(unpackColor(from[i]), unpackColor(to[i + step])) > UNLIKE
      );
    return range(0, a.length).filter((i) => isMissing(a, b, i) || isMissing(b, a, i)).length;
  };
  const times = range(0, count), halves = ascending([count >> 1, count + 1 >> 1]);
  const most = Math.max(
    ...times.flatMap((t) => range(1, halves[0] + 1).map((by) => unlike(t, by))),
  );
  return Math.max(...times.map((t) => Math.min(...halves.map((by) => unlike(t, by))))) /
    (most || 1);
}
