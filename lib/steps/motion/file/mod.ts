import { names, text, truth } from "../../../base/options/fields.ts";
import { spriteStep } from "../../sprite/mod.ts";
import { only } from "../../step.ts";
import type { Source } from "../source.ts";

const own = {
  video: text().optional().meta({
    path: true,
    value: "path",
    description:
      "Take the motion from a GIF, WebP, mp4, webm, Aseprite file, folder of frames or run",
  }),
  as_drawn: truth().optional()
    .describe("The video is finished pixel art: keep its every pixel, frame and duration"),
  tag: text().optional().meta({
    value: "name",
    description: "Take one tag of an Aseprite file or a packed sheet, played in its direction",
    auto: "all frames",
  }),
  layers: names().optional().meta({
    value: "a,b|-c",
    description: "Take these layers or groups of an Aseprite file, or all but those after a -",
    auto: "the visible ones",
  }),
};
const reads = only(spriteStep.options, "sheet_cell");

/** Motion from a GIF, an animated WebP or PNG, a movie, an Aseprite file or a folder of frames. */
export const file: Source<typeof own, typeof reads> = {
  label: "a video file",
  kind: "recorded",
  redraw: false,
  chosenBy: "video",
  options: own,
  reads,
  async make({ sprite }, options, call) {
    const { readMotion } = await import("./drawn.ts");
    return { ...await readMotion(options.video!, options, call), sprite };
  },
};
