// Asked for a transparent backdrop, image models paint the grey squares that editors show for one.

import { mean, median, quantile, range } from "../../base/numbers.ts";
import { type Bitmap, packColor, packedPixels } from "../../image/bitmap.ts";
import { regionsOf } from "../../image/mask.ts";
import { spreadAt, tidyBoard, type Tones } from "./board_edges.ts";
import { colorAt, medianColor, touchesBorder } from "./border.ts";

/** A picture whose checkerboard was painted over. */
export interface Unchecked {
  /** The picture on one flat grey, between the two tones. */
  readonly frame: Bitmap;
  /** 1 where the board showed, between limbs too. */
  readonly shown: Uint8Array;
  /** Whether its tones were exact, so that no blur lies around the subject. */
  readonly exact: boolean;
}

/** Levels between the tones. Fainter squares key as grain, and black with white is a pattern. */
const CONTRAST = { least: 10, most: 130 };
/** The most levels between the channels of a grey. JPEG smears the subject's hue that far, but a dark outline has little more. */
const GREY = { least: 6, most: 26 };
/** The levels by which a codec moves a square's pixels, and how many such levels show that it did. */
const RINGING = 14, RIPPLES = 8;
/** The share of the contrast by which a sharpened square's edge is too light. As much too dark may be an outline. */
const OVERSHOOT = 0.3;
/** The fewest changes of tone along a side. A 32 px sprite on 8 px squares has three. */
const FEWEST_CHANGES = 3;
/** The share of a patch that follows the squares if it is board. Flat paint follows half of them. */
const FOLLOWS = 0.85;
/** An enclosed patch of this share of the picture is a ruled cell of a sheet, whose squares may slip. */
const CELL = 0.01;

/** Paints over the checkerboard that a subject stands on, if there is one. */
export function hideCheckerboard(image: Bitmap): Unchecked | undefined {
  const { width, height, data } = image, inset = Math.min(width, height) >> 7;
  // Nearly every picture is turned down here, by a few samples.
  const tones = tonesOf(data, sampleBorder(image, inset));
  if (!tones) return undefined;
  const rows = [inset, height - 1 - inset].map((y) => range(0, width).map((x) => y * width + x));
  const columns = [inset, width - 1 - inset].map((x) => range(0, height).map((y) => y * width + x));
  const rim = [...rows, ...columns].flat();
  const [across, down] = [rows, columns].map((lines) => squaresAlong(data, lines, tones));
  if (!across || !down) return undefined;

  const { dark, light, slack } = tones, middle = (dark + light) / 2;
  const lightest = light + (slack && Math.max(slack, OVERSHOOT * (light - dark)));
  const level = new Float32Array(width * height), like = new Uint8Array(level.length);
  // 1 where a pixel has the tone of a board that is light at its origin, -1 for the other tone.
  const agrees = new Int8Array(level.length);
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      level[i] = greyAt(data, i);
      if (!(level[i] >= dark - slack && level[i] <= lightest)) continue;
      // A tinted grey between the tones is paint, or else the blur beside an outline.
      like[i] = +(spreadAt(data, i) <= GREY.least ||
        Math.min(Math.abs(level[i] - dark), Math.abs(level[i] - light)) <= slack);
      agrees[i] = across[x] * down[y] * Math.sign(level[i] - middle);
    }
  }
  const sign = Math.sign(mean(rim.map((i) => agrees[i])));
  const follows = (pixels: Int32Array): number => {
    let right = 0, all = 0;
    for (const i of pixels) if (agrees[i]) all++, right += +(agrees[i] === sign);
    return right / (all || 1);
  };
  const patches = regionsOf({ width, height, data: like }, false);
  const open = patches.filter((patch) => touchesBorder(patch, image));
  const regular = open.length > 0 && follows(open[0].pixels) > FOLLOWS;
  const shown = new Uint8Array(level.length), steps = [-1, 1, -width, width];
  for (const patch of patches) {
    if (open.includes(patch)) {
      for (const i of patch.pixels) shown[i] = 1;
      continue;
    }
    // Blurred with an outline, a light square looks like a dark one.
    const pixels = patch.pixels.filter((i) => !slack || steps.every((step) => like[i + step]));
    const share = (tone: number): number =>
      pixels.filter((i) => Math.abs(level[i] - tone) < (light - dark) / 4).length / pixels.length;
    // The white of an eye has one tone, and shaded cloth has two that ignore the squares.
    const both = Math.min(share(dark), share(light));
    const gap = regular && pixels.length < CELL * level.length
      ? Math.abs(follows(pixels) - 0.5) > FOLLOWS - 0.5 && both > 0.1
      : both > (share(dark) + share(light) > 0.85 && slack ? 0.1 : 0.3);
    if (gap) { for (const i of patch.pixels) shown[i] = 1; }
  }
  if (regular) {
    const board = shown.slice();
    keepPaint(shown, agrees.map((one) => +(one === -sign)), width, across);
    // Paint has one tone. Where the model lost count of its squares, both are wrong.
    const data = board.map((one, i) => one - shown[i]);
    for (const { pixels } of regionsOf({ width, height, data })) {
      const lighter = pixels.filter((i) => level[i] > middle).length / pixels.length;
      if (Math.abs(lighter - 0.5) < 0.3) { for (const i of pixels) shown[i] = 1; }
    }
  }
  if (slack) tidyBoard({ width, height, data: shown }, image, tones);
  if (!shown.includes(0)) return undefined;

  const [a, b] = [dark, light].map((tone) =>
    medianColor(rim.filter((i) => Math.abs(level[i] - tone) <= slack).map((i) => colorAt(data, i)))
  );
  const flat = packColor([a[0] + b[0] >> 1, a[1] + b[1] >> 1, a[2] + b[2] >> 1]);
  const frame = { width, height, data: data.slice() }, pixels = packedPixels(frame);
  for (let i = 0; i < pixels.length; i++) if (shown[i]) pixels[i] = flat;
  return { frame, shown, exact: !slack };
}

