import { join } from "node:path";
import { checkReport, saveReport } from "../apps/report.ts";
import { findStudy, listStudies } from "../apps/study/catalogue.ts";
import { STUDY_FILES, studyData, studyReport, studyText } from "../apps/study/result.ts";
import { runStudies } from "../apps/study/study.ts";
import { choice } from "../base/options/fields.ts";
import { parseRecipe, readRecipe } from "../recipe/recipe.ts";
import { recipeSchema } from "../recipe/schema.ts";
import { command, optional, preset, several, toggle, without } from "./command.ts";
import { exampleRecipe } from "./recipes.ts";

export const studyCommand = command({
  description: "Run A/B studies of the chain's settings, and write a report",
  args: {
    ids: several("id", "The studies to run (default: all)"),
    list: toggle("List the studies and run nothing"),
    out: preset("dir", "Folder for the report", join("out", "studies")),
    recipe: optional("file", "The recipe that every arm starts from", "the running knight"),
    wear: choice("mild", "hard", "melted").default("hard").describe(
      "Harm done by the simulated video",
    ),
  },
  positional: ["ids"],
  recipe: without(recipeSchema.shape, [
    "version",
    "video",
    "motion",
    "sheet",
    "rows",
    "figures",
    "cuts",
    "sheet_row",
  ]),
  paths: { out: "written", recipe: "recipe" },
  async plan({ ids, list, out, recipe, wear, options }, context) {
    const designs = ids.length ? ids.map(findStudy) : listStudies();
    if (list) {
      const lines = designs.map(({ id, title, simulated }) =>
        `${id.padEnd(12)}${title}${simulated ? " (also runs without a server)" : ""}`
      );
      return { text: lines.join("\n"), data: designs };
    }
    // Another sprite does not inherit the example knight's options.
    const base = recipe ? await readRecipe(recipe) : !options.sprite && await exampleRecipe();
    const start = { ...base ? parseRecipe(base, options) : options, wear };
    await checkReport(out, STUDY_FILES);
    return async () => {
      const studies = await runStudies(designs.map(({ id }) => id), start, context);
      const record = studies.map(studyData), page = join(context.paths.shown(out), "report.html");
      await saveReport(out, STUDY_FILES, { report: studyReport(studies), record }, context.say);
      return {
        text: [...studies.map(studyText), `Open ${page}`].join("\n\n"),
        data: record,
        ok: studies.every(({ results }) => results.every(({ status }) => status !== "failed")),
      };
    };
  },
});
