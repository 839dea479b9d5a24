import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { checkReport, saveReport } from "../apps/report.ts";
import { findStudy, listStudies } from "../apps/study/catalogue.ts";
import { STUDY_FILES, studyData, studyReport, studyText } from "../apps/study/result.ts";
import { runStudies, type Study } from "../apps/study/study.ts";
import { parseRecipe, readRecipe, resolvePaths } from "../recipe/recipe.ts";
import { type RecipeInput, recipeSchema } from "../recipe/schema.ts";
import { type Context, withContext } from "./context.ts";
import { userFolder, userPath } from "./environment.ts";
import { addFlags } from "./flags.ts";

const EXAMPLE = "../../recipes/knight-run.json";

interface Flags {
  list?: boolean;
  out: string;
  recipe?: string;
  wear?: Study["wear"];
}

/** Adds the `study` command. */
export function addStudy(program: Command): void {
  const command = program.command("study")
    .description("Run A/B studies of the chain's settings, and write a report")
    .argument("[ids...]", "The studies to run (default: all)")
    .option("--list", "List the studies and run nothing")
    .option("-o, --out <dir>", "Folder for the report", join("out", "studies"))
    .option(
      "--recipe <file>",
      "The recipe that every arm starts from (default: the running knight)",
    )
    .option("--wear <mild|hard|melted>", "Harm done by the simulated video (default: hard)");
  const typed = addFlags(command, recipeSchema, ["version", "video", "motion"]);
  command.action((ids: string[], flags: Flags) =>
    withContext(command, async (context) => {
      const designs = ids.length ? ids.map(findStudy) : listStudies();
      if (flags.list) {
        const lines = designs.map(({ id, title, simulated }) =>
          `${id.padEnd(12)}${title}${simulated ? " (also runs without a server)" : ""}`
        );
        return context.result(lines.join("\n"), designs);
      }
      const given: RecipeInput = resolvePaths(typed(), userFolder());
      const options = { ...await optionsFrom(given, flags.recipe), wear: flags.wear };
      await checkReport(userPath(flags.out), STUDY_FILES);
      await report(
        await runStudies(designs.map(({ id }) => id), options, context),
        flags.out,
        context,
      );
    })
  );
}

/** The flags over a recipe file. The example's words describe the knight, so they go with him. */
async function optionsFrom(given: RecipeInput, file?: string): Promise<RecipeInput> {
  if (file) return parseRecipe(await readRecipe(userPath(file)), given);
  if (given.sprite) return given;
  return parseRecipe(await readRecipe(fileURLToPath(import.meta.resolve(EXAMPLE))), given);
}

async function report(studies: Study[], out: string, context: Context): Promise<void> {
  const data = studies.map(studyData);
  await saveReport(
    userPath(out),
    STUDY_FILES,
    { report: studyReport(studies), record: data },
    context.say,
  );
  context.result(
    [...studies.map(studyText), `Open ${join(out, "report.html")}`].join("\n\n"),
    data,
  );
  const failed = studies.some(({ results }) => results.some(({ status }) => status === "failed"));
  if (failed) Deno.exitCode = 1;
}
