// Carries what was repainted on a sprite along a frame's map.

import { minBy, range } from "../../base/numbers.ts";
import { type Bitmap, createBitmap, packedPixels, unpackColor } from "../../image/bitmap.ts";
import { distance } from "../../image/color.ts";
import { boundsOf, longerSide } from "../../image/geometry.ts";
import { isBeside, sourceX, sourceY } from "../../image/source_map.ts";

/** The pixels of a sprite before and after it was repainted, on one canvas. */
export interface Repainting {
  readonly before: Bitmap;
  readonly after: Bitmap;
}

/** The share of a colour's pixels that must become one other for it to change wherever it shows. */
const EVERYWHERE = 0.6;
/** In RGB levels: colours this near are shades of one material. */
const SHADE = 75;
/** A source's colour is looked for within this share of the sprite's longer side. */
const SEARCH = 1 / 8;

/** Gives a function that repaints a frame, and marks the pixels that it had to guess at. */
export function repainter(
  { before, after }: Repainting,
): (frame: Bitmap, map: Bitmap) => { image: Bitmap; unsure: Bitmap } {
  const [was, is] = [before, after].map(packedPixels), { width } = before;
  const everywhere = new Map<number, number>();
  for (const [color, pixels] of Map.groupBy([...was.keys()].filter((i) => was[i]), (i) => was[i])) {
    const most = minBy([...Map.groupBy(pixels, (i) => is[i]).values()], ({ length }) => -length);
    everywhere.set(color, most.length >= EVERYWHERE * pixels.length && is[most[0]] || color);
  }
  const colors = [...everywhere.keys()], ownShade = new Map<number, number>();
  const apart = (a: number, b: number): number => distance(unpackColor(a), unpackColor(b));
  const shadeOf = (word: number): number =>
    ownShade.getOrInsertComputed(word, () => {
      const nearest = minBy(colors, (color) => apart(color, word));
      return apart(nearest, word) < SHADE / 2 ? nearest : word;
    });
  const reach = Math.max(3, Math.round(longerSide(boundsOf(before)!) * SEARCH)),
    steps = range(-reach, reach + 1);
  const around = steps.flatMap((y) => steps.map((x) => ({ x, y }))).sort((a, b) =>
    Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y)
  );
  const nearest = (source: number, color: number): number | undefined => {
    for (const { x, y } of around) {
      const i = source + y * width + x, column = source % width + x;
      if (column >= 0 && column < width && was[i] === color) return i;
    }
  };

  /** The new colour of a pixel that is not simply its source. */
  const guess = (word: number, source: number, beside: boolean): number => {
    const color = shadeOf(word),
      twin = nearest(source, color),
      isChanged = was[source] !== is[source];
    const swapped = everywhere.get(color) ?? color, otherwise = swapped === color ? word : swapped;
    if (!isChanged) return otherwise;
    if (twin !== undefined && is[twin] !== color) return is[twin];
    return otherwise === word && !beside && apart(word, was[source]) < SHADE
      ? is[source]
      : otherwise;
  };

  return (frame, map) => {
    const sources = packedPixels(map), unsure = createBitmap(frame.width, frame.height);
    const image = { ...frame, data: frame.data.slice() }, words = packedPixels(image);
    words.forEach((word, i) => {
      if (!word || !sources[i]) return;
      const source = sourceY(sources[i]) * width + sourceX(sources[i]),
        beside = isBeside(sources[i]);
      if (word === was[source] && (!beside || is[source] === word)) {
        return void (words[i] = is[source]);
      }
      words[i] = guess(word, source, beside);
      const isPlain = words[i] === everywhere.get(word) &&
        is[source] === everywhere.get(was[source]);
      if (was[source] !== is[source] && !beside && !isPlain) packedPixels(unsure)[i] = 0xffffffff;
    });
    return { image, unsure };
  };
}
