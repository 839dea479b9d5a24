/**
 * The self-similarity matrix of a clip: how unlike the poses of any two frames are. Video drifts in
 * place, size and colour, so each frame is first reduced to a descriptor without those.
 */
import { Buffer } from "node:buffer";
import { clamp, mean, median, range } from "../../base/numbers.ts";
import { type Bitmap, sameBitmap } from "../../image/bitmap.ts";
import simd from "./simd/distance.json" with { type: "json" };

/** Frames at no greater distance than this differ only by codec noise and drift. */
export const NOISE = 0.0004;
/** A frame with this share of the median sharpness is as good as any. */
export const SHARP_ENOUGH = 0.95;

/** The side of a descriptor, in cells. */
const SIDE = 48;
/** How much of the frame a descriptor covers, in subject radii from side to side. */
const COVERED_RADII = 4.6;
/** A cell holds coverage, luma and two colour differences. */
const CHANNELS = 4;
/** Thumbnails of later frames are drawn twice, since those of a long clip would fill memory. */
const KEPT_THUMBNAILS = 128;
/** Sizes within these factors of the median are camera zoom. Beyond them the subject is acting. */
const ZOOM = { least: 0.7, most: 1.4 };
/** The share of its largest area below which a subject has all but gone. */
const SPECK = 0.1;
/** How far an edge may lie from its match at no cost, in cells. */
const SHIFT_TOLERANCE = 0.3;
/** Cells are stored in fixed point, this many steps to 1: far finer than a level of colour. */
const FIXED_ONE = 8192;
/** The cells that one SIMD instruction compares. */
const LANES = 8;
/** Changes of place or size, in radii: ignored up to `drift`, and counted up to `most` beyond it. */
const DISPLACEMENT = { drift: 0.04, most: 0.3, weight: 0.1 };
/** A subject travels if it ends further from its start than this share of the range it covers. */
const TRAVEL_SHARE = 0.45;

/** How the frames of a clip compare. */
export interface SelfSimilarity {
  readonly count: number;
  /** How unlike two frames are: a mean square over the subject, 0 for the same pose. */
  distance(a: number, b: number): number;
  /** Whether two frames are equal in every pixel. */
  same(a: number, b: number): boolean;
  /** How far the subject's centre moves between two frames, in subject radii. */
  travel(a: number, b: number): number;
  /** The subject's pixels in each frame. */
  readonly areas: readonly number[];
  /** How crisp each frame is; the clip's median frame has 1. */
  readonly sharpness: readonly number[];
}

/** The subject's area, centroid, size and mean colour, in the frame's pixels. */
interface Moments {
  readonly area: number;
  readonly x: number;
  readonly y: number;
  /** The root mean square distance of its pixels from the centroid. */
  readonly radius: number;
  readonly color: readonly [number, number, number];
}

/** A pose as a small picture, then the least and the most that a slight shift makes of each cell. */
type Descriptor = Int16Array;

/** Compares frames whose alpha marks the subject. Each pair is measured once, when asked for. */
export function selfSimilarity(frames: readonly Bitmap[]): SelfSimilarity {
  const count = frames.length;
  const moments = frames.map(momentsOf);
  // A subject that shrinks to a speck and stays so is measured by what it was.
  const largest = moments.reduce((most, { area }) => Math.max(most, area), 1);
  const visible = moments.filter(({ area }) => area > SPECK * largest);
  const radius = median(visible.map((each) => each.radius)) || 1;
  const descriptors = describe(frames, moments, radius);
  const subjectCells =
    median(visible.map((each) => each.area * (SIDE / COVERED_RADII / each.radius) ** 2)) || 1;
  // Descriptors are centred, which hides a bob or a pulse, so those are added to the distance.
  const oscillations = (["x", "y", "radius"] as const)
    .map((axis) => moments.map((each) => each[axis] / radius))
    .filter(oscillates);

  const matrix = new Map<number, number>();
  const distance = (a: number, b: number): number => {
    const key = Math.min(a, b) * count + Math.max(a, b);
    let value = a === b ? 0 : matrix.get(key);
    if (value !== undefined) return value;
    value = shiftTolerantDistance(descriptors[a], descriptors[b]) / subjectCells;
    for (const path of moments[a].area && moments[b].area ? oscillations : []) {
      const moved = clamp(Math.abs(path[a] - path[b]) - DISPLACEMENT.drift, 0, DISPLACEMENT.most);
      value += DISPLACEMENT.weight * moved ** 2;
    }
    matrix.set(key, value);
    return value;
  };
  const energies = frames.map(gradientEnergy);
  const usualEnergy = median(energies) || 1;
  return {
    count,
    distance,
    same: (a, b) => moments[a].x === moments[b].x && sameBitmap(frames[a], frames[b]),
    travel: (a, b) => Math.hypot(moments[a].x - moments[b].x, moments[a].y - moments[b].y) / radius,
    areas: moments.map(({ area }) => area),
    sharpness: energies.map((energy) => energy / usualEnergy),
  };
}

