import { type Bitmap, createBitmap, packedPixels } from "./bitmap.ts";

/** The largest factor at which the sum of a block's channel fits in 16 bits. */
const PACKED_FACTOR = 16;

/** Resizes by nearest neighbour, so no new colour appears. */
export function resizeNearest(image: Bitmap, width: number, height: number): Bitmap {
  const result = createBitmap(width, height);
  const from = packedPixels(image);
  const to = packedPixels(result);
  const columns = Int32Array.from({ length: width }, (_, x) => (x + 0.5) * image.width / width);
  let previous = -1;
  for (let y = 0; y < height; y++) {
    const source = Math.floor((y + 0.5) * image.height / height) * image.width;
    if (source === previous) to.copyWithin(y * width, (y - 1) * width, y * width);
    else for (let x = 0; x < width; x++) to[y * width + x] = from[source + columns[x]];
    previous = source;
  }
  return result;
}

/** Enlarges by a whole factor. */
export function enlarge(image: Bitmap, factor: number): Bitmap {
  return resizeNearest(image, image.width * factor, image.height * factor);
}

/** Shrinks by a whole factor, averaging each block by its alpha. A part block is dropped. */
export function shrink(image: Bitmap, factor: number): Bitmap {
  if (factor === 1) return image;
  const packs = factor <= Math.min(PACKED_FACTOR, image.width, image.height);
  return packs && shrinkOpaque(image, factor) || shrinkByAlpha(image, factor);
}

/** Sums two channels in each half of a word. Video frames come this way; any alpha ends it. */
function shrinkOpaque(image: Bitmap, factor: number): Bitmap | undefined {
  const width = Math.floor(image.width / factor);
  const height = Math.floor(image.height / factor);
  const result = createBitmap(width, height);
  const from = packedPixels(image);
  const to = packedPixels(result);
  const count = factor * factor;
  const stride = image.width;
  const means = new Uint8Array(255 * count + 1);
  for (let total = 0; total < means.length; total++) means[total] = total / count + 0.5;
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      let redBlue = 0;
      let green = 0;
      for (let v = 0, row = (y * stride + x) * factor; v < factor; v++, row += stride) {
        for (let i = row; i < row + factor; i++) {
          const word = from[i];
          if (word >>> 24 !== 255) return undefined;
          redBlue = redBlue + (word & 0xff00ff) | 0;
          green += word >> 8 & 255;
        }
      }
      to[at++] = 255 << 24 | means[redBlue >>> 16] << 16 | means[green] << 8 |
        means[redBlue & 0xffff];
    }
  }
  return result;
}

function shrinkByAlpha(image: Bitmap, factor: number): Bitmap {
  const width = Math.max(1, Math.floor(image.width / factor));
  const height = Math.max(1, Math.floor(image.height / factor));
  const across = Math.min(factor, image.width);
  const down = Math.min(factor, image.height);
  const result = createBitmap(width, height);
  const from = image.data;
  const to = result.data;
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      let r = 0;
      let g = 0;
      let b = 0;
      let weight = 0;
      for (let v = 0; v < down; v++) {
        let i = ((y * factor + v) * image.width + x * factor) * 4;
        for (let u = 0; u < across; u++, i += 4) {
          const alpha = from[i + 3];
          r += from[i] * alpha;
          g += from[i + 1] * alpha;
          b += from[i + 2] * alpha;
          weight += alpha;
        }
      }
      if (!weight) continue;
      to[at] = r / weight + 0.5;
      to[at + 1] = g / weight + 0.5;
      to[at + 2] = b / weight + 0.5;
      to[at + 3] = weight / (across * down) + 0.5;
    }
  }
  return result;
}
