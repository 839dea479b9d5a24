import { type Command, Option } from "commander";
import { readScorable } from "../apps/read_scorable.ts";
import { readSprite } from "../steps/sprite/read_sprite.ts";
import { scoreFrames } from "../steps/verdict/score.ts";
import { setAction } from "./context.ts";
import { userPath } from "./environment.ts";

export function addScore(program: Command): void {
  const command = program.command("score")
    .description("Measure an animation, and say what is wrong with it and what to try")
    .argument("<frames>", "A folder of numbered frames, the folder of a run, or a GIF")
    .addOption(
      new Option(
        "--mode <mode>",
        "How the frames play (default: the run's or the file's, else loop)",
      )
        .choices(["loop", "once"]),
    )
    .option("--sprite <file>", "The sprite that they should show (default: the run's)");
  setAction(
    command,
    async (context, input: string, flags: { mode?: "loop" | "once"; sprite?: string }) => {
      const { frames, known } = await readScorable(userPath(input), { signal: context.signal });
      const sprite = flags.sprite && await readSprite(userPath(flags.sprite));
      const { kind: _, ...score } = scoreFrames(frames, {
        ...known,
        ...sprite && { sprite: sprite.image, palette: sprite.palette },
        mode: flags.mode ?? known.mode ?? "loop",
      });
      const measures = Object.entries(score.measures)
        .map(([name, value]) => `${name.padEnd(12)}${value?.toFixed(3) ?? "-"}`);
      const verdict = [`Verdict: ${score.verdict} (${score.score.toFixed(2)})`, ...score.reasons];
      context.result([verdict.join("\n  "), "", ...measures].join("\n"), score);
    },
  );
}
