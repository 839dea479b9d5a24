import { minBy, range, sum } from "../../base/numbers.ts";
import {
  type Bitmap,
  createBitmap,
  packColor,
  packedPixels,
  unpackColor,
} from "../../image/bitmap.ts";
import { distance, type Rgb, toLab } from "../../image/color.ts";

/** How many colours a still keeps on its way to a locked palette. */
export const COLORS_BEFORE_LOCK = 96;

/**
 * Gives each pixel the palette's nearest colour in OKLab. To stay within `most`, it drops the colours
 * that are missed least, so that an eye outlasts a coat's third shade.
 */
export function lockColors(image: Bitmap, palette: readonly Rgb[], most = Infinity): Bitmap {
  const areas = new Map<number, number>(), inks = palette.map(toLab);
  for (const word of packedPixels(image)) {
    if (word >>> 24) areas.set(word, (areas.get(word) ?? 0) + 1);
  }
  const own = [...areas].map(([word, area]) => {
    const lab = toLab(unpackColor(word));
    return { word, costs: inks.map((ink) => Math.sqrt(area) * distance(lab, ink) ** 2) };
  });
  const choose = (allowed: number[]): number[] =>
    own.map(({ costs }) => minBy(allowed, (k) => costs[k]));
  let kept = [...new Set(choose(range(0, palette.length)))];
  while (kept.length > most) {
    kept = minBy(
      kept.map((dropped) => kept.filter((k) => k !== dropped)),
      (rest) => sum(choose(rest).map((k, n) => own[n].costs[k])),
    );
  }
  const inkOf = new Map(choose(kept).map((k, n) => [own[n].word, packColor(palette[k])]));
  const locked = createBitmap(image.width, image.height);
  packedPixels(locked).set(packedPixels(image).map((word) => inkOf.get(word) ?? 0));
  return locked;
}
