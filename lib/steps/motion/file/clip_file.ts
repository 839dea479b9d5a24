import { extname } from "node:path";
import { InputError } from "../../../base/errors.ts";
import { readBytes, readHead, unreadable } from "../../../base/files/read.ts";
import type { CallOptions } from "../../../base/progress.ts";
import { showable } from "../../../base/showable.ts";
import { apngHeader } from "../../../image/apng.ts";
import { decodeFrames, openImage } from "../../../image/codec.ts";
import { sniffImage } from "../../../image/sniff.ts";
import { type Clip, clipFromFrames } from "../clip.ts";
import { readFolder } from "./folder.ts";
import { checkFrameCount, cutShort } from "./limits.ts";
import { readMovie } from "./movie.ts";

/** Like `readClipFile`, for a file that is meant to hold motion. */
export async function readVideoFile(path: string, options: CallOptions = {}): Promise<Clip> {
  const clip = await readClipFile(path, options);
  if (clip.previews.length > 1) return clip;
  throw new InputError(
    `${path} holds one picture, and a video needs two or more. To animate it, give it as the ` +
      "sprite, with an --action. If it is one frame of many, name their folder.",
  );
}

/** Reads a folder of frames, a GIF, an animated WebP or PNG, or any movie that ffmpeg decodes. */
export async function readClipFile(path: string, options: CallOptions = {}): Promise<Clip> {
  const info = await Deno.stat(path).catch((cause) => {
    throw unreadable(path, "video", cause);
  });
  options.onProgress?.({ step: "Video", message: "reading" });
  if (info.isDirectory) return readFolder(path, options);
  const format = sniffImage(await readHead(path, "video"));
  const clip = format ? await readAnimatedImage(path) : await readMovie(path, options);
  const name = `clip${format ? `.${format}` : extname(path).toLowerCase()}`;
  return showable({ ...clip, files: [{ name, read: () => readBytes(path, "video") }] });
}

async function readAnimatedImage(path: string): Promise<Clip> {
  const bytes = await readBytes(path, "video");
  const whole = sniffImage(bytes) === "gif" ? framesBeforeCut(bytes) : undefined;
  const apng = apngHeader(bytes);
  checkFrameCount(path, (apng ?? await openImage(bytes, path)).count);
  const notes = whole === undefined ? [] : [cutShort(path, whole)];
  const decoded = await decodeFrames(bytes, path, whole);
  if (apng && decoded.frames.length < apng.count) notes.push(cutShort(path, decoded.frames.length));
  // Browsers show a frame with no delay for 100 ms.
  const delays = decoded.frames.map((_, i) => decoded.delays[i] || 100);
  const fps = 1000 * delays.length / delays.reduce((a, b) => a + b);
  return clipFromFrames(decoded.frames, { source: "video", fps, delays, notes });
}

const GIF_EXTENSION = 0x21;
const GIF_IMAGE = 0x2c;

/** The whole frames of a GIF that ends within a block, or `undefined` for one that does not. */
function framesBeforeCut(gif: Uint8Array): number | undefined {
  const paletteBytes = (flags: number): number => flags & 0x80 ? 6 << (flags & 7) : 0;
  let at = 13 + paletteBytes(gif[10]);
  let count = 0;
  while (gif[at] === GIF_EXTENSION || gif[at] === GIF_IMAGE) {
    const image = gif[at] === GIF_IMAGE;
    at += image ? 11 + paletteBytes(gif[at + 9]) : 2;
    while (gif[at]) at += gif[at] + 1;
    if (at++ >= gif.length) return count;
    if (image) count++;
  }
}
