import { z } from "zod";
import { mean, range, sum } from "../../base/numbers.ts";
import { count } from "../../base/phrases.ts";
import type { Say } from "../../base/progress.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import type { Need } from "../../recipe/needs.ts";
import type { Score } from "../../steps/verdict/score.ts";
import { NO_SERVER } from "../animate_if_able.ts";
import { type Card, type Report, type ReportFiles, saveReport, type Section } from "../report.ts";
import type { Approach } from "./catalogue.ts";
import type { Character } from "./character.ts";
import type { Attempt, Comparison, ComparisonRow } from "./compare.ts";
import { inputPicture, sheetLayout } from "./job.ts";

/** The files of a saved comparison. */
export const COMPARISON_FILES: ReportFiles = {
  command: "compare",
  page: "report.html",
  record: "comparison.json",
  others: ["comparison.md"],
  shape: z.array(z.object({ character: z.string(), status: z.string() })),
};

/** An approach states no timing, so all play at this pace. */
const FRAME_MS = 100;

/** What every table and report says of the catalogue. */
export const RECONSTRUCTION = "The 42 built-in approaches are our reconstruction: Daybun name " +
  "the families, but publish neither their list nor their measures.";

const NO_MODEL_RAN = "There is no server, so no model ran and no approach has a result.";

/** An outcome in a word or two. */
export function outcomeText(outcome: Attempt): string {
  return outcome.status === "done"
    ? `${outcome.score.score.toFixed(2)} ${outcome.score.verdict}`
    : outcome.status;
}

/** What is wrong with an outcome, or missing for it. */
function remarkOf(outcome: Attempt): string {
  if (outcome.status === "failed") return outcome.error;
  if (outcome.status === "not run") {
    return `needs ${outcome.needs.map(({ name }) => name).join(", ")}`;
  }
  // The advice after the colon names options of the chain, which an approach does not have.
  return outcome.score.reasons.map((reason) => reason.split(": ")[0]).join("; ");
}

/** All that is missing, each thing once. */
function allNeeds({ rows }: Comparison): Need[] {
  const needs = rows.flatMap(({ outcomes }) => outcomes).flatMap((one) =>
    "needs" in one ? one.needs : []
  );
  return [...new Map(needs.map((need) => [need.name, need])).values()];
}

/** One record for each approach and character, without pixels. */
export function tableOf({ rows, characters }: Comparison): object[] {
  return rows.flatMap(({ outcomes, ...row }) =>
    outcomes.map((outcome, i) => {
      const named = { ...row, character: characters[i].name };
      if (outcome.status !== "done") return { ...named, ...outcome };
      const { score, verdict, reasons, measures } = outcome.score;
      return { ...named, status: outcome.status, score, verdict, reasons, measures };
    })
  );
}

