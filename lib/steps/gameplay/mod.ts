import { boundsOf } from "../../image/geometry.ts";
import type { FrameBoxes, Reel } from "../../image/reel.ts";

/** Every frame's boxes: those that a person set, and measured ones for the rest. */
export function boxesOf({ frames, events = [], boxes }: Reel): FrameBoxes[] {
  return frames.map((frame, i) => {
    const hits = events.some((event) => event.frame === i && event.name === "hit");
    return { body: boundsOf(frame), ...hits && { hit: boundsOf(frame) }, ...boxes?.[i] };
  });
}
