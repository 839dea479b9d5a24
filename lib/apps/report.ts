// A sweep, a study, a comparison and a batch all end in a report: a page of cards, one an outcome,
// saved beside a JSON record.

import { join } from "node:path";
import type { z } from "zod";
import { readRecord } from "../base/files/ledger.ts";
import { checkOutput, type Output, writeOutput } from "../base/files/output.ts";
import { type Files, jsonText } from "../base/files/write.ts";
import { renderPage } from "../base/showable.ts";
import type { Say } from "../base/progress.ts";
import type { Outcome } from "../engine/outcome.ts";
import type { Bitmap } from "../image/bitmap.ts";
import type { Score } from "../steps/verdict/score.ts";

/** What a report shows. */
export interface Report {
  readonly kind: "report";
  readonly title: string;
  readonly remarks?: readonly string[];
  readonly sections: readonly Section[];
}

/** Cards that belong together, such as a character's. They share one zoom. */
export interface Section {
  readonly title?: string;
  /** Whether the cards are the actions of the character in `title`, which the reader can try. */
  readonly playable?: boolean;
  /** Stand above the cards, side by side where there is room. */
  readonly table?: Table;
  readonly scatter?: Scatter;
  readonly cards: readonly Card[];
  /** Whether the cards are small, for a section of dozens. Their reasons are then in the viewer. */
  readonly compact?: boolean;
  readonly remarks?: readonly string[];
}

/** Words in columns. A cell with a verdict is shown in its colour. */
export interface Table {
  readonly head: readonly string[];
  readonly rows: readonly (readonly (string | { text: string; verdict: Score["verdict"] })[])[];
}

/** One measure against another. Neither is negative. */
export interface Scatter {
  readonly axes: { readonly x: string; readonly y: string };
  readonly points: readonly { readonly series: string; readonly x: number; readonly y: number }[];
}

/** One run. */
export interface Card {
  readonly label: string;
  readonly outcome: Outcome<Shown, string>;
  /** Short lines under the label, such as its settings or its measurements. */
  readonly facts?: readonly string[];
  /** The pictures that a model was to be given, by name. Several frames play. */
  readonly inputs?: Readonly<Record<string, readonly Bitmap[]>>;
  /** The pictures that a model gave back, before any work of ours. */
  readonly outputs?: Card["inputs"];
  /** Its files, relative to the report's page. */
  readonly link?: string;
  /** Its run's folder, if `link` leads elsewhere. */
  readonly folder?: string;
}

/** What a card shows of a finished run. */
export interface Shown {
  readonly frames: readonly Bitmap[];
  readonly durations: readonly number[];
  readonly loop?: boolean;
  /** Pictures that are no animation, such as a character's views, have none. */
  readonly score?: Pick<Score, "score" | "verdict" | "reasons" | "places">;
}

/** The names of a report's files. */
export interface ReportFiles {
  readonly command: string;
  readonly page: string;
  readonly record: string;
  readonly others?: readonly string[];
  /** Tells our record from a user's file of that name, in a folder that has no ledger. */
  readonly shape: z.ZodType;
  /** The other files that an earlier record came with, if they are not always the same. */
  listed?(record: unknown): string[];
}

/** Refuses a folder that a report could not be written to, before any work is spent on it. */
export async function checkReport(folder: string, names: ReportFiles): Promise<void> {
  const { record, page, others = [] } = names;
  await checkOutput(folder, [record, page, ...others], await outputOf(folder, names));
}

/** Puts a report in the place of the same command's earlier one. Without `report`, its page stays. */
export async function saveReport(
  folder: string,
  names: ReportFiles,
  { report, record, others }: { report?: Report; record: unknown; others?: Files },
  say?: Say,
): Promise<void> {
  const files = {
    ...others,
    [names.page]: report
      ? await renderPage(report, `spritereel ${names.command}`)
      : await Deno.readFile(join(folder, names.page)),
    [names.record]: jsonText(record),
  };
  await writeOutput(folder, files, await outputOf(folder, names), say);
}

async function outputOf(folder: string, names: ReportFiles): Promise<Output> {
  const { command, record, page, others = [], shape } = names;
  const earlier = await readRecord(folder, record);
  const listed = shape.safeParse(earlier).success
    ? [record, page, ...names.listed?.(earlier) ?? others]
    : [];
  return {
    ownerOf: () => command,
    seal: record,
    exclusive: true,
    listed: new Map(listed.map((name) => [name, []])),
  };
}
