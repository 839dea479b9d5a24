// The pictures of the notebook that opens up the raster.

import type { Ladder, Rung } from "../apps/study/ladder.ts";
import { recovery } from "../apps/simulation/recovery.ts";
import { InputError } from "../base/errors.ts";
import { type Bitmap, createBitmap, packColor, packedPixels } from "../image/bitmap.ts";
import { paste } from "../image/geometry.ts";
import { resizeNearest } from "../image/resize.ts";
import { captioned, column, playing, row, text, type View } from "./view.ts";

const SIDE = 192;
const FRAME_MS = 140;
const WRONG = packColor([229, 30, 60]);
const RIGHT = packColor([176, 180, 188]);

/** The true frames and the video made of them, with the middle of that video enlarged. */
export function wornView({ truth, video }: Ladder): View {
  const side = Math.round(video[0].width / 4), offset = -Math.round(1.5 * side);
  const middles = video.map((frame) =>
    paste(createBitmap(side, side), frame, { x: offset, y: offset })
  );
  return row([
    tile(truth, "The truth"),
    tile(video.map((frame) => resizeNearest(frame, SIDE, SIDE)), "Simulated video"),
    tile(middles, "Its middle, enlarged"),
  ], 12);
}

/** What one raster made of the video, and which of its pixels are wrong. */
export function rungView({ truth, rungs }: Ladder, name: Rung): View {
  if (!Object.hasOwn(rungs, name)) {
    throw new InputError(
      `There is no raster "${name}". Choose from ${Object.keys(rungs).join(", ")}.`,
    );
  }
  const frames = rungs[name], { pixels, offsets } = recovery(frames, truth);
  const errors = truth.map((wanted, t) => {
    const map = paste(createBitmap(wanted.width, wanted.height), frames[t], offsets[t]);
    const got = packedPixels(map);
    got.set(packedPixels(wanted).map((word, i) => word !== got[i] ? WRONG : word && RIGHT));
    return map;
  });
  return column([
    text(`${(100 * pixels).toFixed(1)}% of pixels are exact, on simulated video`, "title"),
    row([tile(truth, "The truth"), tile(frames, name), tile(errors, "Red: wrong pixels")], 12),
  ], 6);
}

/** It starts half way, since a still shows one frame and a video's first has not yet drifted. */
function tile(all: readonly Bitmap[], label: string): View {
  const half = Math.floor(all.length / 2), frames = [...all.slice(half), ...all.slice(0, half)];
  return captioned(playing(frames, frames.map(() => FRAME_MS), SIDE, label), label);
}
