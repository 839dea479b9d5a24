import { clamp } from "../base/numbers.ts";
import type { Bitmap } from "../image/bitmap.ts";
import type { Rgb } from "../image/color.ts";

/** Something to look at, as plain data. `toHtml` and `toPng` draw the same tree. */
export type View = Picture | Text | Swatches | Plot | Meter | Row | Column | Grid;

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

/** Words, always shown as they are and never read as markup. */
export interface Text {
  readonly type: "text";
  readonly text: string;
  readonly tone: "title" | "body" | "label" | "marked" | "code" | "good" | "check" | "bad";
  /** A relative path that the words lead to, on a page. */
  readonly link?: string;
}

/** Colours with their hex codes. */
export interface Swatches {
  readonly type: "swatches";
  readonly colors: readonly Rgb[];
}

/** One bar for each value, numbered from 0. */
export interface Plot {
  readonly type: "plot";
  readonly values: readonly number[];
  /** The bar that stands out. */
  readonly marked?: number;
}

/** A horizontal bar, filled to a share from 0 to 1. */
export interface Meter {
  readonly type: "meter";
  readonly share: number;
  readonly marked: boolean;
}

/** Views side by side, wrapping when the page is full. */
export interface Row {
  readonly type: "row";
  readonly items: readonly View[];
  readonly gap: number;
}

/** Views one below the other. */
export interface Column {
  readonly type: "column";
  /** The width in pixels at which its text wraps, if that is less than the page's. */
  readonly wrapAt?: number;
  readonly items: readonly View[];
  readonly gap: number;
}

/** Rows of views whose columns line up. */
export interface Grid {
  readonly type: "grid";
  readonly rows: readonly (readonly View[])[];
  readonly gap: number;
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

/** A palette. */
export function swatches(colors: readonly Rgb[]): Swatches {
  return { type: "swatches", colors };
}

/** A bar chart of values from 0 upwards. */
export function plot(values: readonly number[], marked?: number): Plot {
  return { type: "plot", values, marked };
}

/** A horizontal bar. A share outside 0 to 1 is cut to that range. */
export function meter(share: number, marked = false): Meter {
  return { type: "meter", share: clamp(share || 0, 0, 1), marked };
}

/** Views side by side, `gap` pixels apart. */
export function row(items: readonly View[], gap = 24): Row {
  return { type: "row", items, gap };
}

/** Views one below the other, `gap` pixels apart. */
export function column(items: readonly View[], gap = 12): Column {
  return { type: "column", items, gap };
}

/** A narrow column, of which several fit in a row. */
export function card(items: readonly View[]): Column {
  return { ...column(items, 3), wrapAt: 210 };
}

/** A table of views, `gap` pixels apart. */
export function grid(rows: readonly (readonly View[])[], gap = 12): Grid {
  return { type: "grid", rows, gap };
}

/** A view with a small label below it. */
export function captioned(view: View, caption: string, marked = false): Column {
  return column([view, text(caption, marked ? "marked" : "label")], 3);
}

/** Frames in a wrapping row, each above its number. `marked` lists the numbers that stand out. */
export function strip(
  frames: readonly Bitmap[],
  side: number,
  { numbers, marked = [] }: { numbers?: readonly number[]; marked?: readonly number[] } = {},
): Row {
  const cells = frames.map((frame, i) => {
    const number = numbers?.[i] ?? i;
    return captioned(picture(frame, side, `Frame ${number}`), `${number}`, marked.includes(number));
  });
  return row(cells, 4);
}
