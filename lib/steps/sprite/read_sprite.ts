import { InputError } from "../../base/errors.ts";
import { readBytes } from "../../base/files/read.ts";
import { showable } from "../../base/showable.ts";
import { type Bitmap, colorsOf, hardenAlpha } from "../../image/bitmap.ts";
import { decodeImage, openImage } from "../../image/codec.ts";
import { parseColors } from "../../image/color.ts";
import { boundsOf, crop } from "../../image/geometry.ts";
import { isAseprite, isLossy } from "../../image/sniff.ts";
import { flatBackdrop } from "../../vision/matte/border.ts";
import { hideCheckerboard } from "../../vision/matte/checkerboard.ts";
import { clearBackdrop, clearColor } from "../../vision/matte/color_key.ts";
import { exactGrid } from "../../vision/grid/exact_grid.ts";
import {
  countColors,
  isNoisy,
  isSmooth,
  LARGEST_SPRITE,
  PALETTE_LIMIT,
  SMALL_PALETTE,
} from "../../vision/grid/native.ts";
import { type Cleaned, cleanExport, type Known, SMALL } from "./clean.ts";
import type { WrittenParts } from "../../puppet/parts/format.ts";
import type { Canvas } from "../../puppet/parts/mask.ts";
import { cellBox, checkPicture, checkSheet, cutCell } from "./sheet.ts";
import { isCleanSprite, type Sprite, toSprite } from "./sprite.ts";

/** The longest side of a sprite in art pixels: the largest canvas, less a clear pixel each side. */
const LONGEST_SIDE = 510;

/** How to read a sprite. These are options of a recipe too. */
export interface SpriteOptions {
  /** The longer side in art pixels, for an enlargement or a picture of a sprite. */
  readonly size?: number;
  /** The size of a sheet's cells in the file's pixels, such as `"32x32"`. */
  readonly sheet_cell?: string;
  /** The cell of a sheet, or else the frame of an animated file, counted from 0. */
  readonly sheet_index?: number;
  /** The factor that the file is enlarged by. */
  readonly sprite_scale?: number;
  /** The colour to make transparent, or `"none"`. */
  readonly sprite_backdrop?: string;
  /** Its parts for the puppet: the path of a mask or a rig file, a rig, or `"none"`. */
  readonly parts?: WrittenParts;
}

/**
 * Reads a sprite from an image file: at its native size, trimmed, and without a flat backdrop. An
 * image model's picture of a sprite is pixelated first. The sprite's notes say what was done.
 */
export async function readSprite(path: string, options: SpriteOptions = {}): Promise<Sprite> {
  const bytes = await readBytes(path, "sprite");
  const sprite = await decodeSprite(bytes, path, options);
  if (!options.parts && !isAseprite(bytes)) return sprite;
  const { readDrawings, readParts } = await import("./parts/read_parts.ts");
  const frame = options.sheet_cell ? 0 : options.sheet_index ?? 0;
  const canvas = canvasAround(await (await openImage(bytes, path)).frame(frame), options, path);
  const origin = { path, bytes, frame, canvas, sprite: sprite.image };
  const { parts, notes } = await readParts(options.parts, origin);
  const drawings = isAseprite(bytes) ? readDrawings(origin) : undefined;
  return showable({
    ...sprite,
    ...parts && { parts, notes: [...sprite.notes, ...notes] },
    ...drawings && { drawings },
  });
}

/** Where the sprite lies in a frame of its file. */
function canvasAround(whole: Bitmap, options: SpriteOptions, name: string): Canvas {
  const { sheet_cell: cell, sheet_index: index = 0, sprite_backdrop: color } = options;
  const within = cell ? cellBox(whole, cell, index, name) : { ...whole, x: 0, y: 0 };
  const image = harden(crop(whole, within), name, []), backdrop = backdropOf(color);
  const isOpaque = image.data.every((value, at) => at % 4 < 3 || value);
  const bare = typeof backdrop === "object"
    ? clearColor(image, backdrop)
    : !backdrop && isOpaque && clearBackdrop(image)?.image || image;
  const box = boundsOf(bare)!, { width, height } = whole;
  return { width, height, box: { ...box, x: box.x + within.x, y: box.y + within.y } };
}

function backdropOf(color?: string): Known["backdrop"] {
  return !color ? undefined : /^none$/i.test(color) ? "none" : parseColors(color)[0];
}

async function decodeSprite(
  bytes: Uint8Array,
  path: string,
  options: SpriteOptions,
): Promise<Sprite> {
  const { sprite_scale: scale, sprite_backdrop: color, size } = options, notes: string[] = [];
  if (isCleanSprite(bytes)) {
    const image = await decodeImage(bytes, path);
    return toSprite(image, path, sizeUnused(image, size, path));
  }
  const backdrop = backdropOf(color);
  const known: Known = { scale, backdrop };
  const chosen = harden(await choose(bytes, options, known, path, notes), path, notes);
  const source = backdrop ? chosen : await withoutCheckerboard(chosen, path, notes);
  if (!options.sheet_cell) await checkPicture(source, path);
  const exported = isLossy(bytes)
    ? (await import("./lossy.ts")).cleanLossy(source, known, size, path)
    : cleanExport(source, known, path);
  const cleaned = await pixelated(source, exported, known, size, path) ?? exported;
  const { image } = toSprite(cleaned.image, path);
  if (!options.sheet_cell) notes.push(...await checkSheet(image, source, path));
  if (Math.max(image.width, image.height) > LONGEST_SIDE) {
    throw new InputError(
      `${path} is ${image.width}×${image.height} art pixels, and the limit is ${LONGEST_SIDE} a ` +
        "side. Give --size to shrink it, or --sheet-cell if it is a sheet.",
    );
  }
  return toSprite(image, path, [...notes, ...cleaned.notes, ...sizeUnused(image, size, path)]);
}

