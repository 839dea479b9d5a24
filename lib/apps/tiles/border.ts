// Where one terrain ends and the other begins.
//
// A tile's lattice is blended into a height from 0 to 1, noise is added, and the second terrain lies
// where the sum is above a half. Neighbours join for two reasons. The noise repeats with the tile.
// And in a margin along each edge the height depends only on the lattice points of that edge, which
// the neighbour shares, so a tile knows what lies just outside it and can shade its rim to match.

import { clamp, mean, minBy, range, sum } from "../../base/numbers.ts";
import { seededRandom } from "../../base/random.ts";
import {
  type Bitmap,
  colorsOf,
  createBitmap,
  packColor,
  packedPixels,
  unpackColor,
} from "../../image/bitmap.ts";
import { distance, luma, type Rgb, toLab } from "../../image/color.ts";

/** The most that noise adds to a height. Under a half, so a plain tile stays plain. */
const MOST_NOISE = 0.46;
/** A wang tile's slope is gentler than a blob's, and with all of the noise its border frays. */
const WANG_NOISE = 0.62;
/** Waves per tile, and the strength of each size of wave. One long wave would show as scallops. */
const OCTAVES = [[2, 0.7], [3, 0.6], [4, 0.25]];
/**
 * How much the textures' light and dark steer the border, so that it runs around a stone or tuft.
 * It is divided by the tile's side: a fixed share frayed the borders of 32 px tiles.
 */
const RELIEF = 2.4;
/** OKLab lightness by which the rim is lit and shaded: about two steps of a pixel artist's ramp. */
const LIT = 0.07, SHADED = -0.16;
/** The power that favours a blob's centre. At 1, a path of one cell is under half a tile wide. */
const BLOB_REACH = 1.7;

/** How the borders look. */
export interface BorderStyle {
  readonly seed: number;
  /** From 0, clean curves, to 1. */
  readonly roughness: number;
  readonly rim: boolean;
}

/** Whether the second terrain covers a pixel, which may lie outside the tile. */
export type Cover = (x: number, y: number) => boolean;

/** One tile, ready to paint. */
export interface Drawing {
  readonly cover: Cover;
  /** The tile, and `pad` pixels around it in which its borders run straight on. */
  paint(pad: number): Bitmap;
}

/** Draws a set's tiles. A `variant` above 0 gives a border another course between the same ends. */
export type Painter = (lattice: readonly number[][], variant: number) => Drawing;

/** The pixels along each edge that neighbours agree on. The rim's shadow is as deep. */
export function marginOf(size: number): number {
  return Math.max(1, Math.round(size / 20));
}

export function createPainter(terrains: readonly Bitmap[], style: BorderStyle): Painter {
  const size = terrains[0].width, margin = marginOf(size);
  const wrapped = (x: number, y: number): number => modulo(y, size) * size + modulo(x, size);
  const noise = noiseOf(terrains, style), textures = terrains.map(packedPixels);
  const [shadeFirst, shadeSecond] = terrains.map((terrain) => toner(colorsOf(terrain), SHADED));
  const light = toner(colorsOf(terrains[1]), LIT);

  const variedNoise = (lattice: readonly number[][], variant: number): number[] => {
    const other = noiseOf(terrains, { ...style, seed: style.seed % 2 ** 31 + 7919 * variant });
    const isLevel = lattice.every((row) => row.every((on) => on === row[0]));
    return noise.map((value, i) => {
      const along = isLevel ? i % size : Math.floor(i / size);
      const share = clamp((Math.min(along + 1, size - along) - margin) / (size / 5), 0, 1);
      return value + share * (other[i] - value);
    });
  };

  const coverOf = (lattice: readonly number[][], variant: number): Cover => {
    const weights = range(0, size).map((at) => weightsAt(at, size, lattice.length));
    const bumps = variant ? variedNoise(lattice, variant) : noise;
    const heights = weights.map((down) =>
      weights.map((across) =>
        sum(lattice.flatMap((row, j) => row.map((on, i) => on * down[j] * across[i])))
      )
    );
    const gain = lattice.length === 2 ? WANG_NOISE : 1;
    const raw: Cover = (x, y) =>
      heights[clamp(y, 0, size - 1)][clamp(x, 0, size - 1)] + gain * bumps[wrapped(x, y)] > 0.5;
    return (x, y) => {
      const own = raw(x, y), isInner = Math.min(x, y) >= margin && Math.max(x, y) < size - margin;
      if (!isInner) return own;
      // A speck, or the tip of a spur one pixel wide, looks like a mistake.
      const beside = [raw(x - 1, y), raw(x + 1, y), raw(x, y - 1), raw(x, y + 1)];
      return beside.filter((other) => other === own).length > 1 ? own : !own;
    };
  };

  // Light comes from above, and the second terrain lies on top of the first.
  const pixelAt = (cover: Cover, x: number, y: number): number => {
    const isSecond = cover(x, y), word = textures[+isSecond][wrapped(x, y)];
    if (!style.rim) return word;
    if (!isSecond) {
      return range(1, margin + 1).some((up) => cover(x, y - up)) ? shadeFirst(word) : word;
    }
    if (!cover(x, y + 1)) return shadeSecond(word);
    if (!cover(x, y - 1)) return light(word);
    return cover(x - 1, y) && cover(x + 1, y) ? word : shadeSecond(word);
  };

  return (lattice, variant) => {
    const cover = coverOf(lattice, variant);
    return { cover, paint: (pad) => paintWith((x, y) => pixelAt(cover, x, y), size, pad) };
  };
}

