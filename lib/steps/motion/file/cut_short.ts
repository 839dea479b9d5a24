import { InputError } from "../../../base/errors.ts";

const [EXTENSION, IMAGE] = [0x21, 0x2c];

/** The note for a file that breaks off after `count` frames. Under two are refused. */
export function cutShort(path: string, count: number): string {
  const advice = "Copy or export it again.";
  if (count < 2) {
    throw new InputError(`${path} is damaged or cut short, and no motion is left. ${advice}`);
  }
  return `${path} is damaged or cut short, and only ${count} frames could be read. ${advice}`;
}

/** The whole frames of a GIF that ends within a block, or `undefined` for one that does not. */
export function framesBeforeCut(gif: Uint8Array): number | undefined {
  const palette = (flags: number): number => flags & 0x80 ? 6 << (flags & 7) : 0;
  let at = 13 + palette(gif[10]), count = 0;
  while (gif[at] === EXTENSION || gif[at] === IMAGE) {
    const image = gif[at] === IMAGE;
    at += image ? 11 + palette(gif[at + 9]) : 2;
    while (gif[at]) at += gif[at] + 1;
    if (at++ >= gif.length) return count;
    if (image) count++;
  }
}
