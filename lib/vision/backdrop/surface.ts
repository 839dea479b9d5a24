import type { Rgb } from "../../image/color.ts";

/** A colour at a place. `u` and `v` run from -1 to 1 across and down the picture. */
export interface Sample {
  readonly u: number;
  readonly v: number;
  readonly color: Rgb;
}

/** A colour that varies slowly over the picture: red, green and blue weights for each term. */
export type Surface = Float64Array;

const TERMS = 11;
const term = new Float64Array(TERMS);

/** Enough for gradients and vignettes, and too stiff to follow a subject. */
function setTerms(u: number, v: number): void {
  const uu = u * u, vv = v * v;
  term[0] = 1, term[1] = u, term[2] = v, term[3] = uu, term[4] = u * v, term[5] = vv;
  term[6] = uu * u, term[7] = vv * v, term[8] = uu * uu, term[9] = uu * vv, term[10] = vv * vv;
}

/** The colour of a surface at a place. */
export function shadeAt(surface: Surface, u: number, v: number): Rgb {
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
export function fitSurface(samples: readonly Sample[], base: Rgb): Surface {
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
