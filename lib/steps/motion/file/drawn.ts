// A file as one whole animation: all of it, or one of its tags.
import { InputError } from "../../../base/errors.ts";
import { range } from "../../../base/numbers.ts";
import { count, suggest } from "../../../base/phrases.ts";
import type { CallOptions } from "../../../base/progress.ts";
import { zeroTransparent } from "../../../image/bitmap.ts";
import { besideFrames } from "../../../image/layers.ts";
import { isOneTag, playOrder, type Tag } from "../../../image/reel.ts";
import { checkPixels } from "../../../image/sniff.ts";
import { type Clip, clipFromFrames } from "../clip.ts";
import { checkHasMotion, checkNoMovie, type FileOptions, readClipFile } from "./clip_file.ts";
import {
  type FileClip,
  type Playback,
  playbackFile,
  rearranged,
  USUAL_DURATION,
  wholeFacts,
} from "./playback.ts";
import { type Cut, cutEvidentCells, cutStrip } from "./strip.ts";

/** The clip that a recipe's `video` names. */
export async function readMotion(
  path: string,
  options: FileOptions,
  call: CallOptions,
): Promise<Clip> {
  const { as_drawn, tag } = options;
  if (as_drawn) await checkNoMovie(path);
  const file = await readClipFile(path, call, options);
  if (as_drawn || file.motion.whole) return await wholeClip(file, path, options);
  if (tag) throw noSuchTag(path, tag, []);
  await checkHasMotion(file, path);
  return file;
}

async function wholeClip(file: FileClip, path: string, options: FileOptions): Promise<Clip> {
  const cut = options.as_drawn
    ? await drawnFrames(file, path, options)
    : await allFrames(file, path);
  const stated = file.playback?.durations.length === cut.frames.length ? file.playback : undefined;
  const all = stated ?? { durations: cut.frames.map(() => USUAL_DURATION), loop: true };
  const { order, playback, notes } = partOf(all, options.tag, path);
  const { pivots, events, tags } = playback;
  const frames = order.map((t) => cut.frames[t]);
  const clip = clipFromFrames(frames, {
    ...wholeFacts(playback),
    ...options.as_drawn &&
      {
        motion: {
          kind: "art",
          frames,
          whole: true,
          pivots,
          tags,
          ...besideFrames({ ...playback, frames }),
        },
        events,
      },
    notes: [...file.notes ?? [], ...cut.notes, ...notes],
  });
  if (!options.as_drawn) await checkHasMotion(clip, path);
  // The run keeps the whole file, so that its recipe can take the same part again, or another.
  return { ...clip, files: file.isSeries ? [...file.files, playbackFile(all)] : file.files };
}

async function allFrames(file: Clip, path: string): Promise<Cut> {
  checkPixels(path, file.width, file.height, file.previews.length);
  const frames = await file.frames(range(0, file.previews.length));
  return { frames: frames.map(zeroTransparent), notes: [] };
}

async function drawnFrames(file: FileClip, path: string, options: FileOptions): Promise<Cut> {
  const cut = await allFrames(file, path);
  const { frames } = cut;
  if (frames.length === 1 && options.sheet_cell) {
    return cutStrip(frames[0], options.sheet_cell, path);
  }
  if (frames.length === 1 && !file.playback) return cutEvidentCells(frames[0], path);
  const note = `${path} has ${frames.length} frames already, so --sheet-cell did not cut it up.`;
  return { frames, notes: options.sheet_cell ? [note] : [] };
}

/** The frames that are asked for, by their index in the file, and how they play. */
interface Part {
  readonly order: readonly number[];
  readonly playback: Playback;
  readonly notes: readonly string[];
}

function partOf(all: Playback, name: string | undefined, path: string): Part {
  const { tags = [], durations } = all;
  if (!name) {
    const plain = !tags.length ||
      isOneTag(tags, durations.length) && tags[0].direction === "forward" && !tags[0].repeat;
    const note =
      `${path} has ${count(tags.length, "tag")} (${namesOf(tags)}), and all its frames ` +
      "were read in order. --tag NAME takes one, played in its direction.";
    return { order: range(0, durations.length), playback: all, notes: plain ? [] : [note] };
  }
  const exact = tags.filter((tag) => tag.name === name);
  const loose = tags.filter((tag) => tag.name.trim().toLowerCase() === name.toLowerCase());
  const [tag, ...others] = exact.length ? exact : loose;
  if (!tag) throw noSuchTag(path, name, tags);
  const order = playOrder(tag);
  const note = `${path} has ${others.length + 1} tags called "${name}", and the first was read.`;
  return {
    order,
    playback: { ...rearranged(all, order), loop: tag.loop, tags: [] },
    notes: others.length ? [note] : [],
  };
}

function noSuchTag(path: string, name: string, tags: readonly Tag[]): InputError {
  if (!tags.length) return new InputError(`${path} has no tags. Leave out --tag.`);
  const hint = suggest(name, tags.map((tag) => tag.name));
  return new InputError(`${path} has no tag "${name}"${hint}. Its tags are ${namesOf(tags)}.`);
}

function namesOf(tags: readonly Tag[]): string {
  return tags.map(({ name }) => JSON.stringify(name)).join(", ");
}