/** The comparison as a Markdown page. */
export function markdownOf(comparison: Comparison): string {
  const plain = (text: string): string =>
    text.replace(/\s+/g, " ").replace(/[\\|<>*`[\]&]/g, "\\$&");
  const head = [
    "Approach",
    "What it does",
    ...comparison.characters.map(({ name }) => name),
    "Remarks",
  ];
  const body = comparison.rows.map(({ id, title, outcomes }) => [
    id,
    title,
    ...outcomes.map(outcomeText),
    [...new Set(outcomes.map(remarkOf))].filter(Boolean).join(" / "),
  ]);
  const table = [head, head.map(() => "---"), ...body].map((cells) =>
    `| ${cells.map(plain).join(" | ")} |`
  );
  const needs = allNeeds(comparison).map(({ name, fix }) => `- ${plain(name)}: ${plain(fix)}`);
  return [
    "# Comparison",
    "",
    RECONSTRUCTION,
    "",
    ...table,
    ...needs.length ? ["", "## Missing", "", ...needs] : [],
    "",
  ].join("\n");
}

/** The ranking of what ran, a card for each of its attempts, and then what did not run and why. */
export function comparisonReport(comparison: Comparison): Report {
  const { characters, approaches, rows } = comparison;
  const isIdle = ({ outcomes }: ComparisonRow): boolean =>
    outcomes.every(({ status }) => status === "not run");
  const ranked = rows.filter((row) => !isIdle(row)).sort((a, b) =>
    totalOf(b) - totalOf(a) || scoresOf(b).length - scoresOf(a).length
  );
  const idle = rows.filter(isIdle);
  const sections: Section[] = [
    ...ranked.length
      ? [rankingOf(ranked, characters), ...characters.map((one, i) => cardsOf(ranked, one, i))]
      : [],
    ...idle.length ? [familiesOf(idle)] : [],
  ];
  const needs = allNeeds(comparison);
  // Without a server, nobody knows which of the files are there.
  const title = needs.includes(NO_SERVER)
    ? "What these need, which you may have already"
    : "Missing on the server";
  const remarks = needs.includes(NO_SERVER)
    ? [
      needs.map(({ name }) => name).join(", "),
      "The compare command's comparison.md says where to get each.",
    ]
    : needs.map(({ name, fix }) => `${name}: ${fix}`);
  return {
    kind: "report",
    title: `${approaches.length} ${approaches.length === 1 ? "approach" : "approaches"}`,
    remarks: [...needs.includes(NO_SERVER) ? [NO_MODEL_RAN] : [], RECONSTRUCTION],
    sections: [...sections, ...needs.length ? [{ title, cards: [], remarks }] : []],
  };
}

function scoresOf({ outcomes }: ComparisonRow): Score[] {
  return outcomes.flatMap((one) => one.status === "done" ? [one.score] : []);
}

/** What a row is ranked by. A character that it failed on adds nothing. */
function totalOf(row: ComparisonRow): number {
  return sum(scoresOf(row).map(({ score }) => score));
}

function rankingOf(ranked: readonly ComparisonRow[], characters: readonly Character[]): Section {
  const percent = (row: ComparisonRow, name: "motion" | "flicker", digits: number): string => {
    const shares = scoresOf(row).map(({ measures }) => measures[name]);
    return shares.length ? `${(100 * mean(shares)).toFixed(digits)}%` : "";
  };
  const rows = ranked.map((row, i) => [
    `${i + 1}`,
    row.id,
    ...row.outcomes.map((one) =>
      one.status === "done"
        ? { text: one.score.score.toFixed(2), verdict: one.score.verdict }
        : one.status
    ),
    percent(row, "motion", 0),
    percent(row, "flicker", 1),
  ]);
  const points = ranked.flatMap((row) =>
    scoresOf(row).map(({ measures }) => ({
      series: row.family,
      x: 100 * measures.flicker,
      y: 100 * measures.motion,
    }))
  );
  const axes = { x: "Flicker, % of pixels", y: "Motion, % of the subject" };
  return {
    title: "Best first",
    table: {
      head: ["#", "Approach", ...characters.map(({ name }) => name), "Motion", "Flicker"],
      rows,
    },
    scatter: points.length ? { axes, points } : undefined,
    cards: [],
    remarks: [
      "A point is one attempt at one character; the upper left moves most and flickers least. " +
      "The table has each character's score, from 0 to 1, and the means of motion and flicker.",
    ],
  };
}

function cardsOf(
  ranked: readonly ComparisonRow[],
  { name, mode }: Character,
  index: number,
): Section {
  const cards = ranked.map(({ id, title, outcomes }): Card => {
    const outcome = outcomes[index], card = { label: id, facts: [title] };
    if (outcome.status === "failed") return { ...card, outcome };
    if (outcome.status === "not run") {
      return { ...card, outcome: { ...outcome, needs: outcome.needs.map(({ name }) => name) } };
    }
    const score = { ...outcome.score, reasons: [remarkOf(outcome)].filter(Boolean) };
    const durations = outcome.frames.map(() => FRAME_MS);
    return { ...card, outcome: { ...outcome, score, durations, loop: mode === "loop" } };
  });
  return { title: name, cards, compact: true };
}

function familiesOf(idle: readonly ComparisonRow[]): Section {
  const rows = [...Map.groupBy(idle, ({ family }) => family)].map(([family, members]) => [
    family,
    `${members.length}`,
    members.map(({ id }) => id).join(", "),
  ]);
  return {
    title: `${idle.length} not run`,
    table: { head: ["Family", "", "Approaches"], rows },
    cards: [],
  };
}

/** The jobs that an approach sends for one character, and their size. */
export function costOf(approach: Approach, character: Character): string {
  const { width, height, boxes } = sheetLayout(approach, character);
  return `${count(character.poses.length / boxes.length, "job")} of ${width}×${height}`;
}

/** The pictures that an approach is given, by name, at a size for the screen. */
export function inputsOf({ feed, cut }: Approach, character: Character): Record<string, Bitmap[]> {
  const sheet = { cut, cell: cut === "frame" ? 3 : 1 };
  return Object.fromEntries(
    Object.values(feed).map((name) => {
      const moves = cut === "frame" && name !== "sprite" && name !== "previous";
      const frames = range(0, moves ? character.poses.length : 1);
      return [name, frames.map((i) => inputPicture(name, sheet, character, i))];
    }),
  );
}

/** Writes the page, the record and the table in Markdown. */
export async function saveComparison(
  comparison: Comparison,
  folder: string,
  say?: Say,
): Promise<void> {
  await saveReport(folder, COMPARISON_FILES, {
    report: comparisonReport(comparison),
    record: tableOf(comparison),
    others: { "comparison.md": markdownOf(comparison) },
  }, say);
}
