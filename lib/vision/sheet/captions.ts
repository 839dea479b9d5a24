// Writing on a sheet: a title, a row's name, and a word or a number beside each figure. Sparks and
// splashes are small and loose too, but stand on no line.

import { median, quantile } from "../../base/numbers.ts";
import type { Bitmap, Box } from "../../image/bitmap.ts";
import { unionOf } from "../../image/geometry.ts";
import type { Region } from "../../image/mask.ts";
import { colorAt } from "../matte/border.ts";
import { chromaOf } from "../matte/backdrop.ts";
import { someOf } from "../matte/patch.ts";
import { wordsOf } from "../matte/pieces.ts";
import { areaOf, overlap } from "./pieces.ts";

/** A letter's height: the least in pixels, and the most as a share of a figure's. */
const LETTER = { least: 5, most: 0.45 };
/** The share of a letter's height by which its foot or its top may miss the line. */
const ON_LINE = 0.15;
/** The fewest letters in a word, or strokes where the letters touch. */
const LETTERS = 3, STROKES = 5;
/** The RGB distance from grey up to which the heart of a thin stroke is black, white or grey. */
const NEUTRAL = 60;

/** The share of its box that no digit but 1 fills. A white spark does. */
const SOLID = 0.95;

/** Those of some `loose` pieces that are writing. `bodies` are the figures. */
export function findCaptions(
  loose: readonly Region[],
  bodies: readonly Box[],
  image: Bitmap,
): Region[] {
  const tall = median(bodies.map(({ height }) => height));
  const letters = loose.filter(({ height }) =>
    height >= LETTER.least && height < LETTER.most * tall
  );
  const words = wordsOf(letters).map((pieces) => ({ ...unionOf(pieces)!, pieces }))
    .filter((word) =>
      !bodies.some((body) => overlap(word, body, "x") > 0 && overlap(word, body, "y") > 0.5)
    );
  const isLevel = (a: Box, b: Box): boolean =>
    Math.abs(a.y + a.height - b.y - b.height) <= ON_LINE * Math.max(a.height, b.height);
  const isWord = ({ pieces, width, height }: typeof words[number]): boolean => {
    const onLine = Math.max(
      ...pieces.map((one) =>
        pieces.filter((other) => other.height > height / 2.5 && isLevel(one, other)).length
      ),
    );
    return width > 1.5 * height &&
      (onLine >= Math.max(LETTERS, pieces.length / 2) ||
        pieces.length < LETTERS && strokesOf(pieces, image.width) >= STROKES);
  };
  // A number is no word, but there is one for each figure, all on a line and in a plain ink.
  const plain = words.filter(({ pieces: [{ pixels }], width, height }) =>
    width < 2 * height &&
    quantile(someOf([...pixels]).map((i) => chromaOf(colorAt(image.data, i))), 0.05) < NEUTRAL
  );
  const numbers = plain.filter((one) =>
    plain.filter((other) => isLevel(one, other)).length >= Math.min(LETTERS, bodies.length) &&
    (2 * one.width < one.height || areaOf(...one.pieces) < SOLID * one.width * one.height)
  );
  const long = words.filter(isWord);
  const short = words.filter(({ pieces: [a, b], height }) =>
    b && isLevel(a, b) &&
    long.some((word) => Math.abs(word.height - height) <= 2 * ON_LINE * height)
  );
  const written = [...long, ...short, ...numbers];
  // Dots, underscores and a short word go with the line that they stand on.
  return loose.filter((piece) =>
    written.some((word) =>
      piece.y > word.y - word.height / 2 && piece.y + piece.height < word.y + 1.5 * word.height &&
      piece.x < word.x + word.width + 2 * word.height &&
      word.x < piece.x + piece.width + 2 * word.height
    )
  );
}

/** How many strokes a level line through some pieces crosses, on average. */
function strokesOf(pieces: readonly Region[], across: number): number {
  const own = new Set(pieces.flatMap(({ pixels }) => [...pixels]));
  const starts = [...own].filter((i) => !own.has(i - 1) || i % across === 0);
  return starts.length / unionOf(pieces)!.height;
}
