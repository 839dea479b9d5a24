import type { Need } from "../../chain/needs.ts";
import type { Comparison, Outcome } from "./compare.ts";

/** What every table and report says of the catalogue. */
export const RECONSTRUCTION = "The 42 built-in approaches are our reconstruction: Daybun name " +
  "the families, but publish neither their list nor their measures.";

/** An outcome in a word or two. */
export function outcomeText(outcome: Outcome): string {
  return outcome.status === "done"
    ? `${outcome.score.score.toFixed(2)} ${outcome.score.verdict}`
    : outcome.status;
}

/** What is wrong with an outcome, or missing for it. */
export function remarkOf(outcome: Outcome): string {
  if (outcome.status === "failed") return outcome.error;
  if (outcome.status === "not run") {
    return `needs ${outcome.needs.map(({ name }) => name).join(", ")}`;
  }
  // The advice after the colon names options of the chain, which an approach does not have.
  return outcome.score.reasons.map((reason) => reason.split(": ")[0]).join("; ");
}

/** All that is missing, each thing once. */
export function allNeeds({ rows }: Comparison): Need[] {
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
