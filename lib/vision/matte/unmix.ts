// One estimate of alpha and foreground. Where subject and backdrop mix, in a blurred edge, a glow
// or a reflection, the colour moves straight away from the backdrop's: it climbs a ramp. The top of
// the ramp is the foreground, and a pixel's alpha is how far up it lies.

import { clamp, quantile } from "../../base/numbers.ts";
import type { Rgb } from "../../image/color.ts";
import { distanceTo } from "./border.ts";
import { FAINT, type Matte, PAD, PLAIN, RIM, SUBJECT } from "./matte.ts";

/** How a frame's edges are read. */
export interface EdgeRule {
  /** How many pixels the backdrop may advance on the level, as along a narrow gap. 0 is lossless. */
  readonly reach: number;
  /** Colours that are never a mix, for pictures in which one pixel may be a whole cell. */
  readonly solid: readonly Rgb[];
}

/**
 * A ramp ends where its slope falls below a share of its steepest. That is its `shoulder`. On grey a
 * subject's own shading moves away from the backdrop too, and on black its outline is a step on the
 * way up. A codec's ripples beside an edge reach a share of its height, and on black pass for outline.
 */
const RAMPS = {
  hued: { shoulder: 0, ripple: 0.13 },
  grey: { shoulder: 0.2, ripple: 0.13 },
  black: { shoulder: 0.5, ripple: 0 },
};
/** Slopes in levels a pixel. Grain gives flat paint less than the first, and can halt the second. */
const GENTLEST = 2, GENTLE = 6;
/** The cosine of the largest turn of colour within one ramp. From an outline to skin it turns more. */
const STRAIGHT = 0.9;
/** The RGB distance from the backdrop beyond which grain no longer turns a colour. */
const TELLING = 40;
/** A pixel with more alpha than this is left as it is. */
const OPAQUE = 0.95;
/** The RGB distance within which a pixel has one of the `solid` colours. */
const SAME_COLOR = 24;

/** Where backdrop came to a stop. */
export interface Edge {
  /** For each pixel of the subject that it met, the top of the ramp. */
  readonly walls: number[];
  /** Those pixels, and the others that got their foreground colour. */
  readonly rim: number[];
}

/**
 * Advances backdrop from `pixels` to where a pixel is half subject. What it takes gets `mark` and is
 * appended, and what it leaves gets its foreground colour.
 */
export type Advance = (pixels: number[], mark: number) => Edge;

/** The `Advance` of a matte, whose open backdrop ends at `shore`. */
export function unmixer(matte: Matte, rule: EdgeRule, shore: readonly number[]): Advance {
  const { width, data, state, away, key } = matte, { reach, solid } = rule;
  const steepest = new Uint16Array(state.length), spent = new Uint8Array(state.length);
  const steps = [-1, 1, -width, width], climb = climber(matte, rule);
  // Where an outline shows on black, nothing as light as it is a mix, or it would come out in dashes.
  const tops = matte.tone === "black"
    ? shore.filter((_, k) => k % 8 === 0).map((i) => climb(i, 0))
    : [];
  const ceiling = quantile(tops.filter((i) => state[i] === SUBJECT).map((i) => away[i]), 0.5) ||
    Infinity;
  return (pixels, mark) => {
    const queue = [...pixels], walls: number[] = [], rim: number[] = [];
    for (let next = 0; next < queue.length; next++) {
      const from = queue[next], inside = state[from] === RIM;
      for (let k = 0; k < 4; k++) {
        const i = from + steps[k];
        if (state[i] >= RIM) continue;
        const rise = away[i] - away[from], faint = state[i] === FAINT || state[i] === PLAIN;
        // Outside, only a rise is free. Inside, a steep one is blur, and a gentle one a glow.
        const cost = spent[from] + +(inside ? rise > 2 * GENTLE : faint || rise <= 0);
        if (cost > reach || inside && (faint || rise <= 0)) continue;
        spent[i] = cost;
        steepest[i] = Math.max(steepest[from], rise);
        const isSolid = !reach || solid.length > 0 && distanceTo(data, i, solid) < SAME_COLOR;
        const top = faint || isSolid ? i : climb(i, steepest[i]),
          alpha = away[i] / Math.min(ceiling, away[top]);
        if (!inside && (faint || alpha < 0.5)) {
          state[i] = mark;
          pixels.push(i), queue.push(i);
          continue;
        }
        state[i] = RIM;
        rim.push(i);
        if (!inside) walls.push(top), spent[i] = 1;
        if (alpha > OPAQUE) continue;
        queue.push(i);
        for (let c = 0; c < 3; c++) {
          const own = key[c] + (data[4 * i + c] - key[c]) / Math.max(0.5, alpha);
          data[4 * i + c] = clamp(Math.round(own), 0, 255);
        }
      }
    }
    return { walls, rim };
  };
}

/** Gives the function that finds the top of a pixel's ramp, whose slope has reached `steepest`. */
function climber(
  { width, data, away, tone, key: [red, green, blue] }: Matte,
  { reach }: EdgeRule,
): (start: number, steepest: number) => number {
  const highest = (at: number, by: number): number => {
    let best = at;
    for (let row = at - by * width; row <= at + by * width; row += by * width) {
      for (let i = row - by; i <= row + by; i += by) if (away[i] > away[best]) best = i;
    }
    return best;
  };
  const isStraight = (from: number, to: number): boolean => {
    if (away[from] < TELLING) return true;
    const r = data[4 * from] - red, g = data[4 * from + 1] - green, b = data[4 * from + 2] - blue;
    const u = data[4 * to] - red, v = data[4 * to + 1] - green, w = data[4 * to + 2] - blue;
    const along = r * u + g * v + b * w;
    return along > STRAIGHT * Math.sqrt((r * r + g * g + b * b) * (u * u + v * v + w * w));
  };
  const stride = clamp(reach, 1, PAD), { shoulder, ripple } = RAMPS[tone];
  return (start, steepest) => {
    for (let at = start, first = start;;) {
      if (away[first] < TELLING) first = at;
      const least = Math.max(GENTLEST, shoulder * steepest);
      let next = highest(at, 1), slope = away[next] - away[at];
      if (slope < least || !isStraight(first, next)) {
        // A longer stride gets over grain on a gentle ramp, and over a ripple before a steep one.
        next = highest(at, stride), slope = (away[next] - away[at]) / stride;
        const goesOn = slope >= least && slope <= GENTLE && isStraight(first, next);
        if (!goesOn && away[at] >= ripple * away[next]) return at;
      }
      at = next, steepest = Math.max(steepest, slope);
    }
  };
}