/** The note for a size that was asked for, and that native art does not take. */
function sizeUnused({ width, height }: Bitmap, size: number | undefined, name: string): string[] {
  if (!size || size === Math.max(width, height)) return [];
  return [
    `${name} is pixel art at ${width}×${height} already, so --size has no effect. ` +
    `To resize it, run pixelate on it with --size ${size} first.`,
  ];
}

/** The frame or the cell that the options name. */
async function choose(
  bytes: Uint8Array,
  { sheet_cell: cell, sheet_index: index }: SpriteOptions,
  { backdrop }: Known,
  name: string,
  notes: string[],
): Promise<Bitmap> {
  const { count, frame } = await openImage(bytes, name);
  if (cell) return cutCell(await frame(0), cell, index ?? 0, name, backdrop);
  if (index && index >= count) {
    throw new InputError(
      count > 1
        ? `${name} has ${count} frames. Give a --sheet-index from 0 to ${count - 1}.`
        : `${name} is read as one picture, so --sheet-index needs a --sheet-cell, such as 32x32.`,
    );
  }
  if (count > 1 && index === undefined) {
    notes.push(`${name} has ${count} frames, and the first was read. --sheet-index picks another.`);
  }
  return await frame(index ?? 0);
}

/** Hard alpha, cut at half of the most opaque pixel, so that a see-through ghost is not lost. */
function harden(image: Bitmap, name: string, notes: string[]): Bitmap {
  const data = image.data.slice();
  let peak = 0, soft = false;
  for (let at = 3; at < data.length; at += 4) {
    if (data[at] > peak) peak = data[at];
    if (data[at] && data[at] < 255) soft = true;
  }
  if (!peak) toSprite(image, name);
  if (soft) {
    for (let at = 3; at < data.length; at += 4) data[at] = data[at] * 2 > peak ? 255 : 0;
    notes.push(`${name} has see-through pixels, and each was made opaque or clear.`);
  }
  return hardenAlpha({ ...image, data });
}

/** The picture, with transparency where a checkerboard was painted to stand for it. */
async function withoutCheckerboard(image: Bitmap, name: string, notes: string[]): Promise<Bitmap> {
  if (!hideCheckerboard(image)) return image;
  const cleared = (await import("../../vision/matte/cut_out.ts")).clearCheckerboard(image);
  if (cleared) {
    notes.push(`The painted checkerboard of ${name} was removed. --sprite-backdrop none keeps it.`);
  }
  return cleared ?? image;
}

/** What the raster makes of a picture that is no plain export, or that is to have another size. */
async function pixelated(
  source: Bitmap,
  { image, scale, notes, picture }: Cleaned,
  known: Known,
  size: number | undefined,
  name: string,
): Promise<Cleaned | undefined> {
  const longer = Math.max(image.width, image.height), large = longer > LARGEST_SPRITE;
  const resized = size && size !== longer && (scale > 1 || large);
  const colors = countColors([image], PALETTE_LIMIT), shaded = colors > PALETTE_LIMIT;
  const smooth = !known.scale && !large && colors > SMALL_PALETTE &&
    isSmooth(scale > 1 ? image : source);
  const suspect = !known.scale && (large || longer > SMALL && (shaded || exactGrid([image])));
  const noisy = !known.scale && isNoisy(image);
  if (!resized && !suspect && !smooth && !noisy && !picture) return undefined;
  const { denoise, pixelateImage } = await import("./pixelate.ts");
  // The raster keys a blurred edge itself, for which it needs the backdrop.
  const keyed = !known.backdrop || smooth && known.backdrop !== "none" && flatBackdrop(source);
  const afresh = scale === 1 && keyed && (shaded || large || smooth || noisy);
  const framed = crop(image, { x: -1, y: -1, width: image.width + 2, height: image.height + 2 });
  const result = pixelateImage(afresh ? source : framed, { size }, name);
  // Without a grid, a small picture with sharp edges is native art with soft shading.
  const native = result.grid === "native" || result.grid === "none" && !smooth;
  // An enlargement has shown its grid, however fine and soft the art on it is.
  const enlarged = scale > 1 && result.grid === "none" && longer <= LONGEST_SIDE;
  if ((native && !large || enlarged) && !resized && !picture) {
    if (!noisy) return undefined;
    const art = result.grid === "native" ? result.image : denoise(afresh ? source : image);
    const note =
      `${name} is noisy, so its shades were merged into ${colorsOf(art).length} colours. ` +
      `--sprite-scale ${scale} keeps them all.`;
    return { image: art, scale, notes: [...afresh ? [] : notes, note] };
  }
  const kept = afresh && (smooth || result.cell !== 1) ? [] : notes;
  return { image: result.image, scale, notes: [...kept, ...result.notes] };
}
