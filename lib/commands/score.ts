import { basename, dirname } from "node:path";
import { openAnimation } from "../apps/open_animation.ts";
import { choice } from "../base/options/fields.ts";
import { isRunFolder } from "../document/open_run.ts";
import { readSprite } from "../steps/sprite/read_sprite.ts";
import { scoreOptionsOf } from "../steps/verdict/mod.ts";
import type { Place } from "../steps/verdict/places.ts";
import { scoreFrames } from "../steps/verdict/score.ts";
import { command, literal, optional } from "./command.ts";

/** How to read an animation that is a drawn file, and not a run. */
export const DRAWN = {
  tag: optional("name", "Take only this tag of an Aseprite file or a packed sheet"),
  sheet_cell: optional("WxH", "The size of a frame in a strip or grid"),
};

export const scoreCommand = command({
  description: "Measure an animation, and say what is wrong with it and what to try",
  args: {
    frames: literal("path", "The folder of a run, or a drawn animation as `import` takes it"),
    mode: choice("loop", "once").optional()
      .meta({ description: "How the frames play", auto: "the run's or the file's, else loop" }),
    sprite: optional("file", "The sprite that they should show", "the run's"),
    ...DRAWN,
  },
  positional: ["frames"],
  paths: { frames: "clip", sprite: "read" },
  plan: ({ frames: path, mode, tag, sheet_cell, ...args }, context) => async () => {
    // A run's frames/ stands for the run, which knows their sprite and palette.
    const isInRun = basename(path) === "frames" && await isRunFolder(dirname(path));
    const source = isInRun ? await context.paths.locate(dirname(path), "clip") : path;
    const run = await openAnimation(source, { tag, sheet_cell }, context);
    const { frames, loop, stored, provenance, recipe } = run;
    const sprite = args.sprite && await readSprite(args.sprite);
    const { kind: _, places = [], ...score } = scoreFrames(frames, {
      ...stored && scoreOptionsOf(provenance, recipe),
      ...sprite && { sprite: sprite.image, palette: sprite.palette },
      mode: mode ?? (loop ? "loop" : "once"),
    });
    if (!stored && !mode && loop && score.verdict !== "good") {
      context.say("The frames were scored as a loop. If they play once, give --mode once.");
    }
    const measures = Object.entries(score.measures)
      .map(([name, value]) => `${name.padEnd(12)}${value?.toFixed(3) ?? "-"}`);
    const reasons = score.reasons.map((reason, i) => `${reason} (${framesIn(places[i])})`);
    const verdict = [`Verdict: ${score.verdict} (${score.score.toFixed(2)})`, ...reasons];
    const text = [verdict.join("\n  "), "", ...measures].join("\n");
    return { text, data: { ...score, places }, runs: [run] };
  },
});

function framesIn({ frames }: Place): string {
  return `${frames.length > 1 ? "frames" : "frame"} ${frames.toSorted((a, b) => a - b).join(", ")}`;
}
