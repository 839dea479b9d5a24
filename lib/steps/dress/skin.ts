// A skin is a repainting of the sprite, or of one frame. Each frame follows it along its map.

import { InputError } from "../../base/errors.ts";
import { readBytes } from "../../base/files/read.ts";
import { minBy, sum } from "../../base/numbers.ts";
import { count } from "../../base/phrases.ts";
import {
  type Bitmap,
  colorsOf,
  createBitmap,
  mapPixels,
  packedPixels,
  type Point,
  wordAt,
  zeroTransparent,
} from "../../image/bitmap.ts";
import { decodeImage } from "../../image/codec.ts";
import { uniqueColors } from "../../image/color.ts";
import { boundsOf, crop, longerSide, mirror, paste, unionOf } from "../../image/geometry.ts";
import { grownToHold, stackOf, withStack } from "../../image/layers.ts";
import { regionsOf } from "../../image/mask.ts";
import { gap, minus, plus, rounded, turned } from "../../image/points.ts";
import {
  besideSource,
  isBeside,
  LONGEST_SOURCE,
  mapSources,
  sourceWord,
  sourceX,
  sourceY,
} from "../../image/source_map.ts";
import { bitmapOf, createLayer, isOnRim, plot } from "../../puppet/layer.ts";
import { shifted, stepToTouch, touches, turnedWhole } from "../../puppet/render/bones.ts";
import {
  type Cel,
  centreOf,
  emptyCel,
  grown,
  merged,
  reframe,
  trim,
} from "../../puppet/render/cel.ts";
import { flashed, type Glow } from "../../puppet/render/effects.ts";
import { overlayOn } from "../../vision/skin/align.ts";
import { filledMap, mapFinder } from "../../vision/skin/find_map.ts";
import { markKeeper } from "../../vision/skin/marks.ts";
import { matchesIn, motionOf } from "../../vision/skin/motion.ts";
import { repainter, type Repainting } from "../../vision/skin/repaint.ts";
import type { Raster } from "../raster/mod.ts";
import { readSprite } from "../sprite/mod.ts";
import { flashIn } from "./flash.ts";

/** The share of their pixels that a skin and its sprite both cover. Under a cape and a hat that is 0.6. */
export const LEAST_OVERLAP = 0.5;
/** From this share, two pictures are one drawing, and what is known of one holds for the other. */
const SAME_DRAWING = 0.85;
/** What a mirror image must fit better by, in shares of shape and colour. Most bodies fit theirs well. */
const MIRROR_MARGIN = 0.15;
/** Pixels. An addition no thicker than this bends with the body. A thicker one, such as a hat, is rigid. */
const THIN = 2;

/** A picture that was painted over one of a raster's, at one pixel an art pixel and without a backdrop. */
export async function readPainting(
  path: string,
  { frames: [first] }: Pick<Raster, "frames">,
): Promise<Bitmap> {
  const image = zeroTransparent(await decodeImage(await readBytes(path, "picture"), path));
  const isOnCanvas = image.width === first.width && image.height === first.height &&
    packedPixels(image).includes(0);
  return isOnCanvas ? image : (await readSprite(path)).image;
}

/** The picture that a skin was painted over: the sprite, which may face the other way, or frame 0. */
export function paintedOver(
  { sprite, original, frames }: Raster,
  skin: Bitmap,
  name: string,
): Bitmap {
  const sprites = [sprite, original].filter((one) => !!one);
  const drawn = [...sprites, frames[0]], candidates = [...drawn, ...drawn.map(mirror)];
  const { image, overlap } = minBy(
    candidates.map((image) => ({ image, ...overlayOn(image, skin) })),
    ({ image, overlap, sameness }) =>
      (drawn.includes(image) ? 0 : MIRROR_MARGIN) - overlap - sameness,
  );
  if (overlap >= LEAST_OVERLAP) return image;
  const size = (one: Bitmap): string =>
    `${boundsOf(one)?.width ?? 0}×${boundsOf(one)?.height ?? 0}`;
  throw new InputError(
    `${name} (${size(skin)}) is no repainting of ${sprite ? "the sprite" : "frame 0"} (${
      size(candidates[0])
    }): ` +
      `they share ${
        Math.round(100 * overlap)
      }% of their shape. Paint over a copy, and keep its pose and size.`,
  );
}

