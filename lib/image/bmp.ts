import { InputError } from "../base/errors.ts";
import { type Bitmap, createBitmap, packColor, packedPixels } from "./bitmap.ts";
import type { Opened } from "./codec.ts";
import { checkPixels } from "./sniff.ts";

/** The size of the OS/2 header, whose fields and palette entries are shorter. */
const CORE = 12;
const [PLAIN, RLE8, RLE4, MASKS, ALPHA_MASKS] = [0, 1, 2, 3, 6];

/** Opens a BMP of 1 to 32 bits: plain, run-length coded or with channel masks, either way up. */
export function openBmp(bytes: Uint8Array, name: string): Opened {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const u16 = (at: number): number => view.getUint16(at, true);
  const i32 = (at: number): number => view.getInt32(at, true);
  const start = i32(10);
  const header = i32(14);
  const [width, rows, bits, coding] = header === CORE
    ? [u16(18), u16(20), u16(24), PLAIN]
    : [i32(18), i32(22), u16(28), i32(30)];
  const height = Math.abs(rows);
  const runs = coding === RLE8 || coding === RLE4;
  if (width < 1 || !height || start < 0 || ![1, 2, 4, 8, 16, 24, 32].includes(bits)) {
    throw new Error("its header is not valid");
  }
  checkPixels(name, width, height);
  if (!runs && ![PLAIN, MASKS, ALPHA_MASKS].includes(coding)) {
    throw new InputError(`${name} is a BMP with an unusual compression. Save it again as PNG.`);
  }
  const stride = Math.ceil(width * bits / 32) * 4;
  const needed = runs ? 2 : stride * (height - 1) + Math.ceil(width * bits / 8);
  if (start + needed > bytes.length) throw new RangeError();

  const palette = Array.from({ length: 256 }, (_, i) => {
    const at = 14 + header + i * (header === CORE ? 3 : 4);
    return packColor([bytes[at + 2], bytes[at + 1], bytes[at]]);
  });
  const masks = coding === MASKS || coding === ALPHA_MASKS
    ? [i32(54), i32(58), i32(62), header >= 56 || coding === ALPHA_MASKS ? i32(66) : 0]
    : bits === 16
    ? [0x7c00, 0x3e0, 0x1f, 0]
    : [0xff0000, 0xff00, 0xff, 0xff000000];
  const [r, g, b, a] = masks.map(channel);

  const pixelAt = (row: number, x: number): number => {
    const at = start + row * stride + Math.floor(x * bits / 8);
    if (bits <= 8) return palette[bytes[at] >> 8 - bits - x * bits % 8 & (1 << bits) - 1];
    const value = bits === 32 ? i32(at) : u16(at) | (bits === 24 ? bytes[at + 2] << 16 : 0);
    return r(value) | g(value) << 8 | b(value) << 16 | a(value) << 24;
  };
  const frame = (): Bitmap => {
    const image = createBitmap(width, height);
    const pixels = packedPixels(image);
    const put = (row: number, x: number, word: number): void => {
      if (x < width && row < height) pixels[(rows < 0 ? row : height - 1 - row) * width + x] = word;
    };
    if (runs) readRuns(view, start, coding === RLE4, (row, x, i) => put(row, x, palette[i]));
    else {
      for (let row = 0; row < height; row++) {
        for (let x = 0; x < width; x++) put(row, x, pixelAt(row, x));
      }
    }
    // Many writers leave the fourth byte 0, and mean opaque.
    if (!pixels.some((word) => word >>> 24)) {
      pixels.forEach((word, i) => pixels[i] = word | 255 << 24);
    }
    return image;
  };
  return { count: 1, frame };
}

/** Reads the bits under a mask as a value from 0 to 255. */
function channel(mask: number): (value: number) => number {
  return (value) => mask && Math.round(((value & mask) >>> 0) / (mask >>> 0) * 255);
}

function readRuns(
  view: DataView,
  at: number,
  nibbles: boolean,
  put: (row: number, x: number, index: number) => void,
): void {
  const part = (byte: number, i: number): number => !nibbles ? byte : i % 2 ? byte & 15 : byte >> 4;
  for (let row = 0, x = 0;;) {
    const count = view.getUint8(at++);
    const value = view.getUint8(at++);
    if (count) { for (let i = 0; i < count; i++) put(row, x++, part(value, i)); }
    else if (value === 0) [row, x] = [row + 1, 0];
    else if (value === 1) return;
    else if (value === 2) [x, row] = [x + view.getUint8(at++), row + view.getUint8(at++)];
    else {
      for (let i = 0; i < value; i++) put(row, x++, part(view.getUint8(at + (i >> +nibbles)), i));
      at += Math.ceil(value / (nibbles ? 4 : 2)) * 2;
    }
  }
}
