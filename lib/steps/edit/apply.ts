import { digest } from "../../base/digest.ts";
import { InputError } from "../../base/errors.ts";
import { range } from "../../base/numbers.ts";
import { count } from "../../base/phrases.ts";
import {
  type Bitmap,
  type Box,
  colorsOf,
  createBitmap,
  mapPixels,
  packColor,
  packedPixels,
  type Point,
  sameBitmap,
} from "../../image/bitmap.ts";
import { parseColors, type Rgb, toHex } from "../../image/color.ts";
import { boundsOf, crop, mirror } from "../../image/geometry.ts";
import { mirrorArt, moveArt, withTracks } from "../../image/layers.ts";
import {
  eventsAfter,
  type FrameBoxes,
  type FrameEvent,
  type Socket,
  socketAt,
  tagsAfter,
} from "../../image/reel.ts";
import { defaultGrip, rehung, withHeld, withPoint, withSkin } from "../dress/mod.ts";
import { distinctIds } from "../motion/mod.ts";
import type { Raster } from "../raster/mod.ts";
import { changedDots, dotsOf, withDots } from "./dots.ts";
import { type Edit, framesOf } from "./schema.ts";

/** Frames after some edits. */
export interface Edited extends Raster {
  /** Each frame's index before any edit, or -1 for one that a person added. */
  readonly origins: readonly number[];
  /**
   * Names each frame's outline and how it was moved. Drawing on a frame leaves that as it is, so
   * while it is equal, a place on the frame means the same.
   */
  readonly stances: readonly string[];
  /** For each edit so far, what of it applied and what is parked. */
  readonly outcomes: readonly { readonly applied?: Edit; readonly parked?: Edit }[];
}

/** What an edit needs besides the frames. */
export interface Materials {
  /** The picture in a `data:` URL of the edit, and the file that it came from. */
  picture(url: string): { image: Bitmap; name?: string };
  say(note: string): void;
}

/** Applies one edit. One that does not fit the frames is an `InputError`. */
export function applyEdit(before: Edited, edit: Edit, materials: Materials): Edited {
  const last = before.frames.length - 1;
  const absent = framesOf(edit).find((frame) => frame > last);
  if (absent !== undefined) {
    throw new InputError(`There is no frame ${absent}. Choose from 0 to ${last}.`);
  }
  const frames = before.frames.map((frame, i) => drawOn(frame, i, edit, materials));
  const sized = edit.canvas ? moveArt(before, frames[0], () => ({ x: 0, y: 0 })) : before;
  let edited = dress(
    edit.everywhere ? everywhere(sized, frames, materials) : repainted(sized, frames),
    edit,
    materials,
  );
  if (edited.frames[0].data.length !== frames[0].data.length) {
    // The canvas has grown for a hat or a weapon, which moves every place on it.
    const { width, height } = edited.frames[0];
    edited = {
      ...edited,
      stances: edited.stances.map((stance) => digest(stance, `${width}x${height}`).slice(0, 8)),
    };
  }
  edited = shift(recolor(edited, edit.recolor), edit.shift, materials);
  if (edit.flip) edited = flip(edited);
  edited = {
    ...edited,
    pivots: edited.pivots.map((old, i) =>
      pivotOf(edit.pivots?.[i] ?? edit.pivot, frames[i]) ?? old
    ),
    boxes: edit.box
      ? frames.map((frame, i) => setBoxes(edited.boxes?.[i], edit.box![i], frame))
      : edited.boxes,
    stances: edited.stances.map((stance, i) =>
      edit.flip || edit.shift?.[i]
        ? digest(stance, `${edit.shift?.[i]} ${edit.flip}`).slice(0, 8)
        : stance
    ),
    durations: edited.durations.map((ms, i) => edit.duration?.[i] ?? ms),
    events: frames.flatMap((_, i) => eventsAt(i, before.events, edit.event?.[i])),
    loop: edit.loop ?? edited.loop,
  };
  return edit.order || edit.drop ? rearrange(edited, edit, materials) : edited;
}

