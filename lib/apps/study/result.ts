import { z } from "zod";
import type { Outcome } from "../../engine/outcome.ts";
import type { Report, ReportFiles } from "../report.ts";
import type { WearOptions } from "../simulation/wear.ts";
import type { Design } from "./catalogue.ts";
import type { ArmOutput } from "./treatments.ts";

/** Where an arm's video came from. */
export type Source = "wan" | "simulated";

/** An arm that ran. */
export interface Measured extends ArmOutput {
  readonly colors: number;
  /** The share of pixels that equal the truth, which only a simulation knows. */
  readonly exact?: number;
}

/** How an arm ended. Only one that ran has numbers. */
export type ArmOutcome = Outcome<Measured, string>;

/** One arm on one source of video. */
export type ArmResult =
  & { readonly arm: string; readonly label: string; readonly source: Source }
  & ArmOutcome;

/** The arms of one study, run on the same sprite. */
export interface Study extends Pick<Design, "id" | "group" | "title" | "expectation"> {
  readonly kind: "study";
  /** How much harm the simulated video does. */
  readonly wear: WearOptions["level"];
  readonly results: readonly ArmResult[];
}

/** Smaller gaps in score, and in the share of exact pixels, are not called a difference. */
const LEAST_SCORE = 0.02;
const LEAST_EXACT = 0.01;

/** What was measured on one source, in words. Nothing, unless two arms ran. */
export function findingOf({ results }: Study, source: Source): string | undefined {
  const done = results.filter((r): r is ArmResult & Measured & { status: "done" } =>
    r.source === source && r.status === "done"
  );
  if (done.length < 2) return undefined;
  const lead = (name: string, least: number, value: (arm: Measured) => number): string => {
    const best = Math.max(...done.map(value));
    const ahead = done.filter((arm) => best - value(arm) < least);
    if (ahead.length === done.length) return `${name}: no clear difference.`;
    const labels = ahead.map(({ label }) => `"${label}"`).join(" and ");
    return `${name}: ${labels} ${ahead.length > 1 ? "lead" : "leads"}.`;
  };
  const score = lead("Score", LEAST_SCORE, (arm) => arm.score.score);
  return source === "wan"
    ? score
    : `${score} ${lead("Exact pixels", LEAST_EXACT, (arm) => arm.exact!)}`;
}

/** What a source is, in the words of every report. */
function sourceText({ wear }: Study, source: Source): string {
  return source === "wan"
    ? "On Wan's video"
    : `Simulated: the puppet's poses with ${wear} video wear, and no model`;
}

/** How an arm ended, in a few short phrases. */
function outcomeText(outcome: ArmOutcome): string[] {
  if (outcome.status === "not run") return [`not run, needs ${outcome.needs.join(", ")}`];
  if (outcome.status === "failed") return [`failed: ${outcome.error}`];
  const { score: { score, verdict, measures }, exact, colors, frames } = outcome;
  return [
    `score ${score.toFixed(2)} (${verdict})`,
    ...exact === undefined ? [] : [`${(100 * exact).toFixed(1)}% exact pixels`],
    `motion ${measures.motion.toFixed(2)}, smoothness ${measures.smoothness.toFixed(2)}`,
    `${frames.length} frames, ${colors} colours`,
  ];
}

/** A study's results by source, the simulated first. */
function bySource({ results }: Study): [Source, ArmResult[]][] {
  return [...Map.groupBy(results, ({ source }) => source)];
}

/** A study as lines for a terminal. */
export function studyText(study: Study): string {
  const sections = bySource(study).flatMap(([source, results]) => [
    `  ${sourceText(study, source)}`,
    ...results.map((result) => `    ${result.label}: ${outcomeText(result).join(", ")}`),
    ...[findingOf(study, source) ?? []].flat().map((finding) => `    ${finding}`),
  ]);
  return [`${study.id}: ${study.title}`, ...sections].join("\n");
}

/** A study as JSON, without its pixels. */
export function studyData({ kind: _, results, ...facts }: Study): object {
  const rows = results.map((result) => {
    if (result.status !== "done") return result;
    const { frames: _frames, durations: _durations, score: { kind: _kind, ...score }, ...rest } =
      result;
    return { ...rest, ...score };
  });
  return { ...facts, results: rows };
}

/** The files of saved studies. */
export const STUDY_FILES: ReportFiles = {
  command: "study",
  page: "report.html",
  record: "studies.json",
  shape: z.array(z.object({ id: z.string(), results: z.array(z.unknown()) })),
};

/** A section for each study on each source of video, with a card for each arm. */
export function studyReport(studies: readonly Study[]): Report {
  const lone = studies.length === 1;
  const sections = studies.flatMap((study) =>
    bySource(study).map(([source, results], i) => ({
      title: (lone ? "" : `${study.title}. `) + sourceText(study, source),
      cards: results.map((result) => ({
        label: result.label,
        outcome: result,
        facts: result.status === "done" ? outcomeText(result).slice(1) : [],
      })),
      remarks: [
        ...lone || i ? [] : [study.expectation],
        ...[findingOf(study, source) ?? []].flat(),
      ],
    }))
  );
  const [{ title, expectation }] = studies;
  return {
    kind: "report",
    sections,
    ...lone ? { title, remarks: [expectation] } : { title: "Studies" },
  };
}
