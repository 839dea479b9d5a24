import { InputError } from "../../base/errors.ts";
import { type Bitmap, createBitmap, type Point } from "../../image/bitmap.ts";
import { paste } from "../../image/geometry.ts";
import type { Reel } from "../../image/reel.ts";
import { distinct, stemOf } from "./names.ts";

/** One animation of a character. */
export interface Action extends Reel {
  readonly name: string;
  /** The name as it may appear in a path. No two actions share one. */
  readonly stem: string;
  /** The index of its first frame among the character's. */
  readonly first: number;
}

/** Animations whose frames all have one size and one pivot. */
export interface Character {
  /** The stem of the files that its actions share. */
  readonly stem: string;
  readonly actions: readonly Action[];
  /** The frames of every action, in order. */
  readonly frames: readonly Bitmap[];
  readonly pivot: Point;
}

/** Pads every frame, by whole pixels, so that the foot points of all animations coincide. */
export function characterOf(name: string, reels: readonly (readonly [string, Reel])[]): Character {
  if (!reels.length) throw new InputError("There is nothing to export. Give an animation.");
  for (const [name, reel] of reels) checkReel(name, reel);
  const all = reels.flatMap(([, { frames, pivots }]) =>
    frames.map((frame, i) => ({ frame, foot: pivots[i] }))
  );
  const pivot = {
    x: Math.max(...all.map(({ foot }) => foot.x)),
    y: Math.max(...all.map(({ foot }) => foot.y)),
  };
  const placed = all.map(({ frame, foot }) => ({
    frame,
    at: { x: Math.round(pivot.x - foot.x), y: Math.round(pivot.y - foot.y) },
  }));
  const width = Math.max(...placed.map(({ frame, at }) => at.x + frame.width));
  const height = Math.max(...placed.map(({ frame, at }) => at.y + frame.height));
  const frames = placed.map(({ frame, at }) => paste(createBitmap(width, height), frame, at));

  const stems = distinct(reels.map(([name]) => stemOf(name)));
  let next = 0;
  const actions = reels.map(([name, { durations, loop }], i): Action => {
    const first = next;
    next += durations.length;
    const own = frames.slice(first, next);
    const pivots = own.map(() => pivot);
    return { name, stem: stems[i], first, frames: own, pivots, durations, loop };
  });
  return { stem: stemOf(name), actions, frames, pivot };
}

/** Refuses an animation that no engine could play. */
export function checkReel(name: string, reel: Reel): void {
  const count = reel?.frames?.length;
  const whole = count > 0 && reel.durations?.length === count && reel.pivots?.length === count &&
    reel.durations.every((ms) => Number.isFinite(ms) && ms > 0) &&
    reel.pivots.every(({ x, y }) => Number.isFinite(x + y));
  if (whole) return;
  throw new InputError(
    `Cannot export ${JSON.stringify(name)}. Give it at least one frame, and each frame a pivot ` +
      "and a duration above 0.",
  );
}

/** The stem of an action's own file. It keeps two characters' "idle" apart in one folder. */
export function fileStem({ stem }: Character, action: Action): string {
  return action.stem === stem ? stem : `${stem}@${action.stem}`;
}
