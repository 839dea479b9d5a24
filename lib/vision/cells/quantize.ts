import type { Rgb } from "../../image/color.ts";
import { fromYcc, gap, nearest } from "./ycc.ts";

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
