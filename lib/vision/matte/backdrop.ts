import { median, minBy, range } from "../../base/numbers.ts";
import { type Bitmap, type Box, packColor, packedPixels, unpackColor } from "../../image/bitmap.ts";
import { distance, type Rgb } from "../../image/color.ts";
import { colorAt, medianColor } from "./border.ts";

/** The backdrop of one frame. */
export interface Backdrop {
  /** Its typical colour. */
  readonly color: Rgb;
  /** Its colour at every place, the hidden ones too. */
  readonly surface: Surface;
  /** How far its pixels typically lie from `surface`. */
  readonly noise: number;
}

/** The kinds of backdrop that are keyed differently. White is a grey. */
export type Tone = "hued" | "grey" | "black";

/** A backdrop has a hue from this RGB distance to grey, as muted green has, and is black up to this level. */
const HUED = 20, BLACK = 45;

/** The tone of a backdrop's colour. */
export function toneOf(color: Rgb): Tone {
  return Math.max(...color) < BLACK ? "black" : chromaOf(color) > HUED ? "hued" : "grey";
}

/** How far a colour is from the grey that is as light. */
export function chromaOf(color: Rgb): number {
  const grey = (color[0] + color[1] + color[2]) / 3;
  return distance(color, [grey, grey, grey]);
}

/** Samples along each side of the picture. */
const SAMPLES = 20;
/** The largest change of colour between neighbouring samples of one backdrop. */
const SMOOTH = 22;
/** The share of the picture, from its centre, in which the subject mostly stands. */
const MIDDLE = 0.55;

/** Measures the backdrop: the smooth area that holds most of the picture's border. */
export function measureBackdrop(frame: Bitmap, picture: Box, colors: readonly Rgb[]): Backdrop {
  const samples = sample(frame, picture);
  let inliers = minBy(smoothAreas(samples), (area) => -backdropScore(area, colors));
  const color = medianColor(inliers.map((one) => one.color));
  if (inliers.filter((one) => !distance(one.color, color)).length > 0.7 * inliers.length) {
    return { color, surface: fitSurface([], color), noise: 0 };
  }
  // In the middle, white cloth on white would bend the surface to itself.
  const outer = inliers.filter(({ u, v }) => Math.max(Math.abs(u), Math.abs(v)) > MIDDLE);
  const rough = fitSurface(outer, color);
  const miss = (one: Sample): number => distance(one.color, surfaceAt(rough, one.u, one.v));
  const noise = median(outer.map(miss));
  inliers = samples.filter((one) => miss(one) <= 3 * noise + 2);
  return { color, surface: fitSurface(inliers, color), noise };
}

/** No codec or blur leaves as few colours as this along an edge. */
const FEW_COLORS = 12;

/**
 * Tells whether the backdrop is one exact colour that meets the subject without blur. Any other
 * colour, however close, is then the subject's.
 */
export function isLossless(
  frame: Bitmap,
  picture: Box,
  backdrop: Backdrop,
  colors: readonly Rgb[],
): boolean {
  if (backdrop.noise) return false;
  const pixels = packedPixels(frame), key = packColor(backdrop.color) >>> 0;
  const known = new Set(colors.map((color) => packColor(color) >>> 0)), seen = new Set<number>();
  let edges = 0, blends = 0, faint = 0;
  const inspect = (word: number, behind: number): void => {
    edges++;
    if (known.has(word)) return;
    seen.add(word).add(behind);
    const color = unpackColor(word), inner = unpackColor(behind);
    const out = distance(color, backdrop.color), across = distance(inner, backdrop.color);
    if (out < 10) faint++;
    else if (word !== behind && out + distance(color, inner) < across + 0.1) blends++;
  };
  const stride = 1 + (picture.height >> 6);
  for (let y = picture.y; y < picture.y + picture.height; y += stride) {
    const start = y * frame.width + picture.x, end = start + picture.width - 1;
    for (let i = start + 1; i < end; i++) {
      if (pixels[i] === key) continue;
      if (pixels[i - 1] === key) inspect(pixels[i], pixels[i + 1]);
      else if (pixels[i + 1] === key) inspect(pixels[i], pixels[i - 1]);
    }
  }
  // In native-size art, a ramp of colours at an edge is the artist's and no blur.
  if (Math.max(picture.width, picture.height) < 96 && seen.size <= 2 * FEW_COLORS) return true;
  // A codec may flatten the far backdrop to one value, and leave a halo a shade off it.
  return faint <= 0.5 * edges && blends + (seen.size > FEW_COLORS ? faint : 0) <= 0.2 * edges;
}

