import { count } from "../../base/phrases.ts";
import type { Clip } from "../../chain/results.ts";
import { SOURCES } from "../../steps/motion/mod.ts";
import { column, row, strip, text, type View } from "../view.ts";
import { player } from "./footage.ts";
import { MOST_IN_STRIP, noteLines, sample, SMALL } from "./parts.ts";
import { rigView } from "./rig.ts";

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
    strip(numbers.map((i) => previews[i]), SMALL, { numbers }),
    ...SOURCES[source].kind === "drawn" && start && recipe
      ? [rigView(start.sprite.image, recipe, 192)]
      : [],
  ]);
}
