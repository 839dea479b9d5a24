import { join } from "node:path";
import { z } from "zod";
import type { Say } from "../../base/files/output.ts";
import { inTurn } from "../../base/files/write.ts";
import { range } from "../../base/numbers.ts";
import { count } from "../../base/phrases.ts";
import { checkRunFolder } from "../../output/run_folder.ts";
import { saveRun } from "../../output/save.ts";
import { recipeText } from "../../recipe/recipe.ts";
import type { Recipe } from "../../recipe/schema.ts";
import { SOURCES } from "../../steps/motion/mod.ts";
import type { Score } from "../../steps/verdict/score.ts";
import { checkReport, type Report, type ReportFiles, saveReport } from "../report.ts";
import type { Sweep, SweepCell } from "./sweep.ts";

/** What `sweep.json` holds. */
export interface SweepRecord {
  readonly version: 1;
  readonly cells: readonly (
    & Pick<SweepCell, "rank" | "label" | "values">
    & Pick<Score, "score" | "verdict" | "reasons">
    & { readonly recipe: string }
  )[];
  readonly failed: Sweep["failed"];
}

const recipeName = (rank: number): string => `recipes/${String(rank).padStart(2, "0")}.json`;

const Cells = z.object({ cells: z.array(z.object({ recipe: z.string() })) });

function filesOf(cells: number): ReportFiles {
  return {
    command: "sweep",
    page: "report.html",
    record: "sweep.json",
    others: range(1, cells + 1).map(recipeName),
    shape: Cells,
    listed: (record) => Cells.parse(record).cells.map(({ recipe }) => recipe),
  };
}

/** The cells of a sweep, best first. */
export function sweepReport({ cells, failed }: Sweep, saved = false): Report {
  const sources = new Set(cells.map((cell) => SOURCES[cell.animation.selection.clip.source].label));
  const ranked = cells.map(({ rank, label, animation }) => ({
    label: saved ? `#${rank}` : `cells[${rank - 1}]`,
    facts: [label],
    outcome: { ...animation, status: "done" as const },
    link: saved ? recipeName(rank) : undefined,
  }));
  const failures = failed.map(({ label, error }) => ({
    label,
    outcome: { status: "failed" as const, error },
  }));
  return {
    kind: "report",
    title: `${count(cells.length, "animation")}, best first. Motion: ${[...sources].join(", ")}`,
    sections: [{ cards: [...ranked, ...failures] }],
  };
}

/** Refuses a folder that a sweep of this many cells could not be saved to. */
export async function checkSweepFolder(
  folder: string,
  cells: number,
  base?: Recipe,
): Promise<void> {
  await checkReport(folder, filesOf(cells));
  await checkRunFolder(join(folder, "best"), base && { recipe: base });
}

/** Writes the report, the ranking, each cell's recipe, and the whole result of the best cell. */
export async function saveSweep(sweep: Sweep, folder: string, say?: Say): Promise<SweepRecord> {
  const cells = sweep.cells.map(({ rank, label, values, animation }) => {
    const { score, verdict, reasons } = animation.score;
    return { rank, label, values, score, verdict, reasons, recipe: recipeName(rank) };
  });
  const record = { version: 1, cells, failed: sweep.failed } as const;
  const report = sweepReport(sweep, true);
  const others = Object.fromEntries(
    sweep.cells.map((
      cell,
    ) => [recipeName(cell.rank), recipeText(cell.recipe, join(folder, "recipes"))]),
  );
  // One turn covers both writes, so that the best run is always the report's own.
  await inTurn(folder, async () => {
    await checkSweepFolder(folder, cells.length);
    await saveRun(sweep.best.animation, join(folder, "best"), { say });
    await saveReport(folder, filesOf(cells.length), { report, record, others }, say);
  }, { lock: "sweep" });
  return record;
}
