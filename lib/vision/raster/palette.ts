import type { Bitmap } from "../../image/bitmap.ts";
import { type Rgb, uniqueColors } from "../../image/color.ts";
import { type Cells, solidCells } from "./cells.ts";
import { fromYcc, gap, nearest, putYcc, toYcc } from "./ycc.ts";

/** The colours that a result may use. */
export interface PaletteRule {
  readonly fixed: readonly Rgb[];
  /** How many more to take from the frames. */
  readonly free: number;
  /** Frames with no more colours than this are already pixel art, and keep them all. */
  readonly keepUpTo?: number;
}

/** How many colours are taken from footage that has no palette. */
export const VIDEO_COLORS = 24;

/** The squared distance within which a colour from the frames is taken for one of the sprite's. */
const SAME = 14 ** 2;

/** One palette for all the frames. A free colour that is nearly one of `known` becomes it. */
export function lockPalette(
  frames: readonly Cells[],
  rule: PaletteRule,
  known: readonly Rgb[],
): Rgb[] {
  if (!rule.free) return uniqueColors(rule.fixed);
  const samples = samplesOf(frames);
  const exact = fewColors(samples, rule.keepUpTo ?? rule.free);
  if (exact) return uniqueColors([...rule.fixed, ...exact]);
  const learnt = quantize(samples, rule.free), values = toYcc(learnt), anchors = toYcc(known);
  return uniqueColors([
    ...rule.fixed,
    ...learnt.map((color, n) => {
      const k = nearest(values, n * 3, anchors);
      return gap(values, n * 3, anchors, k * 3) < SAME ? known[k] : color;
    }),
  ]);
}

/** Whether frames have so few colours that `lockPalette` keeps them all. */
export function keepsColors(frames: readonly Cells[], rule: PaletteRule): boolean {
  return rule.free > 0 && fewColors(samplesOf(frames), rule.keepUpTo ?? rule.free) !== undefined;
}

/** The colours of all solid cells, three numbers each. */
export function samplesOf(frames: readonly Cells[]): Float32Array {
  return Float32Array.from(
    frames.flatMap((cells) =>
      solidCells(cells).flatMap((i) => [0, 1, 2].map((c) => cells.color[i * 3 + c]))
    ),
  );
}

/** The squared distance from a palette at which a colour is a new one, and no blend or drift. */
const NEW_COLOR = 40 ** 2;
/** A picture shows something new if this share of its subject has such colours. Fringes have less. */
const NEW_SHARE = 0.02;
const MOST_NEW_COLORS = 8;
/** About how many pixels of a whole clip are searched for new colours. */
const SEARCHED_PIXELS = 300_000;

/** Colours for what some cut-outs show and `palette` lacks, such as a flame late in a clip. */
export function missingColors(pictures: readonly Bitmap[], palette: readonly Rgb[]): Rgb[] {
  const values = toYcc(palette);
  const color = new Float32Array(3);
  const found = pictures.flatMap(({ width, height, data }) => {
    const step = Math.ceil(Math.sqrt(pictures.length * width * height / SEARCHED_PIXELS));
    const around = [0, ...[-2, -1, 1, 2].flatMap((by) => [by, by * width])];
    const unknown: number[] = [];
    let seen = 0;
    for (let y = 0; y < height; y += step) {
      for (let x = 0; x < width; x += step) {
        const at = 4 * (y * width + x);
        // The rim is mixed with the backdrop, and its colour only an estimate.
        if (around.some((beside) => !data[at + 4 * beside + 3])) continue;
        seen++;
        putYcc(color, 0, data[at], data[at + 1], data[at + 2]);
        if (gap(color, 0, values, nearest(color, 0, values) * 3) > NEW_COLOR) {
          unknown.push(...color);
        }
      }
    }
    return unknown.length / 3 > NEW_SHARE * seen ? unknown : [];
  });
  return quantize(Float32Array.from(found), MOST_NEW_COLORS);
}

/** The samples' own colours, if there are at most `limit`. */
function fewColors(samples: Float32Array, limit: number): Rgb[] | undefined {
  const colors = new Map<string, Rgb>();
  for (let at = 0; at < samples.length && colors.size <= limit; at += 3) {
    const color = fromYcc(samples, at);
    colors.set(String(color), color);
  }
  return colors.size <= limit ? [...colors.values()] : undefined;
}

/**
 * Up to `count` colours that stand for the samples, no two closer than `apart`. It is k-means in
 * which a colour's weight grows only with the root of its area, so that an eye gets an entry before
 * a coat gets its fifth shade.
 */
export function quantize(samples: Float32Array, count: number, apart = 10): Rgb[] {
  const { colors, areas } = gather(samples), weights = areas.map(Math.sqrt);
  if (!areas.length) return [];
  let centres: Float32Array = new Float32Array();
  const gaps = new Float32Array(areas.length).fill(1e6);
  while (centres.length < count * 3) {
    let next = -1, most = 0;
    gaps.forEach((far, n) => {
      if (far > apart ** 2 && far * weights[n] > most) [next, most] = [n, far * weights[n]];
    });
    if (next < 0) break;
    centres = Float32Array.of(...centres, ...colors.subarray(next * 3, next * 3 + 3));
    gaps.forEach((far, n) => gaps[n] = Math.min(far, gap(colors, n * 3, colors, next * 3)));
  }
  for (let round = 0; round < 8; round++) centres = recentre(colors, weights, centres);
  // The last step weighs by area, so that large flat parts keep their true colour.
  centres = recentre(colors, areas, centres);
  return Array.from({ length: centres.length / 3 }, (_, k) => fromYcc(centres, k * 3));
}

/** Merges samples that are nearly equal. */
function gather(samples: Float32Array): { colors: Float32Array; areas: number[] } {
  const bins = new Map<number, number[]>();
  for (let at = 0; at < samples.length; at += 3) {
    const key = (samples[at] / 5 << 16) + (samples[at + 1] + 200 >> 2 << 8) +
      (samples[at + 2] + 200 >> 2);
    const bin = bins.get(key) ?? [0, 0, 0, 0];
    for (let c = 0; c < 3; c++) bin[c] += samples[at + c];
    bin[3]++;
    bins.set(key, bin);
  }
  const all = [...bins.values()];
  return {
    colors: Float32Array.from(all.flatMap(([y, u, v, area]) => [y / area, u / area, v / area])),
    areas: all.map((bin) => bin[3]),
  };
}

function recentre(
  colors: Float32Array,
  weights: readonly number[],
  centres: Float32Array,
): Float32Array {
  const sums = new Float64Array(centres.length), totals = new Float64Array(centres.length / 3);
  weights.forEach((weight, n) => {
    const k = nearest(colors, n * 3, centres);
    for (let c = 0; c < 3; c++) sums[k * 3 + c] += weight * colors[n * 3 + c];
    totals[k] += weight;
  });
  return centres.map((old, at) => totals[at / 3 | 0] ? sums[at] / totals[at / 3 | 0] : old);
}