function sample({ width, data }: Bitmap, picture: Box): Sample[] {
  // Codecs and image models often leave a stray line on the very edge.
  const inset = Math.min(picture.width, picture.height) >> 7, samples: Sample[] = [];
  const spread = (k: number, size: number): number =>
    inset + Math.round(k * (size - 1 - 2 * inset) / (SAMPLES - 1));
  for (let row = 0; row < SAMPLES; row++) {
    for (let column = 0; column < SAMPLES; column++) {
      const y = picture.y + spread(row, picture.height);
      const x = picture.x + spread(column, picture.width);
      samples.push({
        u: 2 * column / (SAMPLES - 1) - 1,
        v: 2 * row / (SAMPLES - 1) - 1,
        color: colorAt(data, y * width + x),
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

/** How likely an area is to be the backdrop. Corners count most, and the subject's colours least. */
function backdropScore(area: readonly Sample[], colors: readonly Rgb[]): number {
  let total = 0;
  for (const { u, v } of area) total += [0, 1, 12][+(Math.abs(u) === 1) + +(Math.abs(v) === 1)];
  return colors.some((color) => distance(color, area[0].color) < 12) ? total / 8 : total;
}

/** A colour at a place. `u` and `v` run from -1 to 1 across and down the picture. */
interface Sample {
  readonly u: number;
  readonly v: number;
  readonly color: Rgb;
}

/** A colour that varies slowly over the picture: red, green and blue weights for each term. */
type Surface = Float64Array;

const TERMS = 11;
const term = new Float64Array(TERMS);

/** Enough for gradients and vignettes, and too stiff to follow a subject. */
function setTerms(u: number, v: number): void {
  const uu = u * u, vv = v * v;
  term[0] = 1, term[1] = u, term[2] = v, term[3] = uu, term[4] = u * v, term[5] = vv;
  term[6] = uu * u, term[7] = vv * v, term[8] = uu * uu, term[9] = uu * vv, term[10] = vv * vv;
}

/** The colour of a surface at a place. */
export function surfaceAt(surface: Surface, u: number, v: number): Rgb {
  setTerms(u, v);
  let r = 0, g = 0, b = 0;
  for (let k = 0; k < TERMS; k++) {
    r += term[k] * surface[k * 3];
    g += term[k] * surface[k * 3 + 1];
    b += term[k] * surface[k * 3 + 2];
  }
  return [r, g, b];
}

/** Adds a colour at the current terms to the upper half of the normal equations. */
function addSample(system: Float64Array, r: number, g: number, b: number): void {
  for (let j = 0, row = 0; j < TERMS; j++, row += TERMS + 3) {
    const weight = term[j];
    for (let k = j; k < TERMS; k++) system[row + k] += weight * term[k];
    system[row + TERMS] += weight * r;
    system[row + TERMS + 1] += weight * g;
    system[row + TERMS + 2] += weight * b;
  }
}

/** The least-squares surface through samples. It keeps to `base` where they say nothing. */
function fitSurface(samples: readonly Sample[], base: Rgb): Surface {
  const span = TERMS + 3, system = new Float64Array(TERMS * span);
  for (const { u, v, color } of samples) {
    setTerms(u, v);
    addSample(system, color[0] - base[0], color[1] - base[1], color[2] - base[2]);
  }
  for (let j = 0; j < TERMS; j++) {
    system[j * span + j] += j < 6 ? 0.02 : 0.1;
    for (let k = 0; k < j; k++) system[j * span + k] = system[k * span + j];
  }
  for (let pivot = 0; pivot < TERMS; pivot++) {
    for (let j = 0; j < TERMS; j++) {
      if (j === pivot) continue;
      const factor = system[j * span + pivot] / system[pivot * span + pivot];
      for (let k = pivot; k < span; k++) system[j * span + k] -= factor * system[pivot * span + k];
    }
  }
  const surface = new Float64Array(TERMS * 3);
  for (let j = 0; j < TERMS; j++) {
    for (let c = 0; c < 3; c++) {
      surface[j * 3 + c] = system[j * span + TERMS + c] / system[j * span + j] + (j ? 0 : base[c]);
    }
  }
  return surface;
}
