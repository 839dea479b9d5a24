// Where the pivot is, and how the frames lie about it.

import { InputError } from "../../base/errors.ts";
import { clamp } from "../../base/numbers.ts";
import type { Bitmap, Point } from "../../image/bitmap.ts";
import { centredWidth, fitFrames, parseSize, placeFrames } from "../../image/frame_size.ts";
import { boundsOf, unionOf } from "../../image/geometry.ts";
import type { Reel } from "../../image/reel.ts";
import { bodyOf } from "../../vision/faults/body.ts";
import { isFinished, spriteOf } from "../motion/mod.ts";
import type { Selection } from "../pick/mod.ts";
import type { RasterOptions } from "./mod.ts";

/**
 * An artist who centres a body in its frame is off by no more than this share of its width. The
 * frame's middle is then the pivot, which keeps the artist's actions in line with each other.
 */
const CENTRED = 0.1;

/** The point that the character stands and turns on. `basis` are the frames that decide. */
export function footPoint(
  selection: Selection,
  basis: () => readonly Bitmap[],
  { pivot }: RasterOptions,
): Point {
  const { clip, reference: { origin, grid, showsSprite }, canvas } = selection;
  const corner = { x: origin.x - canvas.x, y: origin.y - canvas.y };
  const sprite = showsSprite ? spriteOf(clip)!.image : undefined;
  // A sentence that turns the sprite round mirrors the whole grid.
  const turned = (x: number): number => clip.mirrored ? grid.width - x - 2 * canvas.x : x;
  if (pivot) {
    checkPivot(pivot, sprite ?? grid);
    return { x: turned(corner.x + pivot[0]), y: corner.y + pivot[1] };
  }
  const middle = Math.floor(grid.width / 2) - canvas.x;
  if (sprite) {
    const across = Math.round(bodyOf([sprite])!.centre);
    return { x: turned(corner.x + across), y: corner.y + sprite.height };
  }
  const shown = basis().filter(boundsOf), all = unionOf(shown.map(boundsOf));
  const lowest = all ? all.y + all.height : grid.height - canvas.y;
  // A single action sets out from where the character stands, and may end anywhere.
  const { sheet } = clip.motion;
  const standing = selection.mode === "once" && !sheet ? shown.slice(0, 1) : shown;
  const body = bodyOf(sheet ? shown.slice(0, 1) : standing);
  if (!body) return { x: middle, y: lowest };
  const centred = isFinished(clip.motion) &&
    Math.abs(body.centre - middle) <= CENTRED * body.box.width;
  return {
    x: centred ? middle : Math.round(body.centre),
    // A runner is in the air in most frames.
    y: Math.max(...standing.map((frame) => bodyOf([frame])?.foot ?? 0)),
  };
}

function checkPivot([x, y]: number[], { width, height }: Pick<Bitmap, "width" | "height">): void {
  if (Math.abs(x - width / 2) <= width * 1.5 && Math.abs(y - height / 2) <= height * 1.5) return;
  throw new InputError(
    `The pivot ${x},${y} is far outside the art of ${width}×${height}. ` +
      "Give it in pixels from the top left corner of the trimmed sprite.",
  );
}

/**
 * Lays frames out with the pivot in the middle of their width, since engines mirror a frame about
 * that. Finished art and a sprite's own canvas stay as they lie, unless `frame_size` is set.
 */
export function layOut<T extends Reel>(
  reel: T,
  { clip }: Selection,
  basis: () => readonly Bitmap[],
  options: RasterOptions,
): { reel: T; notes: string[] } {
  const { width, height } = reel.frames[0];
  const size = options.frame_size ? parseSize(options.frame_size) : undefined;
  const finished = isFinished(clip.motion);
  const asItLies = size
    ? finished && size.width === width && size.height === height
    : finished || clip.start;
  if (asItLies) return { reel, notes: [] };
  const laid = size ? fitFrames([reel], size)[0] : centre(reel, basis(), options.canvas);
  const [frame] = laid.frames, off = Math.abs(laid.pivots[0].x - Math.floor(frame.width / 2));
  const note = `The pivot is ${off} px from the middle of the frames, so an engine that mirrors ` +
    `about the middle moves the body by ${2 * off} px. A frame size of ` +
    `${centredWidth(reel)}x${frame.height} has it in the middle.`;
  return { reel: laid, notes: off ? [note] : [] };
}

/** The frames stay square, and grow only if the art needs it and no canvas was asked for. */
function centre<T extends Reel>(reel: T, basis: readonly Bitmap[], canvas?: number): T {
  const { width } = reel.frames[0], [pivot] = reel.pivots, all = [...basis, ...reel.frames];
  const art = unionOf(all.map(boundsOf));
  if (!art) return reel;
  const needed = centredWidth({ ...reel, frames: all, pivots: all.map(() => pivot) });
  const side = canvas ? width : needed > width ? needed + 2 : width + width % 2;
  const left = pivot.x - art.x;
  const x = clamp(Math.floor(side / 2), left, side - art.width + left);
  return placeFrames(reel, { width: side, height: side }, { x, y: pivot.y + side - width });
}

/** Refuses a frame size that not even the sprite fits, before a video of it is paid for. */
export function checkSpriteFits({ width, height }: Bitmap, frameSize?: string): void {
  const size = frameSize && parseSize(frameSize);
  if (!size || width <= size.width && height <= size.height) return;
  throw new InputError(
    `The sprite is ${width}×${height} and does not fit frames of ${size.width}×${size.height}. ` +
      `Set frame_size to ${Math.max(width, size.width)}x${Math.max(height, size.height)} or more.`,
  );
}
