import { minBy, range, sum } from "../../base/numbers.ts";
import type { Box } from "../../image/bitmap.ts";
import {
  centroidOf,
  colorAt,
  type Layer,
  pixelsIn,
  pixelsWhere,
  regionsWhere,
  runsOf,
  tally,
  widthOf,
} from "../layer.ts";
import {
  among,
  around,
  boxOf,
  colorGap,
  commonestColor,
  lopsidedness,
  withCutOff,
} from "./shape.ts";

/** The pixels of one wing. */
export type Wing = readonly number[];

/** The wings that fill some boxes. */
export function wingsIn(layer: Layer, boxes: readonly Box[]): Wing[] {
  return boxes.map((box) => pixelsIn(layer, box)).filter(({ length }) => length);
}

/** A forked fan above a body in profile, larger than any ears: a bird on the upstroke. */
function raisedWings(layer: Layer, area: number, eyes?: Box): Wing[] {
  const { width, height } = layer, rows = range(0, height).map((y) => runsOf(layer, y));
  const counts = rows.map((runs) => sum(runs.map(widthOf)));
  const lowest = Math.min(Math.round(height * 0.65), eyes?.y ?? height);
  const waists = range(Math.round(height * 0.4), lowest + 1).filter((y) => y < height);
  if (!waists.length) return [];
  const waist = minBy(waists, (y) => counts[y]), above = counts.slice(0, waist);
  const forked = rows.slice(0, waist).filter((runs) => runs.length > 1);
  const isFan = sum(above) > area * 0.42 && Math.max(...above) > counts[waist] * 1.5;
  if (!isFan || forked.length < waist * 0.45) return [];
  // The two wings part at the lowest gap between them.
  const [rear, front] = forked.at(-1)!.slice(-2), x = Math.ceil((rear.right + front.left) / 2);
  const box = { y: 0, height: waist };
  const wings = wingsIn(layer, [{ ...box, x: 0, width: x }, { ...box, x, width: width - x }]);
  return wings.every(({ length }) => length > area * 0.07) ? wings : [];
}

/** Like patches on both sides, in colours that the middle of the body lacks: an insect's, a fairy's. */
function paleWings(layer: Layer, area: number): Wing[] {
  const { width, height, colors } = layer, middle = centroidOf(layer);
  const spine = tally(layer, pixelsWhere(layer, (x) => Math.abs(x - middle.x) <= width / 8));
  const all = tally(layer, pixelsWhere(layer)), inks = new Set(layer.inks);
  const patches = regionsWhere(
    layer,
    (i) => 7 * (spine.get(colors[i]) ?? 0) < all.get(colors[i])!,
    false,
  ).filter(({ y, pixels }) => pixels.length > area * 0.04 && y < height * 0.6);
  const pair = [
    patches.find(({ x }) => x < width / 6),
    patches.find(({ x, width: wide }) => x + wide > width * 5 / 6),
  ];
  if (!pair[0] || !pair[1] || pair[0] === pair[1]) return [];
  const [a, b] = pair.map((patch) => commonestColor(layer, patch!.pixels));
  if (colorGap(a, b) > 70) return [];
  return pair.map((patch) => {
    const own = among(layer, patch!.pixels), isNear = around(layer, own, 1.5);
    const isBody = around(layer, (i) => !own(i) && !inks.has(colors[i]), 1);
    const rim = pixelsWhere(layer, (_x, _y, i) => !own(i) && isNear(i) && !isBody(i));
    return withCutOff(layer, [...patch!.pixels, ...rim]);
  });
}

