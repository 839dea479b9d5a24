import { type Bitmap, createBitmap, packedPixels } from "../../image/bitmap.ts";
import type { Layout } from "../grid/layout.ts";

/**
 * The art in a frame that is a lossless enlargement on this layout, such as the puppet's or a GIF
 * from an editor; `undefined` for any other frame.
 */
export function exactPixels(frame: Bitmap, layout: Layout): Bitmap | undefined {
  const result = createBitmap(layout.width, layout.height),
    from = packedPixels(frame),
    to = packedPixels(result);
  // Nearest-neighbour enlargement by a fraction moves a cell's edge by up to half a pixel.
  const reach = Math.max(0, layout.cell / 2 - (Number.isInteger(layout.cell) ? 0.5 : 1));
  const read = (x: number, y: number): number => {
    if (x < 0 || y < 0 || x >= frame.width || y >= frame.height) return 0;
    const word = from[Math.floor(y) * frame.width + Math.floor(x)];
    return word >>> 24 ? word : 0;
  };
  if (layout.cell < 3 && !Number.isInteger(layout.cell)) return undefined;
  for (let i = 0; i < to.length; i++) {
    const x = layout.x + (i % layout.width + 0.5) * layout.cell;
    const y = layout.y + (Math.floor(i / layout.width) + 0.5) * layout.cell;
    to[i] = read(x, y);
    for (const u of [-reach, reach]) {
      if (read(x + u, y - reach) !== to[i] || read(x + u, y + reach) !== to[i]) return undefined;
    }
  }
  return result;
}
