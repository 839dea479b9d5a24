import { regionsOf } from "../../../image/mask.ts";
import { colorAt, type Layer, type Span } from "./layer.ts";

/** For each pixel deep inside the sprite, the rank by size of the mass it belongs to; else -1. */
function massesOf(layer: Layer): Int32Array {
  const { width, height } = layer, depth = Math.max(1, Math.round(Math.min(width, height) / 14));
  const data = Uint8Array.from(layer.colors, (_, i) => {
    const x = i % width, y = i / width | 0;
    for (let d = -depth; d <= depth; d++) {
      if (!colorAt(layer, x + d, y) || !colorAt(layer, x, y + d)) return 0;
    }
    return 1;
  });
  const ranks = new Int32Array(data.length).fill(-1), regions = regionsOf({ width, height, data });
  regions.forEach(({ pixels }, rank) => {
    if (pixels.length * 12 > regions[0].pixels.length) pixels.forEach((i) => ranks[i] = rank);
  });
  return ranks;
}

/** Drops what reaches the floor without being a leg: a hammer's head, a staff, a tail. */
export function withoutProps(layer: Layer, stalks: Span[][]): Span[][] {
  if (stalks.length < 2) return stalks;
  const ranks = massesOf(layer), { width, height } = layer;
  // Legs hang from one mass. A heavy prop is a mass of its own, held by something thin.
  const masses = stalks.map(([{ y, left, right }]) => {
    let nearest = { rank: -1, distance: Infinity };
    ranks.forEach((rank, i) => {
      if (rank < 0) return;
      const distance = (i % width - (left + right) / 2) ** 2 + ((i / width | 0) - y) ** 2;
      if (distance < nearest.distance) nearest = { rank, distance };
    });
    return nearest.rank;
  });
  const held = stalks.filter((_, i) => masses[i] === Math.min(...masses));
  if (held.length !== 3 || width > height) return held;
  // An upright figure has two legs: the neighbours that are most alike.
  const unlike = (a: Span[], b: Span[]): number =>
    Math.abs(a.length - b.length) + Math.abs(a[0].right - a[0].left - b[0].right + b[0].left) +
    (b[0].left - a[0].right) / 4;
  return unlike(held[0], held[1]) <= unlike(held[1], held[2]) ? held.slice(0, 2) : held.slice(1);
}
