import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { checkReport, saveReport } from "../apps/report.ts";
import { findStudy, listStudies } from "../apps/study/catalogue.ts";
import {
  type Study,
  STUDY_FILES,
  studyData,
  studyReport,
  studyText,
} from "../apps/study/result.ts";
import { runStudies } from "../apps/study/study.ts";
import { parseRecipe, readRecipe } from "../recipe/recipe.ts";
import type { RecipeInput } from "../recipe/schema.ts";
import { setAction } from "./context.ts";
import { userPath } from "./environment.ts";
import { addOverrides } from "./recipe_flags.ts";

const EXAMPLE = "../../recipes/knight-run.json";

interface Flags {
  list?: boolean;
  out: string;
  recipe?: string;
  wear?: Study["wear"];
}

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
  const typed = addOverrides(command, ["version", "video", "motion"]);
  setAction(command, async (context, ids: string[], flags: Flags) => {
    const designs = ids.length ? ids.map(findStudy) : listStudies();
    if (flags.list) {
      const lines = designs.map(({ id, title, simulated }) =>
        `${id.padEnd(12)}${title}${simulated ? " (also runs without a server)" : ""}`
      );
      return context.result(lines.join("\n"), designs);
    }
    const options = { ...await optionsFrom(typed(), flags.recipe), wear: flags.wear };
    const folder = userPath(flags.out);
    await checkReport(folder, STUDY_FILES);
    const studies = await runStudies(designs.map(({ id }) => id), options, context);
    const record = studies.map(studyData);
    await saveReport(folder, STUDY_FILES, { report: studyReport(studies), record }, context.say);
    const texts = [...studies.map(studyText), `Open ${join(flags.out, "report.html")}`];
    const ok = studies.every(({ results }) => results.every(({ status }) => status !== "failed"));
    context.result(texts.join("\n\n"), record, ok);
  });
}

/** The flags over a recipe file. Another sprite does not inherit the example knight's options. */
async function optionsFrom(given: RecipeInput, file?: string): Promise<RecipeInput> {
  if (file) return parseRecipe(await readRecipe(userPath(file)), given);
  if (given.sprite) return given;
  return parseRecipe(await readRecipe(fileURLToPath(import.meta.resolve(EXAMPLE))), given);
}
