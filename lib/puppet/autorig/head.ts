import { minBy, range } from "../../base/numbers.ts";
import { type Box, unpackColor } from "../../image/bitmap.ts";
import { distance } from "../../image/color.ts";
import { longerSide, unionOf } from "../../image/geometry.ts";
import { brightness, centroidOf, colorAt, type Layer, NEIGHBOURS, runsOf } from "../layer.ts";
import { detailAt } from "./seams.ts";
import { boxOf } from "./shape.ts";

/** A small patch of one colour inside the silhouette: an eye, a button, an emblem. */
export interface Mark extends Box {
  readonly area: number;
  /** Its brightness, from 0 to 255. */
  readonly light: number;
  /** How much it stands out from the pixels around it, from 0 to 1. */
  readonly contrast: number;
}

/** Colours this close in RGB are one, so that soft shading does not break a mark up. */
const ALIKE = 24;

/** The marks of a sprite. */
export function findMarks(layer: Layer): Mark[] {
  const { width, height, colors } = layer, seen = new Uint8Array(colors.length), marks: Mark[] = [];
  const largest = Math.max(3, Math.max(width, height) * 0.27);
  colors.forEach((color, first) => {
    if (!color || seen[first]) return;
    const pixels = [first], light = brightness(color), rgb = unpackColor(color);
    let gaps = 0, ring = 0, difference = 0;
    seen[first] = 1;
    for (const i of pixels) {
      const x = i % width, y = i / width | 0;

      for (const [dx, dy] of NEIGHBOURS) {
        const other = colorAt(layer, x + dx, y + dy), next = i + dy * width + dx;
        if (!other) gaps++;
        else if (other !== color && distance(unpackColor(other), rgb) > ALIKE) {
          ring++;
          // The square root lets a mark that fades out on one side count for less.
          difference += Math.sqrt(Math.abs(brightness(other) - light) / 255);
        } else if (!seen[next]) {
          seen[next] = 1;
          pixels.push(next);
        }
      }
    }
    const box = boxOf(layer, pixels);
    if (gaps || !ring || longerSide(box) > largest) return;
    marks.push({ ...box, area: pixels.length, light, contrast: (difference / ring) ** 2 });
  });
  return marks;
}

/** More marks than this are texture, and only the boldest are tried as eyes. */
const MOST_CANDIDATES = 200;

/** Whether one colour runs right across above and below a mark, as on a crown or a belt. */
function isOnBand(layer: Layer, { x, y, height }: Mark): boolean {
  const color = colorAt(layer, x, y - 1);
  return height < layer.height / 12 && [y - 1, y + height].every((row) => {
    const run = runsOf(layer, row).find(({ left, right }) => left <= x && x <= right);
    const columns = run ? range(run.left, run.right + 1) : [];
    return columns.filter((u) => colorAt(layer, u, row) === color).length > columns.length * 0.8;
  });
}

