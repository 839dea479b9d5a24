// Arithmetic in place of the models. It shows that pictures flow, and nothing of their quality.
import {
  type Bitmap,
  colorsOf,
  createBitmap,
  packColor,
  packedPixels,
  unpackColor,
} from "../../lib/image/bitmap.ts";
import { distance, type Rgb } from "../../lib/image/color.ts";
import { resizeNearest } from "../../lib/image/resize.ts";

export const MOTION_PERIOD = 8;

/** For Wan: the subject bobs and its lower third swings, more or less by the seed. */
export function sway(start: Bitmap, length: number, seed: number): Bitmap[] {
  const { width, height } = start, from = packedPixels(start), backdrop = from[0];
  const top = Math.floor(from.findIndex((word) => word !== backdrop) / width);
  const bottom = Math.floor(from.findLastIndex((word) => word !== backdrop) / width);
  const legs = Math.max(1, (bottom - top) / 3), strength = 0.05 + 0.005 * (seed % 7);
  const cycle = Array.from({ length: MOTION_PERIOD }, (_, t) => {
    const angle = 2 * Math.PI * t / MOTION_PERIOD;
    const lift = Math.min(top, Math.round(height * strength * (1 - Math.cos(angle)) / 4));
    const frame = createBitmap(width, height, unpackColor(backdrop)), to = packedPixels(frame);
    for (let y = Math.max(0, top); y <= bottom; y++) {
      const depth = Math.max(0, 1 - (bottom - y) / legs);
      const shift = Math.round(width * strength * depth * Math.sin(angle));
      const row = from.subarray(
        y * width - Math.min(0, shift),
        (y + 1) * width - Math.max(0, shift),
      );
      to.set(row, (y - lift) * width + Math.max(0, shift));
    }
    return frame;
  });
  return Array.from({ length }, (_, t) => cycle[t % MOTION_PERIOD]);
}

/** For img2img: colours drift by up to 15 levels at denoise 1, in a direction set by the noise. */
export function tint(image: Bitmap, denoise: number, noise: number): Bitmap {
  const from = image.data, to = new Uint8ClampedArray(from);
  const [r, g, b] = [1, 2, 4].map((bit) => Math.round(15 * denoise) * (noise & bit ? 1 : -1));
  for (let i = 0; i < to.length; i += 4) {
    to[i] = from[i] + r;
    to[i + 1] = from[i + 1] + g;
    to[i + 2] = from[i + 2] + b;
  }
  return { ...image, data: new Uint8Array(to.buffer) };
}

/** For text-to-image: an outlined ball on white, 32 art pixels across, coloured by the seed. */
export function ball({ width, height }: Bitmap, seed: number): Bitmap {
  const art = createBitmap(32, 32, [255, 255, 255]);
  for (let i = 0; i < 32 * 32; i++) {
    const radius = Math.hypot(i % 32 - 15.5, (i >> 5) - 15.5);
    if (radius > 11) continue;
    packedPixels(art)[i] = packColor(radius > 10 ? [24, 20, 37] : [200, 60 + seed * 37 % 120, 60]);
  }
  return resizeNearest(art, width, height);
}

/** For a scene or a texture: patches of green in 32 px cells, whose opposite edges do not match. */
export function patches({ width, height }: Bitmap, seed: number): Bitmap {
  const art = createBitmap(Math.ceil(width / 32), Math.ceil(height / 32));
  packedPixels(art).forEach((_, i, pixels) => {
    const x = i % art.width, y = Math.floor(i / art.width);
    const wave = Math.sin(0.5 * x + 2 * Math.sin(0.31 * y + seed)) + Math.sin(0.47 * y + 0.13 * x);
    const level = Math.round(1.5 * wave) + 3;
    pixels[i] = packColor([30 + 14 * level, 80 + 20 * level, 50 + 6 * level]);
  });
  return resizeNearest(art, width, height);
}

/** For the refiner: samples each cell's centre and snaps it to the palette or commonest colours. */
export function refine(
  images: Bitmap[],
  { width, height, colors }: { width: number; height: number; colors: number },
  palette?: Rgb[],
): Bitmap[] {
  const small = images.map((image) => resizeNearest(image, width, height));
  const allowed = palette ?? colorsOf(...small).slice(0, colors);
  for (const pixels of small.map(packedPixels)) {
    pixels.forEach((word, i) => {
      const color = unpackColor(word);
      pixels[i] = packColor(
        allowed.reduce((a, b) => distance(b, color) < distance(a, color) ? b : a),
      );
    });
  }
  return small;
}
