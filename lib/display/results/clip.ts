import { count } from "../../base/phrases.ts";
import type { Clip } from "../../chain/results.ts";
import { column, row, strip, text, type View } from "../view.ts";
import { player } from "./footage.ts";
import { noteLines, sample, SMALL, SOURCES } from "./parts.ts";
import { rigView } from "./rig.ts";

const MOST_IN_STRIP = 49;

/** The clip and as a strip with the numbers that `pick` takes. */
export function clipView(clip: Clip): View {
  const { previews, fps, width, height, source, start, recipe } = clip;
  const numbers = sample(previews.length, MOST_IN_STRIP);
  const action = source === "video" ? undefined : recipe?.action;
  return column([
    row([
      player(clip, 192),
      column([
        text(`Clip from ${SOURCES[source]}`, "title"),
        ...action ? [text(`“${action}”`)] : [],
        text(`${count(previews.length, "frame")} of ${width}×${height} at ${+fps.toFixed(1)} fps.`),
        ...noteLines(clip.notes),
      ], 4),
    ]),
    strip(numbers.map((i) => previews[i]), SMALL, { numbers }),
    ...source === "puppet" && start && recipe ? [rigView(start.sprite.image, recipe, 192)] : [],
  ]);
}
