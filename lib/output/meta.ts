import type { Animation } from "../chain/results.ts";
import type { Point } from "../image/bitmap.ts";
import { type Rgb, toHex } from "../image/color.ts";
import type { Cycle } from "../steps/pick/mod.ts";
import type { Score } from "../steps/verdict/score.ts";

/** The version of `meta.json` that this release writes. */
export const META_VERSION = 1;

/** The record of a run, as `meta.json` holds it. */
export interface Meta extends Omit<Score, "kind"> {
  readonly version: number;
  readonly motion: "wan" | "puppet" | "video";
  readonly redraw: "krea" | "none";
  readonly mode: "loop" | "once";
  readonly picked: readonly number[];
  readonly cycle: Pick<Cycle, "finding" | "period" | "start" | "end">;
  readonly key: Rgb;
  readonly grid: number;
  readonly palette: readonly string[];
  readonly pivots: readonly Point[];
  readonly durations: readonly number[];
  readonly timing: Readonly<Record<string, number>>;
  readonly notes: readonly string[];
}

/** What `meta.json` says of an animation. */
export function metaOf(animation: Animation): Meta {
  const { clip, redrawn, mode, picked, cycle, key, grid } = animation.selection;
  const { score, verdict, reasons, measures } = animation.score;
  return {
    version: META_VERSION,
    motion: clip.source,
    redraw: redrawn ? "krea" : "none",
    mode,
    picked,
    cycle: { finding: cycle.finding, period: cycle.period, start: cycle.start, end: cycle.end },
    key: key.color,
    grid: grid.width,
    palette: animation.palette.map(toHex),
    pivots: animation.pivots,
    durations: animation.durations.map((ms) => Number(ms.toFixed(3))),
    score,
    verdict,
    reasons,
    measures,
    timing: animation.timing,
    notes: animation.notes,
  };
}
