// Ruled lines: borders of cells, ground lines and crosshairs. They are thin, straight and of one
// ink, and longer than a spear or a beam.

import { clamp, minBy, range, sum } from "../../base/numbers.ts";
import { type Bitmap, packedPixels } from "../../image/bitmap.ts";
import { distance, type Rgb } from "../../image/color.ts";
import { longerSide } from "../../image/geometry.ts";
import type { Mask } from "../../image/mask.ts";
import { colorAt, medianColor } from "../matte/border.ts";

/** The thickest rule, as a share of the sheet's longer side. */
const THICKEST = 1 / 150;
/** RGB distances: within which two lines have one ink, and by which a line is nearer to it than its sides. */
const SAME_INK = 60, TINT = 15;
/** Shares of the sheet's side: that a rule spans, that it is clear of the figures, and of a gap between dashes. */
const LONG = 0.7, CLEAR = 0.03, DASH = 0.015;
/** The least length of dashes, as a share of the gaps between them. */
const DASHED = 0.6;
/** The share of its side that a shorter line spans, which counts if it meets a long one, as in a box. */
const SHORT = 0.08;

/** The share of a line that lies within figures if they hold it. */
const HELD = 0.1;

/** The slopes along which a line is filled, and the RGB distance that a slope of 1 must gain. */
const SLOPES = [0, -0.4, 0.4, -0.8, 0.8, -1.3, 1.3], SLANT = 30;

/** A row or a column of pixels that holds a line. */
interface Line {
  /** The steps between pixels along it and across it. */
  readonly along: number;
  readonly across: number;
  /** Its number among the rows or columns, and how many there are. */
  readonly at: number;
  readonly of: number;
  readonly ink: Rgb;
  /** The places along it that show the ink, and the share of its length that they span. */
  readonly inked: readonly number[];
  readonly span: number;
  /** Whether it comes in pieces that pass through figures, as a spear does in each. */
  readonly isHeld: boolean;
}

/** Paints over a sheet's rules from beside them, in place. Returns whether it had any. */
export function eraseRules(image: Bitmap, mask: Mask): boolean {
  const thickest = Math.ceil(THICKEST * longerSide(image));
  const [rows, columns] = [0, 1].map((axis) => linesOf(image, mask, axis, thickest));
  const isRule = (others: readonly Line[]) => (line: Line): boolean =>
    line.span > LONG && !line.isHeld ||
    others.some((other) =>
      other.span > LONG && distance(line.ink, other.ink) < SAME_INK &&
      line.inked.some((at) => Math.abs(at - other.at) <= 2 * thickest)
    );
  const rules = [rows.filter(isRule(columns)), columns.filter(isRule(rows))];
  for (const lines of rules) {
    const bands = Map.groupBy(lines, ({ at }, n) => at - n);
    for (const band of bands.values()) erase(image, band);
  }
  return rules.flat().length > 0;
}

function linesOf(image: Bitmap, { data: mask }: Mask, axis: number, thickest: number): Line[] {
  const { width, height, data } = image;
  const [length, of, along, across] = axis ? [height, width, width, 1] : [width, height, 1, width];
  return range(0, of).flatMap((at) => {
    const start = at * across,
      sides = [-thickest, thickest].filter((by) => at + by >= 0 && at + by < of).map((by) =>
        by * across
      );
    const [before, after = before] = sides, clear: number[] = [];
    let blank = 0, skipped = 0;
    for (let k = 0, i = start; k < length; k++, i += along) {
      if (mask[i + before] || mask[i + after]) continue;
      if (mask[i]) clear.push(i), skipped = blank;
      else if (clear.length) blank++;
    }
    // What all figures have at one height, such as a handlebar, does not go on between them.
    if (clear.length < Math.max(CLEAR * length, DASHED * skipped)) return [];
    const ink = medianColor(clear.map((i) => colorAt(data, i)));
    const away = (i: number): number =>
      data[4 * i + 3] ? distance(colorAt(data, i), ink) : Infinity;
    // A line that falls between two rows of pixels only tints each.
    const inked = range(0, length).filter((k) => {
      const i = start + k * along;
      return mask[i] && away(i) < Math.min(away(i + before), away(i + after)) - TINT;
    });
    const steps = inked.map((k, n) => k - inked[n - 1] <= DASH * length ? k - inked[n - 1] : 1);
    const span = sum(steps) / length;
    const breaks = inked.filter((k, n) =>
      k - inked[n - 1] > DASH * length && !mask[start + (k - 3) * along]
    );
    const within = inked.filter((k) =>
      mask[start + k * along + before] && mask[start + k * along + after]
    );
    const isHeld = breaks.length > 1 && within.length > HELD * inked.length;
    return span > SHORT ? [{ along, across, at, of, ink, inked, span, isHeld }] : [];
  });
}

/**
 * Fills neighbouring lines, and the blur beside them, from both sides. It goes along the slope on
 * which those agree best, so that an outline which the lines crossed is whole again.
 */
function erase(image: Bitmap, band: readonly Line[]): void {
  const { data } = image, pixels = packedPixels(image), [{ along, across, of }] = band;
  const first = Math.max(0, band[0].at - 1), last = Math.min(of - 1, band.at(-1)!.at + 1);
  const before = first ? first - 1 : last + 1, after = last + 1 < of ? last + 1 : before;
  const length = pixels.length / of, half = (last - first) / 2 + 1;
  const indexOf = (line: number, k: number): number =>
    line * across + clamp(Math.round(k), 0, length - 1) * along;
  const hasInk = (i: number): boolean =>
    data[4 * i + 3] > 0 && distance(colorAt(data, i), band[band.length >> 1].ink) < TINT;
  // Where another line crosses, this one does not stand out from its sides.
  const reach = range(-band.length - 2, band.length + 3);
  const places = new Set(
    band.flatMap(({ inked, at }) =>
      inked.flatMap((k) =>
        reach.map((by) => k + by).filter((near) =>
          Math.abs(near - k) < 2 || hasInk(indexOf(at, near))
        )
      )
    ),
  );
  for (const k of places) {
    for (let at = first; at <= last; at++) {
      const ends = (slope: number, by = 0): number[] =>
        [before, after].map((line) => indexOf(line, k + by + slope * (line - at)));
      const misfit = (slope: number): number =>
        sum([-1, 0, 1].map((by) => {
          const [a, b] = ends(slope, by);
          return distance(colorAt(data, a), colorAt(data, b)) + SLANT * Math.abs(slope) +
            Math.abs(data[4 * a + 3] - data[4 * b + 3]);
        }));
      // A line that crosses this one must not be smeared sideways.
      const slopes = SLOPES.filter((slope) => !slope || !ends(slope).some(hasInk));
      pixels[indexOf(at, k)] = pixels[ends(minBy(slopes, misfit))[+(at - first + 1 > half)]];
    }
  }
}
