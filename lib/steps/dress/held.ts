// Pictures that hang on a point: a weapon in the hand, a hat on the head.

import { InputError } from "../../base/errors.ts";
import { suggest } from "../../base/phrases.ts";
import {
  type Bitmap,
  colorsOf,
  createBitmap,
  packedPixels,
  type Point,
} from "../../image/bitmap.ts";
import { uniqueColors } from "../../image/color.ts";
import { boundsOf, crop, longerSide, unionOf } from "../../image/geometry.ts";
import { grownToHold, stackOf, withStack } from "../../image/layers.ts";
import { gap, minus } from "../../image/points.ts";
import type { Held, Layer, Socket } from "../../image/reel.ts";
import { bitmapOf, bottomOf, layerOf } from "../../puppet/layer.ts";
import { shifted, snapped, turnedWhole } from "../../puppet/render/bones.ts";
import { type Cel, emptyCel, reframe, trim } from "../../puppet/render/cel.ts";
import { flashed } from "../../puppet/render/effects.ts";
import { SLACK } from "../../puppet/render/placing.ts";
import type { Raster } from "../raster/mod.ts";
import { flashIn } from "./flash.ts";

/** The share of an upright thing's height at which a hand holds it. */
const GRIP = 0.84;

/** The pixel by which a picture hangs: the middle of its lowest row on a head, and else of its handle. */
export function defaultGrip(image: Bitmap, point: string): Point {
  const box = boundsOf(image)!,
    y = box.y + Math.round((box.height - 1) * (point === "head" ? 1 : GRIP));
  const row = boundsOf(crop(image, { ...box, y, height: 1 }));
  return { x: box.x + (row ? row.x + (row.width - 1 >> 1) : box.width >> 1), y };
}

/** Frames with a thing on a point, in place of any of its name. A baked one has its point to itself. */
export function withHeld<T extends Raster>(
  raster: T,
  layer: Omit<Layer, "frames"> & { readonly held: Held },
): T {
  const { point } = layer.held, known = [...new Set(raster.points?.flatMap(Object.keys))];
  if (!known.includes(point)) {
    throw new InputError(
      `There is no point "${point}" to hang ${layer.name} on${suggest(point, known)}. ` +
        `Say where it is with --points ${point}:X,Y, or on a saved run with edit --track 0=${point}:X,Y.`,
    );
  }
  const { body, layers } = stackOf(raster);
  const others = layers.filter(({ name, held }) =>
    name !== layer.name && (layer.apart || held?.point !== point)
  );
  const frames = body.map(({ width, height }) => createBitmap(width, height));
  const stack = { body, layers: [...others, { ...layer, frames }] };
  return rehung(withStack(raster, stack), (name) => name === layer.name);
}

/** Frames whose held things are drawn again where `isStale` says so, on a canvas that holds them. */
export function rehung<T extends Raster>(
  raster: T,
  isStale: (layer: string, frame: number, point: string) => boolean,
): T {
  const floorOf = (t: number): number => {
    const box = boundsOf(raster.frames[t]);
    return Math.max(raster.pivots[t].y, box ? bottomOf(box) : 0);
  };
  const { body } = stackOf(raster);
  const celOn = (t: number, held: Held): Cel => {
    const cel = celOf(held, raster.points?.[t][held.point], floorOf(t));
    const flash = flashIn(body[t], raster.sprite ?? body[0]);
    return flash ? flashed(cel, flash) : cel;
  };
  const cels = (raster.layers ?? []).map(({ name, held }) =>
    raster.frames.map((_, t) => held && isStale(name, t, held.point) ? celOn(t, held) : undefined)
  );
  if (!cels.flat().some(Boolean)) return raster;
  const { reel, by } = grownToHold(raster, unionOf(cels.flat().filter((cel) => cel?.width)));
  const stack = stackOf(reel), canvas = { ...reel.frames[0], x: -by.x, y: -by.y };
  const layers = stack.layers.map((layer, n) => ({
    ...layer,
    frames: layer.frames.map((frame, t) => {
      const cel = cels[n][t];
      return cel
        ? underFist(
          bitmapOf(reframe(cel, canvas)),
          stack.body[t],
          reel.points?.[t][layer.held!.point],
          layer,
        )
        : frame;
    }),
  }));
  const baked = layers.filter(({ apart }) => !apart).flatMap(({ frames }) => frames);
  const lockedTo = raster.lockedTo.length
    ? uniqueColors([...raster.lockedTo, ...colorsOf(...baked)])
    : [];
  return { ...withStack(reel, { ...stack, layers }), lockedTo };
}

/** A thing on its point. One that is held out sideways is raised until it clears the floor. */
function celOf({ image, grip, angle }: Held, at: Socket | undefined, floor: number): Cel {
  if (!at) return emptyCel({ x: 0, y: 0, width: 0, height: 0 });
  const cel = { ...layerOf(image), x: 0, y: 0 };
  const turnedBy = (degrees: number): Cel => {
    const turn = snapped(degrees + angle, SLACK.held);
    // A picture that is not turned keeps its see-through pixels.
    return trim(
      shifted(
        turn ? turnedWhole(cel, grip, turn) : { ...cel, colors: packedPixels(image) },
        minus(at, grip),
      ),
    );
  };
  const plain = turnedBy(at.angle);
  if (bottomOf(plain) <= floor + 1 || Math.abs(Math.abs(at.angle) - 90) > 30) return plain;
  return [15, 30, 45].values().map((by) => turnedBy(at.angle - Math.sign(at.angle) * by)).find((
    one,
  ) => bottomOf(one) <= floor + 1) ?? plain;
}

/** A thing without the pixels that the fist around it covers. */
function underFist(
  thing: Bitmap,
  body: Bitmap,
  at: Socket | undefined,
  { held, behind }: Layer,
): Bitmap {
  if (!at || behind || !held!.point.endsWith("hand")) return thing;
  const radius = Math.max(1.5, longerSide(boundsOf(body) ?? body) / 24),
    words = packedPixels(thing);
  packedPixels(body).forEach((word, i) => {
    if (word && gap({ x: i % body.width, y: i / body.width | 0 }, at) <= radius) words[i] = 0;
  });
  return thing;
}
