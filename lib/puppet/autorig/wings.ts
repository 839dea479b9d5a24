import { mean, minBy, range, sum } from "../../base/numbers.ts";
import type { Box, Point } from "../../image/bitmap.ts";
import {
  brightness,
  centroidOf,
  colorAt,
  type Layer,
  pixelsIn,
  pointOf,
  regionsWhere,
  runsOf,
  SIDES,
  widthOf,
} from "../layer.ts";
import {
  among,
  around,
  boxOf,
  colorGap,
  lopsidedness,
  middleOf,
  pixelsWhere,
  tally,
  withCutOff,
} from "./shape.ts";

/** A wing, as the pixels that turn about its root. */
export interface Wing {
  /** Indices into the skin. */
  readonly pixels: readonly number[];
  readonly root: Point;
  /** -1 if it reaches to the left of its root, 1 if to the right. */
  readonly side: -1 | 1;
}

/** Some pixels as a wing, rooted in the middle of where they join the rest of the sprite. */
export function wingOf(
  layer: Layer,
  pixels: readonly number[],
  others: readonly number[] = [],
): Wing {
  const taken = new Set([...pixels, ...others]);
  const isBody = (x: number, y: number): boolean =>
    !!colorAt(layer, x, y) && !taken.has(y * layer.width + x);
  const seam = pixels.filter((i) => {
    const { x, y } = pointOf(layer, i);
    return SIDES.some(([dx, dy]) => isBody(x + dx, y + dy));
  });
  const aim = seam.length ? centroidOf(layer, seam) : { x: layer.width / 2, y: layer.height / 2 };
  const points = pixels.map((i) => pointOf(layer, i));
  const root = minBy(points, ({ x, y }) => Math.hypot(x - aim.x, y - aim.y));
  return { pixels, root, side: centroidOf(layer, pixels).x > root.x ? 1 : -1 };
}

/** The wings that fill some boxes. Where boxes overlap, the earlier has the pixels. */
export function wingsIn(layer: Layer, boxes: readonly Box[]): Wing[] {
  const parts = boxes.map((box) => pixelsIn(layer, box)), all = parts.flat();
  return parts.map((pixels, n) => {
    const earlier = new Set(parts.slice(0, n).flat());
    return pixels.filter((i) => !earlier.has(i));
  }).filter((pixels) => pixels.length).map((pixels) => wingOf(layer, pixels, all));
}

/** The lobe on one side that ends where the body begins, and rises above its own root. */
function lobeAt(layer: Layer, side: -1 | 1): Box | undefined {
  const { width, height } = layer;
  const columns = range(0, Math.floor(width / 2)).map((n) => {
    const x = side < 0 ? n : width - 1 - n;
    // Only the topmost stretch counts, since a foot may stand under a wing.
    const top = range(0, height).find((y) => colorAt(layer, x, y)) ?? height;
    return { top, count: range(top, height + 1).findIndex((y) => !colorAt(layer, x, y)) };
  });
  // The top edge dips towards the root, and then the body swells.
  const depth = (n: number): number =>
    columns[n].top - Math.min(...columns.slice(0, n).map(({ top }) => top));
  const swells = (n: number): boolean =>
    columns[n].count - columns[n - 1].count >= Math.max(2, height / 7);
  const dips = range(Math.max(2, Math.round(width * 0.12)), columns.length)
    .filter((n) => columns[n].count && depth(n) >= Math.max(1, height / 32));
  if (!dips.length) return undefined;
  const reach = range(dips[0], columns.length).find(swells) ?? minBy(dips, (n) => -depth(n));
  if (columns.slice(0, reach).some(({ top, count }) => count && top + count > height * 0.9)) {
    return undefined;
  }
  return { x: side < 0 ? 0 : width - reach, y: 0, width: reach, height };
}

