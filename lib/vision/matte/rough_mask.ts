import type { Bitmap } from "../../image/bitmap.ts";
import { type Mask, maskOf } from "../../image/mask.ts";
import { isLossless, measureBackdrop } from "./backdrop.ts";
import { hasAlpha } from "./border.ts";
import { tolerancesFor } from "./key_frame.ts";
import { clearHalo, floodOutside, matteOf, OPEN, PAD, PLAIN } from "./matte.ts";

/** A picture's subject, without weighing any doubt. */
export interface RoughMasks {
  /** What differs from the backdrop. */
  readonly unlike: Mask;
  /** The same, with all that it encloses if the backdrop is white or black, as paint may be. */
  readonly mask: Mask;
}

/** What stands out from a picture's backdrop, or is opaque in one that has alpha. */
export function roughMasks(frame: Bitmap): RoughMasks {
  if (hasAlpha(frame)) return { unlike: maskOf(frame), mask: maskOf(frame) };
  const { width, height } = frame, picture = { x: 0, y: 0, width, height };
  const backdrop = measureBackdrop(frame, picture, []);
  const lossless = isLossless(frame, picture, backdrop, []);
  const { faint } = tolerancesFor(backdrop, {}, lossless);
  const matte = matteOf(frame, picture, backdrop, { plain: faint, faint });
  if (matte.tone === "black" && !lossless) clearHalo(matte, faint, true);
  const below = (limit: number): Mask => {
    const data = new Uint8Array(width * height), { state } = matte;
    for (let y = PAD; y < matte.height - PAD; y++) {
      const from = y * matte.width, to = (matte.y + y) * width + matte.x;
      for (let x = PAD; x < matte.width - PAD; x++) data[to + x] = +(state[from + x] < limit);
    }
    return { width, height, data };
  };
  const unlike = below(PLAIN);
  if (matte.tone === "hued") return { unlike, mask: unlike };
  floodOutside(matte);
  return { unlike, mask: below(OPEN) };
}
