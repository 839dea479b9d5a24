import { roundRunning } from "../base/numbers.ts";
import { type Bitmap, packedPixels } from "../image/bitmap.ts";
import { longerSide } from "../image/geometry.ts";
import { enlarge, shrink } from "../image/resize.ts";
import { sharp } from "../image/sharp.ts";
import type { Picture } from "./view.ts";

// The zoom and the checkerboard are drawn into the pixels, because JupyterLab strips the CSS for
// both from a notebook that is not yet trusted.

/** Two translucent greys, packed as `packedPixels` holds them, so that the board suits any theme. */
const BOARD = [0x30909090, 0x54909090];
/** Browsers turn a shorter delay into a tenth of a second. */
const LEAST_MS = 20;
const MOST_MS = 65535;

/** A frame as it is shown: near `side` pixels by a whole factor, on a checkerboard. */
export function onScreen(frame: Bitmap, side: number): Bitmap {
  const longer = longerSide(frame), zoom = Math.max(1, Math.floor(side / longer));
  const image = enlarge(shrink(frame, Math.max(1, Math.round(longer / side))), zoom);
  const pixels = packedPixels(image), square = zoom * Math.ceil(8 / zoom);
  for (let i = 0; i < pixels.length; i++) {
    const x = Math.floor(i % image.width / square), y = Math.floor(i / image.width / square);
    pixels[i] = pixels[i] >>> 31 ? pixels[i] | 0xff000000 : BOARD[(x + y) % 2];
  }
  return image;
}

/** A picture as a data URI of WebP: exact for pixel art, and lossy for video to keep it small. */
export async function encodePicture(
  { frames, durations, side }: Picture,
): Promise<{ src: string; width: number; height: number }> {
  const shown = frames.map((frame) => onScreen(frame, side)), { width, height } = shown[0];
  const data = new Uint8Array(shown.length * width * height * 4);
  shown.forEach((frame, i) => data.set(frame.data, i * frame.data.length));
  const lossless = frames[0].width < width ||
    shown.every((f) => new Set(packedPixels(f)).size <= 512);
  const raw = { width, height: height * shown.length, channels: 4, pageHeight: height } as const;
  const delay = roundRunning(durations, LEAST_MS).map((ms) => Math.min(ms, MOST_MS));
  const timing = shown.length > 1 ? { loop: 0, delay } : {};
  const file = await sharp(data, { raw }).webp({ lossless, quality: 65, effort: 2, ...timing })
    .toBuffer();
  return { src: `data:image/webp;base64,${file.toString("base64")}`, width, height };
}
