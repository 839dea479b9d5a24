import { extname, join } from "node:path";
import { InputError } from "../../../base/errors.ts";
import { readBytes } from "../../../base/files/read.ts";
import type { CallOptions } from "../../../base/progress.ts";
import { showable } from "../../../base/showable.ts";
import type { Bitmap } from "../../../image/bitmap.ts";
import { decodeImage } from "../../../image/codec.ts";
import { shrink } from "../../../image/resize.ts";
import { type Clip, frameFileName, previewFactor } from "../clip.ts";
import { checkFrameCount } from "./limits.ts";
import { findSeries } from "./series.ts";

/** A folder does not state its speed, so it is taken to be Wan's. */
const FOLDER_FPS = 16;
/** Frames stay decoded up to this many bytes; the rest are read again when they are picked. */
const KEPT_BYTES = 64e6;
const DECODED_AT_ONCE = 8;

/** Reads a folder with one picture a frame. */
export async function readFolder(folder: string, { signal }: CallOptions): Promise<Clip> {
  const entries = await Array.fromAsync(Deno.readDir(folder));
  const files = entries.filter((entry) => !entry.isDirectory).map((entry) => entry.name);
  const { names, notes } = findSeries(files, folder);
  checkFrameCount(folder, names.length);
  const paths = names.map((name) => join(folder, name));
  const decode = async (i: number): Promise<Bitmap> =>
    decodeImage(await readBytes(paths[i], "frame"), paths[i]);
  const kept = [await decode(0)], { width, height, data } = kept[0];
  const load = (i: number): Promise<Bitmap> => kept[i] ? Promise.resolve(kept[i]) : decode(i);

  const previews: Bitmap[] = [];
  while (previews.length < paths.length) {
    signal?.throwIfAborted();
    const first = previews.length, count = Math.min(DECODED_AT_ONCE, paths.length - first);
    for (
      const frame of await Promise.all(Array.from({ length: count }, (_, i) => load(first + i)))
    ) {
      if (frame.width !== width || frame.height !== height) {
        throw otherSize(paths[previews.length], frame, names[0], kept[0]);
      }
      if (previews.length * data.length < KEPT_BYTES) kept[previews.length] = frame;
      previews.push(shrink(frame, previewFactor(frame)));
    }
  }
  return showable<Clip>({
    kind: "clip",
    source: "video",
    fps: FOLDER_FPS,
    width,
    height,
    previews,
    notes,
    frames: (indices) => Promise.all(indices.map(load)),
    files: paths.map((path, i) => ({
      name: frameFileName(i).replace(".png", extname(path).toLowerCase()),
      read: () => readBytes(path, "frame"),
    })),
  });
}

/** Trimming loses where each frame stood, and a guess would make the animation jitter. */
function otherSize(path: string, frame: Bitmap, firstName: string, first: Bitmap): InputError {
  const trimmed = [frame, first].every(({ data }) => data.some((v, i) => i % 4 === 3 && !v));
  return new InputError(
    `${path} is ${frame.width}×${frame.height}, but the first frame, ${firstName}, is ` +
      `${first.width}×${first.height}. ` +
      (trimmed
        ? "Trimmed frames do not say where they stood: export them again without trimming."
        : "Frames need one size: move the odd ones out of the folder."),
  );
}
