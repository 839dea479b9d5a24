import { extname, join } from "node:path";
import { Readable } from "node:stream";
import { InputError } from "../../../base/errors.ts";
import { ascending } from "../../../base/numbers.ts";
import type { CallOptions } from "../../../base/progress.ts";
import { showable } from "../../../base/showable.ts";
import type { Bitmap } from "../../../image/bitmap.ts";
import { decodeImage } from "../../../image/codec.ts";
import { crop } from "../../../image/geometry.ts";
import { Pager } from "../../../image/paging.ts";
import { shrink } from "../../../image/resize.ts";
import { FOOTAGE, frameFileName, previewFactor } from "../clip.ts";
import { checkFrameCount } from "./limits.ts";
import {
  type FileClip,
  framesFolder,
  type Playback,
  playbackFor,
  readPlayback,
  USUAL_DURATION,
  wholeFacts,
} from "./playback.ts";
import { type Snapshot, snapshots } from "./snapshot.ts";

/** A folder does not state its speed, so it is taken to be Wan's. */
const FOLDER_FPS = 16;
/** Frames stay decoded up to this many bytes; the rest are decoded again when they are picked. */
const KEPT_BYTES = 20e6;
/** A few frames are decoded ahead, and no more wait beside them. */
const DECODING = { concurrency: 8, highWaterMark: 0 };

