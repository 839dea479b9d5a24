import type { Bitmap, Box } from "../../image/bitmap.ts";
import type { Rgb } from "../../image/color.ts";
import { pictureOf } from "./bars.ts";
import { type Keyed, keyFrame } from "./key_frame.ts";
import { clearMarks } from "./marks.ts";
import { harden, hasAlpha, paintFor } from "./own_alpha.ts";
import { settlePockets } from "./settle.ts";

/** What is known of the subject before keying. */
export interface KeyHints {
  /** The subject's colours. */
  readonly colors?: readonly Rgb[];
  /** Whether its edges are known to be blurred, however small the picture is. */
  readonly blurred?: boolean;
}

/** Frames consulted on what holds for the whole clip. */
const WITNESSES = 7;

/**
 * Separates the subject from the backdrop in frames of one clip. The copies keep every colour, and
 * their alpha is 255 on the subject and 0 elsewhere, with the edge where a pixel is half subject.
 * Frames that have alpha keep their shape, and get one flat colour under the transparent pixels.
 */
export function cutOut(
  frames: readonly Bitmap[],
  { colors = [], blurred }: KeyHints = {},
): Bitmap[] {
  const stride = Math.ceil(frames.length / WITNESSES);
  const witnesses = frames.filter((_, t) => t % stride === 0);
  if (2 * witnesses.filter(hasAlpha).length >= witnesses.length) {
    const paint = paintFor(witnesses, colors);
    return frames.map((frame) => harden(frame, paint));
  }
  const barred = witnesses.map(pictureOf).sort((a, b) => area(a) - area(b));
  const usual = barred[barred.length - 1 >> 1];
  // A held or looped pose may be one bitmap many times over.
  const done = new Map<Bitmap, Keyed>();
  const keyed = frames.map((frame) => {
    if (done.has(frame)) return copyOf(done.get(frame)!);
    const alike = frame.width === frames[0].width && frame.height === frames[0].height;
    return done.set(frame, keyFrame(frame, alike ? usual : pictureOf(frame), colors, blurred)).get(
      frame,
    )!;
  });
  const cutouts = keyed.map(({ cutout }) => cutout);
  settlePockets(cutouts, keyed.map(({ pockets }) => pockets));
  if (keyed.some(({ subject }) => subject)) clearMarks(cutouts, keyed.map(({ strays }) => strays));
  return cutouts;
}

/** A copy that can be settled on its own, since its neighbours in time differ. */
function copyOf({ cutout, pockets, ...rest }: Keyed): Keyed {
  return {
    ...rest,
    cutout: { ...cutout, data: cutout.data.slice() },
    pockets: pockets.map((pocket) => ({ ...pocket })),
  };
}

function area({ width, height }: Box): number {
  return width * height;
}
