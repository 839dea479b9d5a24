// The art grid of footage that began from no start image: by a sprite, a size, or its own pixels.

import { crc32 } from "node:zlib";
import { InputError } from "../../base/errors.ts";
import { createMemo } from "../../base/memo.ts";
import { clamp, median, minBy, quantile } from "../../base/numbers.ts";
import type { Bitmap, Box, Point } from "../../image/bitmap.ts";
import { boundsOf, longerSide, unionOf } from "../../image/geometry.ts";
import { maskOf, regionsOf } from "../../image/mask.ts";
import { bodyOf } from "../faults/body.ts";
import { momentsOf } from "../period/self_similarity.ts";
import { estimateGrid } from "./estimate_grid.ts";
import { exactGrid } from "./exact_grid.ts";
import { frameGrid } from "./frame_grid.ts";
import { cellsUnder, type Layout, type Placement } from "./layout.ts";
import { locateSprite } from "./locate_sprite.ts";
import { countColors, DEFAULT_SIZE, looksNative, SMALL_PALETTE } from "./native.ts";

/** What is asked of a clip's grid, and known of the clip. */
export interface GridOptions {
  readonly sprite?: Bitmap;
  readonly size?: number;
  readonly body_size?: number;
  readonly canvas?: number;
  readonly margin?: number;
  readonly mode?: "loop" | "once";
  /** Whether the frames are the figures of a sheet. */
  readonly ofSheet?: boolean;
}

/** A grid, with what the user should know of it. `whole` is its side, if it fills the frame. */
type Found = Placement & Pick<Layout, "imposed"> & {
  readonly whole?: number;
  readonly note?: string;
};

/** The art grid of a clip. */
export interface ClipLayout {
  readonly grid: Layout;
  /** The top left corner of the sprite, or else of the subject, in the first frame's pixels. */
  readonly corner: Point;
  readonly showsSprite: boolean;
  readonly notes: string[];
}

/** The misfit above which a frame shows something other than the sprite. */
const NOT_THERE = 0.78;
/** How far, in cells, the sprite's corners may lie from a grid that fills the frame. */
const SNAP = 0.2;
/** How many frames are searched for a grid. */
const SAMPLED = 4;
/** A pose changes a body's height by up to this share, as when a runner leans and crouches. */
const POSE = 0.12;
/** Shares of an area: of the largest frame's in one that shows the subject, and of a body's in a limb. */
const APPEARED = 0.4, LIMB = 0.1;
/** A pose is longer than the usual one by this factor only if it swings something. */
const SWING = 1.25;
/** The most that a subject shrinks for its bob and sway to fit the canvas. A leap needs more. */
const MOST_SHRINK = 0.125;

/**
 * An image model draws finer than a video shows: an eye's lines are about this many pixels thick,
 * and need a subject of up to this size.
 */
const OF_SHEET = { cell: 2.9, size: 96 };

/** Places a square art grid on a clip, given its first and its picked frames, cut out. */
export function gridOfClip(
  given: Bitmap,
  frames: readonly Bitmap[],
  options: GridOptions,
): ClipLayout {
  const boxes = frames.map(boundsOf).filter((box) => box !== undefined), all = unionOf(boxes);
  if (!all) throw new InputError("The picked frames show no subject. Pick others.");
  const { sprite, size, body_size, ofSheet } = options, first = ofSheet ? upright(frames) : given;
  const opening = boundsOf(first) ?? boxes[0];
  const found: Found & { sprite?: Point } = sprite
    ? fromSprite(first, opening, sprite, ofSheet)
    : body_size
    ? fromBody(first, frames, boxes, body_size, options)
    : size
    ? withinCanvas(fromSize(first, frames, size), frames, all, options)
    : fromClip(first, frames, boxes, ofSheet);
  const { grid, notes } = frameGrid(found, all, options, found.whole);
  const overruled = body_size &&
    (sprite
      ? "body_size had no effect: the sprite sets the scale."
      : size && "size had no effect: body_size sets the scale.");
  return {
    grid: { ...grid, ...found.imposed && { imposed: true }, ...ofSheet && { rigid: true } },
    corner: found.sprite ?? opening,
    showsSprite: found.sprite !== undefined,
    notes: [overruled, found.note, ...notes].flatMap((note) => note || []),
  };
}

