import { mean, minBy, range } from "../../base/numbers.ts";
import { type Box, unpackColor } from "../../image/bitmap.ts";
import {
  bottomOf,
  brightness,
  colorAt,
  type Layer,
  regionsWhere,
  runsOf,
  type Span,
  widthOf,
} from "../layer.ts";
import { colorGap, commonestColor, hueGap } from "./shape.ts";

/** The bare skin of a face. */
export interface Complexion {
  readonly isSkin: (color: number) => boolean;
  readonly patch: Box;
}

/** Warm and light: from pale pink to brown, but neither gold nor red. */
function couldBeSkin(color: number): boolean {
  const [r, g, b] = unpackColor(color);
  return r > 140 && r - g > 12 && g >= b && g > r * 0.55 && b > r * 0.33 && g - b < 85;
}

/** The highest large patch of skin colour above the row `floor`, around `eyes` if they are given. */
export function findComplexion(layer: Layer, floor: number, eyes?: Box): Complexion | undefined {
  const { colors, height } = layer;
  const isAtEyes = (box: Box): boolean =>
    !eyes ||
    box.x <= eyes.x + eyes.width && box.x + box.width >= eyes.x && box.y <= bottomOf(eyes) &&
      bottomOf(box) >= bottomOf(eyes);
  const patches = regionsWhere(
    layer,
    (i) => i < floor * layer.width && couldBeSkin(colors[i]),
    false,
  )
    .filter((box) => box.y < Math.min(height * 0.6, floor * 0.85) && box.width < box.height * 5)
    .filter(isAtEyes);
  if (!patches.length) return undefined;
  const large = patches.filter(({ pixels }) => pixels.length * 4 >= patches[0].pixels.length);
  const patch = minBy(large, ({ y }) => y), least = Math.max(4, (height / 20) ** 2);
  if (patch.pixels.length < least || bottomOf(patch) > height * 0.75) return undefined;

  const tone = commonestColor(layer, patch.pixels);
  const isSkin = (color: number): boolean =>
    couldBeSkin(color) && colorGap(color, tone) < 70 && hueGap(color, tone) < 0.09;
  const { x, y, width, height: tall } = patch;
  return { patch: { x, y, width, height: tall }, isSkin };
}

/** The unbroken stretch of a row that is nearest to the column `axis`. */
export function runAt(layer: Layer, y: number, axis: number): Span {
  const runs = runsOf(layer, y);
  if (!runs.length) return { y, left: axis, right: axis };
  return minBy(runs, ({ left, right }) => Math.max(0, left - axis, axis - right));
}

/** The first row below the head, from `first` to `last`: after a narrow place or a dark line. */
export function findNeck(layer: Layer, axis: number, first: number, last: number): number {
  const runs = range(0, layer.height).map((y) => runAt(layer, y, axis));
  const widths = runs.map(widthOf), near = Math.ceil(layer.height / 6);
  const unlikely = (y: number): number => {
    const widest = (from: number): number =>
      Math.max(...widths.slice(Math.max(0, from), from + near + 1));
    const pinch = 2 * widths[y] / (widest(y - near) + widest(y));
    const light = mean(
      range(runs[y].left, runs[y].right + 1).map((x) => brightness(colorAt(layer, x, y))),
    );
    return pinch + 0.4 * light / 255 + 0.6 * (y - first) / layer.height;
  };
  const rows = range(first, Math.min(layer.height, last + 1));
  return rows.length ? minBy(rows, unlikely) + 1 : first;
}
