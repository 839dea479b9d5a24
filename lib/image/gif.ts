import omggif from "omggif";
import { minBy, range, roundRunning, sum } from "../base/numbers.ts";
import { type Bitmap, colorsOf, mapPixels, packColor, packedPixels } from "./bitmap.ts";
import { distance, toLab } from "./color.ts";
import type { Reel } from "./reel.ts";

/** One of a GIF's 256 entries is transparency. */
const MOST_COLORS = 255;
/** Browsers turn a shorter delay into a tenth of a second. */
const LEAST_CENTISECONDS = 2;

/**
 * Encodes a GIF with exact colours, transparency and as true a total time as it can have. Beyond
 * 255 colours, the rarest take the nearest of the others. Soft alpha is made hard.
 */
export function encodeGif(reel: Omit<Reel, "pivots">): Uint8Array {
  const { durations, loop } = reel;
  const frames = hardened(reel.frames);
  const colors = colorsOf(...frames);
  const kept = colors.slice(0, MOST_COLORS);
  const labs = kept.map(toLab);
  const entries = new Map(colors.map((color, i) => {
    const lab = toLab(color);
    const entry = i < MOST_COLORS ? i : minBy(range(0, MOST_COLORS), (k) => distance(lab, labs[k]));
    return [packColor(color), entry + 1];
  }));
  const palette = [0, ...kept.map(([r, g, b]) => r << 16 | g << 8 | b)];
  while (palette.length < 2 || palette.length & palette.length - 1) palette.push(0);

  const { width, height } = frames[0];
  const bytes = new Uint8Array(1024 + frames.length * (64 + width * height * 2));
  const writer = new omggif.GifWriter(bytes, width, height, {
    palette,
    loop: loop ? 0 : undefined,
  });
  const delays = gifDelays(durations), indexed = Array<number>(width * height).fill(0);
  frames.forEach((frame, i) => {
    const words = packedPixels(frame);
    for (let at = 0; at < words.length; at++) {
      indexed[at] = at && words[at] === words[at - 1]
        ? indexed[at - 1]
        : entries.get(words[at]) ?? 0;
    }
    // Disposal 2 clears each frame, or the last would show through.
    writer.addFrame(0, 0, width, height, indexed, {
      delay: delays[i],
      transparent: 0,
      disposal: 2,
    });
  });
  return bytes.slice(0, writer.end());
}

/** Alpha is cut at half of the most opaque pixel, so that a see-through ghost is not lost. */
function hardened(frames: readonly Bitmap[]): Bitmap[] {
  let peak = 1;
  for (const { data } of frames) {
    for (let at = 3; at < data.length && peak < 255; at += 4) peak = Math.max(peak, data[at]);
  }
  return frames.map((frame) =>
    mapPixels(frame, (word) => 2 * (word >>> 24) >= peak ? word | 0xff000000 : 0)
  );
}

/** The note for frames too short for a GIF, given their milliseconds; empty if there are none. */
export function gifSpeedNotes(durations: readonly number[]): string[] {
  const least = 10 * LEAST_CENTISECONDS;
  const short = durations.filter((ms) => Math.round(ms) < least).length;
  if (!short) return [];
  const asked = Math.round(sum(durations));
  const played = 10 * sum(gifDelays(durations));
  const effect = played > 10 * Math.round(asked / 10)
    ? `takes ${played} ms instead of ${asked}`
    : `holds ${short} of its frames longer than asked, and the others shorter`;
  return [
    `A GIF cannot show a frame for under ${least} ms (${
      1000 / least
    } fps), so the GIF ${effect}. ` +
    "Other formats keep the speed: lower --fps, or export apng.",
  ];
}

/** Centiseconds for each frame. The time that short frames gain is taken from the longest. */
function gifDelays(durations: readonly number[]): number[] {
  const delays = roundRunning(durations.map((ms) => ms / 10), LEAST_CENTISECONDS);
  const total = Math.max(Math.round(sum(durations) / 10), LEAST_CENTISECONDS * delays.length);
  for (let excess = sum(delays) - total; excess > 0; excess--) {
    delays[delays.indexOf(Math.max(...delays))]--;
  }
  return delays;
}
