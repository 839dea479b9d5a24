import { minBy, range, sum } from "../../base/numbers.ts";
import { type Bitmap, createBitmap, packedPixels, type Point } from "../../image/bitmap.ts";
import { paste } from "../../image/geometry.ts";

/** How much of the true frames came back. */
export interface Recovery {
  /** The share of pixels with the exact colour, among those opaque in either frame. */
  readonly pixels: number;
  /** The share of frames that sit at the same offset from the truth as most others do. */
  readonly steady: number;
  /** Where each frame fits its truth best. */
  readonly offsets: readonly Point[];
}

/** Compares frames with the truth, each at its best offset of up to two pixels. */
export function recovery(frames: readonly Bitmap[], truth: readonly Bitmap[]): Recovery {
  const offsets = range(0, 25).map((n) => ({
    x: (n + 2) % 5 - 2,
    y: (Math.floor(n / 5) + 2) % 5 - 2,
  }));
  const fits = frames.map((frame, t) => {
    const wanted = packedPixels(truth[t]);
    return minBy(
      offsets.map((offset) => {
        const got = packedPixels(
          paste(createBitmap(truth[t].width, truth[t].height), frame, offset),
        );
        const right = got.filter((word, i) => word && word === wanted[i]).length;
        return { offset, right, all: got.filter((word, i) => word || wanted[i]).length };
      }),
      ({ right }) => -right,
    );
  });
  const groups = [...Map.groupBy(fits, ({ offset }) => offset).values()];
  return {
    pixels: sum(fits.map(({ right }) => right)) / (sum(fits.map(({ all }) => all)) || 1),
    steady: Math.max(...groups.map((group) => group.length)) / fits.length,
    offsets: fits.map(({ offset }) => offset),
  };
}