/** Whether a value swings about one level, as in a bob, and does not leave it, as in travel. */
function oscillates(path: readonly number[]): boolean {
  const third = Math.ceil(path.length / 3);
  const trend = Math.abs(mean(path.slice(0, third)) - mean(path.slice(-third)));
  return trend <= (Math.max(...path) - Math.min(...path)) * TRAVEL_SHARE;
}

/** Measures the subject of a frame whose alpha marks it. */
export function momentsOf({ width, height, data }: Bitmap): Moments {
  const sums = { area: 0, x: 0, y: 0, squares: 0, red: 0, green: 0, blue: 0 };
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const i = (y * width + x) * 4;
      if (!data[i + 3]) continue;
      sums.area++;
      sums.x += x;
      sums.y += y;
      sums.squares += x * x + y * y;
      sums.red += data[i];
      sums.green += data[i + 1];
      sums.blue += data[i + 2];
    }
  }
  const n = sums.area || 1;
  const x = sums.x / n;
  const y = sums.y / n;
  const radius = Math.sqrt(Math.max(0.25, sums.squares / n - x * x - y * y));
  return { area: sums.area, x, y, radius, color: [sums.red / n, sums.green / n, sums.blue / n] };
}

/** A descriptor for each frame. Cells that the subject never covers are left out, for speed. */
function describe(
  frames: readonly Bitmap[],
  moments: readonly Moments[],
  usualRadius: number,
): Descriptor[] {
  const draw = (t: number): Float32Array => {
    const radius = clamp(moments[t].radius, usualRadius * ZOOM.least, usualRadius * ZOOM.most);
    return thumbnailOf(frames[t], moments[t], COVERED_RADII * radius / SIDE);
  };
  const inner = range(SIDE + 1, SIDE * (SIDE - 1) - 1).map((cell) => cell * CHANNELS);
  const kept: Float32Array[] = [], coverage = new Float32Array(SIDE * SIDE * CHANNELS);
  for (const t of frames.keys()) {
    const cells = draw(t);
    if (t < KEPT_THUMBNAILS) kept.push(cells);
    for (let at = 0; at < cells.length; at += CHANNELS) coverage[at] += cells[at];
  }
  const covered = inner.filter((at) => coverage[at] > 0);
  return frames.map((_, t) => descriptorOf(kept[t] ?? draw(t), covered));
}

/**
 * The subject, centred and less its mean colour, in cells of `cellSize` pixels. Each pixel is
 * spread bilinearly over four cells, so that a shift by part of a cell changes little.
 */
