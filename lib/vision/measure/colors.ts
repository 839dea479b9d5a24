import { sum } from "../../base/numbers.ts";
import { type Bitmap, colorsOf, packedPixels, unpackColor } from "../../image/bitmap.ts";
import { distance, type Rgb, toLab } from "../../image/color.ts";
import { boundsOf } from "../../image/geometry.ts";

/** OKLab distances: up to `SAME` a colour passes for another, and from `FOREIGN` it is unrelated. */
const SAME = 0.04;
const FOREIGN = 0.2;
/** Head, trunk and legs: coarse enough for any pose to keep its colours in place. */
const BANDS = 3;
const MOST_COLORS = 32;

type Match = { readonly index: number; readonly apart: number };

function matcher(palette: readonly Rgb[]): (word: number) => Match {
  const labs = palette.map(toLab), known = new Map<number, Match>();
  return (word) => {
    let best = known.get(word);
    if (best) return best;
    const lab = toLab(unpackColor(word));
    best = { index: 0, apart: Infinity };
    for (let index = 0; index < labs.length; index++) {
      const apart = distance(lab, labs[index]);
      if (apart < best.apart) best = { index, apart };
    }
    known.set(word, best);
    return best;
  };
}

/** The share of the visible pixels whose colour passes for none of the palette's. */
export function offPaletteOf(frames: readonly Bitmap[], palette: readonly Rgb[]): number {
  const match = matcher(palette);
  let off = 0, area = 0;
  for (const pixels of frames.map(packedPixels)) {
    for (let i = 0; i < pixels.length; i++) {
      if (!pixels[i]) continue;
      area++;
      if (match(pixels[i]).apart > SAME) off++;
    }
  }
  return area && off / area;
}

/** For each frame, the share of the sprite's colours that it shows at the same height. */
export function likenesses(frames: readonly Bitmap[], sprite: Bitmap): number[] {
  const palette = colorsOf(sprite).slice(0, MOST_COLORS), match = matcher(palette);
  const profile = (image: Bitmap): number[] => {
    const shares = new Array<number>(BANDS * palette.length).fill(0);
    const pixels = packedPixels(image), box = boundsOf(image);
    if (!box) return shares;
    let area = 0;
    for (let i = 0; i < pixels.length; i++) {
      if (!pixels[i]) continue;
      const { index, apart } = match(pixels[i]);
      const band = Math.floor((Math.floor(i / image.width) - box.y) / box.height * BANDS);
      shares[band * palette.length + index] += apart < SAME ? 1 : Math.max(0, 1 - apart / FOREIGN);
      area++;
    }
    return shares.map((share) => share / area);
  };
  const wanted = profile(sprite), whole = sum(wanted) || 1;
  return frames.map((frame) =>
    sum(profile(frame).map((share, i) => Math.min(share, wanted[i]))) / whole
  );
}
