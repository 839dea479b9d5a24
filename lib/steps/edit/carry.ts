// An edit remembers the frames that it was made on, and is never rewritten. Each time the frames are
// made, it applies as far as it fits them. The rest is parked, and so returns when it fits again.
import { range } from "../../base/numbers.ts";
import { type Bitmap, colorsOf, type Point } from "../../image/bitmap.ts";
import { toHex } from "../../image/color.ts";
import { decodeDataUrl, encodeDataUrl } from "../../image/data_url.ts";
import { crop, massOf } from "../../image/geometry.ts";
import { indexOfId } from "../motion/mod.ts";
import { isSameSubject } from "../raster/mod.ts";
import { only } from "../step.ts";
import { areaOf, type Edited, onCanvas } from "./apply.ts";
import { changedDots, type Dot, dotsOf, inksOf, withDots } from "./dots.ts";
import { followPatch, patchAround } from "./patch.ts";
import {
  type Edit,
  type FrameMark,
  framesOf,
  picturesOf,
  PLACED,
  TIMING,
  trimmed,
} from "./schema.ts";

/** A body whose side grew by more than this share was drawn at another size, and not retouched. */
const OTHER_SCALE = 0.12;

/** An edit that remembers these frames. Its pictures are `data:` URLs. */
export async function anchor(edit: Edit, edited: Edited): Promise<Edit> {
  const { frames, ids, stances, subject } = edited;
  // An order depends on all frames, even those it omits, and a pivot on where the body stands.
  const named = edit.order || edit.pivot ? range(0, frames.length) : framesOf(edit);
  const marks = named.map(async (at): Promise<[number, FrameMark]> => {
    const isPlaced = PLACED.some((part) => edit[part]?.[at]) || edit.pivot ||
      edit.order && picturesOf(edit).length;
    if (!isPlaced) return [at, { id: ids[at] }];
    const frame = onCanvas(frames[at], edit.canvas), picture = edit.replace?.[at];
    const box = patchAround([
      ...picture ? changedDots(frame, await decodeDataUrl(picture)) : [],
      ...dotsOf(edit.pixels?.[at]),
    ]);
    const patch = box && { x: box.x, y: box.y, picture: await encodeDataUrl(crop(frame, box)) };
    return [at, {
      id: ids[at],
      stance: stances[at],
      body: massOf(frames[at]),
      ...patch && { patch },
    }];
  });
  const on = {
    subject,
    size: sizeOf(frames[0]),
    frames: Object.fromEntries(await Promise.all(marks)),
  };
  return { ...edit, on };
}

function sizeOf({ width, height }: Bitmap): string {
  return `${width}x${height}`;
}

/** Where a frame of an edit is now. */
interface Match {
  readonly index: number;
  readonly mark?: FrameMark;
  /** Whether the body lies just where it did, so that every place on the frame means the same. */
  readonly inPlace: boolean;
  readonly scale: number;
  /** Where a point of the earlier frame is now. */
  move(x: number, y: number): [x: number, y: number];
}

function findFrame(at: number, { on }: Edit, { frames, ids, stances }: Edited): Match | undefined {
  // A number that someone typed into the recipe has no mark, and means what it says.
  const mark = on!.frames?.[at], index = mark ? indexOfId(ids, mark.id) : at;
  if (!frames[index]) return undefined;
  if (!mark?.body || mark.stance === stances[index]) {
    return { index, mark, inPlace: true, scale: 1, move: (x, y) => [x, y] };
  }
  const was = mark.body, is = massOf(frames[index]), growth = Math.sqrt(is.area / was.area);
  const scale = Math.abs(growth - 1) > OTHER_SCALE && was.area && is.area ? growth : 1;
  const along = (from: number, axis: "x" | "y"): number =>
    from + Math.round(is[axis] + (from - was[axis]) * scale - from);
  return { index, mark, inPlace: false, scale, move: (x, y) => [along(x, "x"), along(y, "y")] };
}

/** An edit as it applies to some frames, counted as they are now, and what is left of it. */
export interface Carried {
  readonly applied?: Edit;
  readonly parked?: Edit;
}

