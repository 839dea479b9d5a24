import type { z } from "zod";
import { readRecord } from "./ledger.ts";
import { checkOutput, type Output, type Say, writeOutput } from "./output.ts";
import type { Files } from "./write.ts";

/** The files of a sweep, a study, a comparison or a batch: a JSON record, and pages beside it. */
export interface Report {
  readonly command: string;
  readonly record: string;
  readonly pages: readonly string[];
  /** Tells our record from a user's file of that name, in a folder that has no ledger. */
  readonly shape: z.ZodType;
  /** The pages that an earlier record came with, if they are not always the same. */
  listed?(record: unknown): string[];
}

/** Refuses a folder that a report could not be written to, before any work is spent on it. */
export async function checkReport(folder: string, report: Report): Promise<void> {
  await checkOutput(folder, [report.record, ...report.pages], await outputOf(folder, report));
}

/** Puts a report in the place of the same command's earlier one. */
export async function writeReport(
  folder: string,
  report: Report,
  files: Files,
  say?: Say,
): Promise<void> {
  await writeOutput(folder, files, await outputOf(folder, report), say);
}

async function outputOf(folder: string, report: Report): Promise<Output> {
  const { command, record, pages, shape } = report;
  const earlier = await readRecord(folder, record);
  const names = shape.safeParse(earlier).success
    ? [record, ...report.listed?.(earlier) ?? pages]
    : [];
  return {
    ownerOf: () => command,
    seal: record,
    exclusive: true,
    listed: new Map(names.map((name) => [name, []])),
  };
}
