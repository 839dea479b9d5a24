// A parts mask: a picture of the sprite with each part in its own flat colour.

import { InputError } from "../../base/errors.ts";
import { minBy } from "../../base/numbers.ts";
import {
  type Bitmap,
  type Box,
  createBitmap,
  hardenAlpha,
  packColor,
  packedPixels,
  unpackColor,
} from "../../image/bitmap.ts";
import { parseColors, toHex } from "../../image/color.ts";
import { boundsOf, crop } from "../../image/geometry.ts";
import { resizeNearest } from "../../image/resize.ts";
import { namesIn, PART_NAMES, type PartMap, type PartName, PARTS } from "./names.ts";

/** How far a colour may be from a part's, in RGB levels: under half the 127 between any two. */
const NEAR = 48;
const WORDS = new Map(
  PART_NAMES.map((name) => [name, packColor(parseColors(PARTS[name].color)[0])]),
);

/** The picture that a sprite was trimmed from, and where in it the sprite lies. */
export interface Canvas {
  readonly width: number;
  readonly height: number;
  readonly box: Box;
}

/** The mask of some rows of letters. */
export function drawMask(rows: readonly string[]): Bitmap {
  const mask = createBitmap(rows[0].length, rows.length), pixels = packedPixels(mask);
  namesIn(rows).forEach((name, i) => pixels[i] = name ? WORDS.get(name)! : 0);
  return mask;
}

/** The parts that a mask names. What is clear, or still has the sprite's colour, is left unsaid. */
export function readMask(painted: Bitmap, sprite: Bitmap, canvas: Canvas, name: string): PartMap {
  const mask = packedPixels(atSpriteSize(hardenAlpha(painted), sprite, canvas, name));
  const drawn = packedPixels(sprite), exact = new Map([...WORDS].map(([part, w]) => [w, part]));
  // On a painted copy of the sprite, its own grey or red would pass for a part.
  const isCopy = drawn.some((word, i) => word && word === mask[i] && !exact.has(word));
  const names = Array.from(mask, (word, i): PartName | undefined => {
    if (!word || !drawn[i] || isCopy && word === drawn[i]) return undefined;
    const color = unpackColor(word);
    const away = (part: PartName): number =>
      Math.hypot(...unpackColor(WORDS.get(part)!).map((level, c) => level - color[c]));
    const part = exact.get(word) ?? minBy(PART_NAMES, away);
    if (away(part) <= NEAR) return part;
    throw new InputError(
      `${name} has ${toHex(color)} at ${i % sprite.width},${Math.floor(i / sprite.width)} of the ` +
        "trimmed sprite, which is no part's colour. Paint with these: " +
        `${PART_NAMES.map((one) => `${one} ${PARTS[one].color}`).join(", ")}.`,
    );
  });
  if (names.some(Boolean)) return names;
  throw new InputError(
    `${name} paints no part on the sprite. The rig command writes a mask to start from.`,
  );
}

/** A mask at the sprite's size, from one of the sprite or of its canvas, at any whole scale. */
function atSpriteSize(mask: Bitmap, sprite: Bitmap, canvas: Canvas, name: string): Bitmap {
  const scaleOf = (large: Omit<Box, "x" | "y">, small: Omit<Box, "x" | "y">): number =>
    large.width * small.height === large.height * small.width ? large.width / small.width : NaN;
  const fit = (box: Box): Bitmap => resizeNearest(crop(mask, box), sprite.width, sprite.height);
  const onCanvas = scaleOf(mask, canvas), { x, y, width, height } = canvas.box;
  const [left, top, ...size] = [x, y, width, height].map((n) => Math.round(n * onCanvas));
  const inCanvas = { x: left, y: top, width: size[0], height: size[1] };
  const boxes = [
    { x: 0, y: 0, width: mask.width, height: mask.height },
    inCanvas,
    // A run keeps only the trimmed sprite, and a mask of its first canvas still has that outline.
    boundsOf(mask),
  ];
  const box = onCanvas === 1
    ? inCanvas
    : boxes.find((box) => box && Number.isInteger(scaleOf(box, sprite)));
  if (box) return fit(box);
  throw new InputError(
    `${name} is ${mask.width}×${mask.height}. A mask has the size of the trimmed sprite, ` +
      `${sprite.width}×${sprite.height}, or of its canvas, ${canvas.width}×${canvas.height}, or ` +
      "a whole multiple of either.",
  );
}
