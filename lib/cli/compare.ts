import { join } from "node:path";
import type { Command } from "commander";
import { z } from "zod";
import type { CompareOptions } from "../apps/compare/compare.ts";
import { markdownOf, outcomeText, RECONSTRUCTION, tableOf } from "../apps/compare/table.ts";
import { InputError } from "../base/errors.ts";
import { checkReport, type Report, writeReport } from "../base/files/report.ts";
import { exists, type Files, jsonText } from "../base/files/write.ts";
import { modelsOf } from "../chain/needs.ts";
import { isRecipeFile, readRecipe } from "../recipe/recipe.ts";
import type { Recipe } from "../recipe/schema.ts";
import { type Context, withContext } from "./context.ts";
import { userPath } from "./environment.ts";

interface Flags {
  out: string;
  list?: boolean;
  dryRun?: boolean;
  chain: boolean;
  approaches?: string[];
  character?: string[];
}

const REPORT: Report = {
  command: "compare",
  record: "comparison.json",
  pages: ["comparison.md", "report.html"],
  shape: z.array(z.object({ character: z.string(), status: z.string() })),
};

const collect = (path: string, paths: string[] = []): string[] => [...paths, userPath(path)];

/** Adds the `compare` command. */
export function addCompare(program: Command): void {
  const command = program.command("compare")
    .description("Compare 42 image-model approaches with the video chain")
    .argument("[names...]", "Ids or families (default: all)")
    .option("-o, --out <dir>", "Folder for the table and the report", join("out", "compare"))
    .option("--list", "Print the approaches")
    .option("--approaches <path>", "A file or folder with more approaches; repeatable", collect)
    .option(
      "--character <recipe>",
      "A recipe instead of the knight and the fox; repeatable",
      collect,
    )
    .option("--no-chain", "Leave out the video chain")
    .option("--dry-run", "Contact nothing; print each approach's first graph");
  command.action((only: string[], flags: Flags) =>
    withContext(command, async (context) => {
      const characters = flags.character &&
        await Promise.all(flags.character.map(readCharacter));
      const options = { only, characters, approaches: flags.approaches, chain: flags.chain };
      if (flags.list || flags.dryRun) await describe(options, flags, context);
      else await run(options, flags.out, context);
    })
  );
}

async function readCharacter(path: string): Promise<Recipe> {
  if (await isRecipeFile(path) || !await exists(path)) return await readRecipe(path);
  throw new InputError(
    `${path} is no recipe. --character takes one that names a sprite and an action.`,
  );
}

async function describe(options: CompareOptions, { list }: Flags, context: Context): Promise<void> {
  const { planComparison } = await import("../apps/compare/compare.ts");
  const { approaches, graphs } = await planComparison(options);
  if (!list) {
    const byId = Object.fromEntries(approaches.map(({ id }, i) => [id, graphs[i][0]]));
    return console.log(JSON.stringify(byId, null, 2));
  }
  const entries = approaches.map(({ id, family, title, cut, cell, feed, sources }, i) => ({
    id,
    family,
    title,
    cut,
    cell,
    feed,
    models: modelsOf(graphs[i][0], sources),
  }));
  context.result(
    `${aligned(entries.map(({ id, family, title }) => [id, family, title]))}\n\n${RECONSTRUCTION}`,
    entries,
  );
}

async function run(options: CompareOptions, out: string, context: Context): Promise<void> {
  const { compare, planComparison } = await import("../apps/compare/compare.ts");
  const { comparisonView } = await import("../display/results/comparison.ts");
  const { reportHtml } = await import("../display/report.ts");
  // A bad name leaves no folder behind, and a bad folder costs no GPU time.
  await planComparison(options);
  await checkReport(userPath(out), REPORT);
  const comparison = await compare(options, context), { rows, characters } = comparison;
  const table = tableOf(comparison);
  const files: Files = {
    "comparison.json": jsonText(table),
    "comparison.md": markdownOf(comparison),
    "report.html": await reportHtml(comparisonView(comparison), "Comparison"),
  };
  await writeReport(userPath(out), REPORT, files, context.say);
  const lines = rows.map(({ id, outcomes }) => [id, ...outcomes.map(outcomeText)]);
  context.result(
    `${aligned([["", ...characters.map(({ name }) => name)], ...lines])}\n\n` +
      `Open ${join(out, "report.html")} for the pictures, and for what any row still needs.`,
    table,
  );
  if (rows.some(({ outcomes }) => outcomes.some(({ status }) => status === "failed"))) {
    Deno.exitCode = 1;
  }
}

function aligned(rows: readonly string[][]): string {
  const widths = rows[0].map((_, i) => Math.max(...rows.map((cells) => cells[i].length)));
  return rows.map((cells) => cells.map((cell, i) => cell.padEnd(widths[i])).join("  ").trimEnd())
    .join("\n");
}
