import { mean, median, range } from "../../base/numbers.ts";
import { type Bitmap, packedPixels, unpackColor } from "../../image/bitmap.ts";
import { distance, type Rgb } from "../../image/color.ts";
import { crop } from "../../image/geometry.ts";
import { cutOut, type KeyHints } from "./cut_out.ts";

/** The share of the border that a backdrop fills. A bust may cover some, and a sky fills less. */
const MOST_OF_BORDER = 0.75;
/** How far a flat backdrop strays from its colour. */
export const FLAT = 32;
/** Fewer transparent pixels than this share are a ragged border, and no cut-out. */
const STRAY = 0.01;
/** The width, as a share of the side, of a line that a screenshot leaves around a picture. */
const HAIRLINE = 0.006;
/** Grey under transparent pixels gives the subject's rim an edge, and no hue to spill. */
const CLEAR_GREY = 0x808080;

/** Cuts the subject out of a picture with hard alpha. A scene has no backdrop, and stays whole. */
export function cutOutStill(image: Bitmap, hints: KeyHints = {}): Bitmap {
  if (!hasAlpha(image)) {
    const { width, height } = image, line = Math.floor(Math.min(width, height) * HAIRLINE);
    const inner = { x: line, y: line, width: width - 2 * line, height: height - 2 * line };
    const plain = flatBorder(image, FLAT)
      ? image
      : [crop(image, inner)].find((part) => flatBorder(part, FLAT));
    return plain ? cutOut([plain], hints)[0] : image;
  }
  const cutout = { ...image, data: image.data.slice() };
  packedPixels(cutout).set(packedPixels(image).map((word) => word || CLEAR_GREY));
  return cutout;
}

/** The flat colour that an opaque picture's subject stands on, if there is one. */
export function backdropOf(image: Bitmap): Rgb | undefined {
  return hasAlpha(image) ? undefined : flatBorder(image, FLAT);
}

function hasAlpha(image: Bitmap): boolean {
  const pixels = packedPixels(image);
  return pixels.reduce((clear, word) => clear + +!word, 0) > STRAY * pixels.length;
}

/** The colour that most of the border is within `tolerance` of, if there is one. */
function flatBorder(image: Bitmap, tolerance: number): Rgb | undefined {
  const { width, height } = image, pixels = packedPixels(image);
  const border = [
    ...range(0, width).flatMap((x) => [x, (height - 1) * width + x]),
    ...range(0, height).flatMap((y) => [y * width, y * width + width - 1]),
  ].map((i) => unpackColor(pixels[i]));
  const [r, g, b] = [0, 1, 2].map((c) => median(border.map((color) => color[c])));
  const share = mean(border.map((color) => +(distance(color, [r, g, b]) <= tolerance)));
  return share >= MOST_OF_BORDER ? [r, g, b] : undefined;
}
