import type { Sweep, SweepCell } from "../../apps/sweep/sweep.ts";
import { count } from "../../base/phrases.ts";
import { describePlan, type Plan } from "../../chain/plan.ts";
import { column, grid, playing, text, type View } from "../view.ts";
import { SOURCES } from "./parts.ts";

const SIDE = 160, COLUMNS = 4, LINE = 30;

/** The cells of a sweep, best first. */
export function sweepView({ cells, failed }: Sweep): View {
  const sources = new Set(cells.map(({ animation }) => SOURCES[animation.selection.clip.source]));
  const rows = Map.groupBy(cells.map(card), (_, i) => Math.floor(i / COLUMNS));
  const reasons = cells.flatMap(({ rank, animation }) =>
    animation.score.reasons.map((reason) => text(`#${rank}: ${reason}`))
  );
  return column([
    text(
      `${count(cells.length, "animation")}, best first. Motion: ${[...sources].join(", ")}`,
      "title",
    ),
    grid([...rows.values()], 16),
    column(
      [...reasons, ...failed.map(({ label, error }) => text(`Failed, ${label}: ${error}`))],
      2,
    ),
  ]);
}

/** What a sweep or batch will cost. */
export function planView(plan: Plan): View {
  return column([text("Plan", "title"), text(describePlan(plan))], 4);
}

function card({ rank, label, animation: { frames, durations, score } }: SweepCell): View {
  const lines = label.match(new RegExp(`\\S.{0,${LINE}}(?=\\s|$)|\\S+`, "g")) ?? [];
  return column([
    playing(frames, durations, SIDE, label),
    text(`#${rank}  ${score.score.toFixed(2)} ${score.verdict}`, rank === 1 ? "marked" : "label"),
    ...lines.map((line) => text(line, "label")),
  ], 2);
}
