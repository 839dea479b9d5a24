import { InputError } from "../../../base/errors.ts";
import { readHead, unreadable } from "../../../base/files/read.ts";
import type { CallOptions } from "../../../base/progress.ts";
import { showable } from "../../../base/showable.ts";
import { apngHeader } from "../../../image/apng.ts";
import { type DrawnReel, readAsepriteReel } from "../../../image/aseprite/reel.ts";
import { decodeFrames, openImage } from "../../../image/codec.ts";
import { isAseprite, sniffImage, undecodable } from "../../../image/sniff.ts";
import { countFigures, sheetAdvice } from "../../../vision/sheet/count.ts";
import { type Clip, clipFromFrames } from "../clip.ts";
import { isAtlasFile, readAtlas } from "./atlas.ts";
import { readFolder } from "./folder.ts";
import { checkFrameCount, cutShort } from "./limits.ts";
import { readMovie } from "./movie.ts";
import { type FileClip, USUAL_DURATION, wholeFacts } from "./playback.ts";
import { snapshots } from "./snapshot.ts";

/** How a file is to be read. */
export interface FileOptions {
  readonly as_drawn?: boolean;
  readonly tag?: string;
  readonly layers?: readonly string[];
  readonly sheet_cell?: string;
}

/** Refuses a clip of one picture. */
export async function checkHasMotion(clip: Clip, path: string): Promise<void> {
  if (clip.previews.length > 1) return;
  const figures = countFigures((await clip.frames([0]))[0]);
  if (figures > 1) throw new InputError(sheetAdvice(path, figures));
  throw new InputError(
    `${path} holds one picture, and a video needs two or more. To animate it, give it as the ` +
      "sprite, with an --action. If it is one frame of many, name their folder.",
  );
}

/**
 * Reads a folder of frames, a run, a GIF, an animated WebP or PNG, an Aseprite file, a packed sheet,
 * or any movie that ffmpeg decodes.
 */
export async function readClipFile(
  path: string,
  options: CallOptions = {},
  { layers, sheet_cell }: FileOptions = {},
): Promise<FileClip> {
  const format = await formatOf(path);
  if (layers && format !== "aseprite") {
    throw new InputError(`${path} is no Aseprite file, so it has no layers. Leave out --layers.`);
  }
  options.onProgress?.({ step: "Video", message: "reading" });
  const mayBePacked = format === "atlas" || !sheet_cell && ["png", "webp"].includes(format!);
  const packed = mayBePacked && await readAtlas(path);
  if (packed) return { ...clipOfReel(packed), isSeries: true };
  if (format === "folder") return readFolder(path, options);
  if (!format) return showable(await readMovie(path, options));
  const read = await snapshots()(path, "video"), bytes = await read();
  const clip = format === "aseprite"
    ? await readAseprite(bytes, path, layers)
    : await readAnimatedImage(bytes, path);
  return showable({ ...clip, files: [{ name: `clip.${format}`, read }] });
}

/** Refuses what could only be read as a movie, and says what it is instead of a picture. */
export async function checkNoMovie(path: string): Promise<void> {
  if (!await formatOf(path)) throw undecodable(await readHead(path, "video"), path, undefined);
}

async function formatOf(path: string): Promise<string | undefined> {
  const info = await Deno.stat(path).catch((cause) => {
    throw unreadable(path, "video", cause);
  });
  if (info.isDirectory) return "folder";
  const head = await readHead(path, "video");
  return sniffImage(head) ??
    (isAseprite(head) ? "aseprite" : isAtlasFile(path) ? "atlas" : undefined);
}

async function readAseprite(
  bytes: Uint8Array,
  path: string,
  layers?: readonly string[],
): Promise<FileClip> {
  checkFrameCount(path, (await openImage(bytes, path)).count);
  return clipOfReel(readAsepriteReel(bytes, path, layers));
}

function clipOfReel({ frames, ...playback }: DrawnReel): FileClip {
  return { ...clipFromFrames(frames, wholeFacts(playback)), playback };
}

async function readAnimatedImage(bytes: Uint8Array, path: string): Promise<FileClip> {
  const whole = sniffImage(bytes) === "gif" ? framesBeforeCut(bytes) : undefined;
  const apng = apngHeader(bytes);
  checkFrameCount(path, (apng ?? await openImage(bytes, path)).count);
  const notes = whole === undefined ? [] : [cutShort(path, whole)];
  const decoded = await decodeFrames(bytes, path, whole);
  if (apng && decoded.frames.length < apng.count) notes.push(cutShort(path, decoded.frames.length));
  // Browsers show a frame with no delay for 100 ms.
  const delays = decoded.frames.map((_, i) => decoded.delays[i] || USUAL_DURATION);
  const fps = 1000 * delays.length / delays.reduce((a, b) => a + b);
  const isTimed = decoded.delays.some(Boolean);
  const clip = clipFromFrames(decoded.frames, { source: "video", fps, isTimed, delays, notes });
  if (!apng && delays.length === 1 && !decoded.delays[0]) return clip;
  const pivot = apng?.pivot;
  const pivots = pivot && delays.map(() => pivot);
  return { ...clip, playback: { durations: delays, loop: decoded.plays !== 1, pivots } };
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
