// Frames without a grid are each cut where their main part has moved to, so feet that stand still
// would be cut differently in each, and boil. What rests in the clip keeps the pixels it first had.

import type { Point } from "../../image/bitmap.ts";
import { blur } from "../../image/blur.ts";
import { difference, type FeatureMap, misregistration } from "./features.ts";
import type { Tracked } from "./tracks.ts";

/** A frame that later ones may rest on. */
export interface Anchor {
  readonly labels: Int16Array;
  /** Its features on the layout as it lies. */
  readonly features: FeatureMap;
  /** 1 where it rests on an earlier frame itself. */
  readonly rests: Uint8Array;
  /** How much a cell that only wavers may differ from its own. */
  readonly slack: Float32Array;
}

/** The difference that grain and a slow change of light make in a cell. */
const GRAIN = 10;
/** What the 25 cells around one that rests may differ by beyond their slack, in all. A blink is more. */
const WAVER = 45;
/** A patch has moved if it differs less from where it was tracked: by this factor, and this much more. */
const MOVED = { factor: 2, margin: 2 };

/**
 * Gives each cell the label of the first anchor in which it and its neighbours look the same, in
 * place. `corner` is the frame's own, in the anchors'
 * cells. Returns the frame as an anchor.
 */
export function holdStill(
  labels: Int16Array,
  { unmoved, misfit }: Tracked,
  anchors: readonly Anchor[],
  corner: Point = { x: 0, y: 0 },
): Anchor {
  const features = unmoved!, { width, values } = features, rests = new Uint8Array(labels.length);
  for (const anchor of anchors) {
    const across = anchor.features.width, count = anchor.labels.length;
    const here = (k: number): number =>
      ((k / across | 0) - corner.y) * width + k % across - corner.x;
    const miss = new Float32Array(count), excess = new Float32Array(count);
    for (let k = 0; k < count; k++) {
      miss[k] = difference(values, 4 * here(k), anchor.features.values, 4 * k);
      excess[k] = Math.max(0, miss[k] - anchor.slack[k]);
    }
    blur(miss, across, 1), blur(excess, across, 2);
    for (let k = 0; k < count; k++) {
      const i = here(k);
      // Resting on what only rests itself would let a slow motion creep along unseen.
      if (excess[k] > WAVER || rests[i] || anchor.rests[k]) continue;
      if (miss[k] / 9 > MOVED.factor * misfit[i] + MOVED.margin) continue;
      labels[i] = anchor.labels[k], rests[i] = 1;
    }
  }
  const slack = misregistration(features, 1).point.map((miss) => GRAIN + miss);
  return { labels, features, rests, slack };
}
