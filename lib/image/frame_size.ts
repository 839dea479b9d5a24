import { z } from "zod";
import { InputError } from "../base/errors.ts";
import { clamp } from "../base/numbers.ts";
import { writtenAsText } from "../base/options/fields.ts";
import type { Box, Point } from "./bitmap.ts";
import { boundsOf, unionOf } from "./geometry.ts";
import { flattened, moveArt } from "./layers.ts";
import type { Reel } from "./reel.ts";

/** The width and height of a frame, in pixels. */
export type Size = Pick<Box, "width" | "height">;

const LARGEST_SIDE = 1024;
/** An error lists no more frames than this. */
const MOST_LISTED = 8;

/** The option for a frame size. It takes `48x64`, `48` or `[48, 64]`, and holds `"48x64"`. */
export function frameSize(): z.ZodType<string, string | number | readonly number[]> {
  const error = `must be a width and a height from 1 to ${LARGEST_SIDE}, such as 48x64`;
  return writtenAsText(
    z.coerce.string<string | number | readonly number[]>().trim()
      .regex(/^[1-9]\d*(\s*[x×,]\s*[1-9]\d*)?$/i, { error, abort: true })
      .transform(parseSize)
      .refine(({ width, height }) => Math.max(width, height) <= LARGEST_SIDE, error)
      .transform(({ width, height }) => `${width}x${height}`),
  );
}

/** The size that a checked `frameSize` option holds. */
export function parseSize(text: string): Size {
  const [width, height = width] = text.match(/\d+/g)!.map(Number);
  return { width, height };
}

/**
 * The reels in frames of exactly `size`, with one pivot for all: in the middle of the bottom edge,
 * or as near to that as the art allows. Nothing is cropped: art that does not fit is an
 * `InputError`, in which `names` stand for the reels.
 */
export function fitFrames<T extends Reel>(
  reels: readonly T[],
  size: Size,
  names: readonly string[] = [],
): T[] {
  const boxes = reels.map(boxesAboutPivot);
  const all = unionOf(boxes.flat()) ?? { x: 0, y: 0, width: 0, height: 0 };
  const { width, height } = size;
  if (all.width > width || all.height > height) throw misfit(boxes, all, size, names);
  const pivot = {
    x: clamp(Math.floor(width / 2), -all.x, width - all.x - all.width),
    y: clamp(height, -all.y, height - all.y - all.height),
  };
  return reels.map((reel) => placeFrames(reel, size, pivot));
}

/** The narrowest frames that hold a reel's art with the pivot in their middle. */
export function centredWidth(reel: Reel): number {
  const all = unionOf(boxesAboutPivot(reel));
  return all ? 2 * Math.max(-all.x, all.x + all.width) : 0;
}

/** A reel in frames of `size`, each moved by whole pixels so that its pivot is at `pivot`. */
export function placeFrames<T extends Reel>(reel: T, size: Size, pivot: Point): T {
  const moves = reel.pivots.map(({ x, y }) => ({
    x: pivot.x - Math.round(x),
    y: pivot.y - Math.round(y),
  }));
  return { ...moveArt(reel, size, (i) => moves[i]), pivots: moves.map(() => pivot) };
}

/** The box around each frame's art, counted from its pivot. */
function boxesAboutPivot({ frames, pivots, layers = [] }: Reel): (Box | undefined)[] {
  return flattened({ body: frames, layers }, ({ apart }) => !!apart).map(boundsOf).map((box, i) =>
    box && { ...box, x: box.x - Math.round(pivots[i].x), y: box.y - Math.round(pivots[i].y) }
  );
}

function misfit(
  boxes: readonly (Box | undefined)[][],
  all: Box,
  { width, height }: Size,
  names: readonly string[],
): InputError {
  // The frame lies where it would if the art were smaller, but wastes no room beside the art.
  const slide = (wanted: number, from: number, spare: number): number =>
    clamp(wanted, Math.min(from, from - spare), Math.max(from, from - spare));
  const left = slide(-Math.floor(width / 2), all.x, width - all.width);
  const top = slide(-height, all.y, height - all.height);
  const lines = boxes.flatMap((ofReel, n) =>
    ofReel.flatMap((box, i) => {
      if (!box) return [];
      const beyond = Object.entries({
        left: left - box.x,
        right: box.x + box.width - left - width,
        top: top - box.y,
        bottom: box.y + box.height - top - height,
      }).filter(([, by]) => by > 0).map(([side, by]) => `${by} px at the ${side}`);
      const name = names[n] ?? (boxes.length > 1 ? `animation ${n + 1}` : undefined);
      return beyond.length
        ? [`frame ${i}${name ? ` of ${name}` : ""} by ${beyond.join(" and ")}`]
        : [];
    })
  );
  const more = lines.length > MOST_LISTED ? `; and ${lines.length - MOST_LISTED} more` : "";
  const least = Math.max(width, all.width), tall = Math.max(height, all.height);
  const centred = 2 * Math.max(-all.x, all.x + all.width);
  return new InputError(
    `The art sticks out of frames of ${width}×${height}: ` +
      `${
        lines.slice(0, MOST_LISTED).join("; ")
      }${more}. A frame size of ${least}x${tall} holds it` +
      `${centred > least ? `, and ${centred}x${tall} with the pivot in the middle` : ""}.`,
  );
}
