import { InputError } from "../../base/errors.ts";
import { range } from "../../base/numbers.ts";
import { suggest } from "../../base/phrases.ts";
import type { Bitmap, Point } from "../bitmap.ts";
import { minus, RADIANS } from "../points.ts";
import { isOneTag, type Reel, socketAt, type Tag } from "../reel.ts";
import { checkPixels, undecodable } from "../sniff.ts";
import { type Document, type Layer, readDocument, type Slice, type StoredTag } from "./document.ts";
import { flatten } from "./flatten.ts";
import { APART, POINT_SLICE } from "./format.ts";

/** Milliseconds for a frame that has none stated, as in browsers and Aseprite. */
export const USUAL_DURATION = 100;

/** A tag that would play more frames than this is meant to go on for ever. */
const MOST_REPEATED = 1000;

/** An animation from a file, which need not say where its feet are. */
export type DrawnReel = Omit<Reel, "pivots"> & Partial<Pick<Reel, "pivots">>;

/**
 * Every frame of an Aseprite document, flattened, with its durations, tags and pivots. It loops
 * unless a lone tag covers all frames and plays once. `name` is for the error message.
 */
export function readAsepriteReel(
  bytes: Uint8Array,
  name: string,
  layers?: readonly string[],
): DrawnReel {
  try {
    const document = readDocument(bytes, name);
    return reelOf(layers ? withLayers(document, layers, name) : document, name);
  } catch (cause) {
    throw undecodable(bytes, name, cause);
  }
}

function reelOf(document: Document, name: string): DrawnReel {
  const count = document.frames.length;
  checkPixels(name, document.width, document.height, count);
  const only = (shows: (layer: Layer) => boolean): Bitmap[] => {
    const layers = document.layers.map((layer) => ({ ...layer, shown: shows(layer) }));
    return document.frames.map((_, i) => flatten({ ...document, layers }, i, name));
  };
  const apart = document.layers.filter((layer) => layer.name.endsWith(APART));
  const lowest = document.layers.findIndex((layer) => !apart.includes(layer));
  const layers = apart.map((layer) => ({
    name: layer.name.slice(0, -APART.length),
    frames: only((one) => one === layer),
    ...document.layers.indexOf(layer) < lowest && { behind: true },
    apart: true,
  }));
  return {
    frames: only((layer) => layer.shown && !apart.includes(layer)),
    ...layers.length > 0 && { layers },
    ...pointsOf(document.slices, count),
    durations: document.frames.map(({ duration }) => duration || USUAL_DURATION),
    pivots: pivotsOf(document.slices, count),
    ...playbackOfTags(document.tags, count),
  };
}

/**
 * A document that shows the layers and groups with these names, even hidden ones, and without those
 * whose name follows a `-`. If all names do, the other visible layers show.
 */
function withLayers(document: Document, names: readonly string[], file: string): Document {
  const { layers } = document, known = [...new Set(layers.map(({ name }) => name))];
  const isCalled = ({ name, path }: Layer, wanted: string): boolean =>
    [name, path.join("/")].some((own) => own.trim().toLowerCase() === wanted.toLowerCase());
  const shown = layers.map(({ shown }) => shown),
    named = names.map((given) => {
      const leftOut = given.startsWith("-") && !layers.some((layer) => isCalled(layer, given));
      const name = leftOut ? given.slice(1) : given;
      const found = layers.filter((layer) => isCalled(layer, name));
      if (found.length) return { leftOut, found };
      throw new InputError(
        `${file} has no layer "${name}"${suggest(name, known)}. Its layers are ` +
          `${known.map((one) => JSON.stringify(one)).join(", ")}.`,
      );
    });
  if (named.some(({ leftOut }) => !leftOut)) shown.fill(false);
  for (const { leftOut, found } of named.toSorted((a, b) => +a.leftOut - +b.leftOut)) {
    const reached = new Set(found);
    layers.forEach((layer, n) => {
      if (reached.has(layer.parent!) && (leftOut || layer.visible)) reached.add(layer);
      if (reached.has(layer)) shown[n] = !leftOut;
    });
  }
  return {
    ...document,
    layers: layers.map((layer, n) => ({
      ...layer,
      name: layer.name.replace(APART, ""),
      shown: shown[n],
    })),
  };
}

/** The tags of a file of `count` frames, and whether it loops as a whole. */
export function playbackOfTags(
  stored: readonly StoredTag[],
  count: number,
): { tags: Tag[]; loop: boolean } {
  const tags = stored.map((tag) => tagOf(tag, count)).filter(({ from, to }) => from <= to);
  return { tags, loop: isOneTag(tags, count) ? tags[0].loop : true };
}

function tagOf({ name, from, to, direction, repeat }: StoredTag, count: number): Tag {
  // One pass of a ping-pong never turns round.
  const outward = direction.endsWith("reverse") ? "reverse" : "forward";
  const loop = repeat === 0 || repeat * (to - from + 1) > Math.max(MOST_REPEATED, 2 * count);
  return {
    name,
    from,
    to: Math.min(to, count - 1),
    direction: repeat === 1 ? outward : direction,
    loop,
    ...!loop && repeat > (direction.startsWith("pingpong") ? 2 : 1) && { repeat },
  };
}

/** The pivots of `count` frames: from the slice called "pivot", or else the first that has one. */
export function pivotsOf(slices: readonly Slice[], count: number): Point[] | undefined {
  const withPivot = slices.filter(({ name, pivots }) =>
    pivots.length && !name.startsWith(POINT_SLICE)
  );
  const slice = withPivot.find(({ name }) => name.toLowerCase() === "pivot") ?? withPivot[0];
  return slice && range(0, count).map((i) => {
    const { x, y } = slice.pivots.findLast(({ frame }) => frame <= i) ?? slice.pivots[0];
    return { x, y };
  });
}

/** The points that slices give: each lies at its slice's corner, and faces the slice's pivot. */
function pointsOf(slices: readonly Slice[], count: number): Pick<Reel, "points"> {
  const own = slices.filter(({ name }) => name.startsWith(POINT_SLICE));
  const points = range(0, count).map((i) =>
    Object.fromEntries(own.flatMap(({ name, pivots }) => {
      const key = pivots.findLast(({ frame }) => frame <= i);
      if (!key?.corner) return [];
      const { x, y } = minus(key, key.corner);
      return [[name.slice(POINT_SLICE.length), socketAt(key.corner, Math.atan2(x, -y) / RADIANS)]];
    }))
  );
  return own.length ? { points } : {};
}
