// A reel has more than its frames: layers, maps and points. Whatever moves, mirrors or rearranges
// the frames goes through here, so that all of those stay in step.

import { type Bitmap, type Box, createBitmap, packedPixels, type Point } from "./bitmap.ts";
import { crop, mirror, paste, unionOf } from "./geometry.ts";
import {
  type FramePoints,
  type Layer,
  moveBoxes,
  type Reel,
  type Socket,
  socketAt,
} from "./reel.ts";
import { mapSources } from "./source_map.ts";

/** The pictures that a reel may have for each frame, besides those of its layers. */
export const TRACKS = ["body", "maps", "unsure"] as const;

/** The layer of the puppet's smears and sparks. */
export const EFFECTS_LAYER = "effects";

/** The part of a reel that lies on its frames. */
export type Drawn = Pick<Reel, "frames" | "points" | "layers" | typeof TRACKS[number]>;

/** Each list of pictures changed alike, and the points by `points`. What is absent stays so. */
export function withTracks<T extends Drawn>(
  reel: T,
  change: (pictures: readonly Bitmap[]) => Bitmap[],
  points: (all: readonly FramePoints[]) => FramePoints[],
): T {
  const tracks = (["frames", ...TRACKS] as const).flatMap((key) =>
    reel[key] ? [[key, change(reel[key])]] : []
  );
  return {
    ...reel,
    ...Object.fromEntries(tracks),
    ...reel.layers &&
      { layers: reel.layers.map((layer) => ({ ...layer, frames: change(layer.frames) })) },
    ...reel.points && { points: points(reel.points) },
  };
}

/** Just the layers, maps and points of a reel. */
export function besideFrames(reel: Drawn): Omit<Drawn, "frames"> {
  const keys = ["points", "layers", ...TRACKS] as const;
  return Object.fromEntries(keys.flatMap((key) => reel[key] ? [[key, reel[key]]] : []));
}

/** A frame's points, each changed. */
export function mapPoints(points: FramePoints, change: (point: Socket) => Socket): FramePoints {
  return Object.fromEntries(Object.entries(points).map(([name, point]) => [name, change(point)]));
}

/** The art on a canvas of `size`, each frame's moved by whole pixels with its boxes. Pivots stay. */
export function moveArt<T extends Drawn & Pick<Reel, "boxes">>(
  reel: T,
  { width, height }: Pick<Box, "width" | "height">,
  by: (frame: number) => Point,
): T {
  const moved = withTracks(
    reel,
    (pictures) =>
      pictures.map((picture, i) => {
        const { x, y } = by(i),
          stays = !x && !y && picture.width === width && picture.height === height;
        return stays ? picture : crop(picture, { x: -x, y: -y, width, height });
      }),
    (all) =>
      all.map((points, i) =>
        mapPoints(points, (at) => ({ ...at, x: at.x + by(i).x, y: at.y + by(i).y }))
      ),
  );
  return {
    ...moved,
    ...reel.boxes && { boxes: reel.boxes.map((set, i) => moveBoxes(set, by(i))) },
  };
}

/** A reel whose canvas holds `box` too. It grows alike left and right, so a centred pivot stays so. */
export function grownToHold<T extends Reel>(reel: T, box?: Box): { reel: T; by: Point } {
  const { width, height } = reel.frames[0], all = unionOf([{ x: 0, y: 0, width, height }, box])!;
  const by = { x: Math.max(0, -all.x, all.x + all.width - width), y: -all.y || 0 };
  const moved = moveArt(reel, { width: width + 2 * by.x, height: all.height }, () => by);
  return {
    reel: { ...moved, pivots: reel.pivots.map(({ x, y }) => ({ x: x + by.x, y: y + by.y })) },
    by,
  };
}

/** The frames that `order` lists, with all that lies on them. */
export function artAt<T extends Drawn>(reel: T, order: readonly number[]): T {
  const pick = <V>(all: readonly V[]): V[] => order.map((i) => all[i]);
  return withTracks(reel, pick, pick);
}