/** Two lobes alike in size and tone, one on each side: a bat, a bee, a fairy. */
function spreadWings(layer: Layer, area: number, sure: boolean): Wing[] {
  const boxes = [lobeAt(layer, -1), lobeAt(layer, 1)].filter((box) => !!box);
  if (boxes.length < 2) return [];
  const wings = boxes.map((box) => {
    const inside = new Set(pixelsIn(layer, box));
    return [...regionsWhere(layer, (i) => inside.has(i))[0]?.pixels ?? []];
  });
  const [small, large] = wings.map(({ length }) => length).sort((a, b) => a - b);
  const [a, b] = wings.map((pixels) => mean(pixels.map((i) => brightness(layer.colors[i]))));
  const [p, q] = wings.map((pixels) => centroidOf(layer, pixels).y);
  const alike = small > large * 0.4 && Math.abs(a - b) < 30 && Math.abs(p - q) < layer.height / 6;
  // Arms that hang beside a standing figure make lobes too, but tall ones that reach its hips.
  const areArms = wings.every((pixels) => {
    const { y, width, height } = boxOf(layer, pixels);
    return y + height > layer.height * 0.72 && height > width * 1.8;
  });
  return (sure || alike && !areArms) && small > area * 0.06
    ? wings.map((pixels) => wingOf(layer, pixels))
    : [];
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
  return wings.every(({ pixels }) => pixels.length > area * 0.07) ? wings : [];
}

/** Like patches on both sides, in colours that the middle of the body lacks: an insect's, a fairy's. */
function paleWings(layer: Layer, area: number): Wing[] {
  const { width, height, colors } = layer, middle = middleOf(layer);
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
  const [a, b] = pair.map((patch) => minBy([...tally(layer, patch!.pixels)], ([, n]) => -n)[0]);
  if (colorGap(a, b) > 70) return [];
  return pair.map((patch) => {
    const own = among(layer, patch!.pixels), isNear = around(layer, own, 1.5);
    const isBody = around(layer, (i) => !own(i) && !inks.has(colors[i]), 1);
    const rim = pixelsWhere(layer, (_x, _y, i) => !own(i) && isNear(i) && !isBody(i));
    return wingOf(layer, withCutOff(layer, [...patch!.pixels, ...rim]));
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
  return lobes.length ? [wingOf(layer, [...minBy(lobes, ({ worth }) => -worth).pixels])] : [];
}

/** The wings that stand out of the silhouette, left to right. If it is `sure` to have some, any lobe will do. */
export function findWings(
  layer: Layer,
  sideView: boolean,
  eyes: Box | undefined,
  sure: boolean,
): Wing[] {
  const area = layer.colors.filter(Boolean).length,
    mayDroop = sure || lopsidedness(layer) < 0.05 && endsInPoint(layer);
  const searches = [
    () => mayDroop ? paleWings(layer, area) : [],
    () => sideView ? raisedWings(layer, area, eyes) : [],
    () => spreadWings(layer, area, false),
    () => sure ? forkedWings(layer) : [],
    () => sure && sideView ? wingOnBack(layer, area) : [],
    () => sure ? spreadWings(layer, area, true) : [],
    () => sure && lopsidedness(layer) < 0.1 ? flanks(layer) : [],
  ];
  return searches.values().map((search) => search()).find(({ length }) => length) ?? [];
}

/** The outermost columns on both sides, where a round bird has its stubs of wings. */
function flanks(layer: Layer): Wing[] {
  const { width, height } = layer,
    box = { y: 0, width: Math.round(width / 6), height: Math.round(height * 0.85) };
  return box.width ? wingsIn(layer, [{ ...box, x: 0 }, { ...box, x: width - box.width }]) : [];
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
    return regionsWhere(layer, own).slice(0, 1).map(({ pixels }) =>
      wingOf(layer, [...pixels].sort((a, b) => a - b))
    );
  });
}

/** Whether a body tapers to a point below, as a sting does, and so cannot stand. */
function endsInPoint(layer: Layer): boolean {
  const { y, width, height } = boxOf(layer, pixelsWhere(layer));
  const [tip, above] = [1, 1 + Math.ceil(height / 8)].map((up) =>
    sum(runsOf(layer, y + height - up).map(widthOf))
  );
  return tip < width / 5 && tip * 2 < above;
}
