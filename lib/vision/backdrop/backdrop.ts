import { median, minBy, range } from "../../base/numbers.ts";
import type { Bitmap, Box } from "../../image/bitmap.ts";
import { distance, type Rgb } from "../../image/color.ts";
import { fitSurface, type Sample, shadeAt, type Surface } from "./surface.ts";

/** The backdrop of one frame. */
export interface Backdrop {
  /** Its typical colour. */
  readonly color: Rgb;
  /** Its colour at every place, the hidden ones too. */
  readonly surface: Surface;
  /** How far its pixels typically lie from `surface`. */
  readonly noise: number;
}

/** Samples along each side of the picture. */
const SAMPLES = 20;
/** The largest change of colour between neighbouring samples of one backdrop. */
const SMOOTH = 22;

/** Measures the backdrop: the smooth area that holds most of the picture's border. */
export function measureBackdrop(frame: Bitmap, picture: Box, colors: readonly Rgb[]): Backdrop {
  const samples = sample(frame, picture);
  let inliers = minBy(smoothAreas(samples), (area) => -claim(area, colors));
  const channel = (c: number): number => median(inliers.map(({ color }) => color[c]));
  const color: Rgb = [channel(0), channel(1), channel(2)];
  if (inliers.filter((one) => !distance(one.color, color)).length > 0.7 * inliers.length) {
    return { color, surface: fitSurface([], color), noise: 0 };
  }
  const rough = fitSurface(inliers, color);
  const miss = (one: Sample): number => distance(one.color, shadeAt(rough, one.u, one.v));
  const noise = median(inliers.map(miss));
  inliers = samples.filter((one) => miss(one) <= 3 * noise + 2);
  return { color, surface: fitSurface(inliers, color), noise };
}

function sample({ width, data }: Bitmap, picture: Box): Sample[] {
  // Codecs and image models often leave a stray line on the very edge.
  const inset = Math.min(picture.width, picture.height) >> 7, samples: Sample[] = [];
  const spread = (k: number, size: number): number =>
    inset + Math.round(k * (size - 1 - 2 * inset) / (SAMPLES - 1));
  for (let row = 0; row < SAMPLES; row++) {
    for (let column = 0; column < SAMPLES; column++) {
      const at = 4 * ((picture.y + spread(row, picture.height)) * width +
        picture.x + spread(column, picture.width));
      samples.push({
        u: 2 * column / (SAMPLES - 1) - 1,
        v: 2 * row / (SAMPLES - 1) - 1,
        color: [data[at], data[at + 1], data[at + 2]],
      });
    }
  }
  return samples;
}

const BORDER = range(0, SAMPLES ** 2).filter((i) =>
  i < SAMPLES || i >= SAMPLES * (SAMPLES - 1) || (i + 1) % SAMPLES < 2
);

/** The areas without an edge in them that reach the border. Those of one colour count as one. */
function smoothAreas(samples: readonly Sample[]): Sample[][] {
  const seen = new Uint8Array(samples.length), areas: Sample[][] = [];
  for (const seed of BORDER) {
    if (seen[seed]) continue;
    const queue = [seed];
    const visit = (from: number, to: number): void => {
      if (seen[to] || distance(samples[from].color, samples[to].color) > SMOOTH) return;
      seen[to] = 1;
      queue.push(to);
    };
    seen[seed] = 1;
    for (const i of queue) {
      if (i % SAMPLES) visit(i, i - 1);
      if ((i + 1) % SAMPLES) visit(i, i + 1);
      if (i >= SAMPLES) visit(i, i - SAMPLES);
      if (i + SAMPLES < samples.length) visit(i, i + SAMPLES);
    }
    const area = queue.map((i) => samples[i]);
    const twin = areas.find(([first]) => distance(first.color, area[0].color) <= SMOOTH);
    if (twin) twin.push(...area);
    else areas.push(area);
  }
  return areas;
}

/** An area's claim to be the backdrop. Corners count most, and the subject's colours least. */
function claim(area: readonly Sample[], colors: readonly Rgb[]): number {
  let total = 0;
  for (const { u, v } of area) total += [0, 1, 12][+(Math.abs(u) === 1) + +(Math.abs(v) === 1)];
  return colors.some((color) => distance(color, area[0].color) < 12) ? total / 8 : total;
}
