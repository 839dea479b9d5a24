import { join } from "node:path";
import { z } from "zod";
import type { Say } from "../../base/files/output.ts";
import { checkReport, type Report, writeReport } from "../../base/files/report.ts";
import { inTurn, jsonText } from "../../base/files/write.ts";
import { range } from "../../base/numbers.ts";
import { reportHtml } from "../../display/report.ts";
import { sweepView } from "../../display/results/sweep.ts";
import { checkRunFolder } from "../../output/run_folder.ts";
import { saveRun } from "../../output/save.ts";
import { recipeText } from "../../recipe/recipe.ts";
import type { Recipe } from "../../recipe/schema.ts";
import type { Sweep } from "./sweep.ts";

/** What `sweep.json` holds. */
export interface SweepRecord {
  readonly version: 1;
  readonly cells: readonly {
    rank: number;
    label: string;
    values: object;
    score: number;
    verdict: string;
    reasons: readonly string[];
    recipe: string;
  }[];
  readonly failed: Sweep["failed"];
}

const recipeName = (rank: number): string => `recipes/${String(rank).padStart(2, "0")}.json`;

const Cells = z.object({ cells: z.array(z.object({ recipe: z.string() })) });

function reportOf(count: number): Report {
  return {
    command: "sweep",
    record: "sweep.json",
    pages: ["report.html", ...range(1, count + 1).map(recipeName)],
    shape: Cells,
    listed: (record) => ["report.html", ...Cells.parse(record).cells.map(({ recipe }) => recipe)],
  };
}

/** Refuses a folder that a sweep of `count` cells could not be saved to. */
export async function checkSweepFolder(
  folder: string,
  count: number,
  base?: Recipe,
): Promise<void> {
  await checkReport(folder, reportOf(count));
  await checkRunFolder(join(folder, "best"), base && { recipe: base });
}

/** Writes the report, the ranking, each cell's recipe, and the whole result of the best cell. */
export async function saveSweep(sweep: Sweep, folder: string, say?: Say): Promise<SweepRecord> {
  const cells = sweep.cells.map(({ rank, label, values, animation }) => {
    const { score, verdict, reasons } = animation.score;
    return { rank, label, values, score, verdict, reasons, recipe: recipeName(rank) };
  });
  const record = { version: 1, cells, failed: sweep.failed } as const;
  const files = {
    "report.html": await reportHtml(sweepView(sweep), "spritereel sweep"),
    "sweep.json": jsonText(record),
    ...Object.fromEntries(
      sweep.cells.map((
        { rank, recipe },
      ) => [recipeName(rank), recipeText(recipe, join(folder, "recipes"))]),
    ),
  };
  // One turn covers both writes, so that the best run is always the report's own.
  await inTurn(folder, async () => {
    await checkSweepFolder(folder, cells.length);
    await saveRun(sweep.best.animation, join(folder, "best"), { say });
    await writeReport(folder, reportOf(cells.length), files, say);
  }, { lock: "sweep" });
  return record;
}
