import { range } from "../../base/numbers.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import type { Pocket } from "./gaps.ts";

/**
 * Clears the pockets that are gaps. The same place in nearby frames has a say, so that doubtful
 * pockets do not flicker, and a gap stays one from the frame in which the limbs close around it.
 */
export function settlePockets(cutouts: readonly Bitmap[], pockets: readonly Pocket[][]): void {
  const comparable = (t: number, k: number): boolean =>
    k !== t && cutouts[k]?.data.length === cutouts[t].data.length;
  const gaps = new Set<Pocket>();
  const clear = (pocket: Pocket, t: number): void => {
    gaps.add(pocket);
    for (const i of pocket.pixels) cutouts[t].data[4 * i + 3] = 0;
  };
  pockets.forEach((own, t) => {
    const near = range(t - 2, t + 3).filter((k) => comparable(t, k)).map((k) => pockets[k]);
    for (const pocket of own) if (steadied(pocket, near) > 0) clear(pocket, t);
  });
  const frames = range(0, cutouts.length);
  for (const [order, back] of [[frames, -1], [frames.toReversed(), 1]] as const) {
    for (const t of order.filter((t) => comparable(t, t + back))) {
      for (const pocket of pockets[t]) {
        if (gaps.has(pocket) || !pocket.plausible) continue;
        if (isOpenIn(cutouts[t + back], pocket, cutouts[t])) clear(pocket, t);
      }
    }
  }
}

/** A pocket's score plus the mean score of the pockets at its place in other frames. */
function steadied({ pixels, score }: Pocket, frames: readonly Pocket[][]): number {
  if (Math.abs(score) === 1 || !frames.length) return score;
  const own = new Set(pixels);
  let total = 0;
  for (const other of frames.flat()) {
    for (const i of other.pixels) if (own.has(i)) total += other.score;
  }
  return score + total / pixels.length / frames.length;
}

/** Tells whether another frame has backdrop where a pocket is, between much the same walls. */
function isOpenIn(other: Bitmap, { pixels }: Pocket, { width, data }: Bitmap): boolean {
  if (pixels.filter((i) => !other.data[4 * i + 3]).length < 0.6 * pixels.length) return false;
  const own = new Set(pixels), far = Math.ceil(Math.sqrt(pixels.length) / 2);
  let walls = 0, kept = 0;
  for (const step of [-far, far, -far * width, far * width]) {
    for (const i of pixels) {
      if (own.has(i + step) || !data[4 * (i + step) + 3]) continue;
      walls++;
      if (other.data[4 * (i + step) + 3]) kept++;
    }
  }
  return kept > 0.65 * walls;
}
