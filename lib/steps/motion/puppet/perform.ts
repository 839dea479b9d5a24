import { type Bitmap, sameBitmap } from "../../../image/bitmap.ts";
import type { Rgb } from "../../../image/color.ts";
import { boundsOf, mirror, unionOf } from "../../../image/geometry.ts";
import type { PuppetOptions } from "./mod.ts";
import { type Manner, PLAIN } from "./manner.ts";
import type { Action } from "./pose.ts";
import { renderPose, type Stage } from "./render.ts";
import { findRig, type Rig } from "./rig.ts";

/** Which way the sprite is drawn. A back view moves as a front view does. */
export type Facing = "right" | "left" | "front";

/** The drawings of an action, and how many clip frames each shows for. */
export interface Poses {
  readonly frames: Bitmap[];
  readonly holds: number[];
}

/** Who performs an action, and how. */
export interface Casting {
  readonly facing: Facing;
  readonly manner?: Manner;
  /** What the recipe says of the rig. */
  readonly correction?: PuppetOptions["rig"];
}

/** Where and how an action is performed. */
export interface PerformOptions extends Stage, Casting {
  readonly seed: number;
  readonly key?: Rgb;
}

/** The rig of a trimmed sprite. One that faces left is posed in the mirror. */
export function rigFor(sprite: Bitmap, { facing, correction }: Casting): Rig {
  const mirrored = facing === "left";
  return findRig(mirrored ? mirror(sprite) : sprite, {
    sideView: facing !== "front",
    mirrored,
    correction,
  });
}

/** Acts an action with a trimmed sprite. Beats that come out alike become one longer hold. */
export function perform(
  sprite: Bitmap,
  action: Action,
  options: PerformOptions,
): Poses & { rig: Rig } {
  const { facing, side, origin: at, seed, key, manner = PLAIN } = options;
  const turn = facing === "left" ? mirror : (image: Bitmap): Bitmap => image;
  const origin = facing === "left" ? { x: side - at.x - sprite.width, y: at.y } : at;
  const rig = rigFor(sprite, options);
  const room = { x: -origin.x, y: -origin.y, width: side, height: side };
  const frames: Bitmap[] = [], holds: number[] = [];
  for (const { pose, hold, effect } of action.beats(rig, { seed, room, key, manner })) {
    const figure = renderPose(rig, pose, { side, origin });
    const frame = turn(effect?.(figure, origin) ?? figure), last = frames.length - 1;
    if (last >= 0 && sameBitmap(frame, frames[last])) holds[last] += hold;
    else {
      frames.push(frame);
      holds.push(hold);
    }
  }
  return { frames, holds, rig };
}

/** The margin around the canvas that holds the action. */
export function marginFor(
  sprite: Bitmap,
  action: Action,
  canvas: number,
  casting: Casting,
): number {
  const size = Math.max(sprite.width, sprite.height), pad = Math.ceil(size * 0.6) + 6;
  const stage = { side: size + 2 * pad, origin: { x: pad, y: pad }, seed: 0 };
  const used = unionOf(perform(sprite, action, { ...stage, ...casting }).frames.map(boundsOf));
  if (!used) return 0;
  const left = used.x - pad + Math.floor((canvas - sprite.width) / 2);
  const top = used.y - pad + Math.max(0, canvas - 1 - sprite.height);
  const over = Math.max(-left, -top, left + used.width - canvas, top + used.height - canvas);
  // An action that fits keeps the canvas's round size. Any other gets a clear pixel all round.
  return over > 0 ? over + 1 : 0;
}
