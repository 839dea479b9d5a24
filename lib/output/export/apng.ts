import { Buffer } from "node:buffer";
import { crc32, deflateSync } from "node:zlib";
import { clamp, minBy, range } from "../../base/numbers.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import type { Reel } from "../../image/reel.ts";

const SIGNATURE = Uint8Array.of(137, 80, 78, 71, 13, 10, 26, 10);
const RGBA_8_BIT = Uint8Array.of(8, 6, 0, 0, 0);

/** Encodes an animated PNG of whole frames. The text chunk `pivot` holds the first foot point. */
export function encodeApng({ frames, durations, pivots, loop }: Reel): Uint8Array {
  const { width, height } = frames[0];
  let sequence = 0;
  const body = frames.flatMap((frame, i) => {
    // Neither disposal nor blending: each frame replaces the last, alpha included.
    const timing = Buffer.concat([delay(durations[i]), Uint8Array.of(0, 0)]);
    const control = chunk("fcTL", u32(sequence++, width, height, 0, 0), timing);
    const pixels = deflateSync(scanlines(frame));
    return [control, i ? chunk("fdAT", u32(sequence++), pixels) : chunk("IDAT", pixels)];
  });
  return Buffer.concat([
    SIGNATURE,
    chunk("IHDR", u32(width, height), RGBA_8_BIT),
    chunk("acTL", u32(frames.length, loop ? 0 : 1)),
    chunk("tEXt", Buffer.from(`pivot\0${pivots[0].x},${pivots[0].y}`)),
    ...body,
    chunk("IEND"),
  ]);
}

/** The nearest fraction of a second, as two 16-bit numbers, so that 1/12 is exact. */
function delay(ms: number): Uint8Array {
  const parts = (of: number): number => clamp(Math.round(ms / 1000 * of), 1, 0xffff);
  const of = minBy(range(1, 1001), (of) => Math.abs(parts(of) / of - ms / 1000));
  return u32(parts(of) * 0x10000 + of);
}

/** Each row behind a zero, which says that it is not filtered. */
function scanlines({ width, height, data }: Bitmap): Uint8Array {
  const stride = width * 4, lines = new Uint8Array((stride + 1) * height);
  for (let y = 0; y < height; y++) {
    lines.set(data.subarray(y * stride, (y + 1) * stride), y * (stride + 1) + 1);
  }
  return lines;
}

function chunk(type: string, ...parts: Uint8Array[]): Uint8Array {
  const body = Buffer.concat([Buffer.from(type), ...parts]);
  return Buffer.concat([u32(body.length - 4), body, u32(crc32(body))]);
}

function u32(...values: number[]): Uint8Array {
  return Uint8Array.from(values.flatMap((n) => [n >>> 24, n >>> 16, n >>> 8, n]));
}
