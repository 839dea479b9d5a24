import { InputError } from "../../base/errors.ts";
import { choice, list, truth, whole } from "../../base/options/fields.ts";
import type { RunOptions } from "../../comfy/server.ts";
import type { Bitmap, Box } from "../../image/bitmap.ts";
import type { Rgb } from "../../image/color.ts";
import { boundsOf, flatten } from "../../image/geometry.ts";
import { frameName } from "../../image/reel.ts";
import { hasAlpha, keyedColor } from "../../vision/matte/border.ts";
import { type Layout, reframe, windowFor } from "../../vision/grid/layout.ts";
import {
  type Clip,
  isFinished,
  motionStep,
  SOURCE_CHOICE,
  sourceOf,
  SOURCES,
} from "../motion/mod.ts";
import { spriteStep } from "../sprite/mod.ts";
import { type KeyColor, startStep } from "../start/mod.ts";
import { only, type Parsed, type Step } from "../step.ts";
import { choose } from "./choose.ts";
import type { Cycle, Finding } from "../../vision/period/cycle.ts";
import { growCanvas } from "../../vision/grid/frame_grid.ts";
import { plate } from "../../vision/grid/plate.ts";
import { type Reference, surveyClip } from "./reference.ts";

export type { Cycle, Finding };

/** The frames of a clip that become the animation. */
export interface Selection {
  readonly kind: "selection";
  readonly clip: Clip;
  /** How the result plays. One that goes there and back always loops. */
  readonly mode: "loop" | "once";
  /** Each frame's index in the clip. */
  readonly picked: readonly number[];
  /** How many clip frames each picked frame stands for. */
  readonly holds: readonly number[];
  /** The clip frames that pass from one picked frame to the next, on average. */
  readonly stride: number;
  readonly cycle: Cycle;
  /** The picked frames at video resolution. Alpha marks the subject. */
  readonly frames: readonly Bitmap[];
  /** Where the art grid lies in those frames; `width` and `height` count art pixels. */
  readonly grid: Layout;
  /** Where it lies in each frame: the same as `grid` unless the frames are steadied. */
  readonly layouts: readonly Layout[];
  /** What the frames are read against. It is the same whichever of them are picked by hand. */
  readonly reference: Reference;
  /** `grid` in cells of the reference's grid: all of that, and more if a picked frame needs it. */
  readonly canvas: Box;
  readonly key: KeyColor;
  /** The colour that the frames were cut from, unless they had alpha. */
  readonly backdrop?: Rgb;
  /** The picked frames as a model gets them: cut to the grid, opaque, on the key colour. */
  plates(): Bitmap[];
  readonly notes: readonly string[];
}

const own = {
  frames: whole(1, 256).default(12).describe("Most frames in the result"),
  pick: list(whole(0, 1_000_000)).refine((frames) => frames.length > 0, "must name a frame")
    .optional().meta({ value: "1,2,5", description: "Use these clip frames, counted from 0" }),
  reverse: truth().default(false).describe("Play the picked frames backwards"),
  pingpong: truth().default(false).describe("Play the picked frames there and back, as a loop"),
  rhythm: truth().default(true)
    .describe("Keep the clip's rhythm, in which a held pose shows longer than the others"),
  stabilize: choice("none", "drift", "pos", "scale").default("none")
    .describe(
      "Remove slow travel (drift), steady feet and trunk (pos), or also the height (scale)",
    ),
  keep_shadow: truth().optional()
    .describe("Keep the shadow that the subject casts on the ground in the clip"),
  body_size: whole(8, 256).optional().meta({
    description: "Height of the body in art pixels, without weapons and effects, for a video alone",
    auto: "what size gives",
  }),
};
const reads = {
  ...only(spriteStep.options, "size"),
  ...only(startStep.options, "canvas", "margin", "extra_colors"),
  ...SOURCE_CHOICE,
  ...only(motionStep.options, "as_drawn", "mode", "sheet_row"),
};

/** The options that picking reads. */
export type PickOptions = Parsed<typeof own & typeof reads>;

/** Picks one period of a clip, or the span of a single action, and finds the art grid in it. */
export const pickStep: Step<{ clip: Clip }, Selection, typeof own, typeof reads> = {
  name: "pick",
  call: "pickFrames",
  makes: "selection",
  options: own,
  reads,
  ignores(options) {
    // Only a recorded clip comes without a grid, and finished art is its own grid.
    const ofGrid = ["size", "body_size", "canvas", "margin"];
    const source = sourceOf(options), { kind } = source;
    if (source === SOURCES.sheet) return ["as_drawn", "frames", "rhythm"];
    const unused = kind === "drawn"
      ? [...ofGrid, "as_drawn", "keep_shadow", "stabilize"]
      : kind === "generated"
      ? [...ofGrid, "as_drawn"]
      : options.as_drawn
      ? [...ofGrid, "frames", "stabilize", "extra_colors", "keep_shadow"]
      : [];
    return [...unused, "sheet_row"];
  },
  run: ({ clip }, options, call) => select(clip, options, call),
};

async function select(clip: Clip, options: PickOptions, call: RunOptions): Promise<Selection> {
  call.onProgress?.({ step: "Pick", message: "looking for the motion" });
  const mode = options.mode ?? clip.mode ?? "loop";
  const byHand = (options.pick || clip.motion.sheet) && choose(clip.previews, mode, options, clip);
  // The rows of a sheet have one look, however each of them plays.
  const survey = await surveyClip(clip, clip.motion.sheet ? "loop" : mode, options);
  const { reference, key } = survey;
  const choice = byHand ?? survey.choice;
  const frames = await survey.cutouts(choice.picked);
  if (clip.motion.kind === "footage" && !clip.start && !frames.some(boundsOf)) {
    throw new InputError("The picked frames show no subject. Pick others.");
  }
  const windows = frames.filter((frame) => !reference.frames.includes(frame))
    .map((frame) => windowFor(frame, reference.layoutOf(frame)));
  const canvas = growCanvas(reference.grid, windows);
  const grid = reframe(reference.grid, canvas);
  const layouts = frames.map((frame) => reframe(reference.layoutOf(frame), canvas));
  const notes = [...choice.notes, ...survey.notes];
  const { finding, turnsBack } = choice.cycle;
  if (finding === "no-repeat" && !turnsBack && !options.pingpong && call.server) {
    const [first, last] = [0, frames.length - 1].map((i) =>
      `frames/${frameName(i, frames.length)}`
    );
    notes.push(`Wan can draw the frames across the seam: animate ${last} --to ${first}`);
  }
  if (grid.width > reference.grid.width) {
    notes.push(
      `A picked frame reaches beyond the canvas of ${reference.grid.width}, ` +
        `so the frames are ${grid.width}×${grid.height}.`,
    );
  }
  // Only a video of our start image has the key colour under its transparent pixels.
  const repaint = !clip.start || clip.motion.kind === "art";
  // A video drifts from the key that it was given, and Krea would draw both tones.
  const fillOf = (frame: Bitmap): Rgb => !repaint && keyedColor(frame) || key.color;
  return {
    ...choice,
    kind: "selection",
    clip,
    mode: options.pingpong ? "loop" : mode,
    frames,
    grid,
    layouts,
    reference,
    canvas,
    key,
    backdrop: hasAlpha(clip.previews[0]) ? undefined : keyedColor(reference.frames[0]),
    plates: () =>
      frames.map((frame, i) =>
        isFinished(clip.motion)
          ? flatten(frame, key.color)
          : plate(frame, layouts[i], { cell: grid.cell, fill: fillOf(frame), repaint })
      ),
    notes,
  };
}