/** The first figure of a sheet, unless it crouches. Then one of the taller ones. */
function upright(figures: readonly Bitmap[]): Bitmap {
  const heights = figures.map((figure) => bodyOf([figure])?.box.height ?? 0);
  const tall = quantile(heights, 0.75);
  return figures[heights[0] >= (1 - POSE) * tall ? 0 : heights.indexOf(tall)];
}

const lastMatch = createMemo<ReturnType<typeof locateSprite>>();

/** The grid on which the subject in `box` is the sprite, and the sprite's corner if it is there. */
export function fromSprite(
  first: Bitmap,
  box: Box,
  sprite: Bitmap,
  ofSheet = false,
): Found & { sprite?: Point } {
  const match = lastMatch(sprite, [box, crc32(first.data)], () => locateSprite(first, box, sprite));
  if (match.misfit > NOT_THERE && ofSheet) {
    // A sheet need not have the sprite's pose, so a sword that is held out must not count.
    const [drawn, own] = [first, sprite].map((one) => bodyOf([one])!);
    return {
      x: drawn.centre,
      y: drawn.foot,
      cell: drawn.box.height / own.box.height,
      imposed: true,
    };
  }
  if (match.misfit > NOT_THERE) {
    const cell = Math.max(box.width, box.height) / Math.max(sprite.width, sprite.height);
    const note = "The sprite was not found in the clip's first frame, so the subject was scaled " +
      "to the sprite's size. Check that the clip starts from this sprite, or leave the sprite out.";
    return { x: box.x, y: box.y + box.height, cell, note };
  }
  return { ...fromMatch(first, box, sprite, match), sprite: { x: match.x, y: match.y } };
}

function fromMatch(first: Bitmap, box: Box, sprite: Bitmap, match: Placement): Found {
  const longer = Math.max(sprite.width, sprite.height), exact = exactGrid([first]);
  if (exact && Math.abs(exact.cell / match.cell - 1) < 0.1) return filling(first, exact, box);
  // A match is good to half a pixel, and only whole pixels keep a native clip exact.
  if (Math.abs(match.cell - 1) * longer < 1) {
    return filling(first, { x: Math.round(match.x), y: Math.round(match.y), cell: 1 }, box);
  }
  const [width, height] = [sprite.width * match.cell, sprite.height * match.cell];
  return filling(first, match, { ...match, width, height });
}

/** The grid that fills a square frame, if it is the same as `grid` within `box`; else `grid`. */
function filling(frame: Bitmap, grid: Placement, box: Box): Found {
  if (frame.width !== frame.height) return grid;
  const error = (whole: number): number => {
    const cell = frame.width / whole;
    const along = (origin: number, from: number, length: number): number[] => {
      const off = (at: number): number => at / cell - (at - origin) / grid.cell;
      const cells = Math.round(off(from + length / 2));
      return [from, from + length].map((at) => Math.abs(off(at) - cells));
    };
    return Math.max(...along(grid.x, box.x, box.width), ...along(grid.y, box.y, box.height));
  };
  const near = Math.round(frame.width / grid.cell);
  const whole = minBy([near, near - 1, near + 1].filter((side) => side > 0), error);
  if (error(whole) > SNAP) return grid;
  return { x: 0, y: 0, cell: frame.width / whole, whole };
}

/** The first frame, unless the subject has yet to appear in it, as an explosion has. Then the largest. */
function standing(first: Bitmap, shown: readonly Bitmap[]): Bitmap {
  const largest = minBy(shown, (frame) => -longerSide(boundsOf(frame)!));
  return momentsOf(first).area < APPEARED * momentsOf(largest).area ? largest : first;
}

/** The box of a subject without its sparks, crumbs and whatever it has thrown. */
function figureOf(frame: Bitmap): Box {
  const [body, ...loose] = regionsOf(maskOf(frame));
  return unionOf([
    body,
    ...loose.filter(({ pixels }) => pixels.length > LIMB * body.pixels.length),
  ])!;
}

/** The grid on which the subject as it stands is `size` cells long, whatever it swings or throws later. */
function fromSize(first: Bitmap, frames: readonly Bitmap[], size: number): Found {
  const shown = frames.filter(boundsOf), opening = standing(first, shown), own = figureOf(opening);
  const usual = median(shown.map((frame) => longerSide(boundsOf(frame)!)));
  // A clip may open in mid-swing: longer than it mostly is, but no fuller.
  const swings = longerSide(own) > SWING * usual && opening === first &&
    momentsOf(first).area < SWING * median(shown.map((frame) => momentsOf(frame).area));
  const cell = (swings ? usual : longerSide(own)) / size, exact = exactGrid(frames);
  if (exact && Math.abs(exact.cell / cell - 1) * size < 0.5) return exact;
  return { x: own.x, y: own.y + own.height, cell, imposed: true };
}

