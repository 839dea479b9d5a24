import { crc32 } from "node:zlib";
import type { Bitmap } from "../../image/bitmap.ts";
import { encodePng } from "../../image/codec.ts";

// An empty PNG chunk. Its letter case says: optional, private, and to be dropped by any editor that
// changes the pixels.
const MARK = new TextEncoder().encode("\0\0\0\0spRT");
/** Where the header chunk of a PNG ends. */
const AT = 33;

/** A PNG that `readSprite` takes as it is, so that nothing done on reading is done twice. */
export async function encodeSprite(image: Bitmap): Promise<Uint8Array<ArrayBuffer>> {
  const png = await encodePng(image), file = new Uint8Array(png.length + 12);
  file.set(png.subarray(0, AT));
  file.set(MARK, AT);
  new DataView(file.buffer).setUint32(AT + 8, crc32(MARK.slice(4)));
  file.set(png.subarray(AT), AT + 12);
  return file;
}

/** Whether a file came from `encodeSprite`. */
export function isCleanSprite(bytes: Uint8Array): boolean {
  return MARK.every((byte, i) => bytes[AT + i] === byte);
}
