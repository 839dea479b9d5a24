// The even cells of an artist's sheet, with its margin and spacing. The right ones cut through
// nothing, and each shows what the one before it does.

import { minBy, range, totals } from "../../base/numbers.ts";
import { type Bitmap, colorsOf, packColor, packedPixels } from "../../image/bitmap.ts";

/** Where the cells of a sheet lie. */
export interface CellGrid {
  readonly width: number;
  readonly height: number;
  readonly columns: number;
  readonly rows: number;
  /** Pixels before the first cell, and between two. */
  readonly margin: number;
  readonly spacing: number;
}

/** Narrower cells more likely hold the parts of one picture, such as letters, than frames. */
const SMALLEST_CELL = 8;
/** The most margin and spacing that are looked for. */
const WIDEST_GAP = 16;
/** Frames that fill their cells touch, by up to this share of an average column. A lone figure is cut by more. */
const MOST_CUT = 0.3;

/** What speaks against a layout, in no unit: only the order of the sums counts. */
const COST = {
  /** For cells in which no pixel is as in the next, and for a row of one cell. */
  unlike: 3,
  cut: 6,
  /** For the share of cells that hold next to nothing. */
  blank: 5,
  /** For each doubling of the cell, so that two frames are not taken for one. */
  large: 3,
  /** Artists' cells are mostly a multiple of 8, seldom odd, and often square. */
  even: 0.55,
  odd: 0.6,
  oblong: 0.3,
  gaps: 0.45,
  /** For a picture that does not end as it begins. */
  leftover: 1.3,
};

/** The cells along one axis. */
interface Division {
  readonly cell: number;
  readonly count: number;
  readonly cost: number;
}

/** Transparency if a sheet has any, and else its corner's colour, unless that is only a ruled frame's. */
export function backdropOf(sheet: Bitmap): number {
  const pixels = packedPixels(sheet);
  if (pixels.includes(0)) return 0;
  const sorted = pixels.toSorted(), { length } = sorted;
  const share = (word: number): number =>
    (sorted.lastIndexOf(word) - sorted.indexOf(word) + +sorted.includes(word)) / length;
  // A colour with over 40% lies at a third of the sorted pixels. Grain has none, and is slow to count.
  const isFlat = [1, 2].some((n) => share(sorted[Math.floor(n * length / 3)]) > 0.4);
  const commonest = isFlat ? packColor(colorsOf(sheet)[0]) : pixels[0];
  return share(commonest) > 0.4 && share(pixels[0]) < 0.25 ? commonest : pixels[0];
}

/** The likeliest cells of a sheet, which may be one. With a `size`, cells of that size that fill it, if any do. */
export function findCells(sheet: Bitmap, size?: readonly number[]): CellGrid | undefined {
  const [across, down] = [0, 1].map((axis) => divider(sheet, axis, size?.[axis]));
  const gaps = range(0, WIDEST_GAP + 1);
  const layouts = gaps.flatMap((margin) =>
    gaps.flatMap((spacing) => {
      const x = across(margin, spacing), y = x && down(margin, spacing);
      if (!x || !y) return [];
      const cost = x.cost + y.cost + COST.oblong * +(x.cell !== y.cell) +
        COST.gaps * (Math.sign(margin) + Math.sign(spacing)) + (margin + spacing) / 100;
      const grid = { width: x.cell, height: y.cell, columns: x.count, rows: y.count };
      return [{ cost, grid: { ...grid, margin, spacing } }];
    })
  );
  return layouts.length ? minBy(layouts, ({ cost }) => cost).grid : undefined;
}

/** Gives the best division of one axis for a margin and a spacing. */
function divider(
  sheet: Bitmap,
  axis: number,
  only?: number,
): (margin: number, spacing: number) => Division | undefined {
  const { mass, joins, alike } = linesOf(sheet, axis), length = mass.length, before = totals(mass);
  const total = before[length], usual = total / (mass.filter(Boolean).length || 1);
  const within = (from: number, to: number): number =>
    before[Math.min(length, to)] - before[Math.min(length, from)];
  const divide = (cell: number, margin: number, spacing: number): Division | undefined => {
    const pitch = cell + spacing, count = Math.floor((length - margin + spacing) / pitch);
    const left = length - 2 * margin - count * pitch + spacing;
    if (left && (only || count < 2)) return undefined;
    const cells: number[] = [];
    let cut = 0, held = 0;
    for (let n = 0, from = margin; n < count; n++, from += pitch) {
      held += cells[n] = within(from, from + cell);
      if (n && !spacing) cut += joins[from] / usual / (count - 1);
    }
    if (held < total || cut > MOST_CUT) return undefined;
    const used = cells.slice(0, cells.findLastIndex(Boolean) + 1), fullest = Math.max(...used);
    const blank = used.filter((one) => one < fullest / 8).length / used.length;
    const cost = COST.unlike * (used.length > 1 ? 1 - alike(pitch) : 1) + COST.cut * cut +
      COST.blank * blank + COST.large * Math.log2(pitch) + COST.leftover * +(left !== 0) +
      (cell % 2 ? COST.odd : cell % 8 ? COST.even : 0);
    return { cell, count, cost };
  };
  const sizes = only ? [only] : range(Math.min(SMALLEST_CELL, length), length + 1);
  return (margin, spacing) => {
    if (within(0, margin) || 2 * margin >= length) return undefined;
    const found = sizes.flatMap((cell) => divide(cell, margin, spacing) ?? []);
    return found.length ? minBy(found, ({ cost }) => cost) : undefined;
  };
}

/** What a sheet's columns hold, or its rows. */
function linesOf(
  sheet: Bitmap,
  axis: number,
): { mass: number[]; joins: number[]; alike(pitch: number): number } {
  const { width, height } = sheet, pixels = packedPixels(sheet);
  const [length, depth, step, next] = axis ? [height, width, width, 1] : [width, height, 1, width];
  const isShown = shownIn(sheet), mass = new Array(length).fill(0), joins = [...mass];
  const samples: number[] = [], stride = 1 + 2 * (pixels.length >> 17);
  for (let at = 0, seen = 0; at < length; at++) {
    for (let k = 0, i = at * step; k < depth; k++, i += next) {
      if (!isShown[i]) continue;
      mass[at]++, joins[at] += +(at > 0 && isShown[i - step]);
      if (seen++ % stride === 0) samples.push(at, i);
    }
  }
  const last = mass.findLastIndex(Boolean), known = new Map<number, number>();
  const alike = (pitch: number): number =>
    known.getOrInsertComputed(pitch, () => {
      let same = 0, all = 0;
      for (let n = 0; n < samples.length && samples[n] + pitch <= last; n += 2, all++) {
        same += +(pixels[samples[n + 1]] === pixels[samples[n + 1] + pitch * step]);
      }
      return same / (all || 1);
    });
  return { mass, joins, alike };
}

/** 1 on what is neither backdrop nor a line that is ruled between the cells. */
function shownIn(sheet: Bitmap): Uint8Array {
  const { width, height } = sheet, pixels = packedPixels(sheet);
  const isPlain = (start: number, step: number, count: number): boolean => {
    for (let k = 1; k < count; k++) if (pixels[start + k * step] !== pixels[start]) return false;
    return true;
  };
  const columns = range(0, width).map((x) => isPlain(x, width, height));
  const rows = range(0, height).map((y) => isPlain(y * width, 1, width));
  const backdrop = backdropOf(sheet), shown = new Uint8Array(pixels.length);
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      shown[i] = +(!rows[y] && !columns[x] && pixels[i] !== backdrop);
    }
  }
  return shown;
}
