// A codec smears a backdrop's hue further than its light, onto outlines and quick hands. Whatever
// of that hue the subject's own paint does not have is spill.

import { quantile } from "../../base/numbers.ts";
import { type Bitmap, packedPixels } from "../../image/bitmap.ts";
import { parseColors, type Rgb } from "../../image/color.ts";
import { boundsOf } from "../../image/geometry.ts";

/** A backdrop's hue. */
export interface Hue {
  /** By how many levels the backdrop's strong channels lead its weak ones. */
  readonly full: number;
  /** The same for a pixel: 0 or less for grey and for other hues. */
  lead(data: Uint8Array, i: number): number;
  /** Lowers a pixel's lead to `limit`. */
  suppress(data: Uint8Array, i: number, limit: number): void;
}

/** The hue of a colour. */
export function hueOf(key: Rgb): Hue {
  const middle = (Math.max(...key) + Math.min(...key)) / 2;
  const strong = [0, 1, 2].filter((c) => key[c] > middle);
  const [a = 0, b = a] = strong, [c, d = c] = [0, 1, 2].filter((c) => key[c] <= middle);
  const lead = (data: ArrayLike<number>, i: number): number =>
    Math.min(data[4 * i + a], data[4 * i + b]) - Math.max(data[4 * i + c], data[4 * i + d]);
  return {
    full: lead(key, 0),
    lead,
    suppress(data, i, limit): void {
      const excess = lead(data, i) - limit;
      for (let k = 0; excess > 0 && k < strong.length; k++) data[4 * i + strong[k]] -= excess;
    },
  };
}

const SCREENS = parseColors("#00ff00;#ff00ff").map(hueOf);
/** The lead that shows a screen's hue in a dark outline, and the lead of the screen itself in shadow. */
const FRINGE = 16, SCREEN = 60;
/** The share of a subject's upper rim that a fringe covers at least, and of its inside at most. */
const FRINGED = { rim: 0.08, inside: 0.01 };
/** The share of its height, from the top, that is clear of any shadow. */
const UPPER = 0.6;

/**
 * The screen that another program cut these frames from, if it left some behind. A fringe that comes
 * and goes along the rim gives it away: an artist's outline is even, or has the hue of what it holds.
 */
export function screenLeftIn(frames: readonly Bitmap[]): Hue | undefined {
  return SCREENS.find((hue) => {
    const shares = frames.map((frame) => {
      const { width, data } = frame,
        box = boundsOf(frame),
        rim: number[] = [],
        inside: number[] = [];
      const from = (box?.y ?? 0) * width,
        to = from + Math.floor(UPPER * (box?.height ?? 0)) * width;
      for (let i = from; i < to; i++) {
        if (!data[4 * i + 3]) continue;
        const isRim = !(data[4 * i - 1] && data[4 * i + 7] && data[4 * (i - width) + 3]);
        (isRim ? rim : inside).push(hue.lead(data, i));
      }
      const fringe = rim.filter((lead) => lead > FRINGE);
      const isUneven = new Set(fringe).size > 3 && fringe.length > FRINGED.rim * rim.length;
      return +(isUneven && quantile(inside, 1 - FRINGED.inside) <= FRINGE);
    });
    return quantile(shares, 0.25) > 0;
  });
}

/** Clears what is left of a screen in a frame with alpha, and takes its hue out of the rest. */
export function clearScreen(frame: Bitmap, hue: Hue, hidden: number): void {
  const { data } = frame, pixels = packedPixels(frame);
  for (let i = 0; i < pixels.length; i++) {
    if (!data[4 * i + 3]) continue;
    if (hue.lead(data, i) > SCREEN) pixels[i] = hidden;
    else hue.suppress(data, i, 0);
  }
}
