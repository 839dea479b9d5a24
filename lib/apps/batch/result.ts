import type { Reel } from "../../image/reel.ts";
import type { Meta } from "../../output/meta.ts";
import type { Item } from "./items.ts";

type Named = Omit<Item, "recipe">;

/** An item with a result: `made` by this run, or `kept` from an earlier one. */
export interface FinishedItem
  extends Named, Pick<Meta, "motion" | "score" | "verdict" | "reasons" | "notes"> {
  readonly status: "made" | "kept";
  readonly reel: Reel;
}

/** An item that could not be made. */
export interface FailedItem extends Named {
  readonly status: "failed";
  readonly error: string;
}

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
export function batchRecord({ ok, items, exports }: Batch): object {
  return { version: 1, ok, items: items.map((item) => ({ ...item, reel: undefined })), exports };
}

/** Such as "12 animations: 9 good, 2 check, 1 failed". */
export function summaryOf({ items }: Batch): string {
  const words = items.map((item) => item.status === "failed" ? "failed" : item.verdict);
  const counts = ["good", "check", "bad", "failed"].flatMap((word) => {
    const { length } = words.filter((other) => other === word);
    return length ? [`${length} ${word}`] : [];
  });
  return `${items.length} animation${items.length === 1 ? "" : "s"}: ${counts.join(", ")}`;
}
