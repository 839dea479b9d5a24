import { range } from "../base/numbers.ts";
import type { FrameEvent, Tag } from "./reel.ts";

/** The frames that a tag shows, in order. A ping-pong that plays once ends where it began. */
export function playOrder({ from, to, direction, loop }: Tag): number[] {
  const forward = range(from, to + 1);
  const out = direction.endsWith("reverse") ? forward.toReversed() : forward;
  if (!direction.startsWith("pingpong")) return out;
  return [...out, ...out.slice(loop ? 1 : 0, -1).reverse()];
}

/** Whether there is just one tag, and it covers all `count` frames. */
export function isOneTag(tags: readonly Tag[], count: number): boolean {
  return tags.length === 1 && tags[0].from === 0 && tags[0].to === count - 1;
}

/** The events of frames that are rearranged. `order` has the earlier index of each new frame. */
export function eventsAfter(events: readonly FrameEvent[], order: readonly number[]): FrameEvent[] {
  return order.flatMap((earlier, frame) =>
    events.filter((event) => event.frame === earlier).map(({ name }) => ({ frame, name }))
  );
}

/** A tag's repeat count in Aseprite, which counts passes in one direction. 0 is for ever. */
export function repeatOf({ direction, loop }: Tag): number {
  if (loop) return 0;
  return direction.startsWith("pingpong") ? 2 : 1;
}
