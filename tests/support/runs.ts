import { join } from "node:path";
import { digest } from "../../lib/base/digest.ts";
import { encodePng } from "../../lib/image/codec.ts";
import { animate } from "../../mod.ts";
import { readPng, spritePath } from "./cli.ts";

/** A puppet run of the knight. */
export const knight = (options = {}) =>
  animate({ sprite: spritePath("knight"), action: "runs", ...options });

export const framePath = (folder, index) =>
  join(folder, "frames", `frame_${String(index).padStart(2, "0")}.png`);

/** The colour at a place, as `#rrggbbaa`. */
export const pixelAt = ({ width, data }, x, y) =>
  `#${data.subarray((y * width + x) * 4, (y * width + x + 1) * 4).toHex()}`;

/** Whether any of the frames has a pixel of the colour `#rrggbb`. */
export const hasColor = (frames, hex) =>
  frames.some(({ data }) => data.toHex().match(/.{8}/g).includes(`${hex.slice(1)}ff`));

/** A copy of a picture with one pixel set to `#rrggbb`. */
export function dotted(image, hex, x = 1, y = 1) {
  const data = image.data.slice();
  data.set(Uint8Array.fromHex(`${hex.slice(1)}ff`), (y * image.width + x) * 4);
  return { width: image.width, height: image.height, data };
}

/** Sets a pixel in a PNG file, as a paint program would. */
export async function paint(path, hex, x = 1, y = 1) {
  await Deno.writeFile(path, await encodePng(dotted(await readPng(path), hex, x, y)));
}

/** Frames as values that compare by their pixels. */
export const pixelsOf = (frames) =>
  frames.map(({ width, data }) => `${width} ${digest(data).slice(0, 12)}`);
