// One judgement for all that a single frame leaves in doubt. Each patch brings its own evidence, as
// log odds that it is backdrop, and is then judged together with what the clip's other frames show.

import { clamp, mean } from "../../base/numbers.ts";
import type { Bitmap, Box } from "../../image/bitmap.ts";

/** A part of a frame that may be subject or backdrop. Its box is in the frame's pixels. */
export interface Patch extends Box {
  /** Enclosed and in the backdrop's colour; in a darker shade of that; or apart from the body. */
  readonly kind: "pocket" | "shade" | "piece";
  /** Indices into the matte. */
  readonly pixels: readonly number[];
  /** The log odds that it is backdrop, by this frame alone. */
  readonly odds: number;
  /** What the odds gain if other frames show it in the same place, as they do a logo. */
  readonly ifFixed?: number;
  /** Pixels of the subject that enclose it. */
  readonly walls?: readonly number[];
}

/** The part of a frame that is not plain backdrop. Those of its patches that look like backdrop have an alpha of 1. */
export interface Patched extends Box, Bitmap {
  readonly patches: readonly Patch[];
}

/** Log odds, as a sum of measures by their weights. `prior` counts as it is. */
export function weigh<Name extends string>(
  measures: Readonly<Record<Name, number>>,
  weights: Readonly<Record<NoInfer<Name> | "prior", number>>,
): number {
  let odds = weights.prior;
  for (const name in measures) odds += weights[name] * measures[name];
  return odds;
}

/** About 64 of some pixels, evenly spread. */
export function someOf(pixels: readonly number[]): number[] {
  const stride = Math.ceil(pixels.length / 64);
  return pixels.filter((_, k) => k % stride === 0);
}

/** Odds beyond these need no other frame, and count for no more in another's judgement. */
const SURE = 4;
/** The share of other frames that show a fixed patch. A logo that hops between corners is in a third. */
const FIXED = 0.25;
/** A patch on one track keeps its area within this factor: one that is `fixed`, and any other. */
const GROWTH = { fixed: 1.35, moving: 4 };
/** What the odds gain if another frame has these shares of a pocket open, and of its walls in place. */
const OPENS = { odds: 2, open: 0.6, walls: 0.8 };

/** Whether a patch of a frame is backdrop. */
export function isBackdrop(patch: Patch, frame: Patched, others: readonly Patched[]): boolean {
  const { odds, ifFixed = 0, walls } = patch;
  if (Math.abs(odds) > SURE + ifFixed) return odds > 0;
  const track = others.flatMap(({ patches }) =>
    patches.find((one) => isLike(patch, one, "moving")) ?? []
  );
  const pooled = mean([patch, ...track].map(({ odds }) => clamp(odds, -SURE, SURE)));
  // In a still nothing can be seen to move.
  const isFixed =
    track.filter((one) => isLike(patch, one, "fixed")).length >= FIXED * others.length;
  // A gap stays one from the frame in which a limb closes around it.
  const [inside, around] = [patch.pixels, walls ?? []].map(someOf);
  const opens = !!walls &&
    others.some((other) =>
      1 - opaqueIn(other, inside, frame) > OPENS.open &&
      opaqueIn(other, around, frame) > OPENS.walls
    );
  return (odds + 2 * pooled) / 3 + ifFixed * +isFixed + OPENS.odds * +opens > 0;
}

function isLike(a: Patch, b: Patch, how: keyof typeof GROWTH): boolean {
  const ratio = a.pixels.length / b.pixels.length;
  if (a.kind !== b.kind || ratio > GROWTH[how] || ratio < 1 / GROWTH[how]) return false;
  const across = Math.abs(a.x + a.width / 2 - b.x - b.width / 2);
  const down = Math.abs(a.y + a.height / 2 - b.y - b.height / 2);
  return across <= Math.max(a.width, b.width) && down <= Math.max(a.height, b.height);
}

/** The share of some pixels of one frame that are opaque in another. */
function opaqueIn(other: Patched, pixels: readonly number[], { x, y, width }: Patched): number {
  return mean(pixels.map((i) => {
    const u = x + i % width - other.x, v = y + Math.floor(i / width) - other.y;
    return +(u >= 0 && u < other.width && other.data[4 * (v * other.width + u) + 3] > 1);
  }));
}
