// All that the frames of a result share is learnt from the frames that the automatic choice takes.
// They do not depend on `pick`, so picking one frame differently cannot change another.

import { InputError } from "../../base/errors.ts";
import { createMemo } from "../../base/memo.ts";
import { ascending } from "../../base/numbers.ts";
import { type Bitmap, colorsOf, type Point } from "../../image/bitmap.ts";
import { boundsOf } from "../../image/geometry.ts";
import { resizeNearest } from "../../image/resize.ts";
import type { Layout } from "../../vision/grid/layout.ts";
import { cutOut, learnBackdrop } from "../../vision/matte/cut_out.ts";
import { stabilizer } from "../../vision/period/stabilize.ts";
import { type Art, type Clip, isFinished, spriteOf } from "../motion/mod.ts";
import { type KeyColor, rankKeys } from "../start/mod.ts";
import { pictureAround, windowOn } from "./window.ts";
import { type Choice, choose } from "./choose.ts";
import { findLayout } from "./find_layout.ts";
import type { PickOptions } from "./mod.ts";

/** The frames that every picked frame is read against. */
export interface Reference {
  /** Cut out, at video resolution. A picked frame that is one of them is the same object. */
  readonly frames: readonly Bitmap[];
  /** Their places in the clip. */
  readonly indices: readonly number[];
  /** The art grid that holds them. */
  readonly grid: Layout;
  /** Where that grid lies in a cut-out frame of the clip, which matters if it is steadied. */
  layoutOf(frame: Bitmap): Layout;
  /** The whole clip, small and cut out. */
  readonly previews: readonly Bitmap[];
  /** The cell of the grid at the top left corner of the sprite, or else of the first frame's subject. */
  readonly origin: Point;
  /** Whether the first frame shows the sprite. */
  readonly showsSprite: boolean;
}

/** A reference, with what else was found on the way to it. */
export interface Survey {
  readonly reference: Reference;
  /** The choice that the reference was taken from. */
  readonly choice: Choice;
  readonly key: KeyColor;
  readonly notes: readonly string[];
  /** Any frames of the clip, each cut out by itself and the reference. */
  cutouts(indices: readonly number[]): Promise<Bitmap[]>;
}

/** Each clip's last survey and the options that it holds for, so that another pick is quick. */
const SURVEYS = new WeakMap<Clip, { settings: string; survey: Survey }>();

const lastPreviews = createMemo<Bitmap[]>();

/** Finds the reference of a clip, or takes it from the last call if only `pick` differs. */
export async function surveyClip(
  clip: Clip,
  mode: "loop" | "once",
  options: PickOptions,
): Promise<Survey> {
  const { motion } = clip;
  // Finished art has no automatic choice, so what is picked of it is all there is.
  const asked = isFinished(motion)
    ? options
    : { ...options, pick: undefined, sheet_row: undefined };
  const settings = JSON.stringify([mode, asked]);
  const last = SURVEYS.get(clip);
  if (last?.settings === settings) return last.survey;
  const survey = motion.kind === "art"
    ? surveyArt(clip, motion, mode, asked)
    : await surveyFootage(clip, mode, asked);
  SURVEYS.set(clip, { settings, survey });
  return survey;
}

