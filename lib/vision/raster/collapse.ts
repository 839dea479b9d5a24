import { type Bitmap, type Box, colorsOf, createBitmap, type Point } from "../../image/bitmap.ts";
import { blur } from "../../image/blur.ts";
import type { Rgb } from "../../image/color.ts";
import { boundsOf, paste } from "../../image/geometry.ts";
import { followGrid } from "../grid/follow_grid.ts";
import { type Layout, reframe, windowFor } from "../grid/layout.ts";
import { type Cells, cellsOf, exactPixels, labelCells, paint } from "./cells.ts";
import { joinThinLines, mendOutline, smoothSeams } from "./outline.ts";
import { keepsColors, lockPalette, missingColors, type PaletteRule } from "./palette.ts";
import { readGridded, type Reading, readLoose } from "./read_cells.ts";
import { type Anchor, holdStill } from "./rest.ts";
import { labelOfTrack, steadyLabels, type Tracked } from "./tracks.ts";
import { withoutTwins } from "./twin_shades.ts";
import { toYcc } from "./ycc.ts";

/**
 * Collapses cut-out frames to their grids, with one palette for all. Wherever a patch of `sprite`
 * has only moved, the result has the sprite's own pixels.
 */
export function collapse(
  frames: readonly Bitmap[],
  layouts: readonly Layout[],
  rule: PaletteRule,
  sprite?: Bitmap,
): Bitmap[] {
  return collapseReference(frames, layouts, rule, sprite).frames;
}

/** A collapsed frame, and the cells of its layout that it covers: more than all, if it needs them. */
interface Framed {
  readonly art: Bitmap;
  readonly window: Box;
}

/** Frames that were collapsed together, and the means to collapse others like them. */
export interface Collapsed {
  readonly frames: Bitmap[];
  /** What a free palette gains for the rest of the clip, where that shows other colours. */
  spareColors(): readonly Rgb[];
  /** Learns nothing from the frame, so the result is the same whatever else is collapsed. */
  collapseAnother(frame: Bitmap, layout: Layout): Framed;
}

/** `collapse`, keeping what it finds for further frames. `previews` show all of those, cut out. */
export function collapseReference(
  frames: readonly Bitmap[],
  layouts: readonly Layout[],
  rule: PaletteRule,
  sprite?: Bitmap,
  previews: readonly Bitmap[] = [],
): Collapsed {
  const placed = sprite && place(sprite, frames[0], layouts[0]);
  const { cells, lattices, tracked, readAnother } = read(frames, layouts, rule, placed);
  const limits = lattices ? { ...rule, keepUpTo: rule.free } : rule;
  const labelAll = (colors: readonly Rgb[]): Int16Array[] =>
    cells.map((frame, t) => label(frame, toYcc(colors), lattices?.[t].firm));
  const known = sprite ? colorsOf(sprite) : [];
  const learnt = lockPalette(cells, limits, known), rough = labelAll(learnt);
  const palette = tracked && rule.free
    ? withoutTwins(learnt, rough, tracked, [...rule.fixed, ...known])
    : learnt;
  const values = toYcc(palette);
  const labels = palette.length < learnt.length ? labelAll(palette) : rough;
  const spriteLabels = placed && tracked && label(placed, values);
  const steady = tracked ? steadyLabels(labels, tracked, spriteLabels) : labels;
  const anchors: Anchor[] = [];
  const art = steady.map((frame, t) => {
    const mended = frame.slice();
    const anchor = finish(mended, labels[t], cells[t], values, tracked?.[t], anchors);
    if (anchor) anchors.push(anchor);
    return paint(mended, layouts[0].width, palette);
  });

  let spare: Rgb[] | undefined;
  const spareColors = (): Rgb[] => spare ??= rule.free ? missingColors(previews, palette) : [];
  const collapseIn = (frame: Bitmap, layout: Layout, window: Box): Bitmap => {
    const colors = [...palette, ...spareColors()];
    if (!readAnother) {
      // Lossless frames have taught nothing but their colours.
      const grid = reframe(layout, window);
      const exact = exactPixels(frame, grid);
      if (exact && keepsColors(cells, rule) && keepsColors([cellsOf(exact)], rule)) return exact;
      return collapse([frame], [grid], { fixed: colors, free: 0 }, sprite)[0];
    }
    const reading = readAnother(frame, layout, window);
    const inks = toYcc(colors);
    const own = label(reading.cells, inks, reading.lattice.firm);
    const { tracks } = reading.tracked;
    const steadied = own.map((mine, i) => labelOfTrack(tracks[i], steady, spriteLabels) ?? mine);
    finish(steadied, own, reading.cells, inks, reading.tracked, anchors, window);
    return paint(steadied, window.width, colors);
  };
  const done = new WeakMap<Bitmap, Framed>();
  const collapseAnother = (frame: Bitmap, layout: Layout): Framed => {
    if (!done.has(frame)) {
      const window = windowFor(frame, layout);
      done.set(frame, { art: collapseIn(frame, layout, window), window });
    }
    return done.get(frame)!;
  };
  return { frames: art, spareColors, collapseAnother };
}

/**
 * Makes one drawing, in place, of `labels` that were copied along tracks. `own` are the frame's own.
 * A frame without a grid is returned as an anchor for later ones.
 */
function finish(
  labels: Int16Array,
  own: Int16Array,
  cells: Cells,
  palette: Float32Array,
  tracked: Tracked | undefined,
  anchors: readonly Anchor[],
  corner?: Point,
): Anchor | undefined {
  if (!tracked?.unmoved) {
    mendOutline(labels, own, cells, palette);
    return;
  }
  const anchor = holdStill(labels, tracked, anchors, corner), held = labels.slice();
  smoothSeams(labels, own, cells);
  mendOutline(labels, own, cells, palette);
  joinThinLines(labels, cells, palette);
  // Only at its rim may what rests have to fit what does not.
  const resting = blur(Float32Array.from(anchor.rests), cells.width, 1);
  resting.forEach((count, i) => labels[i] = count === 9 ? held[i] : labels[i]);
  return anchor;
}

/** Labels cells. Those that were not read from video are all firm. */
function label(cells: Cells, palette: Float32Array, firm?: Uint8Array): Int16Array {
  return labelCells(cells, palette, firm ?? new Uint8Array(cells.solid.length).fill(1));
}

function read(
  frames: readonly Bitmap[],
  layouts: readonly Layout[],
  rule: PaletteRule,
  sprite?: Cells,
): Pick<Reading, "cells"> & Partial<Reading> {
  const exact = frames.map((frame, t) => exactPixels(frame, layouts[t]));
  if (exact.every((frame) => frame !== undefined)) return { cells: exact.map(cellsOf) };
  const grid = followGrid(frames, layouts);
  return grid ? readGridded(frames, grid, rule, sprite) : readLoose(frames, layouts, rule, sprite);
}

/** The sprite on the grid, centred on the subject of a frame. */
function place(sprite: Bitmap, frame: Bitmap, { x, y, cell, width, height }: Layout): Cells {
  const box = boundsOf(frame) ?? { x, y, width: width * cell, height: height * cell };
  return cellsOf(paste(createBitmap(width, height), sprite, {
    x: Math.round((box.x + box.width / 2 - x) / cell - sprite.width / 2),
    y: Math.round((box.y + box.height / 2 - y) / cell - sprite.height / 2),
  }));
}
