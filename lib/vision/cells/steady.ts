import { minBy, range } from "../../base/numbers.ts";
import { coarsen, COVER, type Look } from "./look.ts";
import { findMoves, type Move } from "./moves.ts";
import { fractionOf, join, type Tracked, untracked } from "./tracks.ts";

/**
 * Follows patches through the frames. Each is matched with the sprite, then the first frame, then
 * the one before it. The sprite's cells have the tracks from 0, one each.
 */
export function trackFrames(count: number, lookAt: (t: number) => Look, sprite?: Look): Tracked[] {
  const frames: Tracked[] = [], known = sprite ? [untracked(sprite, 0)] : [];
  for (let t = 0; t < count; t++) {
    const look = lookAt(t), cells = look.width * look.height;
    const earlier = [...new Set([...known, ...frames.slice(0, 1), ...frames.slice(-1)])];
    const [u, v] = look.fineness > 1 ? phaseOf(look, earlier[0]) : [0, 0];
    const frame = untracked(coarsen(look, u, v), (t + 1) * cells, [
      u / look.fineness,
      v / look.fineness,
    ]);
    const taken = new Uint8Array(cells);
    for (const other of earlier) join(frame, look, other, taken);
    frames.push(frame);
  }
  return frames;
}

/**
 * Where to cut a frame that has no grid, in points: as its main part was cut before, or for the
 * first frame where its details fall most squarely into cells.
 */
function phaseOf(look: Look, earlier?: Tracked): Move {
  const { fineness } = look, steps = range(0, fineness);
  if (earlier) return fractionOf(findMoves(earlier.look, look)[0] ?? [0, 0], fineness);
  const phases = steps.flatMap((v) => steps.map((u) => fractionOf([u, v], fineness)));
  return minBy(phases, ([u, v]) => -contrastOf(coarsen(look, u, v)));
}

/** How much neighbouring cells inside the subject differ. */
function contrastOf({ width, values }: Look): number {
  let total = 0;
  for (const step of [4, width * 4]) {
    for (let at = step; at < values.length; at += 4) {
      if (values[at + 3] + values[at - step + 3] < 1.9 * COVER) continue;
      total += (values[at] - values[at - step]) ** 2;
    }
  }
  return total;
}

/** Gives all cells of a track one label: the sprite's, or else the commonest. */
export function steadyLabels(
  labels: readonly Int16Array[],
  frames: readonly Tracked[],
  sprite?: Int16Array,
): Int16Array[] {
  const members = new Map<number, number[]>();
  frames.forEach(({ tracks }, t) =>
    tracks.forEach((track, i) => {
      if (track === (t + 1) * tracks.length + i) return;
      // A track's number says where it began.
      const origin = labels[Math.floor(track / tracks.length) - 1];
      if (!members.has(track)) members.set(track, origin ? [origin[track % tracks.length]] : []);
      members.get(track)!.push(labels[t][i]);
    })
  );
  const winners = new Map(
    [...members].map(([track, all]) => [track, sprite?.[track] ?? commonest(all)]),
  );
  return labels.map((own, t) => own.map((label, i) => winners.get(frames[t].tracks[i]) ?? label));
}

function commonest(labels: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  return [...counts].reduce((best, entry) => entry[1] > best[1] ? entry : best)[0];
}
