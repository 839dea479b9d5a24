import type { Bitmap } from "../../image/bitmap.ts";
import { boundsOf } from "../../image/geometry.ts";
import { type ClipLayout, fromSprite, gridOfClip } from "../../vision/grid/clip_grid.ts";
import type { Clip } from "../motion/mod.ts";
import type { StartImage } from "../start/mod.ts";
import type { PickOptions } from "./mod.ts";

/** Places a square art grid on a clip, given its first and its picked frames, cut out. */
export function findLayout(
  clip: Clip,
  first: Bitmap,
  frames: readonly Bitmap[],
  options: PickOptions,
): ClipLayout {
  if (clip.start) return aroundSprite(clip, clip.start, first);
  const sprite = clip.sprite?.image;
  return gridOfClip(first, frames, { ...options, sprite, ofSheet: !!clip.motion.sheet });
}

/** The start image's canvas, laid where the first frame shows its sprite. */
function aroundSprite(
  clip: Clip,
  { grid: side, at, sprite: { image } }: StartImage,
  first: Bitmap,
): ClipLayout {
  const box = clip.isUnpinned ? boundsOf(first) : undefined,
    found = box && fromSprite(first, box, image);
  const cell = found?.cell ?? clip.width / side,
    grid = { x: 0, y: 0, cell, width: side, height: side };
  if (box && found) {
    // A figure that is only like the sprite stands on its feet, about its middle.
    const corner = found.sprite ??
      {
        x: box.x + (box.width - image.width * cell) / 2,
        y: box.y + box.height - image.height * cell,
      };
    const onGrid = (axis: "x" | "y"): number =>
      found.sprite
        ? found[axis] + Math.round((corner[axis] - found[axis]) / cell) * cell
        : corner[axis];
    Object.assign(grid, { x: onGrid("x") - at.x * cell, y: onGrid("y") - at.y * cell });
  }
  const corner = { x: grid.x + at.x * cell, y: grid.y + at.y * cell };
  const notes = found && !found.sprite
    ? [
      "The video's first frame shows a figure other than the sprite, which was scaled to its size.",
    ]
    : [];
  return { grid, corner, showsSprite: true, notes };
}
