import type { Box, Point } from "../../image/bitmap.ts";
import { plus } from "../../image/points.ts";
import {
  closeOutline,
  colorAt,
  copyPixel,
  fillPinholes,
  isOnRim,
  type Layer,
  NEIGHBOURS,
  pinholesOf,
  regionsWhere,
} from "../layer.ts";
import { boxAround, type Cel, emptyCel, grown, reframe, trim } from "./cel.ts";

const CORNERS = [[-1, -1], [1, -1], [-1, 1], [1, 1]] as const;
const AROUND = [...NEIGHBOURS, ...CORNERS];

/** Whether a pixel belongs to the outline of something, as opposed to being a line of its own. */
function isOutline(layer: Layer, i: number): boolean {
  const { width, inks } = layer, x = i % width, y = i / width | 0;
  return !inks[i] && isOnRim(layer, i) &&
    AROUND.some(([dx, dy]) => colorAt(layer, x + dx, y + dy) && inks[i + dy * width + dx]);
}

/**
 * Redraws a cel within `box`. `sourceOf` gives the index of the pixel to show at a position, or -1.
 * The outline is then thinned where it doubled and closed where it tore, and stray pixels go.
 */
export function remap(cel: Cel, box: Box, sourceOf: (x: number, y: number) => number): Cel {
  const out = emptyCel(grown(box, 2)), { width, height, colors, inks } = out;
  const outline = new Uint8Array(colors.length);
  for (let v = 1; v < height - 1; v++) {
    for (let u = 1; u < width - 1; u++) {
      const from = sourceOf(out.x + u, out.y + v), to = v * width + u;
      if (from < 0 || !cel.colors[from]) continue;
      copyPixel(cel, from, out, to);
      outline[to] = Number(!inks[to] && isOutline(cel, from));
    }
  }
  const holds = (i: number): boolean => !!colors[i] && !outline[i];
  const spare: number[] = [];
  for (let i = outline.indexOf(1); i >= 0; i = outline.indexOf(1, i + 1)) {
    if (!NEIGHBOURS.some(([dx, dy]) => holds(i + dy * width + dx))) spare.push(i);
  }
  closeOutline(out);
  for (const i of spare) if (!isBridge(out, i)) colors[i] = 0;
  return mend(out, cel);
}

/** Closes the outline, and clears the stray pixels and pinholes that `original` did not have. */
export function mend(cel: Cel, original: Layer, speck = 4): Cel {
  const parts = regionsWhere(cel);
  const drawn = parts.length > 1 ? regionsWhere(original).length : 1;
  for (const { pixels } of parts.slice(drawn)) {
    if (pixels.length <= speck) pixels.forEach((i) => cel.colors[i] = cel.inks[i] = 0);
  }
  closeOutline(cel);
  if (!pinholesOf(original).length) fillPinholes(cel);
  return trim(cel);
}

/** Whether taking a pixel away would part its neighbours, or open a hole. */
function isBridge({ colors, width }: Layer, i: number): boolean {
  const ring = [1, 1 - width, -width, -1 - width, -1, width - 1, width, width + 1];
  const empty = (k: number): boolean => !colors[i + ring[k % 8]];
  return [0, 2, 4, 6].filter((k) => empty(k) && !(empty(k + 1) && empty(k + 2))).length !== 1;
}

/** One Scale2x pass over pixel indices: a corner goes to the colour that meets across it. */
function doubled(indices: Int32Array, width: number, colors: Uint32Array): Int32Array {
  const out = new Int32Array(indices.length * 4), height = indices.length / width;
  for (let y = 1; y < height - 1; y++) {
    for (let x = 1; x < width - 1; x++) {
      const i = y * width + x, own = indices[i], left = indices[i - 1], right = indices[i + 1];
      const up = colors[indices[i - width]], down = colors[indices[i + width]];
      const edge = up !== down && colors[left] !== colors[right], to = 4 * y * width + 2 * x;
      out[to] = edge && colors[left] === up ? left : own;
      out[to + 1] = edge && colors[right] === up ? right : own;
      out[to + 2 * width] = edge && colors[left] === down ? left : own;
      out[to + 2 * width + 1] = edge && colors[right] === down ? right : own;
    }
  }
  return out;
}

