import { InputError } from "../../base/errors.ts";
import type { CallOptions } from "../../base/progress.ts";
import { showable } from "../../base/showable.ts";
import { type Bitmap, colorsOf } from "../../image/bitmap.ts";
import type { Rgb } from "../../image/color.ts";
import { boundsOf } from "../../image/geometry.ts";
import type { Recipe } from "../../recipe/schema.ts";
import { cutOut } from "../../vision/backdrop/cut_out.ts";
import { type Clip, spriteOf } from "../motion/clip.ts";
import { type KeyColor, rankKeys } from "../start/key_color.ts";
import { choose } from "./choose.ts";
import { findLayout } from "./find_layout.ts";
import { measuredBackdrop, plate } from "./plate.ts";
import type { Selection } from "./selection.ts";
import { stabilize } from "./stabilize.ts";

/** Picks one period of a clip, or the span of a single action, and finds the art grid in it. */
export async function select(clip: Clip, recipe: Recipe, call: CallOptions): Promise<Selection> {
  call.signal?.throwIfAborted();
  call.onProgress?.({ step: "Pick", message: "looking for the motion" });
  const mode = recipe.mode ?? clip.mode ?? "loop", sprite = spriteOf(clip);
  const hints = {
    colors: sprite && [...sprite.palette, ...clip.extraColors ?? [], ...recipe.extra_colors],
  };
  const previews = cutOut(clip.previews, hints);
  if (!previews.some(boundsOf)) {
    throw new InputError("No subject stands out in the clip. It needs a plain backdrop, or alpha.");
  }
  const choice = choose(previews, mode, recipe, clip);
  const [first, ...frames] = cutOut(await clip.frames([0, ...choice.picked]), hints);
  const { grid, notes } = findLayout(clip, first, frames, recipe);
  const layouts = stabilize(frames, grid, recipe.stabilize, sprite && first);
  const key = clip.start?.key ?? keyFor(previews[choice.picked[0]]);
  const repaint = !clip.start;
  // A video drifts from the key that it was given, and Krea would draw both tones.
  const fillOf = (frame: Bitmap): Rgb =>
    !repaint && recipe.version > 1 && measuredBackdrop(frame) || key.color;
  return showable<Selection>({
    ...choice,
    kind: "selection",
    clip,
    mode: recipe.pingpong ? "loop" : mode,
    frames,
    grid,
    layouts,
    key,
    plates: () =>
      frames.map((frame, i) =>
        plate(frame, layouts[i], { cell: grid.cell, fill: fillOf(frame), repaint })
      ),
    recipe,
    notes: [...choice.notes, ...notes],
  });
}

function keyFor(subject: Bitmap): KeyColor {
  // The rarest colours are the fringe, which is the old backdrop's.
  const colors = colorsOf({ ...subject, data: subject.data.map((value) => value & 0xf0) });
  const [{ name, color }] = rankKeys([[0, 0, 0], ...colors.slice(0, 32)]);
  return { name, color };
}