/** The box around the likeliest eye or pair of eyes above the row `floor`. */
export function findEyes(
  layer: Layer,
  marks: readonly Mark[],
  floor: number,
  sideView: boolean,
): Box | undefined {
  const size = Math.sqrt(layer.width * layer.height);
  // Places count from the centre of mass, since a weapon or a tail pushes the body to one side.
  const middle = centroidOf(layer).x + 0.5;
  const likeness = (mark: Mark): number => {
    const across = 0.5 + (mark.x + mark.width / 2 - middle) / layer.width;
    const down = (mark.y + mark.height / 2) / floor;
    const place = Math.min(down / 0.25, 1 - 1.3 * Math.abs(down - 0.45)) *
      (1 - 1.4 * Math.abs(across - (sideView ? 0.62 : 0.5)));
    // An eye is near black or white, compact, and about a tenth of the figure across.
    const extreme = 0.4 + Math.abs(mark.light - 128) / 128;
    const compact = mark.area / Math.max(mark.width, mark.height) ** 2;
    const fit = 1 / (1 + Math.log(Math.sqrt(mark.area) / (size * 0.085)) ** 2);
    return Math.sqrt(mark.contrast) * place * extreme * compact ** 0.2 * fit *
      (isOnBand(layer, mark) ? 0.4 : 1);
  };
  const candidates = marks.filter((mark) => mark.y + mark.height <= floor && mark.contrast > 0.15)
    .map((mark) => ({ mark, score: likeness(mark) })).sort((a, b) => b.score - a.score)
    .slice(0, MOST_CANDIDATES);
  const areTwins = (a: Mark, b: Mark): boolean =>
    b.x > a.x + a.width - 1 && b.x - a.x - a.width <= layer.width * 0.42 &&
    Math.abs(a.y + a.height / 2 - b.y - b.height / 2) <= 0.5 + size / 50 &&
    Math.abs(a.height - b.height) <= 1 + size / 60 &&
    Math.abs(a.light - b.light) < 30 && Math.max(a.area / b.area, b.area / a.area) <= 4;
  const choices = candidates.flatMap((a) => [
    // A faint mark by itself is a highlight.
    { box: unionOf([a.mark]), score: a.score * Math.min(1, a.mark.contrast / 0.4) },
    ...candidates.filter((b) => areTwins(a.mark, b.mark))
      .map((b) => ({
        box: unionOf([a.mark, b.mark]),
        score: Math.max(a.score, b.score) + 0.7 * Math.min(a.score, b.score),
      })),
  ]).filter(({ score }) => score > 0.25);
  return choices.length ? minBy(choices, ({ score }) => -score).box : undefined;
}

/** The face around a pair of eyes: from the brow to where a mouth would end. */
export function faceAround(layer: Layer, marks: readonly Mark[], eyes: Box, floor: number): Box {
  const pad = Math.max(1, Math.round(floor / 16));
  const width = Math.max(Math.round(floor * 0.45), eyes.width + 2 * pad);
  const centred = Math.round(eyes.x + (eyes.width - width) / 2);
  const x = Math.max(0, centred), y = Math.max(0, eyes.y - pad);
  const cheek = eyes.y + eyes.height + Math.max(1, Math.round(floor * 0.15));
  // A mouth that begins on the face is kept whole, as is a dark one just below it.
  const mouths = marks.filter((mark) =>
    mark.contrast > 0.25 && mark.y < cheek + (mark.light < 90 ? 1 + pad : 0) && mark.x >= x &&
    mark.x + mark.width <= x + width
  ).map((mark) => mark.y + mark.height).filter((end) =>
    end <= Math.min(cheek + floor / 6, floor * 0.82)
  );
  const chin = Math.max(cheek, ...mouths);
  const bottom = Math.max(eyes.y + eyes.height, Math.min(chin, floor - 2));
  return { x, y, width: Math.min(layer.width, centred + width) - x, height: bottom - y };
}

/** A face without eyes to go by: the most detailed patch, the nearer head height the better. */
export function findFace(layer: Layer, floor: number): Box {
  const height = Math.max(1, Math.round(floor * 0.3));
  const width = Math.max(1, Math.round(Math.min(layer.width * 0.55, floor * 0.6)));
  // A summed-area table: the detail above and to the left of each corner.
  const sums = [new Float64Array(layer.width + 1)];
  for (let y = 0; y < floor; y++) {
    const next = new Float64Array(layer.width + 1);
    for (let x = 0, sum = 0; x < layer.width; x++) {
      sum += detailAt(layer, x, y);
      next[x + 1] = sums[y][x + 1] + sum;
    }
    sums.push(next);
  }
  let best = { x: 0, y: 0, score: -1 };
  for (let y = 0; y + height <= floor; y++) {
    const prior = Math.exp(-((((y + height / 2) / floor - 0.4) / 0.22) ** 2));
    const above = sums[y], below = sums[y + height];
    for (let x = 0; x + width <= layer.width; x++) {
      const score = prior * (0.01 + below[x + width] - below[x] - above[x + width] + above[x]);
      if (score > best.score) best = { x, y, score };
    }
  }
  return { x: best.x, y: best.y, width, height };
}
