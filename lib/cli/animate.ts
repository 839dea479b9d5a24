import { basename, dirname, extname, join } from "node:path";
import type { Command } from "commander";
import { count } from "../base/phrases.ts";
import { animate } from "../chain/animate.ts";
import { dryRun } from "../chain/jobs.ts";
import { metaOf } from "../output/meta.ts";
import { checkRunFolder } from "../output/run_folder.ts";
import { saveRun } from "../output/save.ts";
import { SOURCES } from "../steps/motion/mod.ts";
import { setAction } from "./context.ts";
import { userPath } from "./environment.ts";
import { addRecipeFlags, runOptionsFor } from "./recipe_flags.ts";

export function addAnimate(program: Command): void {
  const command = program.command("animate")
    .description("Animate a sprite from one sentence, or turn a video into pixel frames")
    .option("-o, --out <dir>", "Folder for the result (default: out/NAME)")
    .option("--dry-run", "Contact nothing; print the graphs in ComfyUI's API format");
  const recipeFrom = addRecipeFlags(command);
  setAction(
    command,
    async (context, input: string | undefined, flags: { out?: string; dryRun?: boolean }) => {
      const recipe = await recipeFrom(input, context);
      if (flags.dryRun) return context.json(await dryRun(recipe));
      const out = flags.out || join("out", nameOf(input ?? recipe.video ?? ""));
      const origin = { recipe, path: input && userPath(input) };
      await checkRunFolder(userPath(out), origin);
      const animation = await animate(recipe, runOptionsFor([recipe], context));
      await saveRun(animation, userPath(out), { origin, say: context.say });
      animation.notes.forEach(context.say);
      const meta = metaOf(animation), { score, verdict, reasons } = animation.score;
      context.result(
        `${out}: ${count(meta.picked.length, "frame")} of ${meta.grid}×${meta.grid}, ` +
          `${count(meta.palette.length, "colour")}, motion from ${SOURCES[meta.motion].label}. ` +
          `Open ${join(out, "preview.gif")}\n` +
          [`Verdict: ${verdict} (${score.toFixed(2)})`, ...reasons].join("\n  "),
        { out: userPath(out), ...meta },
      );
    },
  );
}

/** Every run's recipe is called recipe.json, so one of that name goes by its folder's. */
function nameOf(source: string): string {
  const path = userPath(source), name = basename(path, extname(path));
  return name === "recipe" ? basename(dirname(path)) : name;
}
