import { join, relative, sep } from "node:path";
import { z } from "zod";
import { digest } from "../../base/digest.ts";
import { readLedger, readRecord, staysInside } from "../../base/files/ledger.ts";
import { readBytes } from "../../base/files/read.ts";
import { type Files, inTurn, jsonText, writeFiles } from "../../base/files/write.ts";
import { range } from "../../base/numbers.ts";
import { count } from "../../base/phrases.ts";
import type { Say } from "../../base/progress.ts";
import { checkRunFolder } from "../../document/save.ts";
import { mapPaths, readRecipe, recipeText, resolvePaths } from "../../recipe/recipe.ts";
import type { Recipe } from "../../recipe/schema.ts";
import { SOURCES, spriteOf } from "../../steps/motion/mod.ts";
import { encodeSprite } from "../../steps/sprite/sprite.ts";
import type { Score } from "../../steps/verdict/score.ts";
import { checkReport, type Report, type ReportFiles, saveReport } from "../report.ts";
import { namesIn } from "../setup/folder.ts";
import { cellFolder, keepCorrections } from "./cells.ts";
import type { Sweep, SweepCell } from "./sweep.ts";

/** What `sweep.json` holds. */
export interface SweepRecord {
  readonly version: 1;
  readonly cells: readonly (
    & Pick<SweepCell, "rank" | "label" | "values">
    & Pick<Score, "score" | "verdict" | "reasons">
    & {
      readonly recipe: string;
      /** Where its run is, or will be, whenever it is not the best. */
      readonly folder: string;
    }
  )[];
  readonly failed: Sweep["failed"];
}

const PAGE = "report.html";
export const RECORD = "sweep.json";
/** Where earlier sweeps go, each in a numbered folder. */
const TAKES = ".spritereel-takes";
const recipeName = (rank: number): string => `recipes/${String(rank).padStart(2, "0")}.json`;

const Cells = z.object({ cells: z.array(z.object({ recipe: z.string() })) });

function filesOf(cells: number): ReportFiles {
  return {
    command: "sweep",
    page: PAGE,
    record: RECORD,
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
    folder: saved && rank === 1 ? "best/" : undefined,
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
    const paths = { recipe: recipeName(rank), folder: cellFolder(animation.recipe, values) };
    return { rank, label, values, score, verdict, reasons, ...paths };
  });
  const record = { version: 1, cells, failed: sweep.failed } as const;
  const report = sweepReport(sweep, true);
  const others: Files = {};
  for (const cell of sweep.cells) {
    const recipe = await withOwnInputs(cell, others);
    others[recipeName(cell.rank)] = recipeText(
      resolvePaths(recipe, folder),
      join(folder, "recipes"),
    );
  }
  // One turn covers every write, so that the best run is always the report's own.
  await inTurn(folder, async () => {
    await checkSweepFolder(folder, cells.length);
    await keepEarlierSweep(folder, { ...others, [RECORD]: jsonText(record) }, say);
    await keepCorrections(sweep, folder, await readRecord(folder, RECORD), say);
    await saveReport(folder, filesOf(cells.length), { report, record, others }, say);
  }, { lock: "sweep" });
  return record;
}

/** A cell's recipe that names copies of its sprite and workflows, which are added to `files`. */
async function withOwnInputs({ recipe, animation }: SweepCell, files: Files): Promise<Recipe> {
  const copy = (content: Uint8Array, ending: string): string => {
    const name = `inputs/${digest(content).slice(0, 8)}.${ending}`;
    files[name] = content;
    return name;
  };
  const own = resolvePaths(recipe, ".");
  const sprite = spriteOf(animation.selection.clip);
  if (sprite) own.sprite = copy(await encodeSprite(sprite.image), "png");
  for (const key of ["wan_workflow", "krea_workflow"] as const) {
    const path = recipe[key];
    if (path) own[key] = copy(await readBytes(path, "workflow"), "json");
  }
  return own;
}

/** Copies the report, recipes and inputs in a folder to its next take, unless `next` is the same. */
async function keepEarlierSweep(folder: string, next: Files, say?: Say): Promise<void> {
  const listed = Cells.safeParse(await readRecord(folder, RECORD)).data?.cells;
  if (!listed) return;
  const inputs = [...(await readLedger(folder)).keys()].filter((name) =>
    name.startsWith("inputs/")
  );
  const files: Files = {};
  for (const name of [RECORD, PAGE, ...listed.map(({ recipe }) => recipe), ...inputs]) {
    const bytes = staysInside(name) &&
      await Deno.readFile(join(folder, name)).catch(() => undefined);
    if (bytes) files[name] = bytes;
  }
  const isSame = (name: string): boolean => digest(files[name] ?? "") === digest(next[name]);
  if (Object.keys(next).every(isSame)) return;
  const numbers = (await namesIn(join(folder, TAKES))).map(Number).filter(
    Number.isInteger,
  );
  const take = join(folder, TAKES, String(Math.max(0, ...numbers) + 1));
  // The recipes name a video, and those of release 0.1.0 a sprite too, outside the sweep's folder.
  for (const { recipe: name } of listed.filter(({ recipe }) => recipe in files)) {
    const recipe = await readRecipe(join(folder, name)).catch(() => undefined);
    if (!recipe) continue;
    const moved = mapPaths(recipe, (path) => {
      const inside = relative(folder, path).replaceAll(sep, "/");
      return inside in files ? join(take, inside) : path;
    });
    files[name] = recipeText(moved, join(take, "recipes"));
  }
  await writeFiles(take, files);
  say?.(`The earlier sweep is kept: ${join(take, PAGE)}`);
}
