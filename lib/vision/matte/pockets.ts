// A pocket is enclosed and has the backdrop's colour: a gap between limbs or in hair, or else the
// white of an eye, a white shirt or a black boot.

import { clamp, mean, median, quantile, sum } from "../../base/numbers.ts";
import { longerSide } from "../../image/geometry.ts";
import { type Region, regionsOf } from "../../image/mask.ts";
import { type Extent, type Matte, OPEN, POCKET, RIM, SHADE, SUBJECT } from "./matte.ts";
import { type Patch, weigh } from "./patch.ts";
import type { Advance, Edge } from "./unmix.ts";

/** An enclosed region, and its `pixels` with those of its blurred edge. */
export interface Pocket extends Edge {
  readonly core: Region;
  readonly pixels: number[];
}

/** Walls tint a narrow gap by up to this RGB distance, and this share of their own from the backdrop. */
const NARROW = { tint: 40, share: 0.12 };

/** Marks the pockets of a matte. A speck, or what is under `thinnest` pixels thick, goes if it touches the outside, and else is subject. */
export function markPockets(
  matte: Matte,
  advance: Advance,
  outline: readonly number[],
  speck: number,
  thinnest = 0,
): Pocket[] {
  const { width, height, state, away } = matte, data = new Uint8Array(state.length);
  const tint = speck && Math.min(NARROW.tint, NARROW.share * median(outline.map((i) => away[i])));
  for (let i = 0; i < data.length; i++) {
    if (state[i] < RIM && (state[i] !== SUBJECT || away[i] < tint)) data[i] = 1;
  }
  const isOpen = (i: number): boolean =>
    state[i - 1] === OPEN || state[i + 1] === OPEN || state[i - width] === OPEN ||
    state[i + width] === OPEN;
  return regionsOf({ width, height, data }, false).filter((region) => {
    const { pixels } = region, least = Math.max(speck, thinnest * longerSide(region));
    const mark = pixels.length > least ? POCKET : pixels.some(isOpen) ? OPEN : SUBJECT;
    for (let k = 0; k < pixels.length; k++) state[pixels[k]] = mark;
    return mark === POCKET;
  }).map((core) => {
    const pixels = Array.from(core.pixels);
    return { core, pixels, ...advance(pixels, POCKET) };
  });
}

/** What a frame's pockets are compared with. */
export interface Surroundings {
  readonly body: Extent;
  /** The tops of the ramps along the subject's outer edge. */
  readonly outline: readonly number[];
  /** The RGB distance by which the backdrop strays from its own colour. */
  readonly noise: number;
  /** The pixels over which the outer edge rises halfway. */
  readonly blur: number;
}

/** Rounded from a logistic fit to real clips' pockets, and to sprites put on white and on black. */
const WEIGHTS = {
  prior: -6,
  tint: -1,
  soft: -2,
  walled: 4,
  sealed: 2,
  outlined: 5.5,
  open: 8,
  depth: -10,
  eye: -1,
  sole: -5,
  upright: 0.6,
  common: -13,
};

/** Pockets as patches, with their odds of being gaps on white or black. */
export function weighPockets(
  matte: Matte,
  pockets: readonly Pocket[],
  { body, outline, noise, blur }: Surroundings,
): Patch[] {
  const { away } = matte;
  const inks = new Float32Array(512), faintest = quantile(outline.map((i) => away[i]), 0.3);
  for (const i of outline) inks[inkOf(matte, i)] += 1 / outline.length;
  const enclosed = sum(pockets.map(({ core }) => core.pixels.length));
  const stature = body.bottom - body.top || 1;
  return pockets.map(({ core, pixels, walls }) => {
    const { open, depth } = exposureOf(matte, pixels),
      tints = Array.from(core.pixels, (i) => away[i]);
    const level = (core.y + core.height / 2 - body.top) / stature;
    const walled = mean(walls.map((i) => +(away[i] > 0.7 * faintest)));
    const measures = {
      // A gap has the backdrop's very colour and the subject's own edge. Paint is a shade off, and shaded.
      tint: Math.log2(1 + quantile(tints, 0.05) / (2 + noise)),
      soft: Math.log2((1 + (pixels.length - tints.length) / (walls.length || 1)) / (1 + blur)),
      // A gap is ringed as the subject is, where the white of an eye borders on skin.
      walled,
      // A sliver is too thin to show its tint, but has no break in its ring. Nor has a black line.
      sealed: clamp((walled - 0.85) / 0.1, 0, 1) *
        +(tints.length < 0.01 * body.area && matte.tone !== "black"),
      outlined: mean(walls.map((i) => Math.min(1, inks[inkOf(matte, i)] / 0.03))),
      // Only a limb or a strand lies between a gap and the outside.
      open,
      depth: Math.min(0.4, depth / Math.sqrt(body.area)),
      eye: +(level < 0.5 && tints.length < 0.015 * body.area && core.height < 2 * core.width &&
        depth > 0.02 * stature),
      sole: +(level > 0.8 && open < 0.2 && core.height < Math.min(core.width, 0.1 * stature)),
      upright: clamp(Math.log2(core.height / core.width), -2, 2),
      // A subject that is full of the backdrop's colour is painted in it.
      common: enclosed / body.area,
    };
    const box = { ...core, x: matte.x + core.x, y: matte.y + core.y };
    return { ...box, kind: "pocket", pixels, walls, odds: weigh(measures, WEIGHTS) };
  });
}

/** A pixel's colour, as one of 512 bins. */
function inkOf({ data }: Matte, i: number): number {
  return data[4 * i] >> 5 << 6 | data[4 * i + 1] >> 5 << 3 | data[4 * i + 2] >> 5;
}

const ON_SHADE = 5;

/** The share of a pocket's border that is open backdrop, and the thinnest wall between them. */
function exposureOf(
  { width, state }: Matte,
  pixels: readonly number[],
): { open: number; depth: number } {
  const isOutside = (i: number): boolean => state[i] === OPEN || state[i] === SHADE;
  let border = 0, open = 0, depth = state.length;
  for (const step of [-1, 1, -width, width]) {
    for (const i of pixels) {
      if (state[i + step] === POCKET) continue;
      let far = 0;
      while (far < depth && !isOutside(i + (far + 1) * step)) far++;
      // What lies on a shadow is ground, however little of its border that is.
      border++,
        open += state[i + step] === SHADE && step === width ? ON_SHADE : +isOutside(i + step),
        depth = Math.min(depth, far);
    }
  }
  return { open: Math.min(1, open / (border || 1)), depth };
}
