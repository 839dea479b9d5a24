import type { Box } from "../../image/bitmap.ts";
import { brightness, colorAt, type Layer } from "../layer.ts";
import type { Mark } from "./head.ts";

/** How much the eye would notice that two pixels differ, from 0 to about 1. */
function contrast(a: number, b: number): number {
  if (a === b) return 0;
  return a && b ? 0.1 + Math.abs(brightness(a) - brightness(b)) / 200 : 0.5;
}

/** How much of a small feature, such as an eye, a pixel inside the outline is. */
export function detailAt(layer: Layer, x: number, y: number): number {
  const at = (dx: number, dy: number): number => colorAt(layer, x + dx, y + dy);
  if (!at(0, 0) || !at(-2, 0) || !at(2, 0) || !at(0, -2) || !at(0, 2)) return 0;
  return (contrast(at(0, 0), at(-1, 0)) ** 2 + contrast(at(0, 0), at(1, 0)) ** 2) / 2;
}

/** What it costs the drawing to drop or repeat each row, or each column. */
export function lineCosts(
  layer: Layer,
  axis: "rows" | "columns",
  { face, marks, shell }: { face: Box; marks: readonly Mark[]; shell?: Box },
): number[] {
  const rows = axis === "rows";
  const [count, length] = rows ? [layer.height, layer.width] : [layer.width, layer.height];
  const crosses = (line: number, { x, y, width, height }: Box): boolean =>
    rows ? line >= y && line < y + height : line >= x && line < x + width;
  const slim = Math.max(2, Math.round(layer.height / 10));
  // A bold mark suffers however long the line is, and the more the thinner the mark.
  const harm = new Float64Array(count);
  for (const mark of marks) {
    const [start, extent] = rows ? [mark.y, mark.height] : [mark.x, mark.width];
    const loss = mark.contrast * Math.min(1, mark.area / 4) * 1.5 / Math.sqrt(extent);
    for (let line = start; line < start + extent; line++) harm[line] = Math.max(harm[line], loss);
  }
  return Array.from({ length: count }, (_, line) => {
    if (shell && crosses(line, shell)) return Infinity;
    let cost = 0;
    for (let along = 0; along < length; along++) {
      const [x, y] = rows ? [along, line] : [line, along];
      const before = rows ? colorAt(layer, x, y - 1) : colorAt(layer, x - 1, y);
      const after = rows ? colorAt(layer, x, y + 1) : colorAt(layer, x + 1, y);
      const color = colorAt(layer, x, y);
      // A pixel unlike both of its neighbours is a thin line, which would vanish or thicken.
      const unique = Math.min(contrast(color, before), contrast(color, after));
      // So is a blade or a leg, for a line that runs along it.
      const [dx, dy] = rows ? [0, slim] : [slim, 0];
      const isSlim = color && !colorAt(layer, x - dx, y - dy) && !colorAt(layer, x + dx, y + dy);
      cost += (isSlim ? 1.5 : 0) + 3 * unique + 0.25 * contrast(before, after) +
        0.5 * detailAt(layer, x, y);
    }
    return cost / length + harm[line] + (crosses(line, face) ? 1.5 : 0);
  });
}

/** Up to `count` cheap lines from `from` to before `to`, kept apart so that no feature collapses. */
export function cheapestLines(
  costs: readonly number[],
  count: number,
  from: number,
  to: number,
): number[] {
  const open = costs.map((cost, line) => line >= from && line < to ? cost : Infinity);
  const lines: number[] = [], spacing = Math.max(1, (to - from) / count / 2);
  while (lines.length < count) {
    const line = open.indexOf(Math.min(...open));
    if (open[line] === Infinity) break;
    lines.push(line);
    open.forEach((_, other) => open[other] += 0.3 * spacing / Math.abs(other - line) ** 1.5);
  }
  return lines;
}
