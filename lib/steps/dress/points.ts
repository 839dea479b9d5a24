// Named points, followed from one place through all frames.

import { InputError } from "../../base/errors.ts";
import { wordAt } from "../../image/bitmap.ts";
import { boundsOf, longerSide } from "../../image/geometry.ts";
import { stackOf } from "../../image/layers.ts";
import { type Socket, socketAt } from "../../image/reel.ts";
import { sourceWord, sourceX, sourceY } from "../../image/source_map.ts";
import { motionNear } from "../../vision/skin/motion.ts";
import { trackPoint } from "../../vision/skin/track.ts";
import type { Raster } from "../raster/mod.ts";

/** Frames with a point that is at `at` on the frame `from`, or else on the sprite or on frame 0. */
export function withPoint<T extends Raster>(raster: T, name: string, at: Socket, from?: number): T {
  const { body } = stackOf(raster), { maps, sprite } = raster;
  const picture = from === undefined ? sprite ?? body[0] : body[from];
  if (at.x < 0 || at.y < 0 || at.x >= picture.width || at.y >= picture.height) {
    throw new InputError(
      `The point ${name} at ${at.x},${at.y} is outside ${
        picture === sprite ? "the trimmed sprite" : "the frame"
      }, ` +
        `which is ${picture.width}×${picture.height}. Count from 0 at its top left.`,
    );
  }
  const reach = Math.max(2.5, longerSide(boundsOf(picture) ?? picture) / 10);
  const source = picture === sprite
    ? sourceWord(at.x, at.y)
    : maps
    ? wordAt(maps[body.indexOf(picture)], at.x, at.y)
    : 0;
  const onSprite = { x: sourceX(source), y: sourceY(source) };
  const motions = source && maps?.some(boundsOf) &&
    maps.map((map) => motionNear(map, onSprite, reach) ?? motionNear(map, onSprite, 3 * reach));
  // The clicked frame may be turned itself.
  const angle = at.angle - (motions && motions[from ?? -1]?.angle || 0);
  const track = motions
    ? motions.map((motion) => motion && socketAt(motion.move(onSprite), motion.angle + angle))
    : trackPoint(picture, at, body);
  const points = track.map((point, t) => {
    const { [name]: _, ...others } = raster.points?.[t] ?? {}, own = t === from ? at : point;
    return own ? { ...others, [name]: own } : others;
  });
  return { ...raster, points };
}
