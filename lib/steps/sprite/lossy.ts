import { clamp, minBy } from "../../base/numbers.ts";
import {
  type Bitmap,
  hardenAlpha,
  mapPixels,
  packColor,
  packedPixels,
  unpackColor,
} from "../../image/bitmap.ts";
import { luma, type Rgb } from "../../image/color.ts";
import { maskOf, regionsOf } from "../../image/mask.ts";
import { borderColor, medianColor, touchesBorder } from "../../vision/matte/border.ts";
import { isPaint } from "../../vision/matte/color_key.ts";
import { estimateGrid } from "../../vision/grid/estimate_grid.ts";
import { isBlurred, LARGEST_SPRITE } from "../../vision/grid/native.ts";
import { cellMeans, wholeGrid } from "../../vision/grid/whole_grid.ts";
import { type Cleaned, type Known, noBackdrop, SMALL } from "./clean.ts";
import { toSprite } from "./sprite.ts";

// The video keyer and raster do these jobs too, but worse at a pixel or two a cell: they remove
// white paint, leave more of the backdrop's tint, and keep up to three times the shades.

/** How far ringing takes a pixel from its colour, at native size. Averaging a cell lessens it. */
const RINGING = 30;
/** Hue is stored for every second pixel, so up to this much of a rim's is the backdrop's. */
const SPILL = 0.6;
/** The share of the border that a compressed backdrop fills; ringing spoils some of it. */
const LOSSY_BORDER = 0.7;
const MOST_COLORS = 32;

/** Clears a backdrop that compression has made uneven. `scale` is what the image was shrunk by. */
function clearLossy(image: Bitmap, scale: number, given?: Rgb): Bitmap {
  const { width, height } = image, result = { ...image, data: image.data.slice() };
  const pixels = packedPixels(result), reach = 8 + RINGING / scale;
  if (!given && pixels.includes(0)) return image;
  const color = given ?? borderColor(image, (a, b) => apart(a, b) < reach, LOSSY_BORDER);
  if (!color) return image;
  const data = Uint8Array.from(pixels, (word) => +(apart(unpackColor(word), color) < reach));
  const vivid = Math.max(...color) - Math.min(...color) > 120;
  for (const gap of regionsOf({ width, height, data }, false)) {
    const open = touchesBorder(gap, image);
    const enclosed = vivid || scale > 2 && !isPaint(color);
    if (open || given || enclosed) { for (const i of gap.pixels) pixels[i] = 0; }
  }
  // Ringing that outlasts the threshold is left as faint specks beside the subject.
  for (const speck of regionsOf(maskOf(result), false)) {
    const faint = speck.pixels.every((i) => apart(unpackColor(pixels[i]), color) < 2 * reach);
    if (faint && speck.pixels.length <= 4) { for (const i of speck.pixels) pixels[i] = 0; }
  }
  if (vivid && scale <= 2) unspill(result, color, SPILL / scale);
  return pixels.some(Boolean) ? result : image;
}

/** Takes up to `most` of the backdrop's hue out of the subject's rim, and keeps its lightness. */
function unspill(image: Bitmap, backdrop: Rgb, most: number): void {
  const { width } = image, pixels = packedPixels(image);
  const hueOf = (color: Rgb): number[] => color.map((value) => value - luma(...color));
  const hue = hueOf(backdrop);
  const along = (other: number[]): number => other.reduce((sum, v, c) => sum + v * hue[c], 0);
  pixels.forEach((word, i) => {
    if (!word || [-1, 1, -width, width].every((step) => pixels[i + step] !== 0)) return;
    const color = unpackColor(word), spill = clamp(along(hueOf(color)) / along(hue), 0, most);
    image.data.set(color.map((value, c) => clamp(value - spill * hue[c], 0, 255)), i * 4);
  });
}

/** Merges the shades that compression has made of each colour. */
function mergeShades(image: Bitmap, scale: number): Bitmap {
  const pixels = packedPixels(image), colors = [...pixels].filter(Boolean).map(unpackColor);
  let palette: Rgb[] = [];
  for (let reach = 4 + 0.6 * RINGING / scale; !palette.length || palette.length > MOST_COLORS;) {
    palette = [];
    for (const color of colors) {
      if (palette.every((one) => apart(one, color) > reach)) palette.push(color);
    }
    reach *= 1.25;
  }
  const nearest = (color: Rgb): Rgb => minBy(palette, (one) => apart(one, color));
  for (let round = 0; round < 4; round++) {
    palette = [...Map.groupBy(colors, nearest).values()].map(medianColor);
  }
  return mapPixels(image, (word) => word && packColor(nearest(unpackColor(word))));
}

/** A distance that trusts hue less than lightness, as the codecs do. */
function apart(a: Rgb, b: Rgb): number {
  const red = a[0] - b[0], blue = a[2] - b[2];
  const light = 0.3 * red + 0.59 * (a[1] - b[1]) + 0.11 * blue;
  return Math.sqrt(light ** 2 + 0.06 * ((red - light) ** 2 + (blue - light) ** 2));
}

/** `cleanExport` for a JPEG or a lossy WebP, in which no two pixels of a colour are quite equal. */
export function cleanLossy(
  source: Bitmap,
  known: Known,
  size: number | undefined,
  name: string,
): Cleaned {
  const grid = wholeGrid(source, known.scale), scale = grid.cell, { backdrop } = known;
  const hard = hardenAlpha(cellMeans(source, grid)),
    bare = backdrop === "none" ? hard : clearLossy(hard, scale, backdrop);
  const { image } = toSprite(bare, name), longer = Math.max(image.width, image.height);
  // Compression hides whether a picture was sharp, so a given size is taken to mean it was not.
  const unlikeArt = (): boolean =>
    !!size || isBlurred(hard, true) || estimateGrid([image])?.kind === "drawn";
  const picture = scale === 1 && !known.scale &&
    (longer > LARGEST_SPRITE || longer > SMALL && unlikeArt());
  if (picture) return { image, scale, notes: [], picture };
  const note = `${name} has lossy compression, so its colours and edges are estimates` +
    `${scale > 1 ? `, read at ${scale} px to an art pixel` : ""}. A PNG would be exact.`;
  const whole = !backdrop && !packedPixels(bare).includes(0);
  const notes = whole ? [note, noBackdrop(name)] : [note];
  return { image: mergeShades(image, scale), scale, notes };
}
