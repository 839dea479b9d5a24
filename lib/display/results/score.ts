import { inOptions } from "../wording.ts";
import type { Measures, Score } from "../../steps/verdict/score.ts";
import { column, grid, text, type View } from "../view.ts";

const percent = (share: number): string => `${+(share * 100).toFixed(1)}%`;
const plain = (value: number): string => `${+value.toFixed(2)}`;

const MEASURES: Record<keyof Measures, [name: string, show: typeof plain, meaning: string]> = {
  motion: ["Motion", percent, "of the subject moves between its least alike poses"],
  flicker: ["Flicker", percent, "of its pixels are specks in a frame"],
  seam: ["Loop seam", plain, "times the largest other step"],
  smoothness: ["Smoothness", plain, "1 is poses in order and no shake"],
  likeness: ["Likeness", plain, "1 is the sprite's colours at their heights"],
  sizeDrift: ["Size drift", percent, "of its usual size"],
  offPalette: ["Off palette", percent, "of its pixels"],
  crumbs: ["Crumbs", plain, "loose specks a frame"],
  edge: ["Edge contact", percent, "of its breadth lies on an edge of the canvas"],
};

/** The verdict with its reasons, and every measure that applies. */
export function scoreView(score: Score): View {
  const rows = Object.entries(MEASURES).flatMap(([key, [name, show, meaning]]) => {
    const value = score.measures[key as keyof Measures];
    return value === null ? [] : [[text(name), text(show(value)), text(meaning, "label")]];
  });
  return column([
    text(`Score ${score.score.toFixed(2)}`, "title"),
    column([text(`Verdict: ${score.verdict}`, score.verdict), ...reasonLines(score)], 2),
    grid(rows, 6),
  ], 6);
}

/** The verdict and the score in one line, in the verdict's colour. */
export function verdictLine({ verdict, score }: Pick<Score, "verdict" | "score">): View {
  return text(`${verdict}, score ${score.toFixed(2)}`, verdict);
}

/** What is wrong and what to try, one a line. */
export function reasonLines({ reasons }: Score): View[] {
  return reasons.map((reason) => text(`• ${inOptions(reason)}`));
}