/** The share of a frame that may be painted over before its map says nothing of it any more. */
const REDRAWN = 0.3;

function repainted(edited: Edited, frames: readonly Bitmap[]): Edited {
  const maps = edited.maps?.map((map, i) => {
    const changed = changedDots(edited.frames[i], frames[i]).length;
    return changed && changed > REDRAWN * areaOf(frames[i])
      ? createBitmap(map.width, map.height)
      : map;
  });
  return { ...edited, frames, ...maps && { maps } };
}

/** Frames that all follow what was painted on one. */
function everywhere(edited: Edited, painted: readonly Bitmap[], { say }: Materials): Edited {
  const [frame, ...more] = [...painted.keys()].filter((i) =>
    !sameBitmap(painted[i], edited.frames[i])
  );
  if (more.length) {
    throw new InputError(
      "All frames can follow only one that is painted on. Make an edit for each.",
    );
  }
  return frame === undefined
    ? edited
    : withSkin(edited, edited.frames[frame], painted[frame], { frame, say });
}

/** The parts of an edit that concern layers, points, the skin and held things. */
function dress(edited: Edited, edit: Edit, materials: Materials): Edited {
  const { picture, say } = materials, before = edited.points;
  for (const [at, pictures] of Object.entries(edit.layers ?? {})) {
    for (const [name, source] of Object.entries(pictures)) {
      const image = pictureLike(edited.frames[+at], source, materials);
      const { layers = [] } = edited,
        empty = edited.frames.map(({ width, height }) => createBitmap(width, height));
      const layer = layers.find((one) => one.name === name && one.apart) ??
        { name, apart: true, frames: empty };
      const changed = { ...layer, frames: layer.frames.with(+at, image) };
      edited = {
        ...edited,
        layers: layers.includes(layer)
          ? layers.with(layers.indexOf(layer), changed)
          : [...layers, changed],
      };
    }
  }
  const socketsIn = (part: Edit["points"] = {}): [number, string, Socket][] =>
    Object.entries(part).flatMap(([at, all]) =>
      Object.entries(all).map(([name, [x, y, angle]]): [number, string, Socket] => [
        +at,
        name,
        socketAt({ x, y }, angle ?? before?.[+at][name]?.angle ?? 0),
      ])
    );
  for (const [frame, name, at] of socketsIn(edit.track)) {
    edited = withPoint(edited, name, at, frame);
  }
  for (const [frame, name, at] of socketsIn(edit.points)) {
    const points = edited.points ?? edited.frames.map(() => ({}));
    edited = { ...edited, points: points.with(frame, { ...points[frame], [name]: at }) };
  }
  const { points } = edited;
  if (points !== before) {
    edited = rehung(
      edited,
      (_, t, name) =>
        `${Object.values(points![t][name] ?? {})}` !== `${Object.values(before?.[t][name] ?? {})}`,
    );
  }
  if (edit.skin) {
    edited = withSkin(edited, picture(edit.skin_of!).image, picture(edit.skin).image, { say });
  }
  for (
    const { picture: source, name = "held", point = "hand", grip, angle = 0, behind, baked }
      of edit.hold ?? []
  ) {
    const { image } = picture(source);
    if (!boundsOf(image)) throw new InputError(`The picture of ${name} is fully transparent.`);
    const held = {
      image,
      point,
      angle,
      grip: grip ? { x: grip[0], y: grip[1] } : defaultGrip(image, point),
    };
    edited = withHeld(edited, {
      name,
      held,
      ...behind && { behind },
      ...!baked && { apart: true },
    });
  }
  return edited;
}

function drawOn(frame: Bitmap, index: number, edit: Edit, materials: Materials): Bitmap {
  const source = edit.replace?.[index];
  const resized = onCanvas(frame, edit.canvas);
  if (edit.canvas && !source) noteLoss(frame, resized, index, materials);
  frame = source ? pictureLike(resized, source, materials) : resized;
  const dots = dotsOf(edit.pixels?.[index]), { width, height } = frame;
  const outside = dots.find(({ x, y }) => x >= width || y >= height);
  if (!outside) return dots.length ? withDots(frame, dots) : frame;
  throw new InputError(
    `There is no pixel ${outside.x},${outside.y}: they run from 0,0 to ${width - 1},${height - 1}.`,
  );
}

