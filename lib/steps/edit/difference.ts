// Work that was done elsewhere, such as in a paint program, becomes an edit like any other.

import { isDeepStrictEqual } from "node:util";
import { range } from "../../base/numbers.ts";
import { type Bitmap, sameBitmap } from "../../image/bitmap.ts";
import { encodeDataUrl } from "../../image/data_url.ts";
import { boundsOf, crop } from "../../image/geometry.ts";
import type { Reel } from "../../image/reel.ts";
import { changedDots, inksOf } from "./dots.ts";
import { type Edit, type FRAME_PARTS, trimmed } from "./schema.ts";

/** Beyond this many changed pixels, the whole picture is shorter in a recipe than their list. */
const MOST_LISTED_PIXELS = 48;

/** Frames as someone left them. What they do not state has not changed. */
export interface Reworked extends Partial<Reel> {
  readonly frames: readonly Bitmap[];
  /** The earlier frame whose file name each one has, if it has one. */
  readonly named?: readonly (number | undefined)[];
  /** Set if each frame is known to be the earlier one at its place. */
  readonly exact?: boolean;
}

/** The edit that turns `before` into `after`, or `undefined` if they are the same. */
export async function difference(before: Reel, after: Reworked): Promise<Edit | undefined> {
  const width = Math.max(...after.frames.map((frame) => frame.width));
  const height = Math.max(...after.frames.map((frame) => frame.height));
  const fits = (frame: Bitmap): boolean => frame.width === width && frame.height === height;
  const fit = (frame: Bitmap): Bitmap =>
    fits(frame) ? frame : crop(frame, { x: 0, y: 0, width, height });
  const old = before.frames.map(fit);
  const frames = after.frames.map(fit);
  // A caller that rearranges an animation's frames itself leaves its layers and points as they were.
  after = {
    ...after,
    layers: isDeepStrictEqual(after.layers, before.layers) ? undefined : after.layers,
    points: isDeepStrictEqual(after.points, before.points) ? undefined : after.points,
  };
  const places = frames.keys().toArray();
  const origins = after.exact ? places : originsOf(frames, old, after.named ?? places);

  const edit: Required<Pick<Edit, typeof FRAME_PARTS[number] | "order">> = {
    replace: {},
    pixels: {},
    shift: {},
    pivots: {},
    box: {},
    layers: {},
    track: {},
    points: {},
    duration: {},
    event: {},
    order: [],
  };
  for (const [i, frame] of frames.entries()) {
    const at = origins[i];
    const duration = after.durations?.[i];
    if (at === undefined) {
      edit.order.push({ picture: await encodeDataUrl(frame), ...duration && { duration } });
      continue;
    }
    edit.order.push(at);
    const changed = changedDots(old[at], frame);
    if (changed.length > MOST_LISTED_PIXELS) edit.replace[at] = await encodeDataUrl(frame);
    else if (changed.length) edit.pixels[at] = inksOf(changed);
    if (duration && duration !== before.durations[at]) edit.duration[at] = duration;
    const pivot = after.pivots?.[i];
    if (pivot && !isDeepStrictEqual(pivot, before.pivots[at])) edit.pivots[at] = [pivot.x, pivot.y];
    for (const kind of after.boxes ? ["body", "hit"] as const : []) {
      const box = after.boxes![i]?.[kind];
      if (isDeepStrictEqual(box, before.boxes?.[at][kind])) continue;
      const value = box ? [box.x, box.y, box.width, box.height] : "auto";
      edit.box[at] = { ...edit.box[at], [kind]: value };
    }
    for (const { name, frames: pictures } of after.layers?.filter(({ apart }) => apart) ?? []) {
      const was = before.layers?.find((layer) => layer.name === name)?.frames[at],
        is = pictures[i] && fit(pictures[i]);
      if (!is || (was ? sameBitmap(fit(was), is) : !boundsOf(is))) continue;
      edit.layers[at] = { ...edit.layers[at], [name]: await encodeDataUrl(is) };
    }
    for (const [name, { x, y, angle }] of Object.entries(after.points?.[i] ?? {})) {
      if (isDeepStrictEqual({ x, y, angle }, before.points?.[at][name])) continue;
      edit.points[at] = { ...edit.points[at], [name]: [x, y, angle] };
    }
    const names = eventNames(after, i);
    if (after.events && !isDeepStrictEqual(names, eventNames(before, at))) {
      edit.event[at] = ["", ...names];
    }
  }
  const inOrder = origins.every((at, i) => at !== undefined && (i === 0 || at > origins[i - 1]!));
  const pivots = Object.values(edit.pivots);
  const onePivot = pivots.length === frames.length && new Set(pivots.map(String)).size === 1;
  return trimmed({
    canvas: fits(before.frames[0]) ? undefined : [width, height],
    ...edit,
    ...onePivot && { pivot: pivots[0], pivots: undefined },
    loop: after.loop === before.loop ? undefined : after.loop,
    ...inOrder && {
      order: undefined,
      drop: range(0, old.length).filter((at) => !origins.includes(at)),
    },
  });
}

/** The earlier frame that each frame is, or is a retouched copy of. A new frame has none. */
function originsOf(
  frames: readonly Bitmap[],
  old: readonly Bitmap[],
  named: readonly (number | undefined)[],
): (number | undefined)[] {
  const origins = frames.map((): number | undefined => undefined);
  const free = new Set(old.keys());
  const assign = (candidates: (i: number) => (number | undefined)[], equal: boolean): void => {
    frames.forEach((frame, i) => {
      origins[i] ??= candidates(i).find((at) =>
        at !== undefined && free.has(at) && (!equal || sameBitmap(frame, old[at]))
      );
      free.delete(origins[i]!);
    });
  };
  assign((i) => [named[i]], true);
  assign(() => [...free], true);
  assign((i) => [named[i], i ? (origins[i - 1] ?? NaN) + 1 : 0], false);
  return origins;
}

function eventNames({ events = [] }: Partial<Reel>, frame: number): string[] {
  return events.filter((event) => event.frame === frame).map(({ name }) => name);
}
