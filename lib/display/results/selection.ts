import { range } from "../../base/numbers.ts";
import { count } from "../../base/phrases.ts";
import type { Selection } from "../../engine/results.ts";
import {
  type Bitmap,
  createBitmap,
  mapPixels,
  packColor,
  packedPixels,
} from "../../image/bitmap.ts";
import type { Rgb } from "../../image/color.ts";
import { longerSide } from "../../image/geometry.ts";
import { resizeNearest } from "../../image/resize.ts";
import { SOURCES, spriteOf } from "../../steps/motion/mod.ts";
import type { Cycle } from "../../steps/pick/mod.ts";
import type { Redrawn } from "../../steps/redraw/mod.ts";
import { cutOut } from "../../vision/matte/cut_out.ts";
import {
  ACCENT,
  captioned,
  column,
  MOST_IN_STRIP,
  MUTED,
  noteLines,
  picture,
  playing,
  plot,
  row,
  sample,
  SMALL,
  strip,
  text,
  type View,
} from "../view.ts";

const MOST_PAIRS = 24;
/** More bars than this, from a long clip, would not fit beside the picked frames. */
const MOST_BARS = 44;
const CURVE = { width: 480, height: 110 };
const IN_PERIOD: Rgb = [240, 178, 122];

/** Why these frames were picked or, once they are redrawn, what the redraw changed. */
export function selectionView(selection: Selection): View {
  return selection.redrawn ? redrawView(selection, selection.redrawn) : pickView(selection);
}

function pickView(selection: Selection): View {
  const { clip, picked, holds, cycle, recipe } = selection,
    { period, start, end, distances } = cycle;
  const own = spriteOf(clip)?.palette;
  const colors = own && [...own, ...clip.extraColors ?? [], ...recipe.extra_colors];
  const subjects = cutOut(clip.previews, { colors });
  const inPeriod = (i: number): boolean => i >= start && i < end && period !== null;
  const spread = sample(subjects.length, MOST_IN_STRIP);
  const numbers = range(0, subjects.length)
    .filter((i) => spread.includes(i) || picked.includes(i) || inPeriod(i));
  const masks = numbers.map((i) => {
    const ink = packColor(picked.includes(i) ? ACCENT : inPeriod(i) ? IN_PERIOD : MUTED);
    return mapPixels(subjects[i], (word) => word >>> 24 ? ink : 0);
  });
  const title = `${count(picked.length, "frame")} picked from ${SOURCES[clip.source].label}`;
  const durations = holds.map((hold) => hold * 1000 / clip.fps);
  const hasUnpicked = numbers.some((i) => inPeriod(i) && !picked.includes(i));
  return column([
    row([
      playing(picked.map((i) => subjects[i]), durations, 192, "The picked frames, playing"),
      column([
        text(title, "title"),
        text(findingOf(cycle)),
        ...distances.length > 1 ? [curveView(cycle)] : [],
        ...noteLines(selection.notes),
      ], 4),
    ]),
    captioned(
      strip(masks, SMALL, { numbers, marked: picked }),
      `The subject's mask, by clip frame. Orange: picked.${
        hasUnpicked ? " Pale orange: the rest of the period." : ""
      }${
        numbers.length < subjects.length
          ? ` ${numbers.length} of ${subjects.length} frames are shown.`
          : ""
      }`,
    ),
    ...alternativesView(selection, subjects),
  ]);
}

/** The curve in which a period is a dip. A long one is drawn as a picture of a fixed width. */
function curveView({ distances, period }: Cycle): View {
  const axes = "How unlike two frames are, by how many frames apart they lie";
  if (distances.length <= MOST_BARS) {
    return captioned(plot(distances, period ? Math.round(period) : undefined), axes);
  }
  const { width, height } = CURVE, top = Math.max(...distances) || 1;
  const image = createBitmap(width, height), pixels = packedPixels(image);
  const marked = period === null ? -1 : Math.floor((period + 0.5) * width / distances.length);
  for (const x of range(0, width)) {
    const value = distances[Math.floor(x * distances.length / width)];
    const isMarked = marked >= 0 && Math.abs(x - marked) <= 1;
    const from = isMarked ? 0 : height - Math.max(1, Math.round(value / top * height));
    for (const y of range(from, height)) {
      pixels[y * width + x] = packColor(isMarked ? ACCENT : MUTED);
    }
  }
  return captioned(
    picture(image, width, "The period curve"),
    `${axes}: 0 to ${distances.length - 1}`,
  );
}

function findingOf({ finding, period, start, end, turnsBack }: Cycle): string {
  const span = `from ${start} to ${end - 1}`;
  return {
    "loop": `The motion repeats every ${period} frames. The period runs ${span}.`,
    "once": `A single action, which runs ${span}.`,
    "no-repeat": `No period was found. The frames run ${span}${turnsBack ? " and back" : ""}.`,
    "still": "No motion was found.",
    "by-hand": "The frames were named with pick, so no period was looked for.",
  }[finding];
}

/** The runners-up, playing, each with the option that takes it instead. */
function alternativesView({ cycle, clip, recipe }: Selection, subjects: readonly Bitmap[]): View[] {
  const cells = cycle.alternatives.map(({ period, start, mismatch }) => {
    const length = Math.min(period, recipe.frames, MOST_PAIRS);
    const pick = range(0, length).map((i) => start + Math.round(i * period / length));
    const durations = pick.map(() => period / length * 1000 / clip.fps);
    return row([
      playing(pick.map((i) => subjects[i]), durations, SMALL, `A period of ${period} frames`),
      column([
        text(`${period} frames from ${start}, mismatch ${Math.round(mismatch * 100)}%`),
        text(`pick: [${pick.join(", ")}]`, "code"),
      ], 4),
    ], 12);
  });
  return cells.length
    ? [column([text("Other periods, likeliest first", "label"), ...cells], 4)]
    : [];
}

function redrawView(selection: Selection, { frames, cell, notes }: Redrawn): View {
  const { clip, picked, recipe, grid } = selection;
  // Both sides at one size, with whole art pixels, so that they can be compared.
  const zoom = Math.max(1, Math.round(128 / longerSide(grid)));
  const width = grid.width * zoom, height = grid.height * zoom, side = Math.max(width, height);
  const plates = selection.plates();
  const pairs = sample(frames.length, MOST_PAIRS).map((i) => {
    const pair = [plates[i], frames[i]].map((image, after) =>
      picture(resizeNearest(image, width, height), side, after ? "Redrawn" : "Input")
    );
    return captioned(row(pair, 2), `${picked[i]}`);
  });
  return column([
    text(`${count(frames.length, "frame")} redrawn by Krea`, "title"),
    text(
      `Left: the frame from ${SOURCES[clip.source].label}. ` +
        `Right: its redraw, at denoise ${recipe.denoise} and ${cell} px an art pixel.`,
    ),
    row(pairs, 14),
    ...noteLines([...selection.notes, ...notes ?? []]),
  ], 6);
}
