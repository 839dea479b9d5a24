// Pictures inside JSON, as in a recipe's edits.

import { InputError } from "../base/errors.ts";
import { type Bitmap, zeroTransparent } from "./bitmap.ts";
import { decodeImage, encodePng } from "./codec.ts";

/** A picture as a `data:` URL of a PNG. */
export async function encodeDataUrl(image: Bitmap): Promise<string> {
  return `data:image/png;base64,${(await encodePng(image)).toBase64()}`;
}

/** The picture in a `data:` URL. */
export async function decodeDataUrl(url: string): Promise<Bitmap> {
  const bytes = await Promise.try(() => Uint8Array.fromBase64(url.slice(url.indexOf(",") + 1)))
    .catch(() => Promise.reject(new InputError("A stored picture is not valid base64.")));
  return zeroTransparent(await decodeImage(bytes, "a stored picture"));
}
