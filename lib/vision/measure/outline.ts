import { mean, minBy, range } from "../../base/numbers.ts";
import { type Bitmap, packedPixels } from "../../image/bitmap.ts";
import { boundsOf } from "../../image/geometry.ts";
import { maskOf, regionsOf } from "../../image/mask.ts";

/** A loose part up to this many pixels is a crumb. */
const CRUMB = 3;

/** A side of the canvas. */
export type Side = "top" | "left" | "right" | "bottom";

/** How many crumbs lie beside the largest part. */
export function crumbsOf(frame: Bitmap): number {
  return regionsOf(maskOf(frame)).slice(1).filter((part) => part.pixels.length <= CRUMB).length;
}

/** The side that the subject presses on most, and the share of its breadth that lies there. */
export function contactOf(frames: readonly Bitmap[]): { side: Side; share: number } {
  const boxes = frames.map(boundsOf);
  const contacts = (["top", "left", "right", "bottom"] as const).map((side) => {
    const level = side === "top" || side === "bottom";
    const shares = frames.map((frame, t) => {
      const { width, height } = frame, pixels = packedPixels(frame), box = boxes[t];
      const first = { top: 0, left: 0, right: width - 1, bottom: (height - 1) * width }[side];
      const touching = range(0, level ? width : height)
        .filter((i) => pixels[first + i * (level ? 1 : width)]).length;
      return box ? touching / (level ? box.width : box.height) : 0;
    });
    // Feet that rest on the bottom row stand on the ground.
    const stands = side === "bottom" &&
      (shares[0] > 0 || mean(shares.map((share) => Math.sign(share))) >= 0.5);
    return { side, share: stands ? 0 : Math.max(...shares) };
  });
  return minBy(contacts, ({ share }) => -share);
}
