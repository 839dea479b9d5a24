// sharp reads only the default picture of an animated PNG. Each frame is therefore wrapped as a PNG
// of its own for sharp to decode, and the frames are laid over one another here.
import { Buffer } from "node:buffer";
import { crc32 } from "node:zlib";
import { type Bitmap, type Box, createBitmap } from "./bitmap.ts";
import { sniffImage } from "./sniff.ts";

const SIGNATURE_BYTES = 8;
/** A chunk's length, type and checksum. */
const CHUNK_FRAME_BYTES = 12;
const DISPOSE_TO_BACKGROUND = 1;
const DISPOSE_TO_PREVIOUS = 2;
const BLEND_OVER = 1;

interface Chunk {
  readonly type: string;
  readonly data: Buffer;
}

/** A frame as it is stored: a patch of the canvas. */
interface Patch extends Box {
  /** Milliseconds. */
  readonly delay: number;
  readonly dispose: number;
  readonly blend: number;
  readonly compressed: Buffer[];
}

/** What the header of an animated PNG says. */
export interface ApngHeader {
  readonly count: number;
  /** How often it plays; 0 is for ever. */
  readonly plays: number;
}

/** The header of an animated PNG, or `undefined` for any other file. */
export function apngHeader(bytes: Uint8Array): ApngHeader | undefined {
  if (sniffImage(bytes) !== "png") return;
  for (const { type, data } of chunksOf(bytes)) {
    if (type === "IDAT") return;
    if (type === "acTL" && data.length >= 8) {
      return { count: data.readUint32BE(0), plays: data.readUint32BE(4) };
    }
  }
}

/** The frames of an animated PNG as a player shows them. Of a cut file, those before the cut. */
export async function decodeApng(
  bytes: Uint8Array,
  decodePng: (png: Uint8Array) => Promise<Bitmap>,
): Promise<{ frames: Bitmap[]; delays: number[] }> {
  const chunks = [...chunksOf(bytes)];
  const header = chunks[0].data;
  const colorTables = chunks.filter(({ type }) => type === "PLTE" || type === "tRNS");
  const patches = patchesOf(chunks).slice(0, apngHeader(bytes)?.count);
  const frames: Bitmap[] = [];
  let canvas = createBitmap(header.readUint32BE(0), header.readUint32BE(4));
  for (const patch of patches) {
    if (patch.x + patch.width > canvas.width || patch.y + patch.height > canvas.height) {
      throw new Error("a frame lies outside the picture");
    }
    const ownHeader = Buffer.from(header);
    ownHeader.writeUint32BE(patch.width, 0);
    ownHeader.writeUint32BE(patch.height, 4);
    const png = Buffer.concat([
      bytes.subarray(0, SIGNATURE_BYTES),
      encodeChunk({ type: "IHDR", data: ownHeader }),
      ...colorTables.map(encodeChunk),
      encodeChunk({ type: "IDAT", data: Buffer.concat(patch.compressed) }),
      encodeChunk({ type: "IEND", data: Buffer.alloc(0) }),
    ]);
    const frame = drawn(canvas, await decodePng(png), patch, patch.blend === BLEND_OVER);
    frames.push(frame);
    if (patch.dispose === DISPOSE_TO_BACKGROUND) {
      canvas = drawn(frame, createBitmap(patch.width, patch.height), patch, false);
    } else if (patch.dispose !== DISPOSE_TO_PREVIOUS) canvas = frame;
  }
  return { frames, delays: patches.map(({ delay }) => delay) };
}

/** The chunks of a PNG, as far as they are whole. */
function* chunksOf(bytes: Uint8Array): Generator<Chunk> {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = SIGNATURE_BYTES; at + CHUNK_FRAME_BYTES <= file.length;) {
    const end = at + CHUNK_FRAME_BYTES + file.readUint32BE(at);
    if (end > file.length) return;
    yield { type: file.toString("latin1", at + 4, at + 8), data: file.subarray(at + 8, end - 4) };
    at = end;
  }
}

function encodeChunk({ type, data }: Chunk): Buffer {
  const chunk = Buffer.alloc(CHUNK_FRAME_BYTES + data.length);
  chunk.writeUint32BE(data.length, 0);
  chunk.write(type, 4, "latin1");
  chunk.set(data, 8);
  chunk.writeUint32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

/** A frame may take many chunks, so it is whole only once the next starts or the file ends. */
function patchesOf(chunks: readonly Chunk[]): Patch[] {
  const whole: Patch[] = [];
  let open: Patch | undefined;
  for (const { type, data } of chunks) {
    // A default picture that comes before the first frame is no part of the animation.
    if (type === "IDAT") open?.compressed.push(data);
    if (type === "fdAT") open?.compressed.push(data.subarray(4));
    if (open && (type === "fcTL" || type === "IEND")) whole.push(open);
    if (type === "IEND") break;
    if (type !== "fcTL") continue;
    open = {
      width: data.readUint32BE(4),
      height: data.readUint32BE(8),
      x: data.readUint32BE(12),
      y: data.readUint32BE(16),
      delay: 1000 * data.readUint16BE(20) / (data.readUint16BE(22) || 100),
      dispose: data[24],
      blend: data[25],
      compressed: [],
    };
  }
  return whole;
}

/** A copy of `canvas` with `picture` in `box`: over what is there, or in its place. */
function drawn(canvas: Bitmap, picture: Bitmap, box: Box, over: boolean): Bitmap {
  const data = canvas.data.slice();
  const rowBytes = box.width * 4;
  for (let y = 0; y < box.height; y++) {
    const row = picture.data.subarray(y * rowBytes, (y + 1) * rowBytes);
    const start = ((box.y + y) * canvas.width + box.x) * 4;
    if (over) blendRow(row, data.subarray(start, start + rowBytes));
    else data.set(row, start);
  }
  return { ...canvas, data };
}

function blendRow(top: Uint8Array, bottom: Uint8Array): void {
  for (let at = 0; at < top.length; at += 4) {
    const above = top[at + 3];
    if (!above) continue;
    const below = bottom[at + 3] * (1 - above / 255);
    for (let c = at; c < at + 3; c++) {
      bottom[c] = Math.round((top[c] * above + bottom[c] * below) / (above + below));
    }
    bottom[at + 3] = Math.round(above + below);
  }
}