/** Where within a pixel the drawing is sampled. The centre comes first, and so wins a tie. */
const SAMPLES = [[0, 0], ...CORNERS].map(([dx, dy]) => [0.5 + dx * 0.22, 0.5 + dy * 0.22]);

/**
 * Bends a cel by any smooth map, after RotSprite: Scale2x enlarges it so that stairs become slopes,
 * and each new pixel takes the commonest of five samples. `back` maps a new position to the old.
 */
export function warp(source: Cel, box: Box, back: (x: number, y: number) => Point): Cel {
  const cel = reframe(source, grown(source, 2)), size = cel.colors.length;
  // The stairs of a large drawing are too fine to see.
  const zoom = size > 160 * 160 ? 1 : size > 96 * 96 ? 2 : 4;
  let fine: Int32Array = new Int32Array(size);
  for (let i = 0; i < size; i++) fine[i] = i;
  for (let at = 1; at < zoom; at *= 2) fine = doubled(fine, cel.width * at, cel.colors);
  const width = cel.width * zoom, height = cel.height * zoom;
  const sample = (x: number, y: number): number => {
    const from = back(x, y);
    const u = Math.floor((from.x - cel.x) * zoom), v = Math.floor((from.y - cel.y) * zoom);
    return u < 0 || v < 0 || u >= width || v >= height ? -1 : fine[v * width + u];
  };
  return remap(cel, box, (x, y) => {
    const centre = sample(x + 0.5, y + 0.5);
    if (centre < 0 || zoom === 1) return centre;
    const found = SAMPLES.map(([dx, dy]) => Math.max(0, sample(x + dx, y + dy)));
    let best = -1, most = 0;
    for (const one of found) {
      let votes = 0;
      for (const other of found) if (cel.colors[other] === cel.colors[one]) votes++;
      if (votes > most) [best, most] = [one, votes];
    }
    return best;
  });
}

/** Pixels. Settles a sample that falls on the border of two, whatever the rounding of a sine. */
const TIE = 1e-6;

/** The cel turned clockwise about a pivot. Quarter turns lose nothing. */
export function rotateAbout(cel: Cel, { x, y }: Point, degrees: number): Cel {
  if (!degrees) return cel;
  const cos = Math.cos(degrees * Math.PI / 180), sin = Math.sin(degrees * Math.PI / 180);
  const corners = [cel.x - x, cel.x + cel.width - x].flatMap((u) =>
    [cel.y - y, cel.y + cel.height - y].map((v) => ({
      x: x + u * cos - v * sin,
      y: y + u * sin + v * cos,
    }))
  );
  const box = boxAround(...corners);
  const back = (u: number, v: number): Point => (
    { x: x + (u - x) * cos + (v - y) * sin, y: y - (u - x) * sin + (v - y) * cos }
  );
  if (degrees % 90) return warp(cel, box, back);
  const square = emptyCel(grown(box, 1));
  square.colors.forEach((_, i) => {
    const at = back(square.x + i % square.width + 0.5, square.y + (i / square.width | 0) + 0.5);
    const u = Math.floor(at.x + TIE) - cel.x, v = Math.floor(at.y + TIE) - cel.y;
    if (colorAt(cel, u, v)) copyPixel(cel, v * cel.width + u, square, i);
  });
  return trim(square);
}

/** The cel scaled about a point. A negative factor flips it. */
export function scale(cel: Cel, about: Point, across: number, down: number): Cel {
  const corners = [cel, { x: cel.x + cel.width, y: cel.y + cel.height }].map(({ x, y }) =>
    plus(about, { x: (x - about.x) * across, y: (y - about.y) * down })
  );
  const back = (u: number, v: number): Point =>
    plus(about, { x: (u - about.x) / across, y: (v - about.y) / down });
  return warp(cel, boxAround(...corners), back);
}