interface SkinOptions {
  /** The frames that it is for, if not all. The sprite then stays as it is. */
  readonly only?: readonly number[];
  /** The frame that `from` is, if that is known. */
  readonly frame?: number;
  say?(note: string): void;
}

/** Frames that follow what changed from the picture `from` to `skin`. Other pixels stay as they are. */
export function withSkin<T extends Raster>(
  raster: T,
  from: Bitmap,
  skin: Bitmap,
  options: SkinOptions = {},
): T {
  if (!boundsOf(from)) throw new InputError("That frame is empty, so no other can follow it.");
  const stack = stackOf(raster), { sprite } = raster, { only, say } = options;
  const { change, maps, painted } = changeOn(raster, stack.body, from, skin, options.frame);
  const repaint = repainter(change), additions = additionsIn(change);
  const colors = new Set(packedPixels(change.before));
  // Where the maps are known, a strange colour with no source is fire or smoke, and not the sprite.
  const isApart = (word: number, source: number): boolean =>
    !!raster.maps && !source && (!word || !colors.has(word));
  const dress = (picture: Bitmap, map: Bitmap): { cel: Cel; unsure: Bitmap } => {
    const filled = filledMap(map, picture, Math.max(3, longerSide(change.before) / 8));
    const [own, sources] = [map, filled].map(packedPixels);
    packedPixels(picture).forEach((word, i) => {
      if (word && isApart(word, own[i])) sources[i] = 0;
    });
    const flash = flashIn(picture, change.before);
    if (flash) {
      const shape = { ...picture, data: picture.data.slice() };
      sources.forEach((word, i) => {
        if (word && !wordAt(change.after, sourceX(word), sourceY(word))) packedPixels(shape)[i] = 0;
      });
      const cel = lit(withAdditions(shape, filled, additions, change), picture, flash);
      return { cel, unsure: createBitmap(0, 0) };
    }
    const { image, unsure } = repaint(picture, filled);
    return { cel: withAdditions(image, filled, additions, change), unsure };
  };
  const showsSprite = (body: Bitmap, t: number): boolean => {
    const sources = raster.maps && packedPixels(raster.maps[t]);
    return !sources || packedPixels(body).some((word, i) => !isApart(word, sources[i]));
  };
  const dressed = stack.body.map((body, t) =>
    only && !only.includes(t) || !showsSprite(body, t)
      ? undefined
      : t === painted?.frame
      ? painted
      : dress(body, maps(t))
  );
  const { reel, by } = grownToHold(
    withStack(raster, stack),
    unionOf(dressed.map((one) => one?.cel.width ? one.cel : undefined)),
  );
  const canvas = { ...reel.frames[0], x: -by.x, y: -by.y }, grown = stackOf(reel);
  const body = dressed.map((one, t) => one ? bitmapOf(reframe(one.cel, canvas)) : grown.body[t]);
  const unsure = dressed.map((one, t) =>
    paste(
      one ? crop(one.unsure, canvas) : createBitmap(canvas.width, canvas.height),
      reel.unsure?.[t] ?? createBitmap(0, 0),
    )
  );
  const guessed = sum(
    dressed.map((one) => one ? packedPixels(one.unsure).filter(Boolean).length : 0),
  );
  if (guessed && !only) {
    say?.(`The skin had to guess at ${count(guessed, "pixel")}. The viewer marks them.`);
  }
  const result = {
    ...withStack(reel, { ...grown, body }),
    ...unsure.some(boundsOf) && !only && { unsure },
    lockedTo: raster.lockedTo.length
      ? uniqueColors([...raster.lockedTo, ...colorsOf(...body)])
      : [],
  };
  if (!sprite || only) return result;
  const { cel } = dress(sprite, maps("sprite")), { original: _, ...rest } = result;
  if (!cel.width) return result;
  const moved = reel.maps?.map((map) =>
    mapSources(map, (x, y) => ({ x: x - cel.x, y: y - cel.y }))
  );
  return { ...rest, sprite: bitmapOf(cel), ...moved && { maps: moved } } as T;
}

/** A dressed frame of a flash. Its pixels keep their light, unless the skin has moved the rim. */
function lit(cel: Cel, frame: Bitmap, flash: Glow): Cel {
  const was = reframe(celAt(frame, { x: 0, y: 0 }), cel), fresh = flashed(cel, flash);
  const colors = fresh.colors.map((word, i) =>
    word && was.colors[i] && isOnRim(was, i) === isOnRim(cel, i) ? was.colors[i] : word
  );
  return { ...cel, colors };
}

