import { minBy } from "../../base/numbers.ts";
import { type Bitmap, packColor, packedPixels } from "../../image/bitmap.ts";
import { distance, type Rgb } from "../../image/color.ts";

const PAINTS: readonly Rgb[] = [[255, 0, 255], [0, 255, 0], [0, 0, 255], [0, 255, 255], [
  255,
  0,
  0,
]];

/** Tells whether a frame was cut out already. A few stray transparent pixels do not count. */
export function hasAlpha({ data }: Bitmap): boolean {
  const stride = data.length > 40_000 ? 4 * 13 : 4;
  let clear = 0;
  for (let at = 3; at < data.length; at += stride) if (data[at] < 128) clear++;
  return clear > 0.004 * data.length / stride;
}

/** The vivid colour that is farthest from all that the frames show. */
export function paintFor(frames: readonly Bitmap[], colors: readonly Rgb[]): Rgb {
  const shown = new Map<number, Rgb>();
  for (const { data } of frames) {
    for (let at = 0; at < data.length; at += 4) {
      if (data[at + 3] < 128) continue;
      const bin = data[at] >> 4 << 8 | data[at + 1] & 0xf0 | data[at + 2] >> 4;
      if (!shown.has(bin)) shown.set(bin, [data[at], data[at + 1], data[at + 2]]);
    }
  }
  const all = [...colors, ...shown.values()];
  return minBy(PAINTS, (paint) => -Math.min(...all.map((color) => distance(color, paint))));
}

/** A copy with hard alpha, and `paint` in place of whatever the transparent pixels hid. */
export function harden(frame: Bitmap, paint: Rgb): Bitmap {
  const copy = { width: frame.width, height: frame.height, data: new Uint8Array(frame.data) };
  const pixels = packedPixels(copy), hidden = packColor(paint) & 0xffffff;
  const { width, data } = frame;
  // Image models leave half-transparent specks; in a small sprite one pixel may be meant.
  const isSpeck = (i: number): boolean =>
    width > 256 && [-1, 1, -width, width].every((step) => !(data[4 * (i + step) + 3] >= 128));
  for (let i = 0; i < pixels.length; i++) {
    const alpha = data[4 * i + 3];
    pixels[i] = alpha < 128 || alpha < 192 && isSpeck(i) ? hidden : pixels[i] | 0xff000000;
  }
  return copy;
}