/** A grid on which `all` of the motion fits the canvas, if a slightly coarser one than `grid` does. */
function withinCanvas(
  grid: Found,
  frames: readonly Bitmap[],
  all: Box,
  { size = 0, canvas = Infinity, margin = 0 }: GridOptions,
): Found {
  const { width, height } = cellsUnder(all, grid), room = canvas + 2 * margin;
  if (size > room || Math.max(width, height) <= room) return grid;
  const cell = Math.max(grid.cell, Math.max(all.width, all.height) / room);
  // Exact pixel art would be ruined on any grid but its own.
  if (grid.cell / cell < 1 - MOST_SHRINK || exactGrid(frames)?.cell === grid.cell) return grid;
  const shrunk = Math.round(size * grid.cell / cell);
  const note = `The subject is ${shrunk} art pixels and not ${size}, so that its motion fits the ` +
    `canvas of ${canvas}.`;
  return {
    x: all.x,
    y: all.y + all.height,
    cell,
    imposed: true,
    note: shrunk < size ? note : undefined,
  };
}

/** The grid on which the body is `height` cells tall. */
function fromBody(
  first: Bitmap,
  frames: readonly Bitmap[],
  boxes: readonly Box[],
  height: number,
  options: GridOptions,
): Found {
  // A single action sets out from a standing pose. A loop may open on a crouch, or be mostly one.
  const opening = bodyOf([first]), usual = options.mode === "once" && opening || bodyOf(frames);
  const body = opening && usual && opening.box.height > usual.box.height ? opening : usual;
  if (!body) throw new InputError("The clip shows no body to measure. Leave out body_size.");
  const cell = body.box.height / height, own = fromClip(first, frames, boxes, options.ofSheet);
  if (own.note || Math.abs(own.cell / cell - 1) > POSE) {
    return { x: body.centre, y: body.foot, cell, imposed: true };
  }
  const kept = Math.round(body.box.height / own.cell);
  const note = `The clip keeps its own pixel grid, on which the body is ${kept} art pixels tall ` +
    `and not ${height}.`;
  return kept === height ? own : { ...own, note };
}

function fromClip(
  first: Bitmap,
  frames: readonly Bitmap[],
  boxes: readonly Box[],
  ofSheet = false,
): Found {
  const exact = exactGrid(frames), [box] = boxes;
  if (exact) return filling(frames[0], exact, { ...frames[0], x: 0, y: 0 });
  const native = { x: 0, y: 0, cell: 1 }, shown = frames.filter(boundsOf);
  const some = shown.filter((_, t) => t % Math.ceil(shown.length / SAMPLED) === 0);
  const longest = Math.max(...boxes.map(longerSide));
  // A character's clips all open on one picture, so that decides whether they keep its grid, which
  // may melt as it moves. The other frames tell the cell more exactly, unless they doubt it.
  const blurred = (): Placement | undefined => {
    if (ofSheet) return estimateGrid(some, true);
    const opening = estimateGrid([standing(first, shown)]), later = opening && estimateGrid(some);
    return later && later.confidence > opening.confidence / 2 ? later : opening;
  };
  // Art that moves by parts of a cell is an exact enlargement only frame by frame.
  const drawn = exactGrid([shown[0]]) ??
    (countColors(some, SMALL_PALETTE) > SMALL_PALETTE ? blurred() : undefined);
  if (drawn) return filling(frames[0], drawn, box);
  if (looksNative(some, longest)) return filling(frames[0], native, box);
  const drawnAt = longerSide(figureOf(standing(first, shown))) / OF_SHEET.cell;
  const size = ofSheet ? clamp(Math.round(drawnAt), DEFAULT_SIZE, OF_SHEET.size) : DEFAULT_SIZE;
  const note =
    `The ${ofSheet ? "sheet" : "clip"} has no pixel grid of its own, so the subject is ` +
    `${size} art pixels on its longer side. Set size to change that.`;
  return { ...fromSize(first, frames, size), note };
}
