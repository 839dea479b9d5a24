// On a vivid backdrop an image model blends the key into a glow, and into gaps too narrow to show
// it pure. Paint in the key's hue is thicker than a gap, and has an edge where a glow has none.

import { luma, type Rgb } from "../../image/color.ts";
import { regionsOf } from "../../image/mask.ts";
import { chromaOf } from "./backdrop.ts";
import { colorAt } from "./border.ts";
import { type Matte, PAD, PLAIN } from "./matte.ts";
import { hueOf } from "./spill.ts";

/** The RGB distance from grey of a pure screen, such as #00ff00, whose very hue is seldom paint. */
const SCREEN = 130;
/** Shares of the key's hue: that tint a pixel, that a gap has at its heart, and that make it more backdrop than subject. */
const TINTED = 0.08, GAP = 0.18, MOSTLY = 0.42;
/** The most that neighbours in a glow differ by, summed over RGB. */
const SMOOTH = 34;
/** The share of its pixels that lie 2 or more inside a patch of paint. */
const THICK = 0.1;
/** Unless one patch of paint has this share of the figure's box, the vivid ones are gaps too. */
const PAINTED = 0.005;

/** Counts glows and narrow gaps as backdrop, and takes the tint out of their walls, unless it is among the subject's `colors`. */
export function clearTints(
  { width, height, data, state, key }: Matte,
  colors: readonly Rgb[],
): void {
  const hue = hueOf(key), steps = [-1, 1, -width, width], tinted = new Uint8Array(state.length);
  const isPaint = colors.some((color) => hue.lead(Uint8Array.from(color), 0) > 0);
  if (chromaOf(key) <= SCREEN || isPaint) return;
  const front: number[] = [], end = state.length - PAD * width;
  for (let i = PAD * width; i < end; i++) {
    if (state[i] < PLAIN) tinted[i] = +(hue.lead(data, i) > TINTED * hue.full);
  }
  const isSmooth = (i: number, j: number): boolean =>
    Math.abs(data[4 * i] - data[4 * j]) + Math.abs(data[4 * i + 1] - data[4 * j + 1]) +
        Math.abs(data[4 * i + 2] - data[4 * j + 2]) < SMOOTH;
  const clear = (i: number): void => void (state[i] = PLAIN, tinted[i] = 0, front.push(i));
  for (let i = tinted.indexOf(1); i >= 0; i = tinted.indexOf(1, i + 1)) {
    if (steps.some((step) => state[i + step] === PLAIN && isSmooth(i, i + step))) clear(i);
  }
  for (const i of front) {
    for (const step of steps) if (tinted[i + step] && isSmooth(i, i + step)) clear(i + step);
  }
  const patches = regionsOf({ width, height, data: tinted }, false);
  const thick = patches.filter(({ pixels }) =>
    pixels.filter((i) => steps.every((step) => tinted[i + 2 * step])).length > THICK * pixels.length
  );
  const hasPaint = thick.some(({ pixels }) => pixels.length > PAINTED * state.length);
  for (const { pixels } of patches.filter((patch) => !hasPaint || !thick.includes(patch))) {
    if (pixels.every((i) => hue.lead(data, i) < GAP * hue.full)) continue;
    // The blur along an outline is unmixed later.
    const isRim = pixels.some((i) =>
      steps.some((step) => [1, 3, 5, 7].every((far) => !(state[i + far * step] < PLAIN)))
    );
    const isThick = thick.some((patch) => patch.pixels === pixels);
    const gap = pixels.filter((i) => hue.lead(data, i) > (isRim ? MOSTLY : 2 * GAP) * hue.full);
    if (isThick && !gap.length) continue;
    for (const i of gap) state[i] = PLAIN;
    // The model paints such a gap in a hue of its own, so taking out the key's would leave another.
    for (const i of isRim ? [] : pixels) {
      if (state[i] !== PLAIN) data.fill(luma(...colorAt(data, i)), 4 * i, 4 * i + 3);
    }
  }
}
