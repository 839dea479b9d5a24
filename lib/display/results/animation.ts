import { sum } from "../../base/numbers.ts";
import { count } from "../../base/phrases.ts";
import type { Animation, Clip, Run } from "../../engine/results.ts";
import { asShown } from "../../image/layers.ts";
import { appliedIn, describeEdit } from "../../steps/edit/mod.ts";
import { SOURCES } from "../../steps/motion/mod.ts";
import {
  captioned,
  column,
  LARGE,
  MOST_IN_STRIP,
  noteLines,
  playing,
  row,
  sample,
  SMALL,
  strip,
  swatches,
  text,
  type View,
  viewer,
} from "../view.ts";
import { layersOf, viewerData } from "../viewer/data.ts";
import { inOptions } from "../wording.ts";
import { flickerView, onionView, player, withRest } from "./playback.ts";
import { rigView } from "./rig.ts";
import { reasonLines, verdictLine } from "./score.ts";
import { sheetView } from "./sheet.ts";

/** The clip playing, and as a strip with the numbers that `pick` takes. */
export function clipView(clip: Clip): View {
  const { previews, fps, width, height, source, start, recipe } = clip;
  const numbers = sample(previews.length, MOST_IN_STRIP);
  const action = SOURCES[source].kind === "recorded" ? undefined : recipe?.action;
  return column([
    row([
      player(clip, 192),
      column([
        text(`Clip from ${SOURCES[source].label}`, "title"),
        ...action ? [text(`“${action}”`)] : [],
        text(`${count(previews.length, "frame")} of ${width}×${height} at ${+fps.toFixed(1)} fps.`),
        ...noteLines(clip.notes),
      ], 4),
    ]),
    ...clip.motion.sheet ? [sheetView(clip.motion.sheet)] : [],
    strip(numbers.map((i) => previews[i]), SMALL, { numbers }),
    ...numbers.length < previews.length
      ? [text(`The strip shows ${numbers.length} of the ${previews.length} frames.`)]
      : [],
    ...SOURCES[source].kind === "drawn" && start && recipe
      ? [rigView(start.sprite, recipe, 192)]
      : [],
  ]);
}

/** The viewer, or else the animation with its onion skin, flicker, verdict, frames and palette. */
export function animationView(animation: Run & Partial<Animation>): View {
  const { durations, loop, palette, score, provenance } = animation, frames = asShown(animation);
  const { motion, redraw } = provenance;
  const { width, height } = frames[0], seconds = +(sum(durations) / 1000).toFixed(2);
  const title = `${count(frames.length, "frame")} of ${width}×${height}, ` +
    `${loop ? "looping in" : "playing once in"} ${seconds} s`;
  const pictures = column([
    row([
      playing(frames, withRest(animation), LARGE, "The animation, playing"),
      onionView(animation, LARGE),
      flickerView(animation, LARGE),
    ], 12),
    column([verdictLine(score), ...reasonLines(score)], 2),
    strip(frames, Math.max(width, height) > 48 ? 144 : 108),
    captioned(swatches(palette), `One palette for every frame: ${count(palette.length, "colour")}`),
  ]);
  return column([
    column([
      text(title, "title"),
      text(
        `Motion from ${SOURCES[motion].label}, ${
          redraw === "krea" ? "redrawn by Krea" : "not redrawn"
        }.`,
      ),
      ...noteLines(appliedIn(provenance.edited).map((edit) => `Edit: ${describeEdit(edit)}`)),
      ...noteLines(animation.notes),
    ], 2),
    viewer(pictures, async () => ({
      title,
      data: await viewerData(animation, inOptions),
      layers: animation.selection && await layersOf(animation.selection, animation),
    })),
  ]);
}
