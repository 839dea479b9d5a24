import { inflateSync } from "node:zlib";
import { InputError } from "../../base/errors.ts";
import { type Bitmap, createBitmap } from "../bitmap.ts";
import type { Opened } from "../codec.ts";
import { checkPixels, MOST_ANIMATED_PIXELS } from "../limits.ts";
import { blendPixel, BLENDS } from "./blend.ts";
import { type Cel, type Document, readDocument, u16 } from "./document.ts";

const [RAW, LINKED, COMPRESSED] = [0, 1, 2];

/** Opens an Aseprite document. A frame is its visible layers, flattened as an export would be. */
export function openAseprite(bytes: Uint8Array, name: string): Opened {
  const document = readDocument(bytes, name);
  return { count: document.frames.length, frame: (index) => flatten(document, index, name) };
}

function flatten(document: Document, index: number, name: string): Bitmap {
  const { layers, frames, depth, clearIndex } = document, { palette } = frames[index];
  const cels = frames[index].cels.filter((cel) => layers[cel.layer]?.shown)
    .sort((a, b) => a.layer + a.lift - b.layer - b.lift || a.lift - b.lift)
    .map((cel) => cel.type === LINKED ? linked(document, cel) : cel);
  checkCels(document, cels, name);
  const image = createBitmap(document.width, document.height);
  for (const cel of cels) {
    const layer = layers[cel.layer], width = u16(cel.body, 0), height = u16(cel.body, 2);
    if (!width || !height) continue;
    const pixels = pixelsOf(cel, width * height * depth), opacity = layer.opacity * cel.opacity;
    const wordAt = (i: number): number => {
      if (depth === 4) return pixels.getUint32(i * 4, true);
      if (depth === 2) return pixels.getUint8(i * 2) * 0x10101 | pixels.getUint8(i * 2 + 1) << 24;
      const entry = pixels.getUint8(i);
      return entry === clearIndex && !layer.background ? 0 : palette[entry];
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
    if (type !== RAW && type !== COMPRESSED) throw refuse("is a tilemap, which is not read");
    if (!BLENDS[layers[layer].blend]) throw refuse("has a blend mode that is not read");
    checkPixels(label, u16(body, 0), u16(body, 2));
    total += u16(body, 0) * u16(body, 2);
    if (total > MOST_ANIMATED_PIXELS) throw refuse("takes its layers past the limit of pixels");
  }
}

function linked({ frames }: Document, { layer, body }: Cel): Cel {
  const target = frames[u16(body, 0)]?.cels.find((cel) => cel.layer === layer);
  if (!target || target.type === LINKED) throw new Error("a linked cel leads nowhere");
  return target;
}

function pixelsOf({ type, body }: Cel, size: number): DataView {
  const stored = new Uint8Array(body.buffer, body.byteOffset + 4, body.byteLength - 4);
  const pixels = type === RAW ? stored : inflateSync(stored, { maxOutputLength: size });
  return new DataView(pixels.buffer, pixels.byteOffset, pixels.length);
}
