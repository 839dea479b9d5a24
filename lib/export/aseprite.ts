import { Buffer } from "node:buffer";
import { deflateSync } from "node:zlib";
import { roundRunning } from "../base/numbers.ts";
import {
  APART,
  CEL_TYPE,
  CHUNK,
  DIRECTIONS,
  FILE_FLAG,
  FILE_MAGIC,
  FRAME_MAGIC,
  LAYER_FLAG,
  POINT_SLICE,
  SLICE_FLAG,
  USER_DATA_FLAG,
} from "../image/aseprite/format.ts";
import { type Bitmap, colorsOf, createBitmap, packedPixels, type Point } from "../image/bitmap.ts";
import type { Rgb } from "../image/color.ts";
import { boundsOf, crop } from "../image/geometry.ts";
import { type Drawn, showsAtFirst, stackOf } from "../image/layers.ts";
import { rounded, turned } from "../image/points.ts";
import { repeatOf, type Tag } from "../image/reel.ts";
import { partIn } from "../image/source_map.ts";
import { PART_NAMES } from "../puppet/parts/names.ts";
import { filledMap } from "../vision/skin/find_map.ts";
import { type Character, tagOf } from "./character.ts";
import { type FrameData, gameplayOf } from "./gameplay.ts";
import { decimal } from "./names.ts";

/** A frame's duration is a 16-bit number. */
const LONGEST_MS = 0xffff;
const MOST_COLORS = 256;

/** Pixels from a point to the pivot of its slice, which is far enough to give back its angle in whole degrees. */
const POINTER = 100;

/** Unlike our `Layer`, the body and each of its parts is one too. */
interface AsepriteLayer {
  readonly name: string;
  readonly frames: readonly Bitmap[];
  readonly hidden?: boolean;
}

/**
 * An RGBA .aseprite file: layers, a tag an animation, the palette, and pivot, boxes and points as slices.
 * A lone animation that came from such a file keeps its frames, tags and pivots as they are.
 */
export function encodeAseprite(character: Character): Uint8Array {
  const { stem, actions, drawn } = character;
  const art = drawn ?? character, { frames } = art;
  const { width, height } = frames[0];
  const used = colorsOf(...frames).slice(0, MOST_COLORS);
  const colors: Rgb[] = used.length ? used : [[0, 0, 0]];
  const reels = drawn ? [drawn] : actions;
  const data = reels.flatMap((reel) => gameplayOf(reel));
  // Unity reads a cel's whole text as one event, so each further text needs a cel on a visible layer.
  const texts = data.map(textsOf), blank = frames.map(() => createBitmap(1, 1));
  const layers = layersOf(art, stem);
  const shown = (): AsepriteLayer[] => layers.filter(({ hidden }) => !hidden);
  while (shown().length < Math.max(...texts.map(({ length }) => length))) {
    layers.push({ name: `data ${layers.length}`, frames: blank });
  }
  const opening = [
    palette(colors),
    ...layers.map(layer),
    tags(drawn?.tags ?? actions.map(tagOf)),
    slice(frames[0], drawn?.pivots ?? [character.pivot]),
    ...boxSlice("body", data),
    ...boxSlice("hit", data),
    ...[...new Set(data.flatMap(({ points = {} }) => Object.keys(points)))].map((name) =>
      pointSlice(name, data)
    ),
  ];
  const body = reels.flatMap(({ durations }) => roundRunning(durations)).map((ms, i) => {
    const cels = layers.flatMap((one, n) => cel(n, one.frames[i], texts[i][shown().indexOf(one)]));
    const chunks = [...i ? [] : opening, ...cels];
    const header = u16(FRAME_MAGIC, chunks.length, Math.min(ms, LONGEST_MS), 0);
    return sized(header, u32(chunks.length), ...chunks);
  });
  const depth = 32;
  const pixelRatio = u8(1, 1);
  const grid = u16(0, 0, 16, 16);
  return sized(
    u16(FILE_MAGIC, frames.length, width, height, depth),
    u32(FILE_FLAG.layerOpacity),
    u16(100), // The speed of old versions, which each frame's duration replaces.
    zeros(12),
    u16(colors.length),
    pixelRatio,
    grid,
    zeros(84),
    ...body,
  );
}

function palette(colors: readonly Rgb[]): Uint8Array {
  const entries = colors.flatMap((color) => [u16(0), u8(...color, 255)]);
  return sized(u16(CHUNK.palette), u32(colors.length, 0, colors.length - 1), zeros(8), ...entries);
}

