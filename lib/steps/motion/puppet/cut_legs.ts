import { range } from "../../../base/numbers.ts";
import type { Box } from "../../../image/bitmap.ts";
import type { Given } from "./correction.ts";
import { type Layer, runsOf, type Span } from "./layer.ts";
import { hiddenCopy, type Leg, legIn, legOf } from "./legs.ts";

/** A leg that starts at the row `hip`: cut short, or lengthened straight up into the trunk. */
function fromHip(layer: Layer, leg: Leg, hip: number): Leg {
  const [{ y, left, right }] = leg.spans;
  const thigh = legIn(layer, { x: left, y: hip, width: right - left + 1, height: y - hip });
  const below = leg.spans.filter((span) => span.y >= hip);
  const spans: Span[] = [...thigh?.spans ?? [], ...below];
  return { ...leg, ...legOf(spans.length ? spans : leg.spans.slice(-1)) };
}

/** All that lies below the row `hip`, in `count` strips of equal width. */
function strips(layer: Layer, hip: number, count: number): Box[] {
  const runs = range(hip, layer.height).flatMap((y) => runsOf(layer, y));
  const left = Math.min(...runs.map((run) => run.left));
  const width = Math.max(...runs.map((run) => run.right)) + 1 - left;
  const edge = (n: number): number => left + Math.round(width * n / count);
  return range(0, count)
    .map((n) => ({ x: edge(n), y: hip, width: edge(n + 1) - edge(n), height: layer.height - hip }));
}

function legsIn(layer: Layer, boxes: readonly Box[], least: number): Leg[] {
  const legs = boxes.map((box) => legIn(layer, box)).filter((leg) => !!leg)
    .sort((a, b) => a.hip.x - b.hip.x);
  if (legs.length === 1) legs.push(hiddenCopy(legs[0]));
  if (!legs.length || legs.length >= least) return legs;
  const rear = legs[0], front = legs[legs.length - 1];
  return [rear, hiddenCopy(rear), hiddenCopy(front), front];
}

/** The legs that a correction asks for, keeping as much as it can of those that were found. */
export function correctLegs(layer: Layer, found: Leg[], { legs, hip, legBoxes }: Given): Leg[] {
  if (legBoxes) return legsIn(layer, legBoxes, 2);
  if (legs === undefined && hip === undefined) return found;
  const count = legs ?? (found.length || 2), seen = found.filter((leg) => !leg.hidden);
  if (!count) return [];
  const kept = found.length === count ? found : seen.length !== 2 ? [] : count === 2 ? seen : [
    seen[0],
    ...seen.map(hiddenCopy),
    seen[1],
  ];
  if (kept.length) return hip === undefined ? kept : kept.map((leg) => fromHip(layer, leg, hip));
  const usual = layer.height - Math.max(2, Math.round(layer.height * 0.17));
  const row = hip ?? (found.length ? Math.min(...found.map((leg) => leg.hip.y)) : usual);
  return legsIn(layer, strips(layer, Math.max(0, row), count), count);
}
