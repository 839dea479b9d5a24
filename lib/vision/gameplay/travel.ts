import { clamp, median } from "../../base/numbers.ts";
import type { Bitmap, Point } from "../../image/bitmap.ts";
import { boundsOf, crop } from "../../image/geometry.ts";
import { moveArt } from "../../image/layers.ts";
import { minus } from "../../image/points.ts";
import type { Reel } from "../../image/reel.ts";
import { type Body, bodyOf } from "../faults/body.ts";
import { FEET, keepsItsBody, spanOf } from "../faults/gait.ts";

/** In body heights. Artists' runs bounce by up to 0.2, and the puppet's jump rises by 0.4. */
const LEAST_RISE = 0.25;
/** In body heights. A walk sways by up to 0.1. */
const LEAST_LUNGE = 0.15;

/**
 * Moves each frame's body to where the first frame has it, and gives the way back as `offsets`. No
 * pixel is lost, so a frame drawn at its offset is the original. Without travel, nothing changes.
 */
export function takeOutTravel<T extends Reel>(reel: T): T {
  const { frames, pivots } = reel;
  if (!keepsItsBody(frames)) return reel;
  const bodies = frames.map((frame) => bodyOf([frame])!);
  const size = median(bodies.map(({ box }) => box.height));
  const centres = bodies.map(({ centre }, i) => centre - pivots[i].x);
  const feet = bodies.map(({ foot }, i) => foot - pivots[i].y);
  const heads = bodies.map(({ box }, i) => box.y - pivots[i].y);
  // Feet that lift under a still head are a kick or a wingbeat.
  const rises = Math.min(spanOf(feet), spanOf(heads)) >= LEAST_RISE * size;
  // A body has gone as far as both its trunk and its feet have. A trunk alone only leans.
  const stances = frames.map((frame, i) => stanceOf(frame, bodies[i]) - pivots[i].x);
  const ways = centres.map((centre, i) =>
    median([0, centre - centres[0], stances[i] - stances[0]])
  );
  const lunges = spanOf(ways) >= LEAST_LUNGE * size;
  if (!rises && !lunges) return reel;

  const offsets = frames.map((frame, i): Point => {
    const { x, y, width, height } = boundsOf(frame)!;
    const across = lunges ? Math.round(ways[i]) : 0;
    const down = rises ? feet[i] - feet[0] : 0;
    return {
      x: clamp(across, x + width - frame.width, x) || 0,
      y: clamp(Math.round(down), y + height - frame.height, y) || 0,
    };
  });
  return { ...moveArt(reel, frames[0], (i) => minus({ x: 0, y: 0 }, offsets[i])), offsets };
}

/** The x midway between the feet. */
function stanceOf(frame: Bitmap, { box, foot, centre }: Body): number {
  const height = Math.ceil(box.height * FEET);
  const feet = boundsOf(crop(frame, { x: 0, y: foot - height, width: frame.width, height }));
  return feet ? feet.x + feet.width / 2 : centre;
}
