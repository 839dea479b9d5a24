// What a file's first bytes tell before it is decoded: its format, and whether it is too large.
import { FILE_MAGIC } from "./aseprite/format.ts";
import { InputError, messageOf } from "../base/errors.ts";

/** The kinds of picture file that are read. */
type ImageFormat = "png" | "gif" | "webp" | "jpeg" | "bmp";

/** Files that people take for pictures, by their first bytes. */
const LOOKALIKES: readonly (readonly [RegExp, string])[] = [
  [/^$/, "is empty"],
  [/^ASEF/, "is an Adobe swatch file, which holds colours and no picture"],
  [/^8BPS/, "is a Photoshop document"],
  [/^gimp xcf/, "is a GIMP document"],
  [/^PK/, "is a zip archive or a layered document, such as Krita's"],
  [/^%PDF/, "is a PDF"],
  [/^version https:\/\/git-lfs/, "is a Git LFS pointer, which `git lfs pull` would replace"],
  [/^\s*<(!doctype html|html)/i, "is a web page"],
  [/^\s*<(\?xml|svg)/i, "is SVG or XML, and has no pixels"],
  [/^.{4}ftyp(?!avi[fs]|hei|mif)|^.E\xdf\xa3/s, "is a movie, which goes after --video"],
];

function headOf(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes.subarray(0, 32));
}

/** What kind of picture a file is, by its first bytes: extensions are often wrong. */
export function sniffImage(bytes: Uint8Array): ImageFormat | undefined {
  const head = headOf(bytes);
  if (head.startsWith("\x89PNG")) return "png";
  if (head.startsWith("GIF8")) return "gif";
  if (head.startsWith("RIFF") && head.startsWith("WEBP", 8)) return "webp";
  if (head.startsWith("\xff\xd8\xff")) return "jpeg";
  if (head.startsWith("BM") && head.startsWith("\0\0\0", 15)) return "bmp";
}

/** Whether a file is an Aseprite document. */
export function isAseprite(bytes: Uint8Array): boolean {
  return (bytes[4] | bytes[5] << 8) === FILE_MAGIC;
}

/** Whether a file's compression has changed its colours: JPEG, and WebP unless it is lossless. */
export function isLossy(bytes: Uint8Array): boolean {
  const format = sniffImage(bytes);
  if (format !== "webp") return format === "jpeg";
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 12; at + 8 <= bytes.length;) {
    const type = headOf(bytes.subarray(at, at + 4));
    const size = view.getUint32(at + 4, true);
    if (type === "VP8 " || type === "VP8L") return type === "VP8 ";
    // A frame of an animation holds its picture after 16 bytes of its own.
    at += 8 + (type === "ANMF" ? 16 : size + size % 2);
  }
  return false;
}

/** What a file is instead of a picture, as the rest of a sentence about it, if that is known. */
export function lookalike(bytes: Uint8Array): string | undefined {
  const head = headOf(bytes);
  return LOOKALIKES.find(([pattern]) => pattern.test(head))?.[1];
}

/** The most pixels in one picture. A 256 px sprite exported at 16× has a quarter of them. */
const MOST_PIXELS = 8192 * 8192;
/** The most pixels in all frames of a file that is decoded at once: a gigabyte of memory. */
export const MOST_ANIMATED_PIXELS = 250_000_000;

/** Refuses a file by the size that its header states, before any memory is spent on it. */
export function checkPixels(name: string, width: number, height: number, frames = 1): void {
  if (width * height > MOST_PIXELS) {
    throw new InputError(
      `${name} is ${width}×${height}, and the limit is 8192×8192 or as many pixels. ` +
        "Crop it, or export it smaller.",
    );
  }
  if (width * height * frames > MOST_ANIMATED_PIXELS) {
    throw new InputError(
      `${name} has ${frames} frames of ${width}×${height}, and the limit is ` +
        `${MOST_ANIMATED_PIXELS / 1e6} million pixels in all. Shorten it, or export it as mp4.`,
    );
  }
}

/** The advice for a file whose decoder failed with `cause`. */
export function undecodable(bytes: Uint8Array, name: string, cause: unknown): InputError {
  if (cause instanceof InputError) return cause;
  const format = sniffImage(bytes)?.toUpperCase() ?? (isAseprite(bytes) && "Aseprite");
  const detail = cause instanceof RangeError ? "" : ` (${messageOf(cause).trim().split("\n")[0]})`;
  const why = format
    ? `the ${format} file is damaged or cut short${detail}. Copy it again, or save it again as PNG`
    : `it ${lookalike(bytes) ?? "is in no known picture format"}. ` +
      "Give a PNG, GIF, WebP, BMP, JPEG or Aseprite file";
  return new InputError(`Cannot read ${name} as a picture: ${why}.`, { cause });
}
