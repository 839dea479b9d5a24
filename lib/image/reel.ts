import type { Bitmap, Point } from "./bitmap.ts";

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
}

/** The tags of frames that are rearranged. `order` has the earlier index of each new frame. */
export function tagsAfter(tags: readonly Tag[], order: readonly number[]): Tag[] {
  return tags.flatMap((tag) => {
    const isInside = (index: number): boolean => index >= tag.from && index <= tag.to;
    const from = order.findIndex(isInside);
    return from < 0 ? [] : [{ ...tag, from, to: order.findLastIndex(isInside) }];
  });
}
