import type { Point } from "../bitmap.ts";
import { isOneTag, type Reel, type Tag } from "../reel.ts";
import { checkPixels, undecodable } from "../sniff.ts";
import { type Document, readDocument, type StoredTag } from "./document.ts";
import { flatten } from "./flatten.ts";

/** What Aseprite gives a new frame, in milliseconds. */
const USUAL_DURATION = 100;

/** An animation from a file, which need not say where its feet are. */
export type DrawnReel = Omit<Reel, "pivots"> & Partial<Pick<Reel, "pivots">>;

/**
 * Every frame of an Aseprite document, flattened, with its durations, tags and pivots. It loops
 * unless a lone tag covers all frames and plays once. `name` is for the error message.
 */
export function readAsepriteReel(bytes: Uint8Array, name: string): DrawnReel {
  try {
    return reelOf(readDocument(bytes, name), name);
  } catch (cause) {
    throw undecodable(bytes, name, cause);
  }
}

function reelOf(document: Document, name: string): DrawnReel {
  const count = document.frames.length;
  checkPixels(name, document.width, document.height, count);
  const tags = document.tags.map((tag) => tagOf(tag, count)).filter(({ from, to }) => from <= to);
  return {
    frames: document.frames.map((_, i) => flatten(document, i, name)),
    durations: document.frames.map(({ duration }) => duration || USUAL_DURATION),
    pivots: pivotsOf(document),
    loop: isOneTag(tags, count) ? tags[0].loop : true,
    tags,
  };
}

function tagOf({ name, from, to, direction, repeat }: StoredTag, count: number): Tag {
  // One pass of a ping-pong never turns round.
  const outward = direction.endsWith("reverse") ? "reverse" : "forward";
  return {
    name,
    from,
    to: Math.min(to, count - 1),
    direction: repeat === 1 ? outward : direction,
    loop: repeat === 0 || repeat > (direction.startsWith("pingpong") ? 2 : 1),
  };
}

/** From the slice called "pivot", or else the first that has one. */
function pivotsOf({ slices, frames }: Document): Point[] | undefined {
  const withPivot = slices.filter(({ pivots }) => pivots.length);
  const slice = withPivot.find(({ name }) => name.toLowerCase() === "pivot") ?? withPivot[0];
  return slice && frames.map((_, i) => {
    const { x, y } = slice.pivots.findLast(({ frame }) => frame <= i) ?? slice.pivots[0];
    return { x, y };
  });
}
