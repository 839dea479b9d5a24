import { minBy, range } from "../../../../base/numbers.ts";
import { centroidOf, colorAt, type Layer, regionsWhere } from "../layer.ts";
import { findLegs, type Leg, legFrom } from "./legs.ts";
import type { View } from "./parts.ts";
import { boxOf, cropLayer, pixelsWhere } from "./shape.ts";

/** The two legs on either side of the highest arch under the body, with all their toes. */
function legsUnderArch(layer: Layer): Leg[] {
  const { width, height } = layer, axis = centroidOf(layer, pixelsWhere(layer)).x;
  const underside = (x: number): number =>
    range(0, height).findLast((y) => colorAt(layer, x, y)) ?? height;
  const columns = range(Math.max(0, Math.round(axis - width / 5)), Math.round(axis + width / 5));
  if (!columns.length) return [];
  const x = minBy(columns, underside),
    crotch = Math.max(underside(x) + 1, Math.ceil(height * 0.55));
  const stalks = regionsWhere(layer, (i) => i >= crotch * width, false)
    .filter((stalk) => stalk.y === crotch && stalk.y + stalk.height >= height * 0.92)
    .sort((a, b) => a.x - b.x);
  const fits = stalks.length === 2 && stalks[0].x < x && stalks[1].x + stalks[1].width > x &&
    stalks.every((stalk, n) =>
      stalk.width <= width * 0.55 && stalk.pixels.length < 3 * stalks[1 - n].pixels.length
    );
  return fits ? stalks.map(({ pixels }) => legFrom(layer, [...pixels].sort((a, b) => a - b))) : [];
}

/** Seen from the front or from above, the outer pair of what hangs down low are the hands. */
function withoutHands({ width, height }: Layer, legs: Leg[], view: View): Leg[] {
  // A pole and the corner of its flag are not a pair.
  if (legs.some(({ foot }) => foot.y < height * 0.7)) return [];
  if (view === "side") return legs;
  if (legs.length === 4) return legs.slice(1, 3);
  if (legs.length !== 2) return [];
  const atEdges = legs[1].foot.x - legs[0].foot.x > width * 0.7;
  return atEdges && (view === "top-down" || legs[0].spans.length < height / 5) ? [] : legs;
}

/** The legs of a body from which its shadow, its wings and what it holds have been taken. */
export function findStance(body: Layer, view: View, armed: boolean): Leg[] {
  const box = boxOf(body, pixelsWhere(body)), layer = cropLayer(body, box);
  const found = findLegs(layer, view === "side"), arched = legsUnderArch(layer);
  // Whoever holds something stands on two legs, and anything shorter beside them is a hem.
  const longest = found.filter(({ hidden }) => !hidden).sort((a, b) =>
    b.spans.length - a.spans.length
  ).slice(0, 2);
  const stalks = armed && found.length > 2 ? found.filter((leg) => longest.includes(leg)) : found;
  const size = (legs: Leg[]): number =>
    Math.min(
      ...legs.map(({ spans }) => spans.reduce((n, { left, right }) => n + right - left + 1, 0)),
    );
  const isBetter = arched.length &&
    (stalks.length === 2
      ? size(arched) > size(stalks)
      : (!stalks.length || box.height > box.width * 1.3) && arched[0].spans.length > 2);
  return withoutHands(layer, isBetter ? arched : stalks, view).map((leg) => ({
    ...leg,
    hip: { x: leg.hip.x + box.x, y: leg.hip.y + box.y },
    foot: { x: leg.foot.x + box.x, y: leg.foot.y + box.y },
    spans: leg.spans.map(({ y, left, right }) => ({
      y: y + box.y,
      left: left + box.x,
      right: right + box.x,
    })),
  }));
}