/** A frame with an edit's `canvas`, if that has one. */
export function onCanvas(frame: Bitmap, canvas?: readonly number[]): Bitmap {
  return canvas ? crop(frame, { x: 0, y: 0, width: canvas[0], height: canvas[1] }) : frame;
}

/** The number of a picture's pixels that show. */
export function areaOf(image: Bitmap): number {
  return packedPixels(image).filter(Boolean).length;
}

function pictureLike({ width, height }: Bitmap, source: string, materials: Materials): Bitmap {
  const { image, name = source } = materials.picture(source);
  if (image.width === width && image.height === height) return image;
  throw new InputError(
    `${name.startsWith("data:") ? "The picture" : name} is ${image.width}×${image.height}, ` +
      `but the frames are ${width}×${height}. Give a picture of that size.`,
  );
}

/** The sprite and the locked palette change too, or the verdict would call the new colours wrong. */
function recolor(edited: Edited, swaps: Edit["recolor"]): Edited {
  if (!swaps) return edited;
  const present = colorsOf(...edited.frames).map(toHex);
  const absent = Object.keys(swaps).find((hex) => !present.includes(hex));
  if (absent) {
    throw new InputError(
      `No pixel has the colour ${absent}. The commonest are ${present.slice(0, 24).join(", ")}.`,
    );
  }
  const rgbOf = (hex: string): number => packColor(parseColors(hex)[0]) & 0xffffff;
  const table = new Map(Object.entries(swaps).map(([from, to]) => [rgbOf(from), rgbOf(to)]));
  const repaint = (image: Bitmap): Bitmap =>
    mapPixels(image, (word) => word && word & 0xff000000 | (table.get(word & 0xffffff) ?? word));
  const swap = (color: Rgb): Rgb => parseColors(swaps[toHex(color)] ?? toHex(color))[0];
  return {
    ...edited,
    frames: edited.frames.map(repaint),
    ...edited.body && { body: edited.body.map(repaint) },
    ...edited.layers && {
      layers: edited.layers.map((layer) =>
        layer.apart ? layer : {
          ...layer,
          frames: layer.frames.map(repaint),
          ...layer.held && { held: { ...layer.held, image: repaint(layer.held.image) } },
        }
      ),
    },
    sprite: edited.sprite && repaint(edited.sprite),
    lockedTo: edited.lockedTo.map(swap),
  };
}

function shift(edited: Edited, moves: Edit["shift"], materials: Materials): Edited {
  if (!moves) return edited;
  const moved = moveArt(
    edited,
    edited.frames[0],
    (i) => ({ x: moves[i]?.[0] ?? 0, y: moves[i]?.[1] ?? 0 }),
  );
  for (const i of Object.keys(moves).map(Number)) {
    noteLoss(edited.frames[i], moved.frames[i], i, materials);
  }
  return moved;
}

function mapBoxes(boxes: FrameBoxes, change: (box: Box) => Box): FrameBoxes {
  return Object.fromEntries(Object.entries(boxes).map(([kind, box]) => [kind, change(box)]));
}

function setBoxes(
  earlier: FrameBoxes = {},
  given: NonNullable<Edit["box"]>[string] = {},
  frame: Bitmap,
): FrameBoxes {
  const boxes = { ...earlier };
  for (const kind of ["body", "hit"] as const) {
    const value = given[kind];
    if (value === "auto") delete boxes[kind];
    if (!Array.isArray(value)) continue;
    const [x, y, width, height] = value;
    if (x >= frame.width || y >= frame.height || x + width <= 0 || y + height <= 0) {
      throw new InputError(
        `The ${kind} box ${value} is outside the frames of ${frame.width}×${frame.height}. ` +
          "Give it in pixels from their top left corner.",
      );
    }
    boxes[kind] = { x, y, width, height };
  }
  return boxes;
}

