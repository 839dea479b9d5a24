import { z } from "zod";
import { InputError } from "../../base/errors.ts";
import { readBytes } from "../../base/files/read.ts";
import { whole } from "../../base/options/fields.ts";
import { parseOptions } from "../../base/options/parse.ts";
import { showable } from "../../base/showable.ts";
import { type Bitmap, hardenAlpha } from "../../image/bitmap.ts";
import { decodeImage } from "../../image/codec.ts";
import { boundsOf, crop, longerSide } from "../../image/geometry.ts";
import { resizeNearest } from "../../image/resize.ts";
import { clearBackdrop } from "../../vision/matte/color_key.ts";
import { clearCheckerboard, cutOutStill } from "../../vision/matte/cut_out.ts";
import { collapse } from "../../vision/raster/collapse.ts";
import { estimateGrid } from "../../vision/grid/estimate_grid.ts";
import { exactGrid } from "../../vision/grid/exact_grid.ts";
import type { Layout } from "../../vision/grid/layout.ts";
import {
  countColors,
  DEFAULT_SIZE,
  isNoisy,
  isSmooth,
  LARGEST_SPRITE,
  looksNative,
  PALETTE_LIMIT,
  surelyNative,
} from "../../vision/grid/native.ts";
import { cellMiddles, straighten } from "../../vision/grid/straighten.ts";
import { cellMeans, wholeGrid } from "../../vision/grid/whole_grid.ts";
import type { Sprite } from "./mod.ts";
import { toSprite } from "./sprite.ts";

const DEFAULT_COLORS = 32;

/** The options of `pixelate`, from which its flags come. */
export const pixelateSchema = z.strictObject({
  size: whole(8, 512).optional().meta({
    description: "The subject's longer side in art pixels",
    auto: `the picture's own grid, else ${DEFAULT_SIZE}`,
  }),
  colors: whole(2, 256).optional().meta({
    description: "The most colours in the result",
    auto: `${DEFAULT_COLORS}, or all those of clean pixel art`,
  }),
});

/** What `pixelate` may be told. */
export interface PixelateOptions {
  /** The subject's longer side in art pixels. By default the picture's own grid decides. */
  readonly size?: number;
  /** The most colours in the result. */
  readonly colors?: number;
}

/** A sprite made from a larger picture. */
export interface Pixelated extends Sprite {
  /** The side of an art pixel in the source's pixels. */
  readonly cell: number;
  /** The grid that the source has: it is art already, enlarged losslessly, drawn roughly, or none. */
  readonly grid: "native" | "exact" | "drawn" | "none";
}

type Reading = Pick<Pixelated, "image" | "cell" | "grid">;

/**
 * Turns a picture of pixel art, such as an image model's, into the real thing: one pixel a cell, a
 * small palette, hard alpha and no backdrop.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * const sprite = await pixelate("recipes/sprites/knight.png", { colors: 4 });
 * assert.equal(sprite.palette.length, 4);
 * ```
 */
export async function pixelate(
  source: Bitmap | string,
  options: PixelateOptions = {},
): Promise<Pixelated> {
  const checked = parseOptions(pixelateSchema, options);
  if (typeof source !== "string") return pixelateImage(source, checked);
  const image = await decodeImage(await readBytes(source, "picture"), source);
  const result = pixelateImage(image, checked, source);
  const { countFigures, sheetAdvice, SURELY_A_SHEET } = await import("../../vision/sheet/count.ts");
  const figures = result.cell > 1 ? countFigures(image) : 1;
  if (figures < SURELY_A_SHEET) return result;
  // The usual size is one figure's, so it would leave each a smudge.
  if (result.grid === "none" && !checked.size) {
    throw new InputError(`${sheetAdvice(source, figures)} To pixelate it whole, give its --size.`);
  }
  return showable({ ...result, notes: [...result.notes, sheetAdvice(source, figures)] });
}

/** `pixelate` for a picture in memory, with checked options. `name` is for messages. */
export function pixelateImage(
  source: Bitmap,
  options: PixelateOptions,
  name = "The picture",
): Pixelated {
  const hard = hardenAlpha(source);
  if (!boundsOf(hard)) toSprite(hard, name);
  const { image, cell, grid } = read(clearCheckerboard(hard) ?? hard, options);
  if (!boundsOf(image)) {
    throw new InputError(`${name} is too thin to fill any art pixel. Give a larger size.`);
  }
  const trimmed = toSprite(image, name), { width, height } = trimmed.image;
  const from = `${source.width}×${source.height} to ${width}×${height}`;
  const notes = grid === "none" && !options.size
    ? [`${name} has no pixel grid, so it was pixelated from ${from}. Set size to change that.`]
    : cell === 1
    ? []
    : [`${name} was pixelated from ${from}, at ${+cell.toFixed(2)} px to an art pixel.`];
  return showable<Pixelated>({ ...trimmed, notes, cell, grid });
}

