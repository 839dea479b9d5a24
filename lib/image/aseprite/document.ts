import { packColor, type Point } from "../bitmap.ts";
import type { Tag } from "../reel.ts";
import { checkPixels } from "../sniff.ts";
import { CHUNK, DIRECTIONS, FILE_FLAG, HEADER_BYTES, LAYER_FLAG, SLICE_FLAG } from "./format.ts";

/** A layer or a group. Layers are listed from the bottom up, each group before what it holds. */
export interface Layer {
  readonly name: string;
  /** The names of its groups, outermost first, and then its own. */
  readonly path: readonly string[];
  readonly parent?: Layer;
  /** Whether it would be exported if its groups were. */
  readonly visible: boolean;
  /** Whether it is exported: it and its groups are visible, and it is no reference layer. */
  readonly shown: boolean;
  readonly background: boolean;
  readonly blend: number;
  /** From 0 to 1, with that of its groups. */
  readonly opacity: number;
}

/** What one layer holds in one frame. `body` is still as the file has it. */
export interface Cel {
  readonly layer: number;
  readonly x: number;
  readonly y: number;
  readonly opacity: number;
  readonly type: number;
  /** How many layers it is moved up in this frame. */
  readonly zIndex: number;
  readonly body: DataView;
}

/** An Aseprite document with no pixel decoded yet. */
export interface Document {
  readonly width: number;
  readonly height: number;
  /** Bytes a pixel: 4 for RGBA, 2 for grey, 1 for indexed. */
  readonly depth: number;
  readonly transparentIndex: number;
  readonly layers: readonly Layer[];
  readonly frames: readonly Frame[];
  readonly tags: readonly StoredTag[];
  readonly slices: readonly Slice[];
}

/** A tag as the file has it. `repeat` counts passes in one direction, and 0 is for ever. */
export interface StoredTag extends Omit<Tag, "loop" | "repeat"> {
  readonly repeat: number;
}

/** A named box. Each of its pivots lies on the canvas, and holds from its frame on. */
export interface Slice {
  readonly name: string;
  readonly pivots: readonly (Point & {
    readonly frame: number;
    /** The box's top left corner, unless the slice is hidden then. */
    readonly corner?: Point;
  })[];
}

interface Frame {
  /** Milliseconds. */
  readonly duration: number;
  readonly cels: Cel[];
  palette: Uint32Array;
}

/** Reads the structure of an Aseprite file. A `RangeError` means that it is cut short. */
export function readDocument(bytes: Uint8Array, name: string): Document {
  const file = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [count, width, height, bits, flags] = [6, 8, 10, 12, 14].map((at) => u16(file, at));
  if (!count || !width || !height || ![8, 16, 32].includes(bits)) {
    throw new Error("its header is not valid");
  }
  checkPixels(name, width, height);
  const layers: Layer[] = [];
  const parents: Layer[] = [];
  const frames: Frame[] = [];
  const tags: StoredTag[] = [];
  const slices: Slice[] = [];
  let hasNewPalette = false;
  for (let at = HEADER_BYTES.file; frames.length < count;) {
    const body = block(file, at, HEADER_BYTES.frame);
    const frame: Frame = {
      // Old files state one speed for all frames.
      duration: u16(file, at + 8) || u16(file, 18),
      cels: [],
      palette: frames.at(-1)?.palette ?? new Uint32Array(256),
    };
    let left = file.getUint32(at + 12, true) || u16(file, at + 6);
    for (let next = 0; left > 0 && next < body.byteLength; left--) {
      const chunk = block(body, next, HEADER_BYTES.chunk);
      const type = u16(body, next + 4);
      if (type === CHUNK.layer) layers.push(readLayer(chunk, parents, flags));
      if (type === CHUNK.cel) frame.cels.push(readCel(chunk));
      if (type === CHUNK.tags) tags.push(...readTags(chunk));
      if (type === CHUNK.slice) slices.push(readSlice(chunk));
      if (type === CHUNK.palette) {
        frame.palette = readPalette(chunk, frame.palette);
        hasNewPalette = true;
      }
      if ((type === CHUNK.oldPalette || type === CHUNK.oldPalette6Bit) && !hasNewPalette) {
        frame.palette = readOldPalette(chunk, frame.palette, type === CHUNK.oldPalette ? 255 : 63);
      }
      next += HEADER_BYTES.chunk + chunk.byteLength;
    }
    frames.push(frame);
    at += HEADER_BYTES.frame + body.byteLength;
  }
  const transparentIndex = file.getUint8(28);
  return { width, height, depth: bits / 8, transparentIndex, layers, frames, tags, slices };
}

