import { InputError } from "../../base/errors.ts";
import { readBytes } from "../../base/files/read.ts";
import { type Bitmap, createBitmap, mapPixels, packedPixels } from "../../image/bitmap.ts";
import { decodeImage } from "../../image/codec.ts";
import { shrink } from "../../image/resize.ts";

const WHITE = 0xffffffff;

/**
 * The pixels of a frame that a mask marks, as white on transparent. With no mask, all of them. In a
 * picture with transparency they are the painted ones, and otherwise the bright ones.
 */
export async function readMask(
  given: string | Bitmap | undefined,
  { width, height }: Bitmap,
): Promise<Bitmap> {
  if (given === undefined) return createBitmap(width, height, [255, 255, 255]);
  const isFile = typeof given === "string", name = isFile ? `The mask ${given}` : "The mask";
  const image = isFile ? await decodeImage(await readBytes(given, "mask"), given) : given;
  const factor = image.width / width;
  if (!Number.isInteger(factor) || image.height !== height * factor) {
    throw new InputError(
      `${name} is ${image.width}×${image.height}, but the frames are ${width}×${height}. ` +
        "Give it that size, or a whole multiple of it.",
    );
  }
  const mask = mapPixels(shrink(marked(image), factor), (word) => word >>> 31 ? WHITE : 0);
  if (packedPixels(mask).includes(WHITE)) return mask;
  throw new InputError(
    `${name} marks no pixel. Paint the part to redraw in white on black, or in any colour on a ` +
      "transparent layer.",
  );
}

function marked(image: Bitmap): Bitmap {
  const pixels = packedPixels(image);
  if (pixels.every((word) => word >>> 31)) {
    // Any channel at half or more counts, since a mask is often painted in red.
    return mapPixels(image, (word) => word & 0x808080 ? WHITE : 0);
  }
  // A layer that was painted over the frame is often see-through.
  const peak = pixels.reduce((most, word) => Math.max(most, word >>> 24), 0);
  return mapPixels(image, (word) => (word >>> 24) * 2 > peak ? WHITE : 0);
}

/** A warning for a mask that was probably painted the other way round, as black on white. */
export function invertedNotes(mask: Bitmap): string[] {
  const pixels = packedPixels(mask), share = pixels.filter(Boolean).length / pixels.length;
  if (share <= 0.5 || share === 1 || !pixels[0] || !pixels.at(-1)) return [];
  return [
    `The mask marks ${Math.floor(share * 100)}% of the frame. Its white or painted part is ` +
    "redrawn: invert it if you meant the rest.",
  ];
}