export function paintWith(
  pixelAt: (x: number, y: number) => number,
  size: number,
  pad: number,
): Bitmap {
  const side = size + 2 * pad, image = createBitmap(side, side), pixels = packedPixels(image);
  for (let i = 0; i < pixels.length; i++) {
    pixels[i] = pixelAt(i % side - pad, Math.floor(i / side) - pad);
  }
  return image;
}

/** Each lattice point's share of a pixel along one axis. The cosine makes corners round. */
function weightsAt(at: number, size: number, points: number): number[] {
  const margin = marginOf(size);
  const place = clamp((at + 0.5 - margin) / (size - 2 * margin), 0, 1) * (points - 1);
  return range(0, points).map((point) => {
    const away = Math.min(1, Math.abs(place - point));
    const eased = points === 2
      ? away
      : point === 1
      ? away ** BLOB_REACH
      : 1 - (1 - away) ** BLOB_REACH;
    return Math.cos(eased * Math.PI / 2) ** 2;
  });
}

/** What is added to the height at each pixel. It repeats with the tile. */
function noiseOf(terrains: readonly Bitmap[], { seed, roughness }: BorderStyle): number[] {
  const size = terrains[0].width, random = seededRandom(seed);
  const waves = OCTAVES.map(([count, strength]) => {
    const values = standardized(smoothNoise(size, count, random));
    return values.map((value) => value * strength);
  });
  const [first, second] = terrains.map(reliefOf);
  const mixed = first.map((_, i) =>
    sum(waves.map((w) => w[i])) + RELIEF / size * (second[i] - first[i])
  );
  return standardized(mixed).map((value) => MOST_NOISE * Math.tanh(value * roughness));
}

/** Random values on a `count` × `count` grid that wraps around, blended to `size` × `size`. */
function smoothNoise(size: number, count: number, random: () => number): number[] {
  const grid = range(0, count * count).map(random), shift = [random(), random()];
  return range(0, size * size).map((i) => {
    const [x, y] = [i % size, Math.floor(i / size)].map((at, n) => at * count / size + shift[n]);
    const share = (at: number, next: number): number =>
      Math.cos((at % 1 - next) * Math.PI / 2) ** 2;
    return sum(
      [[0, 0], [1, 0], [0, 1], [1, 1]].map(([dx, dy]) =>
        grid[Math.floor(y + dy) % count * count + Math.floor(x + dx) % count] *
        share(x, dx) * share(y, dy)
      ),
    );
  });
}

/** A texture's brightness, softened so that single pixels do not fray the border. */
function reliefOf(terrain: Bitmap): number[] {
  const size = terrain.width;
  const own = Array.from(packedPixels(terrain), (word) => luma(...unpackColor(word)));
  return standardized(own.map((value, i) => {
    const x = i % size, y = Math.floor(i / size);
    const beside = [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]];
    return 2 * value + sum(beside.map(([u, v]) => own[modulo(v, size) * size + modulo(u, size)]));
  }));
}

/** Makes a pixel lighter or darker with the nearest of `colors`. */
export function toner(colors: readonly Rgb[], by: number): (word: number) => number {
  const inks = colors.map((color) => ({ word: packColor(color), lab: toLab(color) }));
  const toned = new Map<number, number>();
  return (word) => {
    if (!toned.has(word)) {
      const [lightness, a, b] = toLab(unpackColor(word));
      toned.set(word, minBy(inks, ({ lab }) => distance(lab, [lightness + by, a, b])).word);
    }
    return toned.get(word)!;
  };
}

/** The values with a mean of 0 and a spread of 1, or all 0 if they are alike. */
function standardized(values: readonly number[]): number[] {
  const middle = mean(values), spread = Math.sqrt(mean(values.map((v) => (v - middle) ** 2)));
  return values.map((value) => spread > 1e-6 ? (value - middle) / spread : 0);
}

export function modulo(value: number, period: number): number {
  return (value % period + period) % period;
}
