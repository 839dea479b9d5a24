/** Finds a watermark or a logo in finished frames. A pet or a spark moves, and has its own colours. */
import { type Bitmap, packedPixels, unpackColor } from "../../image/bitmap.ts";
import { maskOf, type Region, regionsOf } from "../../image/mask.ts";
import { loosePartsOf } from "./silhouette.ts";

/** The fewest pixels of a mark: about two tiny letters. */
const SMALLEST = 8;
/** A mark shows in this share of the frames. A slash or a puff of dust shows in fewer. */
const LASTING = 0.7;
/** Pale ink has no channel under the first, and its channels differ by less than the second. */
const PALE = 140;
const GREY = 30;
/** This many loose parts of one height, on one line, are letters. */
const LETTERS = 3;
const LETTER_HEIGHT = 4;

/** Each frame's pixels of a mark, as `y * width + x`. */
export function overlayOf(frames: readonly Bitmap[]): number[][] {
  const pixels = frames.map(packedPixels), [first] = pixels;
  const still = first.map((word, i) => pixels.every((other) => other[i] === word) ? word : 0);
  // When nothing moves, standing still says nothing.
  if (pixels.every((frame) => frame.every((word, i) => word === still[i]))) {
    return frames.map(() => []);
  }
  const marks = frames.map((frame, t) => {
    const loose = loosePartsOf(frame), [body] = loose.length ? regionsOf(maskOf(frame)) : [];
    const isMark = (part: Region): boolean => {
      const mostly = (test: (i: number) => boolean): boolean =>
        part.pixels.filter(test).length >= LASTING * part.pixels.length;
      const onLine = loose.filter(({ y, height }) => y === part.y && height === part.height);
      return mostly((i) => isPale(pixels[t][i])) ||
        mostly((i) => still[i] !== 0) && !liesUnder(part, body) ||
        part.height >= LETTER_HEIGHT && onLine.length >= LETTERS;
    };
    const found = loose.filter(isMark).flatMap((part) => [...part.pixels]);
    return found.length >= SMALLEST ? found : [];
  });
  const lasts = marks.filter(({ length }) => length).length >= LASTING * frames.length;
  return marks.map((mark) => lasts ? mark : []);
}

/** Whether a part is where an artist draws the shadow of something that flies. */
function liesUnder(part: Region, body: Region): boolean {
  const off = Math.abs(part.x + part.width / 2 - body.x - body.width / 2);
  return part.y >= body.y + body.height && off < body.width / 4 && part.width > 2 * part.height;
}

function isPale(word: number): boolean {
  if (!word) return false;
  const color = unpackColor(word), least = Math.min(...color);
  return least >= PALE && Math.max(...color) - least < GREY;
}