function noteLoss(before: Bitmap, after: Bitmap, index: number, { say }: Materials): void {
  const lost = areaOf(before) - areaOf(after);
  if (lost) {
    say(`${count(lost, "pixel")} of frame ${index} left the canvas. Undo brings them back.`);
  }
}

function flip(edited: Edited): Edited {
  const { frames, pivots, sprite, offsets, boxes } = edited;
  return {
    ...mirrorArt(edited, sprite?.width),
    ...edited.original && { original: mirror(edited.original) },
    pivots: pivots.map(({ x, y }) => ({ x: frames[0].width - x, y })),
    offsets: offsets?.map(({ x, y }) => ({ x: -x || 0, y })),
    boxes: boxes?.map((own) =>
      mapBoxes(own, (box) => ({ ...box, x: frames[0].width - box.x - box.width }))
    ),
    sprite: sprite && mirror(sprite),
  };
}

function pivotOf(given: number[] | undefined, { width, height }: Bitmap): Point | undefined {
  if (!given) return undefined;
  const [x, y] = given;
  // A flier's pivot may lie on the ground below its frame, but not a whole frame away.
  if (Math.abs(x - width / 2) <= width * 1.5 && Math.abs(y - height / 2) <= height * 1.5) {
    return { x, y };
  }
  throw new InputError(
    `The pivot ${given} is far outside the frames of ${width}×${height}. ` +
      "Give it in pixels from their top left corner.",
  );
}

/** A name is added to the frame's events. An empty one removes those before it. */
function eventsAt(
  frame: number,
  events: readonly FrameEvent[] = [],
  given: string | string[] = [],
): FrameEvent[] {
  const earlier = events.filter((event) => event.frame === frame).map(({ name }) => name);
  const names = [...earlier, ...[given].flat().map((name) => name.trim())];
  return [...new Set(names.slice(names.lastIndexOf("") + 1))].map((name) => ({ frame, name }));
}

function rearrange(edited: Edited, { order, drop = [] }: Edit, materials: Materials): Edited {
  const { frames, durations, pivots, ids, stances, origins, events = [], tags, offsets, boxes } =
    edited;
  const entries = (order ?? range(0, frames.length))
    .filter((entry) => typeof entry !== "number" || !drop.includes(entry));
  if (!entries.length) throw new InputError("That would drop every frame. Keep at least one.");
  // A new frame takes its pivot, offset, tag and by default its duration from the frame before it.
  let previous = entries.find((entry) => typeof entry === "number") ?? 0;
  const from = entries.map((entry) => previous = typeof entry === "number" ? entry : previous);
  const added = entries.map((entry) => typeof entry === "number" ? undefined : entry);
  const shown = from.map((at, i) =>
    added[i] ? pictureLike(frames[at], added[i].picture, materials) : frames[at]
  );
  // A drawing that a person added keeps its id on a larger canvas.
  const addedIds = shown.map((frame, i) =>
    added[i] && `new:${digest(packedPixels(frame).filter(Boolean).join()).slice(0, 8)}`
  );
  const art = withTracks(
    edited,
    (pictures) =>
      from.map((at, i) => added[i] ? createBitmap(shown[i].width, shown[i].height) : pictures[at]),
    (points) => from.map((at) => points[at]),
  );
  return {
    ...art,
    frames: shown,
    durations: from.map((at, i) => added[i]?.duration ?? durations[at]),
    pivots: from.map((at) => pivots[at]),
    offsets: offsets && from.map((at) => offsets[at]),
    boxes: boxes && from.map((at, i) => added[i] ? {} : boxes[at]),
    ids: distinctIds(from.map((at, i) => addedIds[i] ?? ids[at])),
    stances: from.map((at, i) => addedIds[i] ?? stances[at]),
    origins: from.map((at, i) => added[i] ? -1 : origins[at]),
    events: eventsAfter(events, from.map((at, i) => added[i] ? -1 : at)),
    tags: tags && tagsAfter(tags, from),
  };
}
