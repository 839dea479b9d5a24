import { clamp, range } from "../base/numbers.ts";
import type { Bitmap } from "../image/bitmap.ts";
import { type Rgb, toHex } from "../image/color.ts";
import type { Markup } from "./markup.ts";
import type { Embedded, TryItButton } from "./viewer/data.ts";
import { inOptions } from "./wording.ts";

// Mid tones, so that they read on a white page and on a black one.

/** The colours of what was chosen, and of what was not. */
export const ACCENT: Rgb = [217, 98, 24];
export const MUTED: Rgb = [135, 141, 153];
/** Too faint for words as they are: `toHtml` and `toPng` mix them with the colour of the text. */
export const VERDICTS = { good: "#1a9c42", check: "#b87c00", bad: "#f5333a" } as const;
/** The share of such a colour in the mix, which keeps a contrast of 4.5:1 on light and on dark. */
export const TINT = 0.55;
/** The colour of a meter's empty part. */
export const TRACK = "rgba(144,144,144,0.2)";

/** In pixels. */
export const METER_WIDTH = 200;
const PLOT_HEIGHT = 110;

/** Something to look at, as plain data. `toHtml` and `toPng` draw the same tree. */
export type View = Picture | Drawing | Text | Rectangle | Stack | Grid | Viewer;

/** A still, or an animation if it has several frames. Transparency shows as a checkerboard. */
export interface Picture {
  readonly type: "picture";
  readonly frames: readonly Bitmap[];
  /** Milliseconds that each frame shows. */
  readonly durations: readonly number[];
  /** The longer side to aim for. Frames are enlarged or shrunk towards it by a whole factor. */
  readonly side: number;
  /** What the picture shows, for screen readers. */
  readonly alt: string;
}

/** Shapes and labels in SVG, such as a chart. Its size is in pixels. */
export interface Drawing {
  readonly type: "drawing";
  readonly width: number;
  readonly height: number;
  readonly svg: Markup;
  readonly alt: string;
}

/** Words, always shown as they are and never read as markup. */
export interface Text {
  readonly type: "text";
  readonly text: string;
  readonly tone: "title" | "body" | "label" | "marked" | "code" | "good" | "check" | "bad";
  /** A relative path that the words lead to, on a page. */
  readonly link?: string;
}

/** A filled rectangle, from which palettes, meters and plots are built. Sizes are in pixels. */
export interface Rectangle {
  readonly type: "rectangle";
  readonly width: number;
  readonly height: number;
  /** CSS colours. */
  readonly fill: string;
  readonly outline?: string;
  /** Stands below it, and may overhang it. */
  readonly label?: Text;
}

/** Views side by side, wrapping when the page is full, or one below the other. */
export interface Stack {
  readonly type: "row" | "column";
  readonly items: readonly View[];
  readonly gap: number;
  /** The width in pixels at which a row's items or a column's text wrap, if less than the page's. */
  readonly wrapAt?: number;
}

/** Rows of views whose columns line up. */
export interface Grid {
  readonly type: "grid";
  readonly rows: readonly (readonly View[])[];
  readonly gap: number;
}

/** An animation to look at closely. Where scripts do not run, its one item shows instead. */
export interface Viewer {
  readonly type: "viewer";
  readonly items: readonly [View];
  load(): Promise<Embedded | TryItButton>;
}

/** A view and all the views inside it, in reading order. */
export function partsOf(view: View): View[] {
  const inside = view.type === "grid" ? view.rows.flat() : "items" in view ? view.items : [];
  return [view, ...inside.flatMap(partsOf)];
}

/** The viewer, in place of `fallback`. */
export function viewer(fallback: View, load: Viewer["load"]): Viewer {
  return { type: "viewer", items: [fallback], load };
}

/** One image, about `side` pixels on its longer side. */
export function picture(image: Bitmap, side: number, alt = ""): Picture {
  return playing([image], [], side, alt);
}

/** Equal-sized frames that play for ever. A still medium shows the first. */
export function playing(
  frames: readonly Bitmap[],
  durations: readonly number[],
  side: number,
  alt = "",
): Picture {
  return { type: "picture", frames, durations, side, alt };
}