/** A repainting, the map that leads to it from each frame, and the frame that it was painted on. */
interface Change {
  readonly change: Repainting;
  maps(frame: number | "sprite"): Bitmap;
  readonly painted?: { readonly frame: number; readonly cel: Cel; readonly unsure: Bitmap };
}

function changeOn(
  raster: Raster,
  body: readonly Bitmap[],
  from: Bitmap,
  skin: Bitmap,
  frame?: number,
): Change {
  const { sprite, frames } = raster, known = raster.maps;
  let at: Point = frame === undefined ? overlayOn(from, skin) : { x: 0, y: 0 };
  // The frames may have been flipped or retouched since, so what was painted over is looked for in them.
  const [mirrored, target] = frame !== undefined ? [false, frames[frame]] : minBy(
    [false, true].flatMap((flip) =>
      [sprite, frames[0]].flatMap((one) => one ? [[flip, one] as const] : [])
    ),
    ([flip, one]) => {
      const { overlap, sameness } = overlayOn(one, flip ? mirror(from) : from);
      return -2 * overlap - sameness;
    },
  );
  if (mirrored) {
    [from, skin, at] = [mirror(from), mirror(skin), { x: from.width - skin.width - at.x, y: at.y }];
  }
  const lying = frame === undefined ? overlayOn(target, from) : { x: 0, y: 0, overlap: 1 };
  const isThere = lying.overlap >= SAME_DRAWING, corner = isThere ? lying : { x: 0, y: 0 };
  const index = !isThere || target === sprite ? undefined : frame ?? 0;
  const base = !isThere ? from : index === undefined ? target : body[index];
  const box = unionOf([{ ...base, x: 0, y: 0 }, { ...skin, ...plus(corner, at) }])!;
  if (longerSide(box) > LONGEST_SOURCE) {
    throw new InputError(`A skin may be ${LONGEST_SOURCE} px a side at most.`);
  }
  const before = crop(base, box), after = crop(base, box);
  const [old, fresh] = [
    crop(from, { ...box, ...minus(box, corner) }),
    crop(skin, { ...box, ...minus(box, plus(corner, at)) }),
  ].map(packedPixels);
  fresh.forEach((word, i) => word === old[i] || (packedPixels(after)[i] = word));

  let finder: ((frame: Bitmap) => Bitmap) | undefined;
  const withMarks = markKeeper({ before, after });
  const found = (picture: Bitmap): Bitmap => withMarks((finder ??= mapFinder(before))(picture));
  const isKnown = (t: number): boolean => !!known && isThere && !!boundsOf(known[t]);
  const own = sprite &&
    {
      ...sprite,
      data: new Uint8Array(
        packedPixels(sprite).map((word, i) =>
          word && sourceWord(i % sprite.width, i / sprite.width | 0)
        ).buffer,
      ),
    };
  const onBase = index === undefined
    ? (map: Bitmap): Bitmap => map
    : isKnown(index)
    ? leadingTo(known![index])
    : undefined;
  const maps = (t: number | "sprite"): Bitmap => {
    const map = t === "sprite" ? isThere && own : isKnown(t) && known![t];
    return map && onBase
      ? mapSources(onBase(map), (x, y) => ({ x: x - box.x, y: y - box.y }))
      : found(t === "sprite" ? sprite! : body[t]);
  };
  const painted = index === undefined
    ? undefined
    : { frame: index, cel: celAt(after, box), unsure: createBitmap(0, 0) };
  return { change: { before, after }, maps, painted };
}

/** Turns maps that lead to the sprite into ones that lead to the frame which has the map `there`. */
function leadingTo(there: Bitmap): (map: Bitmap) => Bitmap {
  const keyOf = (word: number): number => sourceWord(sourceX(word), sourceY(word)),
    places = new Map<number, number>();
  packedPixels(there).forEach((word, i) => {
    if (word && (!isBeside(word) || !places.has(keyOf(word)))) {
      places.set(keyOf(word), sourceWord(i % there.width, i / there.width | 0));
    }
  });
  return (map) =>
    mapPixels(map, (word) => {
      const place = word && places.get(keyOf(word)) || 0;
      return place && isBeside(word) ? besideSource(place) : place;
    });
}