function read(image: Bitmap, { size, colors }: PixelateOptions): Reading {
  const exact = exactGrid([image]);
  if (exact) {
    const art = bare(cellMiddles(image, exact));
    return refit({ image: art, cell: exact.cell, grid: "exact" }, { size, colors });
  }
  const asNative = (): Reading =>
    refit({ image: bare(image), cell: 1, grid: "native" }, { size, colors });
  const longer = longerSide(boundsOf(image)!), smooth = longer <= LARGEST_SPRITE && isSmooth(image);
  const noisy = longer <= LARGEST_SPRITE && isNoisy(image);
  if (!smooth && !noisy && surelyNative(image, longer)) return asNative();
  const keyed = cutOutStill(image, { blurred: smooth });
  const cutout = boundsOf(keyed) ? keyed : image;
  const box = boundsOf(cutout)!, free = colors ?? DEFAULT_COLORS, found = estimateGrid([cutout]);
  const drawn = found?.kind === "whole" ? undefined : found;
  if (found && !drawn) {
    const fine = wholeGrid(image, found.cell),
      art = denoise(hardenAlpha(cellMeans(image, fine)), free);
    if (boundsOf(art)) {
      return refit({ image: art, cell: fine.cell, grid: "drawn" }, { size, colors });
    }
  }
  if (!drawn && !smooth && looksNative([image], longerSide(box))) {
    if (!noisy) return asNative();
    return refit({ image: denoise(image, free), cell: 1, grid: "native" }, { size, colors });
  }
  if (drawn) {
    const { image: even, layout } = straighten(cutout, box, drawn.cell);
    const art = raster(even, layout, free), cells = boundsOf(art);
    if (cells && (!size || size === longerSide(cells))) {
      return { image: art, cell: drawn.cell, grid: "drawn" };
    }
  }
  const side = size ?? Math.min(DEFAULT_SIZE, longerSide(box));
  return { ...toSize(cutout, side, free), grid: drawn ? "drawn" : "none" };
}

function bare(art: Bitmap): Bitmap {
  return clearBackdrop(art)?.image ?? art;
}

/** Clean art, changed only as far as the options ask. */
function refit(art: Reading, { size, colors }: PixelateOptions): Reading {
  const { image } = art, own = longerSide(boundsOf(image)!);
  const free = colors ?? countColors([image], PALETTE_LIMIT);
  if (size && size !== own) {
    const resized = size < own ? toSize(cutOutStill(image), size, free).image : fit(image, size);
    return refit({ ...art, image: resized, cell: art.cell * own / size }, { colors });
  }
  if (!colors || countColors([image], colors) <= colors) return art;
  return { ...art, image: recolored(image, colors) };
}

/** Noisy art at native size without its backdrop, and with its near shades merged. */
export function denoise(image: Bitmap, colors = DEFAULT_COLORS): Bitmap {
  const keyed = cutOutStill(image);
  return recolored(boundsOf(keyed) ? keyed : image, colors);
}

function recolored(cutout: Bitmap, colors: number): Bitmap {
  return raster(cutout, { ...cutout, x: 0, y: 0, cell: 1 }, colors);
}

/** Lays a grid of `size` cells over the subject, whatever it was drawn on. */
function toSize(cutout: Bitmap, size: number, colors: number): Omit<Reading, "grid"> {
  const box = boundsOf(cutout)!, cell = longerSide(box) / size;
  const [width, height] = [box.width, box.height].map((side) => Math.round(side / cell) + 4);
  const x = box.x + (box.width - width * cell) / 2, y = box.y + (box.height - height * cell) / 2;
  const layout = { x, y, cell, width, height, imposed: true };
  return { image: fit(raster(cutout, layout, colors), size), cell };
}

/** The subject at exactly `size`. The raster can miss it by a thin tip, or by following a grid. */
function fit(image: Bitmap, size: number): Bitmap {
  const box = boundsOf(image);
  if (!box) return image;
  const scaled = (side: number): number => Math.max(1, Math.round(side * size / longerSide(box)));
  return resizeNearest(crop(image, box), scaled(box.width), scaled(box.height));
}

function raster(cutout: Bitmap, layout: Layout, colors: number): Bitmap {
  return collapse([cutout], [layout], { fixed: [], free: colors })[0];
}