/** A line or paragraph of text. */
export function text(text: string, tone: Text["tone"] = "body"): Text {
  return { type: "text", text, tone };
}

function rectangle(width: number, height: number, fill: string, label?: Text): Rectangle {
  return { type: "rectangle", width, height, fill, label };
}

/** Colours with their hex codes. */
export function swatches(colors: readonly Rgb[]): Stack {
  const chips = colors.map(toHex)
    .map((hex) => ({ ...rectangle(56, 24, hex, text(hex, "label")), outline: "#888888" }));
  return { ...row(chips, 4), wrapAt: 600 };
}

/** A bar chart of values from 0 upwards, numbered from 0. The bar at `marked` stands out. */
export function plot(values: readonly number[], marked?: number): Stack {
  const top = Math.max(...values) || 1;
  const roomy = values.length <= 26;
  const width = roomy ? 18 : 9;
  const bars = values.map((value, i) => {
    const height = Math.max(2, Math.round(value / top * PLOT_HEIGHT));
    const chosen = i === marked;
    const besideMarked = marked !== undefined && Math.abs(i - marked) === 1;
    const numbered = roomy || chosen || i % 5 === 0 && !besideMarked;
    const label = text(numbered ? `${i}` : "", chosen ? "marked" : "label");
    return column([
      // The marked bar is often the shortest, so the space above it is tinted too.
      rectangle(width, PLOT_HEIGHT - height, chosen ? `rgba(${ACCENT},0.25)` : "transparent"),
      rectangle(width, height, toHex(chosen ? ACCENT : MUTED), label),
    ], 0);
  });
  return row(bars, 2);
}

/** A horizontal bar, filled to a share from 0 to 1. */
export function meter(share: number): Stack {
  const filled = Math.round(clamp(share || 0, 0, 1) * METER_WIDTH);
  return row([rectangle(filled, 12, toHex(ACCENT)), rectangle(METER_WIDTH - filled, 12, TRACK)], 0);
}

/** Views side by side, `gap` pixels apart. */
export function row(items: readonly View[], gap = 24): Stack {
  return { type: "row", items, gap };
}

/** Views one below the other, `gap` pixels apart. */
export function column(items: readonly View[], gap = 12): Stack {
  return { type: "column", items, gap };
}

/** A narrow column, of which several fit in a row. */
export function card(items: readonly View[]): Stack {
  return { ...column(items, 3), wrapAt: 210 };
}

/** A table of views, `gap` pixels apart. */
export function grid(rows: readonly (readonly View[])[], gap = 12): Grid {
  return { type: "grid", rows, gap };
}

/** A view with a small label below it. */
export function captioned(view: View, caption: string, marked = false): Stack {
  return column([view, text(caption, marked ? "marked" : "label")], 3);
}

/** Frames in a wrapping row, each above its number. `marked` lists the numbers that stand out. */
export function strip(
  frames: readonly Bitmap[],
  side: number,
  { numbers, marked = [] }: { numbers?: readonly number[]; marked?: readonly number[] } = {},
): Stack {
  const cells = frames.map((frame, i) => {
    const number = numbers?.[i] ?? i;
    return captioned(picture(frame, side, `Frame ${number}`), `${number}`, marked.includes(number));
  });
  return row(cells, 4);
}

/** The side of a result's main picture, and of a frame in a strip. */
export const LARGE = 256;
export const SMALL = 76;

/** The most colours that a view lists, and the most frames in a strip. */
export const MOST_SWATCHES = 64;
export const MOST_IN_STRIP = 49;

/** A result's notes, one a line. */
export function noteLines(notes: readonly string[] = []): View[] {
  return notes.map((note) => text(inOptions(note)));
}

/** At most `most` evenly spaced indices below `length`, so that a long clip stays small. */
export function sample(length: number, most: number): number[] {
  const step = Math.ceil(length / most);
  return range(0, Math.ceil(length / step)).map((i) => i * step);
}
