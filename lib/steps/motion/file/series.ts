import { extname } from "node:path";
import { InputError } from "../../../base/errors.ts";

/** The files of a folder that are frames, in order, and what to tell of the others. */
export interface Series {
  readonly names: string[];
  readonly notes: string[];
}

interface Numbered {
  readonly name: string;
  /** The name without its numbers and extension. */
  readonly pattern: string;
  readonly numbers: readonly number[];
}

const PICTURE = /^[^.].*\.(png|jpe?g|webp|gif|bmp)$/i;
/** What goes with frames but is none, among pictures that have no numbers to tell by. */
const BY_PRODUCT = /preview|sheet|atlas|thumb|palette/i;
/** A second series with this share of the longest one's files could be the one that is meant. */
const RIVAL = 1 / 4;
const MOST_NAMED = 3;

/**
 * Finds the frames among the file names of `folder`: the longest series of numbered pictures.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * const { names } = findSeries(["v_10.png", "sheet.png", "v_9.png", "Thumbs.db"], "clip");
 * assert.deepEqual(names, ["v_9.png", "v_10.png"]);
 * ```
 */
export function findSeries(files: readonly string[], folder: string): Series {
  const pictures = files.filter((name) => PICTURE.test(name)).sort();
  if (!pictures.length) {
    throw new InputError(`${folder} holds no frames. Name a folder of numbered PNG files.`);
  }
  const [longest, second = []] = groups(pictures.map(numbered), ({ pattern }) => pattern)
    .flatMap(split).sort((a, b) => b.length - a.length);
  if (longest.length === 1) return inNameOrder(pictures);
  if (second.length > 1 && second.length >= longest.length * RIVAL) {
    const [a, b] = [longest, second].map((all) => `${all[0].name} to ${all.at(-1)!.name}`);
    throw new InputError(
      `${folder} holds more than one series of frames: ${a}, and ${b}. Give each its own folder.`,
    );
  }
  const names = longest.map(({ name }) => name);
  return { names, notes: [...skipped(pictures, names), ...gaps(longest)] };
}

function numbered(name: string): Numbered {
  // GIF splitters add each frame's delay to its name.
  const stem = name.slice(0, -extname(name).length).toLowerCase().replace(/_delay-[\d.]+s$/, "");
  return {
    name,
    pattern: stem.replace(/\d+/g, "/"),
    numbers: stem.match(/\d+/g)?.map(Number) ?? [],
  };
}

function groups(files: readonly Numbered[], keyOf: (file: Numbered) => string): Numbered[][] {
  return [...Map.groupBy(files, keyOf).values()];
}

/** Which number in the names counts frames: the most varied, and of those the densest. */
function counterOf(files: readonly Numbered[]): { column: number; distinct: number } {
  const columns = files[0].numbers.map((_, column) => {
    const values = [...new Set(files.map(({ numbers }) => numbers[column]))].sort((a, b) => a - b);
    return { column, distinct: values.length, span: values.at(-1)! - values[0] };
  });
  return columns.sort((a, b) =>
    b.distinct - a.distinct || a.span - b.span || b.column - a.column
  )[0] ??
    { column: 0, distinct: 1 };
}

/** Files of one pattern as series in order. A count that repeats means more than one. */
function split(files: readonly Numbered[]): Numbered[][] {
  const { column, distinct } = counterOf(files);
  const ordered = files.toSorted((a, b) => a.numbers[column] - b.numbers[column]);
  if (distinct === files.length) return [ordered];
  return groups(ordered, ({ name, numbers }) => numbers.toSpliced(column, 1) + extname(name))
    .flatMap((series) =>
      counterOf(series).distinct === series.length
        ? [series]
        // What is left to tell `1.png` from `01.png` is the padding.
        : groups(series, ({ name }) => String(name.length))
    );
}

function inNameOrder(pictures: readonly string[]): Series {
  const likely = pictures.filter((name) => !BY_PRODUCT.test(name));
  const names = (likely.length ? likely : [...pictures])
    .sort(new Intl.Collator("en", { numeric: true }).compare);
  const order = `The frames are not one numbered series, so they play by name: ${some(names)}.`;
  return { names, notes: [...skipped(pictures, names), ...names.length > 1 ? [order] : []] };
}

function skipped(pictures: readonly string[], names: readonly string[]): string[] {
  const used = new Set(names), strays = pictures.filter((name) => !used.has(name));
  return strays.length ? [`Skipped ${some(strays)}: not named like the frames (${names[0]}).`] : [];
}

/** A hole in a count that mostly goes up by one. */
function gaps(series: readonly Numbered[]): string[] {
  const { column } = counterOf(series);
  const before = series.slice(0, -1)
    .filter(({ numbers }, i) => series[i + 1].numbers[column] - numbers[column] > 1);
  return before.length && before.length < series.length / 4
    ? [`The numbers jump after ${some(before.map(({ name }) => name))}: a frame may be missing.`]
    : [];
}

function some(names: readonly string[]): string {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
