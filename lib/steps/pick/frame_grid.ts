import { InputError } from "../../base/errors.ts";
import type { Box } from "../../image/bitmap.ts";
import type { Layout, Placement } from "../../vision/grid/layout.ts";
import type { PickOptions } from "./mod.ts";

const LARGEST_GRID = 512;
/** A box may reach this far into a cell, as blur does, without needing it. */
const SLACK = 0.3;

/**
 * A square part of a grid that holds `subject`, a box in the picture's pixels. `whole` is the side
 * of the picture in cells, if the grid fills it; that square is then kept where it can be.
 */
export function frameGrid(
  { x, y, cell }: Placement,
  subject: Box,
  { canvas, margin = 0 }: Pick<PickOptions, "canvas" | "margin">,
  whole?: number,
): { grid: Layout; notes: string[] } {
  const span = (from: number, length: number): [number, number] => {
    const first = Math.floor(from / cell + SLACK);
    return [first, Math.max(1, Math.ceil((from + length) / cell - SLACK) - first)];
  };
  const [left, width] = span(subject.x - x, subject.width);
  const [top, height] = span(subject.y - y, subject.height);
  const needed = Math.max(width, height), notes: string[] = [];
  const cornered = (left <= 0 || left + width === whole) && (top <= 0 || top + height === whole);
  const filled = whole !== undefined && whole <= LARGEST_GRID && !cornered &&
    (canvas === undefined || canvas + 2 * margin === whole);
  let side = filled && canvas === undefined ? whole : canvas ?? needed + 2;
  side += 2 * margin;
  if (side < needed) {
    side = needed + 2 + 2 * margin;
    notes.push(
      `The motion spans ${width}×${height} art pixels and does not fit a canvas of ${canvas}, ` +
        `so the grid is ${side}×${side}.`,
    );
  }
  if (side > LARGEST_GRID) {
    throw new InputError(
      `The frames would be ${side}×${side} art pixels, and the limit is ${LARGEST_GRID}. ` +
        "Give a smaller size, canvas or margin, or crop the clip to its subject.",
    );
  }
  const floor = Math.min(1 + margin, Math.ceil((side - height) / 2));
  const [across, down] = filled
    ? [(whole - side) / 2, (whole - side) / 2]
    : [left - Math.floor((side - width) / 2), top + height + floor - side];
  const grid = { x: x + across * cell, y: y + down * cell, cell, width: side, height: side };
  return { grid, notes };
}
