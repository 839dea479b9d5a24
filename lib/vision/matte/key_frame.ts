import { clamp, quantile } from "../../base/numbers.ts";
import { type Bitmap, type Box, packedPixels } from "../../image/bitmap.ts";
import { distance, type Rgb } from "../../image/color.ts";
import { type Backdrop, chromaOf, isLossless, measureBackdrop, toneOf } from "./backdrop.ts";
import { hideCheckerboard } from "./checkerboard.ts";
import {
  clearHalo,
  extentOf,
  floodOutside,
  type Matte,
  matteOf,
  OPEN,
  PAD,
  RIM,
  setAlpha,
  SUBJECT,
} from "./matte.ts";
import type { Patch, Patched } from "./patch.ts";
import { findPieces } from "./pieces.ts";
import { markPockets, weighPockets } from "./pockets.ts";
import { findShade, keepShadow } from "./shadow.ts";
import { hueOf } from "./spill.ts";
import { clearTints } from "./tint.ts";
import { unmixer } from "./unmix.ts";

/** What is known of the subject before keying, and what is asked. */
export interface KeyHints {
  /** The subject's colours. */
  readonly colors?: readonly Rgb[];
  /** Whether its edges are known to be blurred, however small the picture is. */
  readonly blurred?: boolean;
  /** Whether a shadow on the ground counts as subject. */
  readonly keepShadow?: boolean;
  /** Whether only the outline of the subject matters, so that its tint may stay. */
  readonly shapeOnly?: boolean;
  /** Whether it is a figure of a sheet: its writing and marks are gone, and no codec tints its gaps. */
  readonly ofSheet?: boolean;
  /** The whole picture, if the frames are only a part of it. */
  readonly whole?: Box;
}

/** One frame keyed alone, in its foreground colours. */
export interface Keyed extends Patched {
  /** The whole frame as it was keyed. */
  readonly seen: Bitmap;
  readonly key: Rgb;
  /** How far the paint inside the subject leans to the key's hue, if spill is to be removed. */
  readonly lean?: number;
}

/** Below this size a picture may have one pixel a cell. */
const CELL_SIZED = 160;
/** The RGB distance from grey of a vivid backdrop, whose colour no subject has by chance. */
const VIVID = 65;
/** The log odds of a patch that looks like backdrop, and of one that can only be. */
const LIKELY = 1.5, CERTAIN = 100;

/**
 * On a white sheet, white inside an outline gains these odds, as a tusk needs. A thing whose edges
 * keep within this RGB distance of white, such as dust, has no white paint.
 */
const ON_WHITE = { outlined: -2.5, pale: 300 };

/** The odds that a pocket gains in a sheet's figure that glows, and so tints its own gaps. */
const IN_GLOW = 10;

