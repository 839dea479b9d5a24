import {
  type ArmResult,
  bySource,
  endingText,
  findingOf,
  type Measured,
  sourceText,
  type Study,
} from "../../apps/study/result.ts";
import { column, grid, playing, strip, text, type View } from "../view.ts";
import { sample } from "./parts.ts";

const PLAYING = 160;
const STILL = 96;
const STILLS = 4;

/** Each arm playing beside its figures and some of its frames, and what the arms showed. */
export function studyView(study: Study): View {
  const sections = bySource(study).map(([source, results]) => {
    const rows = results.flatMap((result) => result.status === "done" ? [armRow(result)] : []);
    const absent = results.filter(({ status }) => status !== "done");
    const finding = findingOf(study, source);
    return column([
      text(sourceText(study, source), "marked"),
      ...rows.length ? [grid(rows)] : [],
      ...absent.map((result) => text(`${result.label}: ${endingText(result)[0]}`)),
      ...finding ? [text(finding)] : [],
    ], 6);
  });
  return column([text(study.title, "title"), text(study.expectation), ...sections]);
}

function armRow(result: ArmResult & Measured): View[] {
  const { frames, durations, label, picked } = result, shown = sample(frames.length, STILLS);
  return [
    playing(frames, durations, PLAYING, label),
    column([text(label), ...endingText(result).map((line) => text(line, "label"))], 3),
    strip(shown.map((i) => frames[i]), STILL, { numbers: shown.map((i) => picked[i]) }),
  ];
}
