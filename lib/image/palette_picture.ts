import omggif from "omggif";
import UPNG from "upng-js";
import { InputError } from "../base/errors.ts";
import { type Bitmap, createBitmap } from "./bitmap.ts";
import { openBmp } from "./bmp.ts";
import { sniffImage } from "./sniff.ts";

/** A sheet of swatches, or a game's whole tile set, has fewer pixels than this. */
const MOST_PIXELS = 4096 * 4096;

/**
 * Decodes a picture of a palette without waiting, which the main decoder cannot do. Options are
 * checked that way, and a palette among them is read then. Errors are the rest of a sentence.
 */
export function palettePicture(bytes: Uint8Array): Bitmap {
  const format = sniffImage(bytes);
  try {
    if (format === "png") return fromPng(bytes);
    if (format === "gif") return fromGif(bytes);
    if (format === "bmp") return openBmp(bytes, "is a picture that").frame(0) as Bitmap;
  } catch (cause) {
    throw cause instanceof InputError ? cause : new InputError("is damaged", { cause });
  }
  throw new InputError("is a JPEG or WebP, whose colours may not be exact. Save it as PNG");
}

function blank(width: number, height: number): Bitmap {
  if (width * height <= MOST_PIXELS) return createBitmap(width, height);
  throw new InputError(`is ${width}×${height}, and the limit is 4096×4096 or as many pixels`);
}

function fromPng(bytes: Uint8Array): Bitmap {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const image = blank(view.getUint32(16), view.getUint32(20));
  // The decoder would fill what a cut file lacks with black. 0x49454e44 is "IEND".
  let at = 8;
  while (view.getUint32(at + 4) !== 0x49454e44) at += 12 + view.getUint32(at);
  const [pixels] = UPNG.toRGBA8(UPNG.decode(new Uint8Array(bytes).buffer));
  image.data.set(new Uint8Array(pixels, 0, image.data.length));
  return image;
}

function fromGif(bytes: Uint8Array): Bitmap {
  const reader = new omggif.GifReader(bytes), image = blank(reader.width, reader.height);
  reader.decodeAndBlitFrameRGBA(0, image.data);
  return image;
}
