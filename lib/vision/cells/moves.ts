import { range } from "../../base/numbers.ts";
import { COVER, type Look, pointAt, unlikeness } from "./look.ts";

/** How far a part has moved, in points of the later look. */
export type Move = readonly [number, number];

const BLOCK = 8;
const MOST_MOVES = 8;

/**
 * The moves that carry parts of `earlier`, which has one point a cell, to `later`. The one that
 * carries the most comes first; it is usually the head's.
 */
export function findMoves(earlier: Look, later: Look): Move[] {
  const { width, height, values } = earlier, { fineness } = later;
  const reach = Math.min(8, Math.max(3, Math.round(Math.max(width, height) / 12)));
  const side = Math.max(BLOCK, Math.ceil(Math.max(width, height) / 12));
  const blocks = Map.groupBy(
    range(0, width * height).filter((i) => values[i * 4 + 3] > COVER / 4),
    (i) => Math.floor(i / width / side) * width + Math.floor(i % width / side),
  );
  const votes = new Map<string, { move: Move; weight: number }>();
  for (const cells of blocks.values()) {
    if (cells.length < side * 1.5) continue;
    let best: Move = [0, 0], least = Infinity;
    const attempt = (u: number, v: number): void => {
      // Among equal fits, as on a flat patch, the shortest move wins.
      let cost = cells.length * 0.1 * (Math.abs(u) + Math.abs(v)) / fineness;
      for (let n = 0; n < cells.length && cost < least; n++) {
        const i = cells[n];
        cost += unlikeness(
          later.values,
          pointAt(later, i % width, i / width | 0, u, v),
          values,
          i * 4,
        );
      }
      if (cost < least) [best, least] = [[u, v], cost];
    };
    attempt(0, 0);
    for (let v = -reach; v <= reach; v++) {
      for (let u = -reach; u <= reach; u++) attempt(u * fineness, v * fineness);
    }
    const [x, y] = best, near = fineness > 1 ? (fineness >> 1) + 1 : 0;
    for (let v = -near; v <= near; v++) for (let u = -near; u <= near; u++) attempt(x + u, y + v);
    const vote = votes.get(String(best)) ?? { move: best, weight: 0 };
    vote.weight += cells.length / (6 + least / cells.length);
    votes.set(String(best), vote);
  }
  const all = [...votes.values()];
  // Moves a fraction of a cell apart are one part's, and support each other.
  const support = ([x, y]: Move): number =>
    all.reduce(
      (total, { move: [u, v], weight }) =>
        total + weight * Math.max(0, 1 - 2 * Math.hypot(u - x, v - y) / fineness),
      0,
    );
  return all.map(({ move }) => ({ move, support: support(move) }))
    .sort((a, b) => b.support - a.support).slice(0, MOST_MOVES).map(({ move }) => move);
}
