import { Buffer } from "node:buffer";
import { InputError } from "../../base/errors.ts";
import { showable } from "../../base/showable.ts";
import { type Bitmap, colorsOf, hardenAlpha } from "../../image/bitmap.ts";
import { encodePng } from "../../image/codec.ts";
import type { Rgb } from "../../image/color.ts";
import { boundsOf, crop } from "../../image/geometry.ts";
import { chunk } from "../../image/png.ts";
import type { RigFile } from "../../puppet/parts/format.ts";

/** The other drawings of a part that actions know when to show. */
export const DRAWINGS = ["closed_eyes", "open_mouth"] as const;
export type DrawingName = typeof DRAWINGS[number];

/** A sprite at its native size, trimmed, with hard alpha. */
export interface Sprite {
  readonly kind: "sprite";
  readonly image: Bitmap;
  /** Its colours, commonest first. */
  readonly palette: readonly Rgb[];
  /** What its layers, a mask or a rig file say of its parts. */
  readonly parts?: RigFile;
  /** The sprite with each hidden layer on it that is another drawing of a part. */
  readonly drawings?: Readonly<Partial<Record<DrawingName, Bitmap>>>;
  /** What was done to the file to get here. */
  readonly notes: readonly string[];
}

/** Makes a sprite of an image at native size. `name` is for the error message. */
export function toSprite(source: Bitmap, name = "The sprite", notes: string[] = []): Sprite {
  const hard = hardenAlpha(source);
  const box = boundsOf(hard);
  if (!box) throw new InputError(`${name} is fully transparent. Export it with its layers shown.`);
  const image = crop(hard, box);
  return showable({ kind: "sprite", image, palette: colorsOf(image), notes });
}

// An empty PNG chunk. Its letter case says: optional, private, and to be dropped by any editor that
// changes the pixels.
const MARK = chunk("spRT");
/** Where the header chunk of a PNG ends. */
const AT = 33;

/** A PNG that `readSprite` takes as it is, so that nothing done on reading is done twice. */
export async function encodeSprite(image: Bitmap): Promise<Uint8Array<ArrayBuffer>> {
  const png = await encodePng(image);
  return new Uint8Array(Buffer.concat([png.subarray(0, AT), MARK, png.subarray(AT)]));
}

/** Whether a file came from `encodeSprite`. */
export function isCleanSprite(bytes: Uint8Array): boolean {
  return MARK.every((byte, i) => bytes[AT + i] === byte);
}