/** A picture as a cel. It keeps its alpha, and is given no outline. */
function celAt(image: Bitmap, { x, y }: Point): Cel {
  return trim({ ...createLayer(image.width, image.height), colors: packedPixels(image), x, y });
}

/** Pixels that a skin adds in one place. */
interface Addition {
  readonly cel: Cel;
  /** The sprite's pixels that it goes with, marked by index. */
  readonly holds: Uint8Array;
  readonly isJoined: boolean;
  /** If it is thin: for each of the sprite's pixels at its edge, the added ones that are nearest to that. */
  readonly fringe?: ReadonlyMap<number, readonly number[]>;
}

function additionsIn({ before, after }: Repainting): Addition[] {
  const { width, height } = before, [was, is] = [before, after].map(packedPixels);
  const pointOf = (i: number): Point => ({ x: i % width, y: i / width | 0 });
  const drawn = [...was.keys()].filter((i) => was[i]),
    reach = Math.max(3, longerSide(boundsOf(before)!) / 6);
  const rim = drawn.filter((i) => !was[i - 1] || !was[i + 1] || !was[i - width] || !was[i + width]);
  return regionsOf({ width, height, data: Uint8Array.from(is, (word, i) => +!!(word && !was[i])) })
    .map(({ pixels }) => {
      const fringe = Map.groupBy(pixels, (i) => minBy(rim, (j) => gap(pointOf(i), pointOf(j))));
      const edge = [...fringe.keys()].map(pointOf),
        holds = new Uint8Array(was.length),
        image = createBitmap(width, height);
      for (const i of drawn) holds[i] = +edge.some((at) => gap(at, pointOf(i)) <= reach);
      for (const i of pixels) packedPixels(image)[i] = is[i];
      const isThin = [...fringe].every(([j, own]) =>
        own.every((i) => gap(pointOf(i), pointOf(j)) <= THIN)
      );
      // It takes along the repainted pixels beside it, or it would crack where an outline is redrawn.
      for (const i of drawn) {
        if (is[i] !== was[i] && edge.some((at) => gap(at, pointOf(i)) <= THIN)) {
          packedPixels(image)[i] = is[i];
        }
      }
      const cel = celAt(image, { x: 0, y: 0 });
      return {
        cel,
        holds,
        isJoined: touches(cel, celAt(before, { x: 0, y: 0 })),
        fringe: isThin && edge.length > 4 * reach ? fringe : undefined,
      };
    });
}

/** A repainted frame with what the skin adds. That goes behind any part that passes over its place. */
function withAdditions(
  image: Bitmap,
  map: Bitmap,
  additions: readonly Addition[],
  { before, after }: Repainting,
): Cel {
  const { width } = before,
    indexOf = (word: number): number => sourceY(word) * width + sourceX(word);
  const pieces = additions.flatMap(({ cel, holds, fringe, isJoined }) => {
    const matches = matchesIn(map, (x, y) => !!holds[y * width + x]), motion = motionOf(matches);
    if (!motion) return [];
    const pivot = rounded(centreOf(cel)), to = rounded(motion.move(pivot));
    let piece = shifted(turnedWhole(cel, pivot, motion.angle), minus(to, pivot));
    if (fringe) {
      piece = emptyCel(grown({ ...image, x: 0, y: 0 }, THIN + 1));
      for (const [p, s] of matches) {
        for (const i of fringe.get(s.y * width + s.x) ?? []) {
          const { x, y } = plus(
            p,
            rounded(turned(minus({ x: i % width, y: i / width | 0 }, s), motion.angle)),
          );
          plot(piece, x - piece.x, y - piece.y, packedPixels(after)[i], 0);
        }
      }
    }
    // Where the head is drawn anew, a hat must not float over it.
    const body = celAt(image, { x: 0, y: 0 });
    if (!fringe && isJoined) {
      piece = shifted(piece, stepToTouch(piece, body, to, rounded(centreOf(body))));
    }

    const colors = piece.colors.map((word, i) => {
      const x = piece.x + i % piece.width,
        y = piece.y + (i / piece.width | 0),
        source = wordAt(map, x, y);
      const isCovered = wordAt(image, x, y) &&
        (fringe || source && !isBeside(source) && !holds[indexOf(source)]);
      return word && !isCovered ? word : 0;
    });
    return [{ ...piece, colors }];
  });
  return trim(merged([celAt(image, { x: 0, y: 0 }), ...pieces]));
}
