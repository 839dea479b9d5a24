import { quantile } from "../../base/numbers.ts";
import { blur } from "./blur.ts";
import { type Look, pointAt, unlikeness } from "./look.ts";
import { findMoves, type Move } from "./moves.ts";

/** A frame whose cells have their tracks. Cells of one track are one pixel of art that moved. */
export interface Tracked {
  /** Each cell's look when its track began, so that a slow change cannot creep along it. */
  readonly look: Look;
  readonly tracks: Int32Array;
  /** The fraction of a cell by which to move the lattice, so that the main part stays on it. */
  readonly phase: Move;
}

/** The reach, in cells, of the patch that must match around a cell. */
const PATCH = 2;
/** Limits on the mean difference in a patch that has only moved. */
const LEAST_SLACK = 3, MOST_SLACK = 22;

/** A frame in which every cell starts a track of its own, numbered from `first`. */
export function untracked(look: Look, first: number, phase: Move = [0, 0]): Tracked {
  const tracks = Int32Array.from({ length: look.width * look.height }, (_, i) => first + i);
  return { look, tracks, phase };
}

/** The fraction of a cell in a move, in points. */
export function fractionOf([u, v]: Move, fineness: number): Move {
  return [u - fineness * Math.round(u / fineness), v - fineness * Math.round(v / fineness)];
}

/**
 * Joins the cells of `frame` to the tracks of `earlier` wherever a patch has only moved, in place.
 * `look` is the frame's fine look, and `taken` marks the cells that are joined already.
 */
export function join(frame: Tracked, look: Look, earlier: Tracked, taken: Uint8Array): void {
  const { width, height, fineness } = look, count = width * height, before = earlier.look.values;
  const best = new Float32Array(count).fill(Infinity), own = new Float32Array(count);
  const source = new Int32Array(count);
  findMoves(earlier.look, look).forEach(([u, v], rank) => {
    const miss = new Float32Array(count), area = new Float32Array(count);
    for (let i = 0; i < count; i++) {
      const at = pointAt(look, i % width, i / width | 0, u, v);
      miss[i] = unlikeness(look.values, at, before, i * 4);
      area[i] = +(before[i * 4 + 3] > 1 || miss[i] > 1);
    }
    const patch = blur(miss.slice(), width, PATCH);
    blur(area, width, PATCH);
    const across = Math.round(u / fineness - frame.phase[0]),
      down = Math.round(v / fineness - frame.phase[1]);
    for (let i = 0; i < count; i++) {
      const x = i % width + across, y = (i / width | 0) + down, to = y * width + x;
      if (area[i] < 3 || x < 0 || y < 0 || x >= width || y >= height) continue;
      // The main move is favoured, so that one part is not torn between two.
      const cost = patch[i] / area[i] * (rank ? 1.2 : 1);
      if (cost >= best[to]) continue;
      best[to] = cost;
      own[to] = miss[i];
      source[to] = i;
    }
  });
  const noise = quantile(best.filter((cost) => cost < Infinity), 0.25);
  const slack = Math.min(MOST_SLACK, Math.max(LEAST_SLACK, 2 * noise));
  for (let i = 0; i < count; i++) {
    // A cell that differs from its match, such as a blinking eye, keeps its own colour.
    if (taken[i] || best[i] > slack || own[i] > 2 * slack) continue;
    taken[i] = 1;
    frame.tracks[i] = earlier.tracks[source[i]];
    frame.look.values.set(before.subarray(source[i] * 4, source[i] * 4 + 4), i * 4);
  }
}
