import { median, minBy, quantile, range } from "../../base/numbers.ts";
import { blur } from "../../image/blur.ts";
import type { Box } from "../../image/bitmap.ts";
import {
  coarsen,
  COVER,
  difference,
  type FeatureMap,
  findMotionVectors,
  misregistration,
  type MotionVector,
  pointAt,
} from "./features.ts";

/**
 * Follows patches through the frames. Each is matched with the sprite, then the first frame, then
 * the one before it. The sprite's cells have the tracks from 0, one each. The figures `ofSheet`
 * stand on a line of their layout, and are cut so that they stay on it.
 */
export function trackFrames(
  count: number,
  featuresAt: (t: number) => FeatureMap,
  sprite?: FeatureMap,
  ofSheet = false,
): Tracked[] {
  const frames: Tracked[] = [], known = sprite ? [untracked(sprite, 0)] : [];
  for (let t = 0; t < count; t++) {
    const features = featuresAt(t), cells = features.width * features.height;
    const earlier = [...new Set([...known, ...frames.slice(0, 1), ...frames.slice(-1)])];
    const [x, y] = frames[0]?.phase ?? [0, 0];
    frames.push(
      follow(features, earlier, (t + 1) * cells, [x, ofSheet ? 0 : y], {
        most: ofSheet ? MATCHED_CELLS : undefined,
      }),
    );
  }
  return frames;
}

/**
 * Follows the patches of `tracked` frames into a further one, and leaves them as they are. It is
 * matched with the sprite, the first frame and the two that are most like it. Its features cover
 * `window`, which may reach beyond their grid. Cells that match nothing have tracks below 0.
 */
export function trackAnother(
  features: FeatureMap,
  window: Box,
  tracked: readonly Tracked[],
  sprite?: FeatureMap,
): Tracked {
  const frames = tracked.map((frame) => extend(frame, window));
  const own = coarsen(features, 0, 0).values;
  const alike = frames.map((frame) => ({ frame, miss: mismatch(own, frame.features.values) }))
    .sort((a, b) => a.miss - b.miss).slice(0, 2).map(({ frame }) => frame);
  const known = sprite ? [extend(untracked(sprite, 0), window)] : [];
  const earlier = [...new Set([...known, frames[0], ...alike])];
  // A very close match looks free of noise, and would be held to a stricter limit than they were.
  const leastSlack = median(tracked.map(({ slack }) => slack));
  return follow(features, earlier, -window.width * window.height, frames[0].phase, { leastSlack });
}

/**
 * Joins a frame to the tracks of `earlier` ones. Its own tracks are numbered from `first`, and
 * `opening` is the phase of the clip's first frame.
 */
function follow(
  features: FeatureMap,
  earlier: readonly Tracked[],
  first: number,
  opening: MotionVector,
  { leastSlack = LEAST_SLACK, most }: { leastSlack?: number; most?: number },
): Tracked {
  const { width, height, pointsPerCell } = features;
  const moves = earlier.map((other) => findMotionVectors(other.features, features, most));
  const [u, v] = pointsPerCell > 1 ? phaseOf(features, opening, moves[0]) : [0, 0];
  const frame = untracked(coarsen(features, u, v), first, [u / pointsPerCell, v / pointsPerCell]);
  const taken = new Uint8Array(width * height);
  const slacks = earlier.map((other, n) =>
    join(frame, features, other, moves[n], taken, leastSlack)
  );
  const unmoved = pointsPerCell > 1 ? coarsen(features, 0, 0) : undefined;
  return { ...frame, slack: slacks.at(-1) ?? leastSlack, unmoved };
}

/** A frame in a window that holds all of it. The cells around it are empty and on no track. */
function extend(frame: Tracked, { x, y, width, height }: Box): Tracked {
  const { features } = frame;
  if (width === features.width && height === features.height) return frame;
  const values = new Float32Array(width * height * 4);
  const tracks = new Int32Array(width * height).fill(-1);
  for (let row = 0; row < features.height; row++) {
    const from = row * features.width;
    const to = (row - y) * width - x;
    values.set(features.values.subarray(from * 4, (from + features.width) * 4), to * 4);
    tracks.set(frame.tracks.subarray(from, from + features.width), to);
  }
  return { ...frame, features: { ...features, width, height, values }, tracks };
}

function mismatch(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let at = 0; at < a.length; at += 4) total += difference(a, at, b, at);
  return total;
}

/**
 * Where to cut a frame that has no grid, in points: as its main part was cut before, or for the
 * first frame where its details fall most squarely into cells.
 */
function phaseOf(
  features: FeatureMap,
  opening: MotionVector,
  moves?: readonly MotionVector[],
): MotionVector {
  const { pointsPerCell } = features, steps = range(0, pointsPerCell);
  if (moves) {
    // Rounding about the first frame's cut keeps a slight waver from moving the frame by a pixel.
    const [x, y] = opening.map((cells) => Math.round(cells * pointsPerCell));
    const [u, v] = moves[0] ?? [x, y];
    const [across, down] = fractionOf([u - x, v - y], pointsPerCell);
    return [x + across, y + down];
  }
  const phases = steps.flatMap((v) => steps.map((u) => fractionOf([u, v], pointsPerCell)));
  return minBy(phases, ([u, v]) => -contrastOf(coarsen(features, u, v)));
}

