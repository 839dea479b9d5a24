import { basename, dirname } from "node:path";
import { type Command, Option } from "commander";
import { isRunFolder, openAnimation } from "../apps/open_animation.ts";
import { readSprite } from "../steps/sprite/read_sprite.ts";
import { scoreOptionsOf } from "../steps/verdict/mod.ts";
import type { Place } from "../steps/verdict/places.ts";
import { scoreFrames } from "../steps/verdict/score.ts";
import { setAction } from "./context.ts";
import { userPath } from "./environment.ts";

interface Flags {
  mode?: "loop" | "once";
  sprite?: string;
  tag?: string;
  sheetCell?: string;
}

export function addScore(program: Command): void {
  const command = program.command("score")
    .description("Measure an animation, and say what is wrong with it and what to try")
    .argument("<frames>", "The folder of a run, or a drawn animation as `import` takes it")
    .addOption(
      new Option(
        "--mode <mode>",
        "How the frames play (default: the run's or the file's, else loop)",
      )
        .choices(["loop", "once"]),
    )
    .option("--sprite <file>", "The sprite that they should show (default: the run's)")
    .option("--tag <name>", "Take only this tag of an Aseprite file")
    .option("--sheet-cell <WxH>", "The size of a frame in a strip or grid");
  setAction(
    command,
    async (context, input: string, flags: Flags) => {
      const drawn = { tag: flags.tag, sheet_cell: flags.sheetCell };
      const { frames, loop, stored, provenance, recipe } = await openAnimation(
        await withItsRun(userPath(input)),
        drawn,
        context,
      );
      const sprite = flags.sprite && await readSprite(userPath(flags.sprite));
      const judged = scoreFrames(frames, {
        ...stored && scoreOptionsOf(provenance, recipe),
        ...sprite && { sprite: sprite.image, palette: sprite.palette },
        mode: flags.mode ?? (loop ? "loop" : "once"),
      });
      const { kind: _, ...score } = judged, { places = [] } = judged;
      if (!stored && !flags.mode && loop && score.verdict !== "good") {
        context.say("The frames were scored as a loop. If they play once, give --mode once.");
      }
      const measures = Object.entries(score.measures)
        .map(([name, value]) => `${name.padEnd(12)}${value?.toFixed(3) ?? "-"}`);
      const reasons = score.reasons.map((reason, i) => `${reason} (${framesIn(places[i])})`);
      const verdict = [`Verdict: ${score.verdict} (${score.score.toFixed(2)})`, ...reasons];
      context.result([verdict.join("\n  "), "", ...measures].join("\n"), { ...score, places });
    },
  );
}

function framesIn({ frames }: Place): string {
  return `${frames.length > 1 ? "frames" : "frame"} ${frames.toSorted((a, b) => a - b).join(", ")}`;
}

/** A run's frames/ stands for the run, which knows their sprite and palette. */
async function withItsRun(path: string): Promise<string> {
  return basename(path) === "frames" && await isRunFolder(dirname(path)) ? dirname(path) : path;
}
