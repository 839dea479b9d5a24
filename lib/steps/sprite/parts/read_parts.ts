import { flatten } from "../../../image/aseprite/flatten.ts";
import { InputError } from "../../../base/errors.ts";
import { readBytes, readJson } from "../../../base/files/read.ts";
import { minBy, range } from "../../../base/numbers.ts";
import { parseOptions } from "../../../base/options/parse.ts";
import { readDocument } from "../../../image/aseprite/document.ts";
import { type Bitmap, hardenAlpha } from "../../../image/bitmap.ts";
import { openImage } from "../../../image/codec.ts";
import { crop, paste } from "../../../image/geometry.ts";
import { maskOf } from "../../../image/mask.ts";
import { resizeNearest } from "../../../image/resize.ts";
import { isAseprite, sniffImage } from "../../../image/sniff.ts";
import {
  type RigFile,
  rigFile,
  rigFileSchema,
  type WrittenParts,
} from "../../../puppet/parts/format.ts";
import { type Canvas, readMask } from "../../../puppet/parts/mask.ts";
import { namesIn, PART_NAMES, rowsOf, UNSAID } from "../../../puppet/parts/names.ts";
import { type DrawingName, DRAWINGS, type Sprite } from "../sprite.ts";
import { readLayers } from "./layers.ts";

/** A sprite, and the file that it was read from. */
export interface Origin {
  readonly path: string;
  readonly bytes: Uint8Array;
  readonly frame: number;
  readonly sprite: Bitmap;
  /** The whole frame, or the whole sheet if the sprite is a cell of one. */
  readonly canvas: Canvas;
}

/** What the option `parts`, or else the sprite's own layers, say of its parts. */
export async function readParts(
  given: WrittenParts | undefined,
  origin: Origin,
): Promise<{ parts?: RigFile; notes: string[] }> {
  if (given === "none") return { notes: [] };
  if (given === undefined) return isAseprite(origin.bytes) ? fromLayers(origin) : { notes: [] };
  const { sprite } = origin, name = typeof given === "string" ? given : "parts";
  const parts = typeof given === "string"
    ? await fromFile(given, origin)
    : parseOptions(rigFileSchema, given, name);
  const fitted = refit(parts, sprite) ?? parts;
  checkFit(fitted, sprite, name, origin.path);
  return { parts: fitted, notes: [] };
}

/** Pixels by which a sprite may grow or shrink, as under a hat, and keep its rig. */
const MOST_GROWTH = 4;
/** The share of a rig's pixels that must lie on that sprite. */
const ON_SPRITE = 0.95;

/** A rig moved onto a sprite that was retouched to another size. New pixels are left to be found. */
function refit(rig: RigFile, sprite: Bitmap): RigFile | undefined {
  const { width, height } = sprite, { data: solid } = maskOf(sprite);
  const growth = [width - rig.rows[0].length, height - rig.rows.length];
  if (!growth.some(Boolean) || growth.some((by) => Math.abs(by) > MOST_GROWTH)) return undefined;
  const [across, down] = growth.map((by) => range(Math.min(0, by), Math.max(0, by) + 1));
  const saidIn = (rows: readonly string[]): number => rows.join("").replaceAll(UNSAID, "").length;
  const placings = across.flatMap((dx) =>
    down.map((dy) => {
      const letterAt = (x: number, y: number): string =>
        solid[y * width + x] && rig.rows[y - dy]?.[x - dx] || UNSAID;
      return {
        dx,
        dy,
        rows: range(0, height).map((y) => range(0, width).map((x) => letterAt(x, y)).join("")),
      };
    })
  );
  const { dx, dy, rows } = minBy(placings, (one) => -saidIn(one.rows));
  if (saidIn(rows) < ON_SPRITE * saidIn(rig.rows)) return undefined;
  const joints = Object.entries(rig.joints).map((
    [part, [x, y]],
  ) => [part, [x + dx, y + dy].map((n) => Math.max(0, n))]);
  const covered = Object.entries(rig.covered).map(([part, dots]) => [
    part,
    dots.replace(
      /(\d+),(\d+),(\S+ ?)/g,
      (_, x, y, ink) => +x + dx < 0 || +y + dy < 0 ? "" : `${+x + dx},${+y + dy},${ink}`,
    ),
  ]);
  return { ...rig, rows, joints: Object.fromEntries(joints), covered: Object.fromEntries(covered) };
}

/** Refuses a rig that was made for a sprite of another size. */
export function checkFit({ rows }: RigFile, sprite: Bitmap, name: string, owner: string): void {
  if (rows[0].length !== sprite.width || rows.length !== sprite.height) {
    throw new InputError(
      `The rig in ${name} is for a sprite of ${rows[0].length}×${rows.length}, and ${owner} ` +
        `is ${sprite.width}×${sprite.height} when trimmed. Make a new one with the rig command, ` +
        "or give --parts none.",
    );
  }
}

async function fromFile(path: string, { sprite, canvas }: Origin): Promise<RigFile> {
  const bytes = await readBytes(path, "parts mask");
  if (!sniffImage(bytes) && !isAseprite(bytes)) {
    return parseOptions(rigFileSchema, await readJson(path, "rig"), path);
  }
  const mask = await (await openImage(bytes, path)).frame(0);
  return rigFile({ rows: rowsOf(readMask(mask, sprite, canvas, path), sprite.width) });
}

function fromLayers(origin: Origin): { parts?: RigFile; notes: string[] } {
  const { path, bytes, frame, sprite, canvas } = origin;
  const read = readLayers(readDocument(bytes, path), frame, sprite, canvas, path);
  if (!read) return { notes: [] };
  const named = new Set(namesIn(read.rig.rows)), { unnamed } = read;
  const note = `The layers of ${path} give the puppet its parts: ` +
    `${PART_NAMES.filter((name) => named.has(name)).join(", ")}. ` +
    (unnamed.length ? `No part is known by "${unnamed.join('", "')}". ` : "") +
    "--parts none leaves them unused.";
  return { parts: read.rig, notes: [note] };
}

const DRAWING_LAYERS: Readonly<Record<DrawingName, RegExp>> = {
  closed_eyes: /blink|eyes?\W*_?(closed|shut)|(closed|shut)\W*_?eye/i,
  open_mouth: /mouth\W*_?open|open\W*_?mouth/i,
};

/** The sprite as each hidden layer of an Aseprite file that names a drawing makes it. */
export function readDrawings({ path, bytes, frame, sprite, canvas }: Origin): Sprite["drawings"] {
  const document = readDocument(bytes, path);
  const drawings = DRAWINGS.flatMap((name) => {
    const layers = document.layers.map((layer) => (
      { ...layer, shown: !layer.shown && DRAWING_LAYERS[name].test(layer.path.join(" ")) }
    ));
    if (!layers.some(({ shown }) => shown)) return [];
    const alone = hardenAlpha(crop(flatten({ ...document, layers }, frame, path), canvas.box));
    return [[
      name,
      paste(
        { ...sprite, data: sprite.data.slice() },
        resizeNearest(alone, sprite.width, sprite.height),
      ),
    ]];
  });
  return drawings.length ? Object.fromEntries(drawings) : undefined;
}
