import { minBy } from "../../base/numbers.ts";
import type { Bitmap, Box } from "../../image/bitmap.ts";
import { boundsOf, crop } from "../../image/geometry.ts";
import { asShown } from "../../image/layers.ts";
import type { FrameBoxes, Reel } from "../../image/reel.ts";
import { bodyOf } from "../faults/body.ts";
import { reachOf } from "./events.ts";

/** The share of the body's width that strikes when no weapon does, as in a bite or a headbutt. */
const FRONT = 0.25;

/** Every frame's boxes: those that a person set, and measured ones for the rest. */
export function boxesOf(reel: Reel): FrameBoxes[] {
  const { frames, events = [], boxes } = reel, armed = { ...reel, frames: asShown(reel) };
  return frames.map((frame, i) => {
    const body = boxes?.[i]?.body ?? bodyOf([frame])?.box;
    const hits = events.some((event) => event.frame === i && event.name === "hit");
    const hit = boxes?.[i]?.hit ?? (hits && body ? strikeOf(armed, i, body) : undefined);
    return { ...body && { body }, ...hit && { hit } };
  });
}

/** What lies ahead of the body, on the side that the frame reaches out to. */
function strikeOf(reel: Reel, index: number, body: Box): Box | undefined {
  const frame = reel.frames[index];
  const front = Math.ceil(body.width * FRONT);
  const from = body.x + body.width - front;
  const left = boundsBetween(frame, 0, body.x + front);
  const right = boundsBetween(frame, from, frame.width);
  const reach = reachOf(reel)[index];
  if (reach.left !== reach.right) return reach.left > reach.right ? left : right;
  return minBy([right, left], (box) => -(box?.width ?? 0));
}

function boundsBetween(frame: Bitmap, from: number, to: number): Box | undefined {
  if (to <= from) return undefined;
  const box = boundsOf(crop(frame, { x: from, y: 0, width: to - from, height: frame.height }));
  return box && { ...box, x: box.x + from };
}
