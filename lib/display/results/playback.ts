import { InputError } from "../../base/errors.ts";
import { clamp, mean, range, sum } from "../../base/numbers.ts";
import { count } from "../../base/phrases.ts";
import type { Clip, Run, Selection } from "../../engine/results.ts";
import {
  type Bitmap,
  createBitmap,
  packColor,
  packedPixels,
  unpackColor,
} from "../../image/bitmap.ts";
import type { Rgb } from "../../image/color.ts";
import { longerSide } from "../../image/geometry.ts";
import { asShown } from "../../image/layers.ts";
import type { Sprite } from "../../steps/sprite/mod.ts";
import { flickerMap } from "../../vision/faults/difference.ts";
import { plate } from "../../vision/grid/plate.ts";
import { captioned, picture, playing, sample, type View, viewer } from "../view.ts";
import { viewerData } from "../viewer/data.ts";
import { inOptions } from "../wording.ts";

/** Any result that has frames to look at. */
export type WithFrames = Sprite | Clip | Selection | Run;

/** Frames as they play on screen. */
export interface Playback {
  readonly frames: readonly Bitmap[];
  readonly durations: readonly number[];
  /** The number to print under each frame. */
  readonly numbers: readonly number[];
}

/** A single action rests this long on its last frame before it plays again. */
const REST_MS = 600;
const MOST_PLAYED = 120;

/** What a result looks like in motion. A long clip is thinned, and keeps its length in time. */
export function playbackOf(result: WithFrames): Playback {
  switch (result?.kind) {
    case "sprite":
      return { frames: [result.image], durations: [], numbers: [0] };
    case "clip": {
      const { previews, fps } = result, numbers = sample(previews.length, MOST_PLAYED);
      const delays = result.delays?.length ? result.delays : previews.map(() => 1000 / fps);
      const durations = numbers.map((index, i) => sum(delays.slice(index, numbers[i + 1])));
      return { frames: numbers.map((i) => previews[i]), durations, numbers };
    }
    case "selection": {
      const durations = result.holds.map((hold) => hold * 1000 / result.clip.fps);
      const frames = result.redrawn?.frames ?? asFilmed(result);
      return { frames, durations, numbers: result.picked };
    }
    case "animation": {
      const frames = asShown(result);
      return { frames, durations: withRest(result), numbers: range(0, frames.length) };
    }
    default:
      throw new InputError(
        "This view needs a sprite, a clip, picked frames or an animation. Is an `await` missing?",
      );
  }
}

/** Picked frames on their own backdrop. Only what began as a start image has the key colour. */
function asFilmed(selection: Selection): Bitmap[] {
  const { clip, picked, frames, layouts, grid: { cell }, backdrop } = selection;
  if (clip.start) return selection.plates();
  if (!backdrop) return picked.map((i) => clip.previews[i]);
  return frames.map((frame, i) =>
    plate(frame, layouts[i], { cell, fill: backdrop, repaint: false })
  );
}

/** The durations to play with: a single action rests on its last frame, unlike a loop. */
export function withRest(
  { durations, loop = true }: { durations: readonly number[]; loop?: boolean },
): number[] {
  return durations.map((ms, i) => !loop && i === durations.length - 1 ? ms + REST_MS : ms);
}

/** A result, playing. A click opens an animation in the viewer. */
export function player(
  result: WithFrames,
  side: number,
  alt = `The ${result?.kind}, playing`,
): View {
  const { frames, durations } = playbackOf(result);
  const plain = playing(frames, durations, side, alt);
  if (result.kind !== "animation") return plain;
  const room = side / longerSide(frames[0]);
  const cardZoom = Math.floor(room) || room;
  return viewer(
    plain,
    async () => ({ title: alt, data: await viewerData(result, inOptions), cardZoom }),
  );
}

/** The onion skin, with its legend. */
export function onionView({ frames }: Run, side: number): View {
  const skin = picture(onionSkin(frames), side, "Onion skin");
  return captioned(skin, "Onion skin: blue to pink");
}

/** The map of flickering pixels, with their number. */
export function flickerView({ frames, loop }: Run, side: number): View {
  const heat = flickerMap(frames, loop), lit = heat.filter((share) => share > 0).length;
  return captioned(
    picture(heatMap(frames, heat), side, "Flicker map"),
    lit ? `Flicker: ${count(lit, "pixel")}, red most` : "Flicker: none",
  );
}

const EARLY: Rgb = [70, 140, 235];
const LATE: Rgb = [235, 110, 150];
const CALM: Rgb = [96, 102, 116];
const WARM: Rgb = [250, 204, 70];
const HOT: Rgb = [240, 50, 40];
/** A pixel that flickers in this share of the frames, or more, shows fully red. */
const HOTTEST = 0.2;

/**
 * One frame in front of the silhouettes of all the others, blue for the earliest and pink for the
 * latest. Where they all lie shows how far each part travels.
 */
export function onionSkin(frames: readonly Bitmap[], front = 0): Bitmap {
  const skin = createBitmap(frames[0].width, frames[0].height), all = frames.map(packedPixels);
  packedPixels(skin).set(all[front].map((word, at) => {
    if (word >>> 24) return word;
    const times = all.flatMap((frame, t) => frame[at] >>> 24 ? [t / (frames.length - 1)] : []);
    return times.length ? packColor(mix(EARLY, LATE, mean(times))) : 0;
  }));
  return skin;
}

/** All that the frames cover in grey, and from yellow to red where `heat` is above 0. */
export function heatMap(frames: readonly Bitmap[], heat: Float32Array): Bitmap {
  const map = createBitmap(frames[0].width, frames[0].height), all = frames.map(packedPixels);
  packedPixels(map).set(all[0].map((word, at) => {
    if (heat[at] > 0) return packColor(mix(WARM, HOT, clamp(heat[at] / HOTTEST, 0, 1)));
    if (word >>> 24) return packColor(mix(CALM, grey(unpackColor(word)), 0.35));
    return all.some((frame) => frame[at] >>> 24) ? packColor(CALM) : 0;
  }));
  return map;
}

function grey(color: Rgb): Rgb {
  const level = mean(color);
  return [level, level, level];
}

function mix(from: Rgb, to: Rgb, share: number): Rgb {
  const channel = (c: number): number => Math.round(from[c] + (to[c] - from[c]) * share);
  return [channel(0), channel(1), channel(2)];
}
