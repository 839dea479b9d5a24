// What image-model approaches are given and what they cost, with no server and nothing run.

import type { Approach } from "../apps/compare/approach.ts";
import type { Character } from "../apps/compare/character.ts";
import { type CompareOptions, planComparison } from "../apps/compare/compare.ts";
import { costOf, inputsOf } from "../apps/compare/report.ts";
import { captioned, column, playing, row, text, type View } from "./view.ts";

const FRAME_MS = 100;
/** A sheet is drawn at one pixel an art pixel, which is too small to read. */
const SHEET_ZOOM = 2;

/** The chosen approaches with their inputs and costs. Those given the same pictures share a row. */
export async function tourView(options: CompareOptions): Promise<View> {
  const { approaches, characters } = await planComparison(options);
  const groups = Map.groupBy(approaches, ({ cut, feed }) => `${cut} ${Object.values(feed)}`);
  return column([...groups.values()].map((group) => groupView(group, characters)), 20);
}

function groupView(approaches: readonly Approach[], characters: readonly Character[]): View {
  const lines = approaches.flatMap((approach) => {
    const costs = characters.map((one) => `${one.name}: ${costOf(approach, one)}`);
    return [text(`${approach.id}: ${approach.title}`), text(costs.join("; "), "label")];
  });
  const pictures = characters.flatMap((character) => inputViews(approaches[0], character));
  const inputs = pictures.length
    ? row(pictures, 6)
    : text("No picture: only the prompt.", "marked");
  return column([inputs, ...lines], 2);
}

function inputViews(approach: Approach, character: Character): View[] {
  const zoom = approach.cut === "frame" ? 1 : SHEET_ZOOM;
  return Object.entries(inputsOf(approach, character)).map(([name, frames]) => {
    const side = zoom * Math.max(frames[0].width, frames[0].height);
    return captioned(playing(frames, frames.map(() => FRAME_MS), side, name), name);
  });
}