/** How much neighbouring cells inside the subject differ. */
function contrastOf({ width, values }: FeatureMap): number {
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

/** The label that `steadyLabels` gave a track, if it is one of theirs. */
export function labelOfTrack(
  track: number,
  steady: readonly Int16Array[],
  sprite?: Int16Array,
): number | undefined {
  if (track < 0) return undefined;
  const cells = steady[0].length;
  return track < cells ? sprite?.[track] : steady[Math.floor(track / cells) - 1][track % cells];
}

function commonest(labels: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  return [...counts].reduce((best, entry) => entry[1] > best[1] ? entry : best)[0];
}

/** A frame whose cells have their tracks. Cells of one track are one pixel of art that moved. */
export interface Tracked {
  /** Each cell's features when its track began, so that a slow change cannot creep along it. */
  readonly features: FeatureMap;
  readonly tracks: Int32Array;
  /** The fraction of a cell by which to move the lattice, so that the main part stays on it. */
  readonly phase: MotionVector;
  /** The mean difference up to which a patch counted as one that had moved from the frame before. */
  readonly slack: number;
  /** For each cell, the mean difference in the patch that joined it to a track. */
  readonly misfit: Float32Array;
  /** Its features on the layout as it lies, if the lattice follows it by fractions of a cell. */
  readonly unmoved?: FeatureMap;
}

/** A sheet's figures are large and free of noise, so this many of their cells tell how they moved. */
const MATCHED_CELLS = 2200;
/** The reach, in cells, of the patch that must match around a cell. */
const PATCH = 2;
/** Limits on the mean difference in a patch that has only moved. */
const LEAST_SLACK = 3, MOST_SLACK = 22;

/** A frame in which every cell starts a track of its own, numbered from `first`. */
function untracked(features: FeatureMap, first: number, phase: MotionVector = [0, 0]): Tracked {
  const tracks = Int32Array.from({ length: features.width * features.height }, (_, i) => first + i);
  const misfit = new Float32Array(tracks.length).fill(Infinity);
  return { features, tracks, phase, slack: LEAST_SLACK, misfit };
}

/** The fraction of a cell in a move, in points. */
function fractionOf([u, v]: MotionVector, pointsPerCell: number): MotionVector {
  return [
    u - pointsPerCell * Math.round(u / pointsPerCell),
    v - pointsPerCell * Math.round(v / pointsPerCell),
  ];
}

/**
 * Joins the cells of `frame` to the tracks of `earlier` wherever a patch has only moved, in place.
 * `features` samples the frame at several points a cell, and `taken` marks the cells that are joined already.
 * Returns the slack that it allowed.
 */
function join(
  frame: Tracked,
  features: FeatureMap,
  earlier: Tracked,
  moves: readonly MotionVector[],
  taken: Uint8Array,
  leastSlack: number,
): number {
  const { width, height, pointsPerCell } = features,
    count = width * height,
    before = earlier.features.values;
  const best = new Float32Array(count).fill(Infinity), own = new Float32Array(count);
  const source = new Int32Array(count);
  moves.forEach(([u, v], rank) => {
    const miss = new Float32Array(count), area = new Float32Array(count);
    for (let i = 0; i < count; i++) {
      const at = pointAt(features, i % width, i / width | 0, u, v);
      miss[i] = difference(features.values, at, before, i * 4);
      area[i] = +(before[i * 4 + 3] > 1 || miss[i] > 1);
    }
    const patch = blur(miss.slice(), width, PATCH);
    blur(area, width, PATCH);
    const across = Math.round(u / pointsPerCell - frame.phase[0]),
      down = Math.round(v / pointsPerCell - frame.phase[1]);
    for (let i = 0; i < count; i++) {
      if (area[i] < 3) continue;
      const x = i % width + across, y = (i / width | 0) + down, to = y * width + x;
      if (x < 0 || y < 0 || x >= width || y >= height) continue;
      // The main move is favoured, so that one part is not torn between two.
      const cost = patch[i] / area[i] * (rank ? 1.2 : 1);
      if (cost >= best[to]) continue;
      best[to] = cost;
      own[to] = miss[i];
      source[to] = i;
    }
  });
  const blurry = pointsPerCell > 1 ? misregistration(earlier.features, PATCH) : undefined;
  const noise = quantile(best.filter((cost) => cost < Infinity), 0.25);
  const slack = Math.min(MOST_SLACK, Math.max(leastSlack, 2 * noise));
  for (let i = 0; i < count; i++) {
    // A cell that differs from its match, such as a blinking eye, keeps its own colour.
    if (taken[i] || own[i] > 2 * slack + (blurry?.point[source[i]] ?? 0)) continue;
    if (best[i] > slack + (blurry?.patch[source[i]] ?? 0)) continue;
    taken[i] = 1;
    frame.misfit[i] = best[i];
    frame.tracks[i] = earlier.tracks[source[i]];
    frame.features.values.set(before.subarray(source[i] * 4, source[i] * 4 + 4), i * 4);
  }
  return slack;
}
