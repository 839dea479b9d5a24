// What a game needs to know of each frame besides its picture, as every format takes it.
import type { Point } from "../image/bitmap.ts";
import { mapPoints } from "../image/layers.ts";
import { minus } from "../image/points.ts";
import { type FrameBoxes, type FramePoints, moveBoxes, type Reel } from "../image/reel.ts";
import { boxesOf } from "../steps/gameplay/mod.ts";

/** One frame's events, boxes and travel. */
export interface FrameData extends FrameBoxes {
  readonly events: readonly string[];
  readonly offset?: Point;
  readonly points?: FramePoints;
}

/** Each frame's data, with boxes and points counted from `origin`. */
export function gameplayOf(
  reel: Reel & { isOverlay?: boolean },
  origin: Point = { x: 0, y: 0 },
): FrameData[] {
  if (reel.isOverlay) return reel.frames.map(() => ({ events: [] }));
  return boxesOf(reel).map((boxes, i) => ({
    events: (reel.events ?? []).filter(({ frame }) => frame === i).map(({ name }) => name),
    ...moveBoxes(boxes, { x: -origin.x, y: -origin.y }),
    offset: reel.offsets?.[i],
    points: reel.points && mapPoints(reel.points[i], (at) => ({ ...at, ...minus(at, origin) })),
  }));
}
