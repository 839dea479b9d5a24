import { colorsOf } from "../../image/bitmap.ts";
import type { Rgb } from "../../image/color.ts";
import { gifSpeedNotes } from "../../image/gif.ts";
import type { Reel } from "../../image/reel.ts";
import { spriteOf } from "../motion/mod.ts";
import type { Raster } from "../raster/mod.ts";
import type { RedrawnSelection } from "../redraw/mod.ts";
import type { Step } from "../step.ts";
import { ADVISED } from "./advice.ts";
import { type Score, scoreFrames } from "./score.ts";

/** The finished animation, and how it was made. */
export interface Animation extends Reel {
  readonly kind: "animation";
  /** The colours in the frames, commonest first. */
  readonly palette: readonly Rgb[];
  /** How good it is, and what to try if it is not. */
  readonly score: Score;
  readonly selection: RedrawnSelection;
  /** What the user should know, from every step. */
  readonly notes: readonly string[];
}

type Input = { selection: RedrawnSelection; raster: Raster };

/** Scores the frames. It reads options only so as not to advise one that is in force. */
export const verdictStep: Step<Input, Animation, Record<never, never>, typeof ADVISED> = {
  name: "verdict",
  call: "rasterize",
  makes: "animation",
  options: {},
  reads: ADVISED,
  ignores: (options) => Object.keys(options),
  run({ selection, raster: { poses: _, sprite: shown, lockedTo, ...reel } }, options) {
    const { clip, mode, cycle, redrawn } = selection;
    const sprite = spriteOf(clip);
    const score = scoreFrames(reel.frames, {
      mode,
      sprite: shown,
      palette: lockedTo,
      source: clip.source,
      recipe: { ...options, margin: clip.start?.margin ?? options.margin },
      redrawn: redrawn !== undefined,
      finding: cycle.finding,
    });
    const notes = [sprite, clip.start, clip, selection, redrawn].flatMap((one) => one?.notes ?? []);
    return {
      ...reel,
      kind: "animation",
      palette: colorsOf(...reel.frames),
      score,
      selection,
      notes: [...notes, ...gifSpeedNotes(reel.durations)],
    };
  },
};
