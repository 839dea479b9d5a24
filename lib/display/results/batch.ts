import { type Batch, summaryOf } from "../../apps/batch/result.ts";
import { column, playing, row, text, type View } from "../view.ts";
import { SOURCES } from "./parts.ts";

const SIDE = 200;

/** A batch's animations, a row for each character, with verdicts and their reasons. */
export function batchView(batch: Batch): View {
  const sources = new Set(
    batch.items.flatMap((item) => "motion" in item ? SOURCES[item.motion] : []),
  );
  const sections = [...Map.groupBy(batch.items, (item) => item.character)].map(([name, items]) => {
    const remarks = items.flatMap((item) =>
      (item.status === "failed" ? [item.error] : item.reasons)
        .map((reason) => text(`${item.action}: ${reason}`))
    );
    const exports = batch.exports.filter(({ character }) => character === name).map((one) =>
      one.error
        ? text(`The export failed: ${one.error}`, "bad")
        : text(`Exported to ${one.folder}: ${one.to.join(", ")}`, "label")
    );
    // One zoom for a character, so that it is the same size whatever margin an action has.
    const widest = Math.max(...items.map((item) => "reel" in item ? item.reel.frames[0].width : 1));
    const cards = items.map((item) => card(item, Math.max(1, Math.floor(SIDE / widest))));
    return column([text(name, "title"), row(cards, 16), ...remarks, ...exports], 6);
  });
  const motion = sources.size ? `. Motion: ${[...sources].join(", ")}` : "";
  return column([text(summaryOf(batch) + motion, "title"), ...sections], 24);
}

function card(item: Batch["items"][number], zoom: number): View {
  if (item.status === "failed") return column([text(item.action), text("failed", "bad")], 2);
  const { character, action, verdict, score, reel: { frames, durations } } = item;
  return column([
    text(action),
    text(`${verdict} ${score.toFixed(2)}`, verdict),
    playing(frames, durations, zoom * frames[0].width, `${character}: ${action}`),
  ], 2);
}