/** In profile, all that stands above the back: it ends where the rows below it grow much wider. */
function wingOnBack(layer: Layer, area: number): Wing[] {
  const { width, height } = layer;
  const lobes = range(2, Math.round(height * 0.65)).flatMap((row) =>
    regionsWhere(layer, (i) => i < row * width).flatMap(({ pixels, x, width: wide }) => {
      const root = pixels.filter((i) => i >= (row - 1) * width).length;
      const isBehindHead = x + wide / 2 < width * 0.6;
      return isBehindHead && root < wide * 0.85 && pixels.length > area * 0.05 &&
          pixels.length < area * 0.6
        ? [{ pixels, worth: pixels.length / root ** 1.5 }]
        : [];
    })
  );
  return lobes.length ? [[...minBy(lobes, ({ worth }) => -worth).pixels]] : [];
}

/** The wings that stand out of the silhouette, left to right. If it is `sure` to have some, any lobe will do. */
export function findWings(
  layer: Layer,
  sideView: boolean,
  eyes: Box | undefined,
  sure: boolean,
): Wing[] {
  const area = pixelsWhere(layer).length, isEven = lopsidedness(layer) < 0.1;
  const mayFly = sure || isEven && hangsInAir(layer);
  const searches = [
    () => mayFly ? paleWings(layer, area) : [],
    () => sideView ? raisedWings(layer, area, eyes) : [],
    () => mayFly ? forkedWings(layer) : [],
    () => mayFly && isSpread(layer) ? flanks(layer) : [],
    () => sure && sideView ? wingOnBack(layer, area) : [],
    () => sure && isEven ? flanks(layer) : [],
  ];
  return searches.values().map((search) => search()).find(({ length }) => length) ?? [];
}

/** Whether a body is far wider than tall, with both ends high and clear of the floor. */
function isSpread(layer: Layer): boolean {
  const { width, height } = layer;
  const ends = pixelsWhere(layer, (x) => x < width / 8 || x >= width * 7 / 8);
  const box = boxOf(layer, ends);
  return width > 1.5 * height && box.y + box.height < height * 0.8 && lopsidedness(layer) < 0.3;
}

/** What lies on both sides beyond a body that is about as wide as tall, or else its outermost columns. */
function flanks(layer: Layer): Wing[] {
  const { width, height } = layer,
    reach = Math.round(Math.max(width / 6, (width - height * 0.8) / 2));
  const box = { y: 0, width: reach, height: Math.round(height * 0.85) };
  return wingsIn(layer, [{ ...box, x: 0 }, { ...box, x: width - reach }]);
}

/** The arms of a V, on both sides of the saddle where the body is. */
function forkedWings(layer: Layer): Wing[] {
  const { width, height } = layer;
  const tops = range(0, width).map((x) => range(0, height).find((y) => colorAt(layer, x, y)) ?? 0);
  const [left, right] = [range(0, width >> 2), range(width - (width >> 2), width)];
  if (!left.length) return [];
  const [from, to] = [left, right].map((end) => minBy(end, (x) => tops[x]));
  const lowest = Math.max(...tops.slice(from, to)), depth = lowest - Math.max(tops[from], tops[to]);
  if (depth < height / 4) return [];
  const saddle = range(from, to).filter((x) => tops[x] >= lowest - depth / 2.6);
  const inTopStretch = (x: number, y: number): boolean =>
    range(tops[x], y).every((v) => colorAt(layer, x, v));
  return [(x: number) => x < saddle[0], (x: number) => x > saddle.at(-1)!].flatMap((isOut) => {
    const own = among(layer, pixelsWhere(layer, (x, y) => isOut(x) && inTopStretch(x, y)));
    return regionsWhere(layer, own).slice(0, 1).map(({ pixels }) => [...pixels]);
  });
}

/** Whether a body could not stand: it ends in a point, as a sting does, or is far wider than its base. */
function hangsInAir(layer: Layer): boolean {
  const { y, width, height } = boxOf(layer);
  const [tip, above] = [1, 1 + Math.ceil(height / 8)].map((up) =>
    sum(runsOf(layer, y + height - up).map(widthOf))
  );
  return tip < width / 5 && tip * 2 < above || width > height * 1.3 && above < width / 3;
}
