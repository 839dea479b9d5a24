// The user's say in how a row is divided: a number of figures, or the places of the cuts.

import { InputError } from "../../base/errors.ts";
import { minBy, range, sum } from "../../base/numbers.ts";
import { count } from "../../base/phrases.ts";
import type { Region } from "../../image/mask.ts";
import { areaOf, joined, pieceOf, profileOf } from "./pieces.ts";

type Row = readonly Region[];

/** The column between each two figures of a row. One may reach past it, over or under the other. */
export function cutsOf(row: Row): number[] {
  return row.slice(1).map(({ x }, n) => row[n].x + row[n].width + x >> 1);
}

/** A row divided at these columns. A cut that `cutsOf` gives still bends round what reaches past it. */
export function cutAt(row: Row, cuts: readonly number[], across: number): Region[] {
  const found = cutsOf(row), sides = range(0, cuts.length + 1).map((): number[] => []);
  row.forEach(({ pixels }, n) => {
    const edges = cuts.map((cut) =>
      !found.includes(cut) ? cut : found.indexOf(cut) < n ? -Infinity : Infinity
    );
    for (const i of pixels) {
      let side = 0;
      for (const edge of edges) side += +(i % across >= edge);
      sides[side].push(i);
    }
  });
  const empty = sides.findIndex((side) => !side.length);
  if (empty < 0) return sides.map((side) => pieceOf(Int32Array.from(side), across));
  const [from, to] = [cuts[empty - 1], cuts[empty]];
  throw new InputError(
    `Nothing lies between ${from === undefined ? "the left edge" : `the cut at ${from}`} and ` +
      `${to === undefined ? "the right edge" : `the cut at ${to}`}. Move a cut, or take one out.`,
  );
}

/** Rows with `counts` figures each, or with one number for all: the smallest join, or the widest part. */
export function withCounts(rows: readonly Row[], counts: readonly number[], across: number): Row[] {
  if (counts.length === rows.length) {
    return rows.flatMap((row, n) => withTotal([row], counts[n], across));
  }
  if (counts.length === 1 && counts[0] >= rows.length) return withTotal(rows, counts[0], across);
  throw new InputError(
    `The sheet has ${count(rows.length, "row")}, in which ${
      rows.map((row) => row.length).join(",")
    } figures were found. Give --figures a number for each row, or their total.`,
  );
}

function withTotal(given: readonly Row[], total: number, across: number): Row[] {
  const rows = given.map((row) => [...row]);
  const places = (): { row: Region[]; n: number }[] =>
    rows.flatMap((row) => row.map((_, n) => ({ row, n })));
  while (places().length > total) {
    const { row, n } = minBy(
      places().filter(({ row }) => row.length > 1),
      ({ row, n }) => areaOf(row[n]),
    );
    const gapAfter = (k: number): number => row[k + 1].x - row[k].x - row[k].width;
    const first = minBy([n - 1, n].filter((k) => row[k] && row[k + 1]), gapAfter);
    row.splice(first, 2, joined(row.slice(first, first + 2), across));
  }
  const shares = new Map(rows.flat().map((figure) => [figure, 1]));
  while (sum(shares.values()) < total) {
    const [widest, share] = minBy([...shares], ([{ width }, share]) => -width / share);
    shares.set(widest, share + 1);
  }
  return rows.map((row) => row.flatMap((one) => divide(one, shares.get(one)!, across)));
}

/** A piece in about equal parts, cut where it is thinnest. */
function divide(piece: Region, parts: number, across: number): Region[] {
  if (parts === 1) return [piece];
  const counts = profileOf(piece, across, "x"), step = piece.width / parts;
  const cuts = range(1, parts).map((n) =>
    piece.x + minBy(
      range(Math.ceil((n - 0.35) * step), (n + 0.35) * step + 1),
      (x) => counts[x] + Math.abs(x - n * step) / step,
    )
  );
  return cutAt([piece], cuts, across);
}
