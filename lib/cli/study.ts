import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { z } from "zod";
import type { Study } from "../apps/study/study.ts";
import { checkReport, type Report, writeReport } from "../base/files/report.ts";
import { jsonText } from "../base/files/write.ts";
import { parseRecipe, readRecipe, resolvePaths } from "../recipe/recipe.ts";
import { type RecipeInput, recipeSchema } from "../recipe/schema.ts";
import { type Context, withContext } from "./context.ts";
import { userFolder, userPath } from "./environment.ts";
import { addFlags } from "./flags.ts";

const EXAMPLE = "../../recipes/knight-run.json";

const REPORT: Report = {
  command: "study",
  record: "studies.json",
  pages: ["report.html"],
  shape: z.array(z.object({ id: z.string(), results: z.array(z.unknown()) })),
};

interface Flags {
  list?: boolean;
  out: string;
  recipe?: string;
  wear?: Study["wear"];
}

/** Adds the `study` command. Its modules load when it runs. */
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
      const { findStudy, listStudies } = await import("../apps/study/catalogue.ts");
      const designs = ids.length ? ids.map(findStudy) : listStudies();
      if (flags.list) {
        const lines = designs.map(({ id, title, simulated }) =>
          `${id.padEnd(12)}${title}${simulated ? " (also runs without a server)" : ""}`
        );
        return context.result(lines.join("\n"), designs);
      }
      const given: RecipeInput = resolvePaths(typed(), userFolder());
      const options = { ...await optionsFrom(given, flags.recipe), wear: flags.wear };
      await checkReport(userPath(flags.out), REPORT);
      const { runStudies } = await import("../apps/study/study.ts");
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
  const { studyData, studyText } = await import("../apps/study/result.ts");
  const { studyView } = await import("../display/results/study.ts");
  const { reportHtml } = await import("../display/report.ts");
  const { column } = await import("../display/view.ts");
  const data = studies.map(studyData);
  await writeReport(userPath(out), REPORT, {
    "report.html": await reportHtml(column(studies.map(studyView), 40), "spritereel studies"),
    "studies.json": jsonText(data),
  }, context.say);
  context.result(
    [...studies.map(studyText), `Open ${join(out, "report.html")}`].join("\n\n"),
    data,
  );
  const failed = studies.some(({ results }) => results.some(({ status }) => status === "failed"));
  if (failed) Deno.exitCode = 1;
}
