import type { Approach } from "../../apps/compare/approach.ts";
import type { Character } from "../../apps/compare/character.ts";
import type { Comparison, Outcome } from "../../apps/compare/compare.ts";
import { fedPicture } from "../../apps/compare/job.ts";
import { allNeeds, outcomeText, RECONSTRUCTION, remarkOf } from "../../apps/compare/table.ts";
import { captioned, column, grid, picture, playing, row, text, type View } from "../view.ts";

const FRAME_MS = 100, SIDE = 144, CELL = 4;

/** What the approaches are fed, the table of outcomes, and what is missing. */
export function comparisonView(comparison: Comparison): View {
  const { characters, approaches, rows } = comparison, needs = allNeeds(comparison);
  const head = ["Approach", ...characters.map(({ name }) => name)].map((name) =>
    text(name, "label")
  );
  const body = rows.map(({ id, title, outcomes }) => [
    column([text(id, "code"), text(title, "label")], 0),
    ...outcomes.map((outcome, i) => outcomeView(outcome, `${id}, ${characters[i].name}`)),
  ]);
  return column([
    text(`${approaches.length} ${approaches.length === 1 ? "approach" : "approaches"}`, "title"),
    text(RECONSTRUCTION, "label"),
    ...characters.map((character) => row(inputViews(approaches, character), 8)),
    grid([head, ...body], 10),
    ...needs.length
      ? [
        text("Missing", "title"),
        column(needs.map(({ name, fix }) => text(`${name}: ${fix}`, "label")), 2),
      ]
      : [],
  ]);
}

/** Each picture that any of the approaches is fed, once. */
function inputViews(approaches: readonly Approach[], character: Character): View[] {
  const inputs = new Map(
    approaches.flatMap(({ feed, cut }) =>
      Object.values(feed).filter((name) => name !== "previous")
        .map((name) =>
          [`input: ${name}${cut === "frame" ? "" : ` ${cut}`}`, { name, cut }] as const
        )
    ),
  );
  return [...inputs].map(([caption, { name, cut }]) => {
    const count = cut === "frame" && name !== "sprite" ? character.poses.length : 1;
    const cell = cut === "frame" ? CELL : CELL / 2;
    const frames = Array.from(
      { length: count },
      (_, i) => fedPicture(name, { cut, cell }, character, i),
    );
    const view = count > 1
      ? playing(frames, frames.map(() => FRAME_MS), frames[0].width, caption)
      : picture(frames[0], frames[0].width, caption);
    return captioned(view, caption);
  });
}

function outcomeView(outcome: Outcome, alt: string): View {
  if (outcome.status === "not run") {
    const [first, ...more] = outcome.needs;
    return text(
      `not run: needs ${first.name}${more.length ? ` and ${more.length} more` : ""}`,
      "label",
    );
  }
  const shown = outcome.status === "done"
    ? [playing(outcome.frames, outcome.frames.map(() => FRAME_MS), SIDE, alt)]
    : [];
  return column(
    [...shown, text(outcomeText(outcome), "marked"), text(remarkOf(outcome), "label")],
    3,
  );
}
