import { count } from "../../base/phrases.ts";
import type { Meta } from "../../document/meta.ts";
import type { Failure } from "../../engine/outcome.ts";
import type { Run } from "../../engine/results.ts";
import { SOURCES } from "../../steps/motion/mod.ts";
import type { Card, Report } from "../report.ts";
import type { Item } from "./items.ts";

type Named = Omit<Item, "recipe">;

/** An item with a result: `made` by this run, or `kept` from an earlier one. */
export interface FinishedItem
  extends Named, Pick<Meta, "motion" | "score" | "verdict" | "reasons" | "notes"> {
  readonly status: "made" | "kept";
  readonly reel: Run;
}

/** An item that could not be made. */
export type FailedItem = Named & Failure;

/** A character's shared sheet and engine files. */
export interface CharacterExport {
  readonly character: string;
  readonly folder: string;
  readonly to: readonly string[];
  readonly error?: string;
}

/** How a batch ended. Folders are relative to the batch's own. */
export interface Batch {
  readonly kind: "batch";
  /** Whether no item and no export failed. */
  readonly ok: boolean;
  /** In the order of the manifest. */
  readonly items: readonly (FinishedItem | FailedItem)[];
  readonly exports: readonly CharacterExport[];
}

/** What `batch.json` holds: a batch without its pixels. */
export interface BatchRecord extends Pick<Batch, "ok" | "exports"> {
  readonly version: number;
  readonly items: readonly (Omit<FinishedItem, "reel"> | FailedItem)[];
  /** A hash of all that the gallery shows. */
  readonly shows: string;
  /** The manifest's file, if it was one, from the batch's folder. */
  readonly manifest?: string;
}

/** Such as "12 animations: 9 good, 2 check, 1 failed". */
export function summaryOf({ items }: Pick<BatchRecord, "items">): string {
  const statuses = items.map((item) => item.status === "failed" ? "failed" : item.verdict);
  const counts = ["good", "check", "bad", "failed"].flatMap((word) => {
    const { length } = statuses.filter((other) => other === word);
    return length ? [`${length} ${word}`] : [];
  });
  return `${count(items.length, "animation")}: ${counts.join(", ")}`;
}

/** A batch's gallery, with a section for each character. */
export function batchReport(batch: Batch): Report {
  const finished = batch.items.filter((item) => item.status !== "failed");
  const sources = new Set(finished.map(({ motion }) => SOURCES[motion].label));
  const cardOf = (item: FinishedItem | FailedItem): Card =>
    item.status === "failed" ? { label: item.action, outcome: item } : {
      label: item.action,
      outcome: { status: "done", ...item.reel },
      link: `${item.folder}/`,
    };
  const byCharacter = Map.groupBy(batch.items, (item) => item.character);
  const sections = [...byCharacter].map(([title, items]) => ({
    title,
    playable: items.some(({ status }) => status !== "failed"),
    cards: items.map(cardOf),
    remarks: batch.exports.filter(({ character }) => character === title).map((one) =>
      one.error
        ? `The export failed: ${one.error}`
        : `Exported to ${one.folder}: ${one.to.join(", ")}`
    ),
  }));
  const motion = sources.size ? `. Motion: ${[...sources].join(", ")}` : "";
  return { kind: "report", title: summaryOf(batch) + motion, sections };
}