/** The 16-bit number at an offset. */
export function u16(view: DataView, at: number): number {
  return view.getUint16(at, true);
}

/** The content of a frame or a chunk, which starts with its size and a header. */
function block(view: DataView, at: number, header: number): DataView {
  const size = view.getUint32(at, true);
  if (size < header || at + size > view.byteLength) throw new RangeError();
  return new DataView(view.buffer, view.byteOffset + at + header, size - header);
}

/** The text at an offset, which starts with its length in bytes. */
function textAt(view: DataView, at: number): string {
  const bytes = new Uint8Array(view.buffer, view.byteOffset + at + 2, u16(view, at));
  return new TextDecoder().decode(bytes);
}

function readLayer(chunk: DataView, parents: Layer[], fileFlags: number): Layer {
  const flags = u16(chunk, 0);
  const group = u16(chunk, 2) === 1;
  const level = u16(chunk, 4);
  const parent = parents[level - 1];
  const hasOpacity = fileFlags & (group ? FILE_FLAG.groupOpacity : FILE_FLAG.layerOpacity);
  const visible = (flags & (LAYER_FLAG.visible | LAYER_FLAG.reference)) === LAYER_FLAG.visible;
  return parents[level] = {
    name: textAt(chunk, 16),
    path: [...parent?.path ?? [], textAt(chunk, 16)],
    parent,
    visible,
    shown: visible && (parent?.shown ?? true),
    background: !!(flags & LAYER_FLAG.background),
    blend: u16(chunk, 10),
    opacity: (hasOpacity ? chunk.getUint8(12) / 255 : 1) * (parent?.opacity ?? 1),
  };
}

function readCel(chunk: DataView): Cel {
  const [x, y, zIndex] = [2, 4, 9].map((at) => chunk.getInt16(at, true));
  const body = new DataView(chunk.buffer, chunk.byteOffset + 16, chunk.byteLength - 16);
  const opacity = chunk.getUint8(6) / 255;
  return { layer: u16(chunk, 0), x, y, opacity, type: u16(chunk, 7), zIndex, body };
}

function readTags(chunk: DataView): StoredTag[] {
  const tags: StoredTag[] = [];
  for (let at = 10; tags.length < u16(chunk, 0); at += 19 + u16(chunk, at + 17)) {
    tags.push({
      name: textAt(chunk, at + 17),
      from: u16(chunk, at),
      to: u16(chunk, at + 2),
      direction: DIRECTIONS[chunk.getUint8(at + 4)] ?? "forward",
      repeat: u16(chunk, at + 5),
    });
  }
  return tags;
}

function readSlice(chunk: DataView): Slice {
  const flags = chunk.getUint32(4, true);
  const count = flags & SLICE_FLAG.pivot ? chunk.getUint32(0, true) : 0;
  const pivotAt = flags & SLICE_FLAG.ninePatch ? 36 : 20;
  const pivots = [];
  for (let at = 14 + u16(chunk, 12); pivots.length < count; at += pivotAt + 8) {
    const [frame, x, y, width] = [0, 4, 8, 12].map((n) => chunk.getInt32(at + n, true));
    pivots.push({
      frame,
      x: x + chunk.getInt32(at + pivotAt, true),
      y: y + chunk.getInt32(at + pivotAt + 4, true),
      ...width > 0 && { corner: { x, y } },
    });
  }
  return { name: textAt(chunk, 12), pivots };
}

function readPalette(chunk: DataView, before: Uint32Array): Uint32Array {
  const palette = before.slice();
  const last = Math.min(255, chunk.getUint32(8, true));
  for (let i = chunk.getUint32(4, true), at = 20; i <= last; i++) {
    palette[i] = chunk.getUint32(at + 2, true);
    at += u16(chunk, at) & 1 ? 8 + u16(chunk, at + 6) : 6;
  }
  return palette;
}

function readOldPalette(chunk: DataView, before: Uint32Array, most: number): Uint32Array {
  const palette = before.slice();
  let at = 2;
  let index = 0;
  const next = (): number => Math.round(chunk.getUint8(at++) * 255 / most);
  for (let packets = u16(chunk, 0); packets > 0; packets--) {
    index += chunk.getUint8(at++);
    for (let n = chunk.getUint8(at++) || 256; n > 0; n--) {
      palette[index++] = packColor([next(), next(), next()]);
    }
  }
  return palette;
}