function thumbnailOf(frame: Bitmap, subject: Moments, cellSize: number): Float32Array {
  const { width, height, data } = frame;
  const [meanRed, meanGreen, meanBlue] = subject.color;
  const cells = new Float32Array(SIDE * SIDE * CHANNELS);
  // A subject smaller than the thumbnail is sampled several times a pixel, or it would leave holes.
  const samples = Math.ceil(1 / cellSize);
  const sampleArea = 1 / (cellSize * samples) ** 2;
  const toCell = (sample: number, centre: number): number =>
    ((sample + 0.5) / samples - 0.5 - centre) / cellSize + SIDE / 2;
  const cellColumns = new Float64Array(width * samples).map((_, x) => toCell(x, subject.x));
  const pixelColumns = new Int32Array(width * samples).map((_, x) => x / samples);
  for (let y = 0; y < height * samples; y++) {
    const v = toCell(y, subject.y);
    const top = Math.floor(v);
    if (top < 0 || top >= SIDE - 1) continue;
    const down = v - top;
    const rowStart = Math.floor(y / samples) * width;
    for (let x = 0; x < cellColumns.length; x++) {
      const i = (rowStart + pixelColumns[x]) * 4;
      if (!data[i + 3]) continue;
      const u = cellColumns[x];
      const left = Math.floor(u);
      if (left < 0 || left >= SIDE - 1) continue;
      const red = (data[i] - meanRed) / 255;
      const blue = (data[i + 2] - meanBlue) / 255;
      const luma = 0.3 * red + 0.55 * ((data[i + 1] - meanGreen) / 255) + 0.15 * blue;
      const above = (top * SIDE + left) * CHANNELS;
      const below = above + SIDE * CHANNELS;
      const toLeft = sampleArea * (1 - u + left);
      const toRight = sampleArea * (u - left);
      addSample(cells, above, toLeft * (1 - down), luma, red, blue);
      addSample(cells, above + CHANNELS, toRight * (1 - down), luma, red, blue);
      addSample(cells, below, toLeft * down, luma, red, blue);
      addSample(cells, below + CHANNELS, toRight * down, luma, red, blue);
    }
  }
  return cells;
}

function addSample(
  cells: Float32Array,
  at: number,
  weight: number,
  luma: number,
  red: number,
  blue: number,
): void {
  cells[at] += weight * 0.5;
  cells[at + 1] += weight * luma * 1.5;
  cells[at + 2] += weight * (red - luma);
  cells[at + 3] += weight * (blue - luma);
}

function descriptorOf(cells: Float32Array, covered: readonly number[]): Descriptor {
  const size = covered.length * CHANNELS, row = LANES * Math.ceil(size / LANES);
  const descriptor = new Int16Array(3 * row);
  const [value, low, high] = [0, 1, 2].map((n) => descriptor.subarray(n * row));
  for (let i = 0; i < size; i++) {
    const at = covered[Math.floor(i / CHANNELS)] + i % CHANNELS;
    const own = cells[at];
    const left = cells[at - CHANNELS];
    const right = cells[at + CHANNELS];
    const up = cells[at - SIDE * CHANNELS];
    const down = cells[at + SIDE * CHANNELS];
    value[i] = FIXED_ONE * own;
    low[i] = FIXED_ONE * (own + SHIFT_TOLERANCE * (Math.min(own, left, right, up, down) - own));
    high[i] = FIXED_ONE * (own + SHIFT_TOLERANCE * (Math.max(own, left, right, up, down) - own));
  }
  return descriptor;
}

const KERNEL = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(simd, "base64")))
  .exports as {
    distance(a: number, b: number, bytes: number): number;
    memory: WebAssembly.Memory;
  };
/** It holds two descriptors. */
const SCRATCH = new Int16Array(KERNEL.memory.buffer);

/** The sum of the squared differences that no slight shift explains. A long clip spends most of its time here. */
function shiftTolerantDistance(a: Descriptor, b: Descriptor): number {
  SCRATCH.set(a), SCRATCH.set(b, a.length);
  return KERNEL.distance(0, a.byteLength, a.byteLength / 3) / FIXED_ONE ** 2;
}

/** The mean squared difference in green between neighbouring pixels of the subject. Blur lowers it. */
function gradientEnergy({ width, data }: Bitmap): number {
  const row = width * 4;
  let total = 0;
  let area = 0;
  for (let green = 1; green < data.length - row; green += 4) {
    if (!data[green + 2]) continue;
    const across = data[green] - data[green + 4];
    const down = data[green] - data[green + row];
    total += across * across + down * down;
    area++;
  }
  return area && total / area;
}