/** The art in a mirror. Its maps then lead to the mirrored sprite, which is `spriteWidth` wide. */
export function mirrorArt<T extends Drawn>(reel: T, spriteWidth = 0): T {
  const { width } = reel.frames[0];
  const maps = reel.maps?.map((map) => mapSources(map, (x, y) => ({ x: spriteWidth - 1 - x, y })));
  const layers = reel.layers?.map((layer) => {
    if (!layer.held) return layer;
    const { image, grip, angle } = layer.held;
    return {
      ...layer,
      held: {
        ...layer.held,
        image: mirror(image),
        grip: { ...grip, x: image.width - 1 - grip.x },
        angle: -angle,
      },
    };
  });
  return withTracks(
    { ...reel, ...maps && { maps }, ...layers && { layers } },
    (pictures) => pictures.map(mirror),
    (all) =>
      all.map((points) =>
        mapPoints(points, ({ x, y, angle }) => socketAt({ x: width - 1 - x, y }, -angle))
      ),
  );
}

/** A body and its layers. */
export interface Stack {
  readonly body: readonly Bitmap[];
  readonly layers: readonly Layer[];
}

/** The pictures of a stack's body and of some of its layers, back to front. */
function inDepth({ body, layers }: Stack, shows: (layer: Layer) => boolean): (readonly Bitmap[])[] {
  const side = (behind: boolean): (readonly Bitmap[])[] =>
    layers.filter((layer) => shows(layer) && !!layer.behind === behind).map(({ frames }) => frames);
  return [...side(true), body, ...side(false)];
}

/**
 * A reel taken apart. The frames are the truth, since a person may have painted on them: a pixel that
 * differs goes to the baked layer that shows there, or else to the body.
 */
export function stackOf({ frames, body, layers = [] }: Drawn): Stack {
  if (!body) return { body: frames, layers };
  const copies = (pictures: readonly Bitmap[]): Bitmap[] =>
    pictures.map((one) => ({ ...one, data: one.data.slice() }));
  const stack = {
    body: copies(body),
    layers: layers.map((layer) => layer.apart ? layer : { ...layer, frames: copies(layer.frames) }),
  };
  const baked = inDepth(stack, ({ apart }) => !apart);
  frames.forEach((frame, t) => {
    const planes = baked.map((pictures) => packedPixels(pictures[t])),
      own = packedPixels(stack.body[t]);
    packedPixels(frame).forEach((word, i) => {
      if (word) (planes.findLast((plane) => plane[i]) ?? own)[i] = word;
      else for (const plane of planes) plane[i] = 0;
    });
  });
  return stack;
}

/** A stack's body with some of its layers, as one picture a frame. */
export function flattened(stack: Stack, shows: (layer: Layer) => boolean): Bitmap[] {
  const all = inDepth(stack, shows);
  return stack.body.map((body, t) =>
    all.length === 1 ? body : all.reduce(
      (under, pictures) => paste(under, pictures[t]),
      createBitmap(body.width, body.height),
    )
  );
}

/** A reel with another body or other layers. */
export function withStack<T extends Drawn>({ body: _, layers: __, ...reel }: T, stack: Stack): T {
  const { body, layers } = stack;
  return {
    ...reel,
    frames: flattened(stack, ({ apart }) => !apart),
    ...layers.length > 0 && { layers },
    ...layers.some(({ apart }) => !apart) && { body },
  } as unknown as T;
}

/** Whether a game shows a layer at first. Of several things on one point, that is the first. */
export function showsAtFirst(layer: Layer, all: readonly Layer[]): boolean {
  return !layer.held || all.find(({ held }) => held?.point === layer.held!.point) === layer;
}

/** The frames as a game shows them at first, with the layers that are apart. */
export function asShown(reel: Drawn): readonly Bitmap[] {
  const { frames, layers = [] } = reel;
  return flattened(
    { body: frames, layers },
    (layer) => !!layer.apart && showsAtFirst(layer, layers),
  );
}
