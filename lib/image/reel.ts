import { minBy, range } from "../base/numbers.ts";
import type { Bitmap, Box, Point } from "./bitmap.ts";

/** Frames with their timing: all that an engine needs. */
export interface Reel {
  /** Equal in size, at one pixel an art pixel. A transparent pixel is all zero. */
  readonly frames: readonly Bitmap[];
  /** Milliseconds that each frame shows. */
  readonly durations: readonly number[];
  /** Each frame's foot point, in pixels from its top left corner. */
  readonly pivots: readonly Point[];
  readonly loop: boolean;
  /** What the game should hear of, in frame order. */
  readonly events?: readonly FrameEvent[];
  /** The named parts of a drawn file that holds several animations. */
  readonly tags?: readonly Tag[];
  /** The travel that was taken out of each frame, in pixels. The game adds it to the position. */
  readonly offsets?: readonly Point[];
  /** The boxes that a person set on each frame. `boxesOf` measures the rest. */
  readonly boxes?: readonly FrameBoxes[];
  /** Each frame's named points, such as `hand`. */
  readonly points?: readonly FramePoints[];
  /** Effects and held things, back to front. */
  readonly layers?: readonly Layer[];
  /** The frames without their baked layers, if they have any. */
  readonly body?: readonly Bitmap[];
  /** For each pixel of the body, the pixel of the sprite that it shows, where the puppet knows. */
  readonly maps?: readonly Bitmap[];
  /** The pixels that a skin had to guess at. */
  readonly unsure?: readonly Bitmap[];
}

/** The pixel that something hangs from, and the degrees clockwise by which an upright thing turns there. */
export interface Socket extends Point {
  readonly angle: number;
}

/** A frame's points by name. One that does not show on the frame is absent. */
export type FramePoints = Readonly<Record<string, Socket>>;

/** Pictures in step with the body. */
export interface Layer {
  readonly name: string;
  readonly frames: readonly Bitmap[];
  readonly behind?: boolean;
  /** Set if the frames do not show it, so that a game can swap or hide it. Otherwise it is baked. */
  readonly apart?: boolean;
  /** What it is drawn from, if it hangs on a point. */
  readonly held?: Held;
}

/** A picture that hangs on a point by its pixel `grip`, and is turned by a further `angle`. */
export interface Held {
  readonly image: Bitmap;
  readonly point: string;
  readonly grip: Point;
  readonly angle: number;
}

/** A point on whole pixels, with an angle in whole degrees above -180. */
export function socketAt({ x, y }: Point, angle: number): Socket {
  const turn = 180 - ((180 - Math.round(angle)) % 360 + 360) % 360;
  return { x: Math.round(x) || 0, y: Math.round(y) || 0, angle: turn };
}

/** Where a frame can be hurt, and where it strikes, in pixels from its top left corner. */
export interface FrameBoxes {
  readonly body?: Box;
  readonly hit?: Box;
}

/** Something that happens as a frame appears, such as a footstep. */
export interface FrameEvent {
  readonly frame: number;
  readonly name: string;
}

/** A range of frames that plays by itself, as in Aseprite. `to` is its last frame. */
export interface Tag {
  readonly name: string;
  readonly from: number;
  readonly to: number;
  readonly direction: "forward" | "reverse" | "pingpong" | "pingpong_reverse";
  readonly loop: boolean;
  /** How many passes it makes in one direction if it does not loop. Default: 1, or 2 in a ping-pong. */
  readonly repeat?: number;
}

/**
 * The tags of frames that are rearranged. `order` has the earlier index of each new frame. A tag
 * whose frames now lie apart keeps their longest stretch, so that it takes in no other tag's.
 */
export function tagsAfter(tags: readonly Tag[], order: readonly number[]): Tag[] {
  return tags.flatMap((tag) => {
    const stretches: { from: number; to: number }[] = [];
    order.forEach((earlier, i) => {
      if (earlier < tag.from || earlier > tag.to) return;
      const last = stretches.at(-1);
      if (last?.to === i - 1) last.to = i;
      else stretches.push({ from: i, to: i });
    });
    return stretches.length ? [{ ...tag, ...minBy(stretches, ({ from, to }) => from - to) }] : [];
  });
}

/** The frames that a tag shows, in order. A ping-pong that plays once ends where it began. */
export function playOrder(tag: Tag): number[] {
  const forward = range(tag.from, tag.to + 1);
  const out = tag.direction.endsWith("reverse") ? forward.toReversed() : forward;
  const turns = tag.direction.startsWith("pingpong");
  if (tag.loop) return turns ? [...out, ...out.slice(1, -1).reverse()] : out;
  return range(0, repeatOf(tag)).flatMap((pass) =>
    turns && pass ? (pass % 2 ? out.toReversed() : out).slice(1) : out
  );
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

/** The boxes of a frame whose art has moved. */
export function moveBoxes({ body, hit }: FrameBoxes, by: Point): FrameBoxes {
  const moved = (box: Box): Box => ({ ...box, x: box.x + by.x, y: box.y + by.y });
  return { ...body && { body: moved(body) }, ...hit && { hit: moved(hit) } };
}

/** A tag's repeat count in Aseprite, which counts passes in one direction. 0 is for ever. */
export function repeatOf({ direction, loop, repeat }: Tag): number {
  if (loop) return 0;
  return repeat ?? (direction.startsWith("pingpong") ? 2 : 1);
}

/** The name of frame `index` of `count`. Names sort in frame order. */
export function frameName(index: number, count: number): string {
  return `frame_${String(index).padStart(Math.max(2, String(count - 1).length), "0")}.png`;
}