/** Reads a folder with one picture a frame, or a run. A run's frames keep their timing. */
export async function readFolder(given: string, { signal }: CallOptions): Promise<FileClip> {
  const folder = await framesFolder(given);
  const entries = await Array.fromAsync(Deno.readDir(folder));
  const files = entries.filter((entry) => !entry.isDirectory).map((entry) => entry.name);
  const saved = await readPlayback(folder);
  const { names, notes } = saved && savedSeries(files) || findSeries(files, folder);
  const playback = saved ? playbackFor(names, saved) : playbackInNames(names);
  checkFrameCount(folder, names.length);
  const paths = names.map((name) => join(folder, name));
  const snapshot = snapshots(), read: Snapshot[] = [];
  const decode = async (i: number): Promise<Bitmap> =>
    decodeImage(await (read[i] ??= await snapshot(paths[i], "frame"))(), paths[i]);
  const kept = [await decode(0)];
  const { width, height, data } = kept[0];
  const load = (i: number): Promise<Bitmap> => kept[i] ? Promise.resolve(kept[i]) : decode(i);

  const previews: Bitmap[] = [], pager = new Pager();
  const inOrder: AsyncIterable<Bitmap> = Readable.from(paths.keys()).map(load, DECODING);
  for await (const frame of inOrder) {
    signal?.throwIfAborted();
    if (frame.width !== width || frame.height !== height) {
      throw otherSize(paths[previews.length], frame, names[0], kept[0]);
    }
    if (previews.length * data.length < KEPT_BYTES) kept[previews.length] = frame;
    previews.push(pager.keep(shrink(frame, previewFactor(frame))));
  }
  return showable<FileClip>({
    kind: "clip",
    source: "video",
    motion: FOOTAGE,
    fps: FOLDER_FPS,
    ...saved && wholeFacts(playback!),
    playback,
    isSeries: true,
    width,
    height,
    previews,
    notes,
    frames: (indices, within) =>
      Readable.from(indices).map(
        async (i) => within ? crop(await load(i), within) : load(i),
        DECODING,
      ).toArray(),
    files: paths.map((path, i) => ({
      name: frameFileName(i).replace(".png", extname(path).toLowerCase()),
      read: read[i],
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

/** The files of a folder that are frames, in order, and what to tell of the others. */
interface Series {
  readonly names: string[];
  readonly notes: string[];
}

interface Numbered {
  readonly name: string;
  /** The name without its numbers and extension. */
  readonly pattern: string;
  readonly numbers: readonly number[];
}

const PICTURE = /^[^.].*\.(png|jpe?g|webp|gif|bmp)$/i;
/** Names of pictures that tools save beside frames. It matters only where no name is numbered. */
const BY_PRODUCT = /preview|sheet|atlas|thumb|palette/i;
/** A second series with this share of the longest one's files could be the one that is meant. */
const AMBIGUOUS_SHARE = 1 / 4;
const MOST_NAMED = 3;
/** GIF splitters add each frame's delay to its name. */
const DELAY_IN_NAME = /_delay-([\d.]+)s$/;

function byName(a: string, b: string): number {
  return a.localeCompare(b, "en", { numeric: true });
}

/**
 * Finds the frames among the file names of `folder`: the longest series of numbered pictures.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * const { names } = findSeries(["v_10.png", "sheet.png", "v_9.png", "Thumbs.db"], "clip");
 * assert.deepEqual(names, ["v_9.png", "v_10.png"]);
 * ```
 */
export function findSeries(files: readonly string[], folder: string): Series {
  const pictures = files.filter((name) => PICTURE.test(name)).sort();
  if (!pictures.length) {
    throw new InputError(
      `${folder} holds no frames. Name a folder of numbered PNG files, or the runs that are in it.`,
    );
  }
  const [longest, second = []] = groups(pictures.map(numbered), ({ pattern }) => pattern)
    .flatMap(split).sort((a, b) => b.length - a.length);
  if (longest.length === 1) return inNameOrder(pictures);
  if (second.length > 1 && second.length >= longest.length * AMBIGUOUS_SHARE) {
    const [a, b] = [longest, second].map((all) => `${all[0].name} to ${all.at(-1)!.name}`);
    throw new InputError(
      `${folder} holds more than one series of frames: ${a}, and ${b}. Give each its own folder.`,
    );
  }
  const names = longest.map(({ name }) => name);
  return { names, notes: [...skipped(pictures, names), ...gaps(longest)] };
}

/** The frames that a run saved, with those put between them, such as `frame_03 copy.png`. */
function savedSeries(files: readonly string[]): Series | undefined {
  const pictures = files.filter((name) => PICTURE.test(name)).sort();
  const names = pictures.filter((name) => /^(frame[_ -]?|v_)\d/i.test(name))
    .sort((a, b) => byName(stemOf(a), stemOf(b)));
  return names.length ? { names, notes: skipped(pictures, names) } : undefined;
}

function playbackInNames(names: readonly string[]): Playback | undefined {
  const seconds = names.map((name) => Number(stemOf(name).match(DELAY_IN_NAME)?.[1]));
  if (seconds.some(isNaN)) return undefined;
  return {
    durations: seconds.map((delay) => Math.round(1000 * delay) || USUAL_DURATION),
    loop: true,
  };
}

function stemOf(name: string): string {
  return name.slice(0, -extname(name).length).toLowerCase();
}

function numbered(name: string): Numbered {
  const stem = stemOf(name).replace(DELAY_IN_NAME, "");
  return {
    name,
    pattern: stem.replace(/\d+/g, "/"),
    numbers: stem.match(/\d+/g)?.map(Number) ?? [],
  };
}

function groups(files: readonly Numbered[], keyOf: (file: Numbered) => string): Numbered[][] {
  return [...Map.groupBy(files, keyOf).values()];
}

/** Which number in the names counts frames: the most varied, and of those the densest. */
function counterOf(files: readonly Numbered[]): { column: number; distinct: number } {
  const columns = files[0].numbers.map((_, column) => {
    const values = ascending(files.map(({ numbers }) => numbers[column]));
    return { column, distinct: values.length, span: values.at(-1)! - values[0] };
  });
  return columns.sort((a, b) =>
    b.distinct - a.distinct || a.span - b.span || b.column - a.column
  )[0] ??
    { column: 0, distinct: 1 };
}

/** Files of one pattern as series in order. A count that repeats means more than one. */
function split(files: readonly Numbered[]): Numbered[][] {
  const { column, distinct } = counterOf(files);
  const ordered = files.toSorted((a, b) => a.numbers[column] - b.numbers[column]);
  if (distinct === files.length) return [ordered];
  return groups(ordered, ({ name, numbers }) => numbers.toSpliced(column, 1) + extname(name))
    .flatMap((series) =>
      counterOf(series).distinct === series.length
        ? [series]
        // What is left to tell `1.png` from `01.png` is the padding.
        : groups(series, ({ name }) => String(name.length))
    );
}

function inNameOrder(pictures: readonly string[]): Series {
  const likely = pictures.filter((name) => !BY_PRODUCT.test(name));
  const names = (likely.length ? likely : [...pictures])
    .sort(byName);
  const order = `The frames are not one numbered series, so they play by name: ${abridged(names)}.`;
  return { names, notes: [...skipped(pictures, names), ...names.length > 1 ? [order] : []] };
}

function skipped(pictures: readonly string[], names: readonly string[]): string[] {
  const used = new Set(names);
  const strays = pictures.filter((name) => !used.has(name));
  return strays.length
    ? [`Skipped ${abridged(strays)}: not named like the frames (${names[0]}).`]
    : [];
}

/** A hole in a count that mostly goes up by one. */
function gaps(series: readonly Numbered[]): string[] {
  const { column } = counterOf(series);
  const before = series.slice(0, -1)
    .filter(({ numbers }, i) => series[i + 1].numbers[column] - numbers[column] > 1);
  return before.length && before.length < series.length / 4
    ? [
      `The numbers jump after ${abridged(before.map(({ name }) => name))}: a frame may be missing.`,
    ]
    : [];
}

function abridged(names: readonly string[]): string {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
