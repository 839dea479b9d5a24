import { inflateSync } from "node:zlib";
import { InputError } from "../../base/errors.ts";
import { type Bitmap, createBitmap } from "../bitmap.ts";
import type { Opened } from "../codec.ts";
import { checkPixels, MOST_ANIMATED_PIXELS } from "../sniff.ts";
import { type Cel, type Document, readDocument, u16 } from "./document.ts";
import { CEL_TYPE } from "./format.ts";

/** Opens an Aseprite document. A frame is its visible layers, flattened as an export would be. */
export function openAseprite(bytes: Uint8Array, name: string): Opened {
  const document = readDocument(bytes, name);
  const { width, height, frames } = document;
  return { width, height, count: frames.length, frame: (index) => flatten(document, index, name) };
}

/** One frame of a document, as an export would show it. */
export function flatten(document: Document, index: number, name: string): Bitmap {
  const { layers, frames, depth, transparentIndex } = document;
  const { palette } = frames[index];
  const cels = frames[index].cels.filter((cel) => layers[cel.layer]?.shown)
    .sort((a, b) => a.layer + a.zIndex - b.layer - b.zIndex || a.zIndex - b.zIndex)
    .map((cel) => cel.type === CEL_TYPE.linked ? linked(document, cel) : cel);
  checkCels(document, cels, name);
  const image = createBitmap(document.width, document.height);
  for (const cel of cels) {
    const layer = layers[cel.layer];
    const width = u16(cel.body, 0);
    const height = u16(cel.body, 2);
    if (!width || !height) continue;
    const pixels = pixelsOf(cel, width * height * depth);
    const opacity = layer.opacity * cel.opacity;
    const wordAt = (i: number): number => {
      if (depth === 4) return pixels.getUint32(i * 4, true);
      if (depth === 2) return pixels.getUint8(i * 2) * 0x10101 | pixels.getUint8(i * 2 + 1) << 24;
      const entry = pixels.getUint8(i);
      return entry === transparentIndex && !layer.background ? 0 : palette[entry];
    };
    for (let y = Math.max(0, -cel.y); y < height && y + cel.y < image.height; y++) {
      for (let x = Math.max(0, -cel.x); x < width && x + cel.x < image.width; x++) {
        const at = ((y + cel.y) * image.width + x + cel.x) * 4;
        blendPixel(image.data, at, wordAt(y * width + x), opacity, BLENDS[layer.blend]!);
      }
    }
  }
  return image;
}

/** Refuses, before anything is inflated, what is too large or cannot be drawn faithfully. */
function checkCels({ layers }: Document, cels: readonly Cel[], name: string): void {
  let total = 0;
  for (const { layer, type, body } of cels) {
    const label = `The layer "${layers[layer].name}" of ${name}`;
    const refuse = (why: string): InputError =>
      new InputError(`${label} ${why}. Hide or flatten it, or export the sprite as PNG.`);
    if (type !== CEL_TYPE.raw && type !== CEL_TYPE.compressed) {
      throw refuse("is a tilemap, which is not read");
    }
    if (!BLENDS[layers[layer].blend]) throw refuse("has a blend mode that is not read");
    checkPixels(label, u16(body, 0), u16(body, 2));
    total += u16(body, 0) * u16(body, 2);
    if (total > MOST_ANIMATED_PIXELS) throw refuse("takes its layers past the limit of pixels");
  }
}

function linked({ frames }: Document, { layer, body }: Cel): Cel {
  const target = frames[u16(body, 0)]?.cels.find((cel) => cel.layer === layer);
  if (!target || target.type === CEL_TYPE.linked) throw new Error("a linked cel leads nowhere");
  return target;
}

function pixelsOf({ type, body }: Cel, size: number): DataView {
  const stored = new Uint8Array(body.buffer, body.byteOffset + 4, body.byteLength - 4);
  const pixels = type === CEL_TYPE.raw ? stored : inflateSync(stored, { maxOutputLength: size });
  return new DataView(pixels.buffer, pixels.byteOffset, pixels.length);
}

/** Mixes one channel of a layer into what is below it. Both are from 0 to 1. */
type Blend = (below: number, above: number) => number;

const screen: Blend = (b, a) => b + a - b * a;
const hardLight: Blend = (b, a) => a < 0.5 ? 2 * b * a : screen(b, 2 * a - 1);
const softLight: Blend = (b, a) =>
  a <= 0.5
    ? b - (1 - 2 * a) * b * (1 - b)
    : b + (2 * a - 1) * ((b <= 0.25 ? ((16 * b - 12) * b + 4) * b : Math.sqrt(b)) - b);

/** Blend modes by Aseprite's numbers. Hue, saturation, colour and luminosity are not among them. */
const BLENDS: Readonly<Record<number, Blend | undefined>> = {
  0: (_, a) => a,
  1: (b, a) => b * a,
  2: screen,
  3: (b, a) => hardLight(a, b),
  4: Math.min,
  5: Math.max,
  6: (b, a) => b && Math.min(1, b / (1 - a)),
  7: (b, a) => b === 1 ? 1 : 1 - Math.min(1, (1 - b) / a),
  8: hardLight,
  9: softLight,
  10: (b, a) => Math.abs(b - a),
  11: (b, a) => b + a - 2 * b * a,
  16: (b, a) => Math.min(1, b + a),
  17: (b, a) => Math.max(0, b - a),
  18: (b, a) => b && Math.min(1, b / a),
};

/** Lays a pixel, given as a word, over the one at byte `at` of `data`. */
function blendPixel(
  data: Uint8Array,
  at: number,
  word: number,
  opacity: number,
  blend: Blend,
): void {
  // The alphas stay whole numbers, as in Aseprite, so a pixel over nothing keeps its exact colour.
  const top = Math.round((word >>> 24) * opacity);
  const under = data[at + 3] / 255;
  if (!top) return;
  const alpha = top + data[at + 3] - Math.round(top * under);
  for (let c = 0; c < 3; c++) {
    const below = data[at + c];
    const above = word >>> 8 * c & 255;
    const mixed = Math.round(above + under * (blend(below / 255, above / 255) * 255 - above));
    data[at + c] = below + Math.trunc((mixed - below) * top / alpha);
  }
  data[at + 3] = alpha;
}