/** The layers from the bottom up: the body, in the puppet's parts if it has any, between the others. */
function layersOf(art: Drawn, stem: string): AsepriteLayer[] {
  const { body, layers } = stackOf(art);
  const maps = art.maps?.map((map, t) => packedPixels(filledMap(map, body[t], Infinity)));
  const parts = [stem, ...PART_NAMES].map((name, n) => ({
    name: n ? name.replaceAll("_", " ") : name,
    frames: body.map((frame, t) => {
      const own = packedPixels(frame).map((word, i) => partIn(maps?.[t][i] ?? 0) === n ? word : 0);
      return { ...frame, data: new Uint8Array(own.buffer) };
    }),
  })).filter(({ frames }) => frames.some(boundsOf));
  const side = (behind: boolean): AsepriteLayer[] =>
    layers.filter((one) => !!one.behind === behind).map((one) => (
      {
        name: one.name + (one.apart ? APART : ""),
        frames: one.frames,
        hidden: one.apart && !showsAtFirst(one, layers),
      }
    ));
  return [...side(true), ...parts.length ? parts : [{ name: stem, frames: body }], ...side(false)];
}

function layer({ name, hidden }: AsepriteLayer): Uint8Array {
  const flags = (hidden ? 0 : LAYER_FLAG.visible) | LAYER_FLAG.editable;
  return sized(u16(CHUNK.layer, flags), zeros(10), u8(255), zeros(3), text(name));
}

function tags(all: readonly Tag[]): Uint8Array {
  const entries = all.flatMap((tag) => {
    const direction = u8(DIRECTIONS.indexOf(tag.direction));
    return [u16(tag.from, tag.to), direction, u16(repeatOf(tag)), zeros(10), text(tag.name)];
  });
  return sized(u16(CHUNK.tags, all.length), zeros(8), ...entries);
}

/** A slice over the whole canvas, with a key at each frame where the pivot moves. */
function slice({ width, height }: Bitmap, pivots: readonly Point[]): Uint8Array {
  const keys = pivots.flatMap(({ x, y }, frame) =>
    x === pivots[frame - 1]?.x && y === pivots[frame - 1].y
      ? []
      : [u32(frame, 0, 0, width, height, Math.round(x), Math.round(y))]
  );
  return sized(u16(CHUNK.slice), u32(keys.length, SLICE_FLAG.pivot, 0), text("pivot"), ...keys);
}

/** A slice with a key at each frame where its box changes. An empty box hides it. */
function boxSlice(name: "body" | "hit", data: readonly FrameData[]): Uint8Array[] {
  if (!data.some((frame) => frame[name])) return [];
  const boxes = data.map(({ [name]: box }) =>
    box ? [box.x, box.y, box.width, box.height] : [0, 0, 0, 0]
  );
  const keys = boxes.flatMap((box, frame) =>
    box.join() === boxes[frame - 1]?.join() ? [] : [u32(frame, ...box)]
  );
  return [sized(u16(CHUNK.slice), u32(keys.length, 0, 0), text(name), ...keys)];
}

/** A slice of one pixel at a point, whose pivot lies the way that an upright thing points there. */
function pointSlice(name: string, data: readonly FrameData[]): Uint8Array {
  const keys = data.map(({ points }, frame) => {
    const at = points?.[name], way = rounded(turned({ x: 0, y: -POINTER }, at?.angle ?? 0));
    return at ? u32(frame, at.x, at.y, 1, 1, way.x, way.y) : u32(frame, 0, 0, 0, 0, 0, 0);
  });
  return sized(
    u16(CHUNK.slice),
    u32(keys.length, SLICE_FLAG.pivot, 0),
    text(POINT_SLICE + name),
    ...keys,
  );
}

/** A frame's events and travel, as the texts of its cels. */
function textsOf({ events, offset }: FrameData): string[] {
  return [
    ...events.map((name) => `event:${name}`),
    ...offset ? [`offset:${decimal(offset.x)},${decimal(offset.y)}`] : [],
  ];
}

/** A cel, and its user data, which belongs to the chunk before it. One with neither is left out. */
function cel(layer: number, frame: Bitmap, note?: string): Uint8Array[] {
  const box = boundsOf(frame) ?? (note ? { x: 0, y: 0, width: 1, height: 1 } : undefined);
  if (!box) return [];
  const opacity = u8(255), compressed = u16(CEL_TYPE.compressed);
  const header = [
    u16(layer, box.x, box.y),
    opacity,
    compressed,
    zeros(7),
    u16(box.width, box.height),
  ];
  return [
    sized(u16(CHUNK.cel), ...header, deflateSync(crop(frame, box).data)),
    ...note ? [sized(u16(CHUNK.userData), u32(USER_DATA_FLAG.text), text(note))] : [],
  ];
}

/** The file, a frame and a chunk each begin with their own size. */
function sized(...parts: Uint8Array[]): Uint8Array {
  const body = Buffer.concat(parts);
  return Buffer.concat([u32(body.length + 4), body]);
}

function text(value: string): Uint8Array {
  const bytes = Buffer.from(value);
  return Buffer.concat([u16(bytes.length), bytes]);
}

const zeros = (count: number): Uint8Array => new Uint8Array(count);
const u8 = (...values: number[]): Uint8Array => Uint8Array.from(values);
const u16 = (...values: number[]): Uint8Array => u8(...values.flatMap((n) => [n, n >> 8]));
const u32 = (...values: number[]): Uint8Array => u16(...values.flatMap((n) => [n, n >> 16]));