/** Splits an edit that was made earlier into what fits these frames and what does not. */
export async function carry(edit: Edit, edited: Edited): Promise<Carried> {
  const { on, id: _, ...parts } = edit, [first] = edited.frames;
  if (on!.subject && !isSameSubject(on!.subject, edited.subject)) return { parked: parts };
  const named = new Set([...framesOf(edit), ...Object.keys(on!.frames ?? {}).map(Number)]);
  const matches = new Map([...named].flatMap((at) => {
    const match = findFrame(at, edit, edited);
    return match ? [[at, match] as const] : [];
  }));
  const [witness] = matches.values(), sameSize = (on!.size ?? sizeOf(first)) === sizeOf(first);
  const applied: Edit = only(edit, "flip", "loop", "repair", "skin", "skin_of", "hold");
  const parked: Edit = {};

  if (edit.canvas) {
    const was = on!.size?.split("x").map(Number) ?? [first.width, first.height];
    applied.canvas = [first.width, first.height].map((side, i) => side + edit.canvas![i] - was[i]);
  }
  if (edit.pivot && (witness || sameSize)) {
    applied.pivot = witness?.move(edit.pivot[0], edit.pivot[1]) ?? edit.pivot;
  } else parked.pivot = edit.pivot;

  const put = (into: Edit, part: keyof Edit, at: number | string, value: unknown): void => {
    if (value !== undefined) {
      Object.assign(into, { [part]: { ...into[part] as object, [at]: value } });
    }
  };
  for (const part of [...TIMING, ...PLACED]) {
    for (const at of Object.keys(edit[part] ?? {}).map(Number)) {
      const match = matches.get(at), given = edit[part]![at];
      let [value, rest]: unknown[] = match ? [given] : [undefined, given];
      if (match && (part === "pixels" || part === "replace")) {
        const frame = onCanvas(edited.frames[match.index], applied.canvas);
        const { fix, lost } = await carryFix(given as Fix, match, frame, sameSize);
        value = fix;
        put(parked, "pixels", at, lost.length ? inksOf(lost) : undefined);
      } else if (match && part === "pivots") value = match.move(...given as [number, number]);
      else if (match && part === "box") value = moveBoxes(edit.box![at], match);
      else if (match && (part === "track" || part === "points")) {
        const moved = Object.entries(edit[part]![at]).map((
          [name, [x, y, ...angle]],
        ) => [name, [...match.move(x, y), ...angle]]);
        value = Object.fromEntries(moved);
      } else if (match && part === "layers" && !match.inPlace) [value, rest] = [undefined, given];
      else if (match && part === "shift" && match.scale !== 1) [value, rest] = [undefined, given];
      put(applied, part, match?.index ?? at, value);
      put(parked, part, at, rest);
    }
  }
  if (applied.pixels || applied.replace) applied.everywhere = edit.everywhere;
  applied.drop = edit.drop?.flatMap((at) => matches.get(at)?.index ?? []);
  parked.drop = edit.drop?.filter((at) => !matches.has(at));
  applied.order = edit.order && witness &&
    await carryOrder(edit.order, matches, edited, sameSize ? undefined : applied.canvas ?? []);
  if (!applied.order) parked.order = edit.order;

  const present = edit.recolor && colorsOf(...edited.frames).map(toHex);
  for (const [from, to] of Object.entries(edit.recolor ?? {})) {
    // Pixels that this same edit draws may bring the colour.
    const fits = applied.pixels || applied.replace || present!.includes(from);
    put(fits ? applied : parked, "recolor", from, to);
  }
  return { applied: trimmed(applied), parked: trimmed(parked) };
}

/** A whole picture, or inks by their place. */
type Fix = string | Record<string, string>;

/** Of a whole picture, only the pixels that differed from the frame are the fix. */
async function carryFix(
  given: Fix,
  { mark, inPlace, scale, move }: Match,
  frame: Bitmap,
  sameSize: boolean,
): Promise<{ fix?: Fix; lost: Dot[] }> {
  const isPicture = typeof given === "string";
  if (!mark?.body || inPlace && !isPicture) return { fix: given, lost: [] };
  if (!mark.patch) return { fix: isPicture ? await encodeDataUrl(frame) : undefined, lost: [] };
  const patch = { ...mark.patch, image: await decodeDataUrl(mark.patch.picture) };
  const picture = isPicture ? await decodeDataUrl(given) : undefined;
  const dots = !picture ? dotsOf(given as Exclude<Fix, string>) : changedDots(
    patch.image,
    crop(picture, { ...patch, width: patch.image.width, height: patch.image.height }),
  ).map(({ x, y, word }) => ({ x: x + patch.x, y: y + patch.y, word }));
  const [x, y] = move(0, 0);
  // On the same canvas, a body that moves by one pixel has only swung a limb or grown a little.
  const expected: Point = sameSize && Math.hypot(x, y) < 2 ? { x: 0, y: 0 } : { x, y };
  const { moved, lost } = inPlace
    ? { moved: dots, lost: [] }
    : scale === 1
    ? followPatch(dots, patch, frame, expected)
    : { moved: [], lost: dots };
  if (!moved.length && lost.length) return { lost };
  if (!picture) return { fix: inksOf(moved), lost };
  const drawn = withDots(frame, moved);
  const isAsGiven = sizeOf(drawn) === sizeOf(picture) && !changedDots(drawn, picture).length;
  return { fix: isAsGiven ? given : await encodeDataUrl(drawn), lost };
}

function moveBoxes(boxes: NonNullable<Edit["box"]>[string], { move, scale }: Match): unknown {
  return Object.fromEntries(
    Object.entries(boxes).map(([kind, box]) => [
      kind,
      box === "auto"
        ? box
        : [...move(box[0], box[1]), ...box.slice(2).map((side) => Math.ceil(side * scale))],
    ]),
  );
}

type Order = NonNullable<Edit["order"]>;

/**
 * The earlier order for the frames that remain. Each new one follows the frame before it. `canvas` is
 * given if the frames have another size now. Then it fails if an added drawing no longer fits.
 */
async function carryOrder(
  given: Order,
  matches: ReadonlyMap<number, Match>,
  { frames }: Edited,
  canvas?: number[],
): Promise<Order | undefined> {
  const order: Order = [], [{ move, scale }] = matches.values();
  for (const entry of given) {
    if (typeof entry === "number") {
      if (matches.has(entry)) order.push(matches.get(entry)!.index);
    } else if (!canvas) order.push(entry);
    else {
      const [width = frames[0].width, height = frames[0].height] = canvas, [x, y] = move(0, 0);
      const drawn = await decodeDataUrl(entry.picture);
      const placed = crop(drawn, { x: -x, y: -y, width, height });
      if (scale !== 1 || areaOf(placed) < areaOf(drawn)) return undefined;
      order.push({ ...entry, picture: await encodeDataUrl(placed) });
    }
  }
  const known = new Set([...matches.values()].map(({ index }) => index));
  for (const index of range(0, frames.length).filter((i) => !known.has(i))) {
    const before = range(0, index).findLast((i) => order.includes(i));
    order.splice(before === undefined ? 0 : order.indexOf(before) + 1, 0, index);
  }
  return order;
}