/** The lightness of an opaque grey pixel, and NaN for any other. */
function greyAt(data: Uint8Array, i: number): number {
  const r = data[4 * i], g = data[4 * i + 1], b = data[4 * i + 2];
  const level = (r + g + b) / 3, spread = spreadAt(data, i);
  return data[4 * i + 3] && spread <= Math.min(GREY.most, GREY.least + level / 8) ? level : NaN;
}

/** Places along the border, unevenly spaced so that they do not keep step with the squares. */
function sampleBorder({ width, height }: Bitmap, inset: number): number[] {
  return range(0, 32).flatMap((k) => {
    const share = k * Math.SQRT2 % 1, x = Math.floor(share * width), y = Math.floor(share * height);
    const across = [inset, height - 1 - inset].map((row) => row * width + x);
    return [...across, y * width + inset, (y + 1) * width - 1 - inset];
  });
}

/** The two tones of a border that is mostly grey. */
function tonesOf(data: Uint8Array, border: readonly number[]): Tones | undefined {
  const greys = border.map((i) => greyAt(data, i)).filter((level) => level >= 0);
  if (greys.length < 0.75 * border.length) return undefined;
  const dark = quantile(greys, 0.2), light = quantile(greys, 0.8), contrast = light - dark;
  if (contrast < CONTRAST.least || contrast > CONTRAST.most) return undefined;
  // JPEG keeps squares exact that fit its blocks, but not beside the subject.
  const ripples = new Set<number>();
  for (let i = 0; i < data.length / 4 && ripples.size < RIPPLES; i++) {
    const level = greyAt(data, i);
    if (Math.min(Math.abs(level - dark), Math.abs(level - light)) < 5) ripples.add(level);
  }
  return { dark, light, slack: ripples.size < RIPPLES ? 0 : RINGING };
}

/**
 * The tone at each place along the more even of two sides: 1, -1, or 0 where squares meet. The
 * sides are read, not fitted, because a model's squares differ in size.
 */
function squaresAlong(
  data: Uint8Array,
  sides: readonly number[][],
  { dark, light, slack }: Tones,
): number[] | undefined {
  const read = sides.map((side) => {
    const changes: number[] = [];
    let last = 0;
    const tones = side.map((i, at) => {
      const lean = (2 * greyAt(data, i) - dark - light) / (light - dark);
      if (Math.abs(lean) > 0.3 && Math.sign(lean) !== last) {
        if (last) changes.push(at);
        last = Math.sign(lean);
      }
      return last;
    });
    const runs = changes.slice(1).map((at, k) => at - changes[k]), usual = median(runs);
    const even = runs.filter((run) => Math.abs(run - usual) <= 1 + usual / 4);
    const covered = (even.length + 2) * usual / side.length;
    // Grain changes tone too, but at random.
    const steady = changes.length >= FEWEST_CHANGES && even.length >= 0.8 * runs.length;
    const seam = slack ? Math.max(1, Math.round(usual / 8)) : 0;
    for (const at of changes) tones.fill(0, Math.max(0, at - seam), at + seam);
    return { tones, covered: steady ? covered : 0 };
  });
  const [best] = read.sort((a, b) => b.covered - a.covered);
  return best.covered > 0.7 ? best.tones : undefined;
}

/**
 * Takes white or grey paint that has no outline out of `shown`. It has the `wrong` tone on every
 * second square, and the squares between those are paint too.
 */
function keepPaint(shown: Uint8Array, wrong: Int8Array, width: number, across: number[]): void {
  const squares = across.filter((tone, x) => tone && tone !== across[x - 1]).length;
  const square = width / squares, height = shown.length / width, span = Math.ceil(1.6 * square);
  const data = shown.map((one, i) => one & wrong[i]), paint = new Uint8Array(shown.length);
  for (const patch of regionsOf({ width, height, data }, false)) {
    // The blurred rim of an outline is wrong too, but thin.
    const thickness = patch.pixels.length / Math.max(patch.width, patch.height);
    if (thickness > Math.max(2.5, square / 4)) { for (const i of patch.pixels) paint[i] = 1; }
  }
  for (let i = paint.indexOf(1); i >= 0; i = paint.indexOf(1, i + 1)) {
    shown[i] = 0;
    for (const step of [1, width]) {
      let far = 1;
      while (far <= span && !paint[i + far * step]) far++;
      if (far <= span) { for (let k = 1; k < far; k++) shown[i + k * step] = 0; }
    }
  }
}
