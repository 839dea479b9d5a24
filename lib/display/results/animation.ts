import { sum } from "../../base/numbers.ts";
import { count } from "../../base/phrases.ts";
import type { Animation } from "../../chain/results.ts";
import { SOURCES } from "../../steps/motion/mod.ts";
import { captioned, column, row, strip, swatches, text, type View } from "../view.ts";
import { flickerView, onionView, player } from "./footage.ts";
import { LARGE, noteLines } from "./parts.ts";
import { reasonLines, verdictLine } from "./score.ts";

/** The animation playing beside its onion skin and flicker map; its verdict, palette and frames. */
export function animationView(animation: Animation): View {
  const { frames, durations, loop, palette, score, selection: { clip, redrawn } } = animation;
  const { width, height } = frames[0], seconds = +(sum(durations) / 1000).toFixed(2);
  const title = `${count(frames.length, "frame")} of ${width}×${height}, ` +
    `${loop ? "looping in" : "playing once in"} ${seconds} s`;
  return column([
    row([
      player(animation, LARGE),
      onionView(animation, LARGE),
      flickerView(animation, LARGE),
    ], 12),
    column([
      text(title, "title"),
      verdictLine(score),
      ...reasonLines(score),
      text(
        `Motion from ${SOURCES[clip.source].label}, ${
          redrawn ? "redrawn by Krea" : "not redrawn"
        }.`,
      ),
      ...noteLines(animation.notes),
    ], 2),
    strip(frames, Math.max(width, height) > 48 ? 144 : 108),
    captioned(swatches(palette), `One palette for every frame: ${count(palette.length, "colour")}`),
  ]);
}