/** Keys the part of a frame inside `picture`. */
export function keyFrame(source: Bitmap, picture: Box, hints: KeyHints): Keyed {
  const { colors = [], whole = picture, shapeOnly: coarse = false, ofSheet = false } = hints;
  const board = hideCheckerboard(source), frame = board?.frame ?? source;
  const backdrop = measureBackdrop(frame, picture, colors);
  const lossless = !hints.blurred && (board?.exact ?? isLossless(frame, picture, backdrop, colors));
  const { bias, ...tolerance } = tolerancesFor(backdrop, hints, lossless);
  const matte = matteOf(frame, picture, backdrop, tolerance);
  const { x, y, width, height, data, away, key, tone } = matte;
  const inFrame = (i: number): number => (y + (i / width | 0)) * frame.width + x + i % width;

  // Alpha and foreground, from the outside in.
  const side = Math.max(whole.width, whole.height);
  const reach = lossless ? 0 : clamp(Math.round(side / 96), 1, 8);
  const glows = tone === "black" && !lossless && clearHalo(matte, tolerance.faint, ofSheet);
  if (ofSheet && !lossless) clearTints(matte, colors);
  const open = floodOutside(matte);
  const advance = unmixer(matte, { reach, solid: side < CELL_SIZED ? colors : [] }, open);
  const { walls: outline } = advance(open, OPEN);
  const blur = open.filter((i) => away[i] > tolerance.faint).length / (outline.length || 1);

  // What that leaves in doubt.
  const speck = lossless ? 0 : (side / 360) ** 2, body = extentOf(matte);
  const isPale = (edge: readonly number[]): boolean =>
    quantile(edge.map((i) => away[i]), 0.9) < ON_WHITE.pale;
  const isDust = ofSheet && !bias && isPale(outline);
  // Between light paint and a dark line, one row of pixels may have a muted backdrop's colour.
  const doubted = bias < CERTAIN && !isDust,
    thinnest = ofSheet && doubted && tone === "hued" ? 2 : 0;
  const enclosed = markPockets(matte, advance, outline, doubted ? speck : 0, thinnest);
  const shade = lossless ? [] : findShade(matte, { body, advance, speck, colors });
  const biasOf = ({ pixels, walls = [] }: Patch): number => {
    if (board) return board.shown[inFrame(pixels[0])] ? CERTAIN : -CERTAIN;
    if (ofSheet && glows) return IN_GLOW;
    if (!ofSheet || bias) return bias;
    return isDust && isPale(walls) ? CERTAIN : ON_WHITE.outlined;
  };
  const pockets = weighPockets(matte, enclosed, { body, outline, blur, noise: backdrop.noise })
    .map((pocket) => ({ ...pocket, odds: pocket.odds + biasOf(pocket) }));
  // The shading around white paint was no mix with the backdrop.
  const seen = packedPixels(frame), own = packedPixels(matte);
  for (const i of enclosed.flatMap(({ rim }, n) => pockets[n].odds < 0 ? rim : [])) {
    own[i] = seen[inFrame(i)];
  }
  const kept = [...shade, ...pockets].filter(({ odds }) => odds < 0);
  const pieces = findPieces(matte, kept, { picture: whole, colors, lossless, coarse, ofSheet });

  const lean = tone === "hued" && !lossless && !coarse ? despillRim(matte) : undefined;
  const cleared = hints.keepShadow ? shade.filter((patch) => !keepShadow(matte, patch)) : shade;
  setAlpha(matte);
  const patches = [...cleared, ...pockets, ...pieces];
  for (const { odds, pixels } of patches) {
    if (odds > LIKELY) { for (const i of pixels) data[4 * i + 3] = 1; }
  }
  return { x, y, width, height, data, patches, seen: frame, key, lean };
}

/** How far from its colour a backdrop can be keyed, and how surely that colour means backdrop. */
export function tolerancesFor(
  { color, noise }: Backdrop,
  { colors = [], shapeOnly }: KeyHints,
  lossless: boolean,
): { plain: number; faint: number; bias: number } {
  const tone = toneOf(color), vivid = chromaOf(color) > VIVID;
  const nearest = colors.reduce((least, own) => Math.min(least, distance(own, color)), Infinity);
  // Eyes and highlights are white, and outlines black; other colours seldom match by chance.
  const black = tone === "black", common = black || Math.min(...color) > 215;
  const unique = colors.length ? nearest > (lossless ? 0 : 45) : lossless && !common;
  // A shape that is only compared with others should not flicker with doubts, so its pockets all
  // stay on white, where they are mostly paint, and all go on black.
  const ifCommon = black ? shapeOnly ? CERTAIN : 1 : shapeOnly ? -CERTAIN : 0;
  const bias = unique || vivid && !lossless ? CERTAIN : common ? ifCommon : tone === "hued" ? 8 : 2;
  if (lossless) return { plain: 0, faint: 0, bias };
  const bold = colors.length ? Math.min(0.4 * nearest, vivid ? 100 : 24) : vivid ? 48 : 0;
  // A halo on black looks like an outline and may be one, where a halo on white is a blemish.
  const faint = Math.max((black ? 8 : 16) + 3 * noise, bold);
  return { plain: common && !unique ? 5 + 2 * noise : faint, faint, bias };
}

/** About how many pixels of a matte tell how its paint leans. */
const SAMPLES = 6000;

/** Takes the key's hue out of the rim, as far as the paint inside lacks it. Returns how that leans. */
function despillRim(matte: Matte): number {
  const { width, data, state } = matte, hue = hueOf(matte.key);
  const leads: number[] = [], down = PAD * width;
  for (let i = down; i < state.length - down; i += 1 + 2 * Math.floor(state.length / SAMPLES / 2)) {
    const inner = state[i] === SUBJECT &&
      [-PAD, PAD, -down, down].every((by) => state[i + by] === SUBJECT);
    if (inner) leads.push(hue.lead(data, i));
  }
  const limit = Math.max(0, quantile(leads, 0.9));
  const steps = [0, -1, 1, -2, 2, -width, width, -2 * width, 2 * width];
  for (let i = state.indexOf(RIM); i >= 0; i = state.indexOf(RIM, i + 1)) {
    if (hue.lead(data, i) <= limit) continue;
    for (const step of steps) if (state[i + step] < OPEN) hue.suppress(data, i + step, limit);
  }
  return Math.max(0, quantile(leads, 0.995));
}
