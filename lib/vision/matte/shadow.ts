// Shade is the backdrop with less light on it: a shadow on the ground, or a gap too narrow to be lit.

import { clamp, median } from "../../base/numbers.ts";
import { luma, type Rgb } from "../../image/color.ts";
import { regionsOf } from "../../image/mask.ts";
import { chromaOf } from "./backdrop.ts";
import { distanceTo } from "./border.ts";
import { type Extent, type Matte, OPEN, POCKET, RIM, SHADE, SUBJECT } from "./matte.ts";
import { type Patch, weigh } from "./patch.ts";
import type { Advance } from "./unmix.ts";

/** On grey, shade has the colours of shoes and armour, so only this share of the height is searched. */
const GROUND = 0.2;
/** The least share of the backdrop's light in a shadow. Darker than that is an outline. */
const DARKEST = 0.28;
/** The RGB distance within which a shadow has one of the sprite's colours, and was drawn with it. */
const DRAWN = 9;

const WEIGHTS = {
  grey: {
    prior: -3,
    under: 0,
    over: 5,
    flat: 1.5,
    dark: -2,
    high: 0,
    large: -4,
    vivid: 0,
    walled: 0,
  },
  hued: {
    prior: 0,
    under: 3,
    over: 1,
    flat: 0.5,
    dark: 0,
    high: -12,
    large: -1,
    vivid: 3,
    walled: -6,
  },
};

/** What is known of a frame when its shade is looked for. */
interface Scene {
  readonly body: Extent;
  readonly advance: Advance;
  /** The most pixels of a speck that is not worth judging. */
  readonly speck: number;
  /** The subject's colours, if they are known. */
  readonly colors: readonly Rgb[];
}

/** Finds the shade in a matte, and marks it. */
export function findShade(matte: Matte, { body, advance, speck, colors }: Scene): Patch[] {
  const { width, height, state, away, key } = matte, stature = body.bottom - body.top;
  const brightness = Math.hypot(...key),
    chroma = chromaOf(key),
    { tone } = matte,
    hued = tone === "hued";
  if (tone === "black" || stature < 12) return [];
  const first = hued ? 0 : Math.floor(body.bottom - GROUND * stature) * width;
  const data = shadeMask(matte, first, hued ? chroma : 0);
  const isBackdrop = (i: number): boolean => state[i] >= OPEN;
  // A grey toe has a sole under it, where a shadow has only the ground.
  const grounded = new Uint8Array(hued ? 0 : data.length);
  for (let i = grounded.length; i-- > first;) {
    grounded[i] = +(state[i] === OPEN || grounded[i + width] && (data[i] || state[i] === POCKET));
    data[i] &&= grounded[i];
  }
  const regions = regionsOf({ width, height, data }, false)
    .filter(({ pixels }) => pixels.length > speck);
  return regions.flatMap((region): Patch[] => {
    const pixels = Array.from(region.pixels), share = pixels.length / body.area;
    const openTo = (step: number): number =>
      Math.min(1, pixels.filter((i) => isBackdrop(i + step)).length / region.width);
    const level = (region.y + region.height / 2 - body.top) / stature;
    const vivid = Math.min(1, chroma / 150);
    const outside = pixels.filter((i) =>
      [-1, 1, -width, width].some((by) => state[i + by] === OPEN)
    )
      .length;
    const measures = {
      /** A sole lies under its shoe, where a shadow juts out, or spans the gap between two. */
      under: openTo(width),
      over: openTo(-width),
      flat: clamp(Math.log2(region.width / region.height), -2, 3),
      dark: median(pixels.map((i) => away[i])) / brightness,
      /** What is high up and more than a sliver is the subject's paint. */
      high: Math.max(0, 0.75 - level) * Math.min(1, 50 * share),
      large: Math.min(1, 2 * share),
      vivid,
      /** Inside an outline, a muted backdrop's hue is paint, and so is much of a vivid one's. */
      walled: Math.max(1 - vivid, Math.min(1, 10 * share)) *
        +(outside < 0.2 * (region.width + region.height)),
    };
    const odds = weigh(measures, WEIGHTS[tone]);
    const isDrawn = colors.length &&
      median(pixels.map((i) => distanceTo(matte.data, i, colors))) < DRAWN;
    if (isDrawn || odds < -2) return [];
    for (const i of pixels) state[i] = SHADE;
    advance(pixels, SHADE);
    return [
      {
        ...region,
        x: matte.x + region.x,
        y: matte.y + region.y,
        kind: "shade",
        pixels,
        odds,
      },
    ];
  });
}

/** The subject's pixels, from `first` on, whose foreground is the backdrop's colour made darker. */
function shadeMask(
  { data, state, key: [r, g, b] }: Matte,
  first: number,
  chroma: number,
): Uint8Array {
  const mask = new Uint8Array(state.length), power = r * r + g * g + b * b;
  for (let i = first; i < state.length; i++) {
    if (state[i] !== SUBJECT && state[i] !== RIM) continue;
    const red = data[4 * i], green = data[4 * i + 1], blue = data[4 * i + 2];
    const light = (red * r + green * g + blue * b) / power;
    if (light >= 1 || light < DARKEST) continue;
    // A codec shifts a vivid colour furthest, and shadows on white are often bluish.
    const slack = chroma ? 6 + chroma * light / 3 : 14 + 30 * (1 - light);
    if (red * red + green * green + blue * blue - light * light * power < slack * slack) {
      mask[i] = 1;
    }
  }
  return mask;
}

/** Paints shade one grey, since its own colour is the backdrop's, if it lies flat as a shadow does. */
export function keepShadow({ data, away, key }: Matte, { pixels, width, height }: Patch): boolean {
  if (width < 2 * height) return false;
  const light = 1 - median(pixels.map((i) => away[i])) / Math.hypot(...key);
  for (const i of pixels) data.fill(Math.round(light * luma(...key)), 4 * i, 4 * i + 3);
  return true;
}
