import { mean, minBy, range } from "../../../base/numbers.ts";
import type { Box } from "../../../image/bitmap.ts";
import { unionOf } from "../../../image/geometry.ts";
import { brightness, colorAt, type Layer, runsOf } from "./layer.ts";
import type { Mark } from "./marks.ts";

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
  const middle = mean(
    [...layer.colors.keys()].filter((i) => layer.colors[i]).map((i) => i % layer.width + 0.5),
  );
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

/** The head down to the neck, and the trunk from there to the hips. A blob is all head. */
export function partAtNeck(layer: Layer, face: Box, hipRow: number): { head: Box; trunk: Box } {
  const chin = face.y + face.height, middle = face.x + face.width / 2;
  const runAt = (y: number): Box | undefined => {
    const runs = runsOf(layer, y);
    if (!runs.length) return undefined;
    const { left, right } = minBy(runs, (r) => Math.max(0, r.left - middle, middle - r.right));
    return { x: left, y, width: right - left + 1, height: 1 };
  };
  // A neck is narrow, often has a dark line across it, and is not far below the face.
  const unlikely = (y: number): number => {
    const light = range(face.x, face.x + face.width)
      .reduce((total, x) => total + brightness(colorAt(layer, x, y)), 0) / face.width / 255;
    return (runAt(y)?.width ?? 0) / layer.width + 0.5 * light + (y - chin) / layer.height;
  };
  const rows = range(chin - 1, Math.ceil((chin + hipRow) / 2));
  const neck = rows.length ? minBy(rows, unlikely) + 1 : chin;
  // A wing, a back or a tail in the same rows is no part of the head.
  const near = (run?: Box): Box | undefined => {
    if (!run) return undefined;
    const x = Math.max(run.x, Math.round(middle - face.width * 1.2));
    const width = Math.min(run.x + run.width, Math.round(middle + face.width * 1.2)) - x;
    return width > 0 ? { ...run, x, width } : undefined;
  };
  const head = unionOf([face, ...range(0, neck).map(runAt).map(near)])!;
  return { head, trunk: unionOf(range(neck, hipRow).map(runAt)) ?? head };
}
