import { Buffer } from "node:buffer";
import { deflateSync } from "node:zlib";
import { roundRunning } from "../../base/numbers.ts";
import {
  CEL_TYPE,
  CHUNK,
  FILE_FLAG,
  FILE_MAGIC,
  FRAME_MAGIC,
  LAYER_FLAG,
} from "../../image/aseprite/format.ts";
import { type Bitmap, colorsOf } from "../../image/bitmap.ts";
import type { Rgb } from "../../image/color.ts";
import type { Character } from "./character.ts";

/** A frame's duration is a 16-bit number. */
const LONGEST_MS = 0xffff;
const MOST_COLORS = 256;

/** An RGBA .aseprite file: one layer, a tag an animation, the palette, and the pivot as a slice. */
export function encodeAseprite(character: Character): Uint8Array {
  const { frames, actions } = character;
  const { width, height } = frames[0];
  const used = colorsOf(...frames).slice(0, MOST_COLORS);
  const colors: Rgb[] = used.length ? used : [[0, 0, 0]];
  const opening = [palette(colors), layer(character.stem), tags(character), slice(character)];
  const body = actions.flatMap(({ durations }) => roundRunning(durations)).map((ms, i) => {
    const chunks = [...i ? [] : opening, cel(frames[i])];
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

function layer(name: string): Uint8Array {
  const flags = LAYER_FLAG.visible | LAYER_FLAG.editable;
  return sized(u16(CHUNK.layer, flags), zeros(10), u8(255), zeros(3), text(name));
}

function tags({ actions }: Character): Uint8Array {
  const entries = actions.flatMap(({ name, first, frames, loop }) => {
    const forward = u8(0);
    const repeat = u16(loop ? 0 : 1);
    return [u16(first, first + frames.length - 1), forward, repeat, zeros(10), text(name)];
  });
  return sized(u16(CHUNK.tags, actions.length), zeros(8), ...entries);
}

function slice({ frames: [{ width, height }], pivot }: Character): Uint8Array {
  const keys = 1;
  const hasPivot = 2;
  const key = u32(0, 0, 0, width, height, Math.round(pivot.x), Math.round(pivot.y));
  return sized(u16(CHUNK.slice), u32(keys, hasPivot, 0), text("pivot"), key);
}

function cel({ width, height, data }: Bitmap): Uint8Array {
  const layerAndPosition = u16(0, 0, 0);
  const opacity = u8(255);
  const compressed = u16(CEL_TYPE.compressed);
  const header = [layerAndPosition, opacity, compressed, zeros(7), u16(width, height)];
  return sized(u16(CHUNK.cel), ...header, deflateSync(data));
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
