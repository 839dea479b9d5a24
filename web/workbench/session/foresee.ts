import { range } from "../../../lib/base/numbers.ts";
import type { ViewerData } from "../../../lib/display/viewer/data.ts";
import type { Drafts } from "../../../lib/display/workbench/drafts.ts";
import type { Action } from "../../../lib/display/workbench/protocol.ts";
import { eventsAfter } from "../../../lib/image/reel.ts";
import type { EditInput } from "../../../lib/steps/edit/mod.ts";

/**
 * The frames in the order that an edit will give them. The next edit counts frames as they are
 * after this one, so a quick second key press must not wait for the server to know their number.
 */
export function rearranged(animation: ViewerData, edit: EditInput): ViewerData {
  if (!edit.order && !edit.drop) return animation;
  const { frames, durations, pivots, events, suggested, boxes, offsets, points, overlays } =
    animation;
  const dropped = numbersIn(edit.drop) ?? [];
  const order = (numbersIn(edit.order) ?? range(0, frames.length))
    .filter((frame) => frame < frames.length && !dropped.includes(frame));
  if (!order.length) return animation;
  return {
    ...animation,
    frames: order.map((frame) => frames[frame]),
    durations: order.map((frame) => durations[frame]),
    pivots: order.map((frame) => pivots[frame]),
    events: eventsAfter(events, order),
    suggested: eventsAfter(suggested, order),
    boxes: order.map((frame) => boxes[frame]),
    offsets: offsets && order.map((frame) => offsets[frame]),
    points: points && order.map((frame) => points[frame]),
    overlays: overlays?.map((layer) => ({
      ...layer,
      frames: order.map((frame) => layer.frames[frame]),
    })),
  };
}

/** The page writes lists as arrays of numbers, though an edit allows other forms. */
function numbersIn(list: unknown): number[] | undefined {
  return Array.isArray(list) ? list : undefined;
}

/** The drafts as they will be once an action is saved. */
export function redrafted(drafts: Drafts, action: Action): Drafts {
  if (action.type !== "draft") return drafts;
  return Object.fromEntries(
    Object.entries({ ...drafts, ...action.drafts }).filter(([, one]) => one),
  );
}
