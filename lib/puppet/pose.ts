import type { Box, Point } from "../image/bitmap.ts";
import type { Rgb } from "../image/color.ts";
import type { Keyframes } from "./keyframes/format.ts";
import type { Stance } from "./keyframes/timeline.ts";
import type { Cel } from "./render/cel.ts";
import type { Rig } from "./autorig/mod.ts";
import type { Manner } from "./sentence.ts";

/** One drawing of an action, and the number of clip frames that it shows for. */
export interface Beat {
  /** Back to front. */
  readonly cels: readonly Cel[];
  readonly hold: number;
  /** What happens as the beat begins, such as "hit". */
  readonly event?: string;
  /** The figure among the cels and its stance, if it was posed. */
  readonly figure?: Figure;
  readonly stance?: Stance;
  /** How far forward it is, and so its shadow. */
  readonly shift?: number;
}

/** What an action is told beside the rig. */
export interface Scene {
  readonly seed: number;
  readonly manner: Manner;
  /** The space to stay within, in sprite pixels. */
  readonly room: Box;
  /** The backdrop, which effects must not resemble. */
  readonly key?: Rgb;
}

/** Where a posed part turns, and where it ends, in pixels of the sprite at rest. */
export interface Bone {
  readonly joint: Point;
  readonly tip: Point;
  /** Where a leg that was drawn anew bends, or an arm. */
  readonly knee?: Point;
}

/** A rig in a stance: its drawing, and its bones by the names of the parts that it has. */
export interface Figure {
  readonly cel: Cel;
  readonly bones: Readonly<Record<string, Bone | undefined>>;
  /** What it has let go of. */
  readonly props?: readonly Cel[];
  /** What is broken in the drawing, if anything. */
  readonly tear?: string;
}

/** What an effect is told of one frame. */
export interface Moment {
  readonly rig: Rig;
  readonly scene: Scene;
  readonly now: Figure;
  /** The figure on the key before, from which a smear sweeps. */
  readonly before: Figure;
  /** Frames since the key that names the effect. */
  readonly age: number;
  /** How far the motion has gone, from 0 to 1. */
  readonly phase: number;
}

/** Gives all that a frame shows, back to front, the figure included. */
export type Effect = (moment: Moment) => Cel[];

/** An action without the words that ask for it. */
export type Performance = Pick<Action, "mode" | "tempo" | "beats">;

/** Something that the puppet can act. */
export interface Action {
  readonly name: string;
  readonly mode: "loop" | "once";
  /** Matches one lower-case word that asks for this action. */
  readonly words: RegExp;
  /** Matches further words that describe what it does anyway, such as "smoke". */
  readonly covers?: RegExp;
  /** How fast it plays when the recipe sets no `fps`: 1 is 10 drawings a second. */
  readonly tempo?: number;
  /** At most 12 beats. A loop's holds add up to between 6 and 24. */
  beats(rig: Rig, scene: Scene): Beat[];
  /** The keyframes that a body acts it by, if it does. */
  keyframes?(rig: Rig, manner: Manner): Keyframes | undefined;
}
