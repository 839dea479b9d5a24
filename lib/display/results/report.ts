import type { Card, Report, Section, Table } from "../../apps/report.ts";
import { count } from "../../base/phrases.ts";
import type { History } from "../../document/history.ts";
import { longerSide } from "../../image/geometry.ts";
import { asShown } from "../../image/layers.ts";
import { captioned, card, column, grid, playing, row, text, type View, viewer } from "../view.ts";
import { viewerData } from "../viewer/data.ts";
import { inOptions } from "../wording.ts";
import { withRest } from "./playback.ts";
import { scatterView } from "./scatter.ts";
import { verdictLine } from "./score.ts";

/** The side that the largest frames of a section are enlarged towards. */
const SIDE = 192;
const COMPACT_SIDE = 104;
const INPUT_FRAME_MS = 100;

/** Puts the verdict's advice in the reader's terms. */
type Reword = (reason: string) => string;

/** What the cards of a section share. */
type CardSettings = { readonly cardZoom: number; readonly character?: string };

/** A report: its sections, each a wrapping row of cards. */
export function reportView(
  { title, remarks = [], sections }: Report,
  reword: Reword = inOptions,
): View {
  const head = column([text(title, "title"), ...remarks.map((line) => text(line))], 4);
  return column([head, ...sections.map((one) => sectionView(one, reword))], 20);
}

function sectionView(section: Section, reword: Reword): View {
  const { title, playable, table, scatter, cards, compact, remarks = [] } = section;
  // One zoom for all, so that a character is the same size whatever margin a run has.
  const widths = cards.map(({ outcome }) =>
    outcome.status === "done" ? outcome.frames[0].width : 1
  );
  const zoom = Math.max(1, Math.floor((compact ? COMPACT_SIDE : SIDE) / Math.max(...widths)));
  const settings = { cardZoom: zoom, character: playable ? title : undefined },
    { character } = settings;
  const summary = [...scatter ? [scatterView(scatter)] : [], ...table ? [tableView(table)] : []];
  const cardRow = compact
    ? row(cards.map((one) => compactView(one, settings, reword, zoom * Math.max(...widths))), 8)
    : row(cards.map((one) => cardView(one, settings, reword)), 16);

  // Where scripts do not run, nothing stands in for the button.
  const tryIt = character ? [viewer(text(""), () => Promise.resolve({ tries: character }))] : [];
  return column([
    ...title ? [row([text(title, "title"), ...tryIt], 12)] : [],
    ...summary.length ? [row(summary)] : [],
    ...cards.length ? [cardRow] : [],
    ...remarks.map((line) => text(line)),
  ], 6);
}

function tableView({ head, rows }: Table): View {
  const lines = rows.map((cells) =>
    cells.map((cell) => typeof cell === "string" ? text(cell) : text(cell.text, cell.verdict))
  );
  return grid([head.map((name) => text(name, "label")), ...lines], 6);
}

/** The picture and its verdict, or the error, above the label. The facts title the viewer. */
function compactView(
  { label, outcome, facts = [] }: Card,
  settings: CardSettings,
  reword: Reword,
  width: number,
): View {
  const [lead, ...rest] = outcomeViews(outcome, [label, ...facts].join(": "), settings, reword);
  const score = outcome.status === "done" && outcome.score;
  const below = score ? [text(`${score.score.toFixed(2)} ${score.verdict}`, score.verdict)] : rest;
  return {
    ...column([lead, ...below, text(label, "label")], 1),
    wrapAt: Math.max(width, COMPACT_SIDE),
  };
}

function cardView(
  { label, outcome, facts = [], inputs = {}, outputs = {}, link, folder }: Card,
  settings: CardSettings,
  reword: Reword,
): View {
  const pictures = [...pictureViews(inputs, "input: "), ...pictureViews(outputs, "output: ")];
  return card([
    link ? { ...text(label), link } : text(label),
    ...outcomeViews(outcome, label, settings, reword),
    ...pictures.length ? [row(pictures, 4)] : [],
    ...facts.map((fact) => text(fact, "label")),
    ...folder ? [{ ...text(`Files: ${folder}`), link: folder }] : [],
  ]);
}

/** A model's pictures, playing, each above its name. */
export function pictureViews(
  pictures: NonNullable<Card["inputs"]>,
  prefix: string,
  zoom = 1,
): View[] {
  return Object.entries(pictures).map(([name, frames]) => {
    const side = zoom * longerSide(frames[0]);
    return captioned(playing(frames, frames.map(() => INPUT_FRAME_MS), side, name), prefix + name);
  });
}

function outcomeViews(
  outcome: Card["outcome"],
  label: string,
  settings: CardSettings,
  reword: Reword,
): View[] {
  if (outcome.status === "failed") return [text("failed", "bad"), text(outcome.error, "label")];
  if (outcome.status === "not run") {
    const [first, ...more] = outcome.needs;
    return [
      text(`not run: needs ${first}${more.length ? ` and ${more.length} more` : ""}`, "marked"),
    ];
  }
  const { frames, score } = outcome;
  const { width, height } = frames[0];
  const side = settings.cardZoom * Math.max(width, height);
  const plain = playing(asShown(outcome), withRest(outcome), side, label);
  if (!score) return [plain];
  return [
    viewer(
      plain,
      async () => ({
        title: label,
        data: await viewerData({ ...outcome, score }, reword),
        ...settings,
      }),
    ),
    verdictLine(score),
    ...score.reasons.map((reason) => text(reword(reason), "label")),
  ];
}

/** A run's takes side by side. */
export function historyReport(takes: History): Report {
  const cards = takes.map(({ take, starred, current, changes, animation }): Card => ({
    label: `Take ${take}${starred ? " ★" : ""}${current ? " (current)" : ""}`,
    facts: changes,
    outcome: { ...animation, status: "done" },
  }));
  return { kind: "report", title: count(takes.length, "take"), sections: [{ cards }] };
}
