import { apngHeader, decodeApng } from "./apng.ts";
import type { Bitmap } from "./bitmap.ts";
import { bmpSize, decodeBmp } from "./bmp.ts";
import { decodePlainPng, encodePlainPng, pngSize } from "./png.ts";
import { sharp } from "./sharp.ts";
import { checkPixels, isAseprite, lookalike, sniffImage, undecodable } from "./sniff.ts";

/** Up to this size a PNG is quicker without sharp. Larger ones gain from its threads. */
const SMALL_PIXELS = 128 * 128;

/** Every frame of an image file, and how long each shows. */
export interface Decoded {
  readonly frames: Bitmap[];
  /** Milliseconds a frame; empty for a still. */
  readonly delays: number[];
  /** How often an animated file plays; 0 is for ever. */
  readonly plays?: number;
}

/** An image file whose header has been read, and whose frames are within the limit. */
export interface Opened {
  readonly width: number;
  readonly height: number;
  readonly count: number;
  /** Decodes one frame, counted from 0. */
  frame(index: number): Bitmap | Promise<Bitmap>;
}

/**
 * Decodes PNG, GIF, WebP, JPEG, BMP or Aseprite by content. Gamma and colour profiles are ignored,
 * because an artist's palette is the numbers in the file. `name` is for the error message.
 */
export async function decodeImage(bytes: Uint8Array, name = "the image"): Promise<Bitmap> {
  return await (await openImage(bytes, name)).frame(0);
}

/** Like `decodeImage`, for a caller that wants one frame of several. */
export async function openImage(bytes: Uint8Array, name: string): Promise<Opened> {
  const file = await withAdvice(bytes, name, () => open(bytes, name));
  return { ...file, frame: (index) => withAdvice(bytes, name, () => file.frame(index)) };
}

/** Like `decodeImage`, for all frames of an animated GIF, WebP or PNG, or a GIF's `first` few. */
export async function decodeFrames(
  bytes: Uint8Array,
  name: string,
  first?: number,
): Promise<Decoded> {
  const apng = apngHeader(bytes);
  if (apng?.count) {
    return await withAdvice(bytes, name, async () => {
      const { width, height } = pngSize(bytes);
      checkPixels(name, width, height, apng.count);
      const decoded = await decodeApng(bytes, async (png) => (await pixelsOf(png, {}))[0]);
      return { ...decoded, plays: apng.plays };
    });
  }
  const format = sniffImage(bytes);
  if (format !== "gif" && format !== "webp") {
    return { frames: [await decodeImage(bytes, name)], delays: [] };
  }
  return await withAdvice(bytes, name, async () => {
    const { width, height, pages, delay, loop } = await headerOf(bytes);
    checkPixels(name, width, height, pages);
    const frames = await pixelsOf(bytes, { pages: first ?? -1 });
    return { frames, delays: delay ?? [], plays: loop };
  });
}

async function open(bytes: Uint8Array, name: string): Promise<Opened> {
  const format = sniffImage(bytes);
  if (format === "bmp") return { ...bmpSize(bytes), count: 1, frame: () => decodeBmp(bytes, name) };
  if (!format && isAseprite(bytes)) {
    return (await import("./aseprite/flatten.ts")).openAseprite(bytes, name);
  }
  const other = !format && lookalike(bytes);
  if (other) throw new Error(other);
  const header: Header = format === "png" ? pngSize(bytes) : await headerOf(bytes);
  const { width, height, pages = 1 } = header;
  checkPixels(name, width, height);
  const isSmallPng = format === "png" && width * height <= SMALL_PIXELS;
  return {
    width,
    height,
    count: pages,
    frame: async (page) =>
      isSmallPng && !page && decodePlainPng(bytes, width, height) ||
      (await pixelsOf(bytes, { page, autoOrient: format !== "png" }))[0],
  };
}

type Header = { width: number; height: number; pages?: number; delay?: number[]; loop?: number };

function headerOf(bytes: Uint8Array): Promise<Header> {
  return sharp(bytes, { limitInputPixels: false }).metadata();
}

async function pixelsOf(
  bytes: Uint8Array,
  options: { pages?: number; page?: number; autoOrient?: boolean },
): Promise<Bitmap[]> {
  const { data, info } = await sharp(bytes, { ...options, ignoreIcc: true, failOn: "error" })
    .toColourspace("srgb").ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  const height = options.pages && info.pageHeight || info.height;
  const size = info.width * height * 4;
  return Array.from({ length: info.height / height }, (_, i) => ({
    width: info.width,
    height,
    data: new Uint8Array(data.buffer, data.byteOffset + i * size, size),
  }));
}

/** Turns a decoder's failure into advice. */
async function withAdvice<T>(
  bytes: Uint8Array,
  name: string,
  work: () => T | Promise<T>,
): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    throw undecodable(bytes, name, cause);
  }
}

/** Encodes an RGBA PNG. Equal pixels give equal bytes. */
export async function encodePng(image: Bitmap): Promise<Uint8Array<ArrayBuffer>> {
  const { width, height, data } = image;
  if (width * height <= SMALL_PIXELS) return encodePlainPng(image);
  const compressionLevel = width * height > 256 ** 2 ? 2 : 9;
  const raw = { width, height, channels: 4 } as const;
  return new Uint8Array(await sharp(data, { raw }).png({ compressionLevel }).toBuffer());
}