async function surveyFootage(
  clip: Clip,
  mode: "loop" | "once",
  options: PickOptions,
): Promise<Survey> {
  const sprite = spriteOf(clip);
  const hints = {
    colors: sprite && [...sprite.palette, ...clip.extraColors ?? [], ...options.extra_colors],
    keepShadow: options.keep_shadow,
    ofSheet: !!clip.motion.sheet,
  };
  const previews = lastPreviews(
    clip,
    hints,
    () => cutOut(clip.previews, { ...hints, shapeOnly: true }),
  );
  if (!previews.some(boundsOf)) {
    throw new InputError("No subject stands out in the clip. It needs a plain backdrop, or alpha.");
  }
  const choice = choose(previews, mode, options, clip);
  const indices = ascending(choice.picked);
  const window = windowOn(clip, previews), seen = await clip.frames([0, ...indices], window);
  const zoom = seen[0].width / (window ?? clip).width;
  const cut = learnBackdrop(seen, { ...hints, whole: window && pictureAround(clip, window, zoom) });
  const [first, ...frames] = seen.map(cut);
  const { grid, corner, showsSprite, notes } = findLayout(clip, first, frames, {
    ...options,
    mode,
  });
  const scale = zoom * clip.width / previews[0].width;
  const sample = {
    frames,
    indices,
    previews,
    scale,
    cycle: choice.cycle,
    standing: sprite && first,
  };
  const layoutAt = stabilizer(sample, grid, options.stabilize);
  const indexOf = new WeakMap(frames.map((frame, i) => [frame, indices[i]]));
  const layoutOf = (frame: Bitmap): Layout => layoutAt(frame, indexOf.get(frame) ?? 0);
  const { x, y, cell } = layoutOf(first);
  const origin = clip.start?.at ??
    { x: Math.round((corner.x - x) / cell), y: Math.round((corner.y - y) / cell) };

  // Only the last pick's other frames are kept, since a long clip would not fit in memory.
  let others = new Map<number, Bitmap>();
  const cutouts = async (wanted: readonly number[]): Promise<Bitmap[]> => {
    const known = new Map(others);
    indices.forEach((index, i) => known.set(index, frames[i]));
    const missing = [...new Set(wanted)].filter((index) => !known.has(index));
    const loaded = missing.length ? await clip.frames(missing, window) : [];
    loaded.forEach((frame, i) => known.set(missing[i], cut(frame)));
    for (const index of missing) indexOf.set(known.get(index)!, index);
    others = new Map(wanted.map((index) => [index, known.get(index)!]));
    return wanted.map((index) => known.get(index)!);
  };
  const key = clip.start?.key ?? keyFor(previews[indices[0]]);
  const reference = { frames, indices, grid, layoutOf, previews, origin, showsSprite };
  return { reference, choice, key, notes, cutouts };
}

/** Art has no backdrop to remove and no grid to find. */
function surveyArt(clip: Clip, art: Art, mode: "loop" | "once", options: PickOptions): Survey {
  const { start } = clip, [{ width, height }] = art.frames, finished = isFinished(art);
  const grid = { x: 0, y: 0, width, height, cell: clip.width / width };
  const previews = finished ? clip.previews : lastPreviews(clip, null, () => previewsOf(clip, art));
  const choice = choose(previews, mode, options, clip);
  const indices = finished ? choice.picked : ascending(choice.picked);
  const shown: Bitmap[] = [];
  const frameAt = (t: number): Bitmap =>
    shown[t] ??= resizeNearest(art.frames[t], clip.width, clip.height);
  const frames = indices.map(frameAt);
  // Art goes where it was drawn to go, and steadying would take the bob out of a flight.
  const layoutOf = (): Layout => grid;
  const origin = start?.at ?? { x: 0, y: 0 };
  return {
    reference: { frames, indices, grid, layoutOf, previews, origin, showsSprite: !!start },
    choice,
    key: start?.key ?? keyFor(frames[0]),
    notes: [],
    cutouts: (wanted) => Promise.resolve(wanted.map(frameAt)),
  };
}

/** The clip's own previews show the puppet on the key colour. These have its alpha. */
function previewsOf({ previews: [{ width, height }] }: Clip, { frames }: Art): Bitmap[] {
  const small = new Map(
    [...new Set(frames)].map((art) => [art, resizeNearest(art, width, height)]),
  );
  return frames.map((art) => small.get(art)!);
}

/** The key colour that is least like a cut-out subject. */
function keyFor(subject: Bitmap): KeyColor {
  // The rarest colours are the fringe, which is the old backdrop's.
  const colors = colorsOf({ ...subject, data: subject.data.map((value) => value & 0xf0) });
  const [{ name, color }] = rankKeys([[0, 0, 0], ...colors.slice(0, 32)]);
  return { name, color };
}
