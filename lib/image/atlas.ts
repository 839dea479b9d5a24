// A packed sheet with its JSON, as Aseprite, TexturePacker and their like write it.

import { z } from "zod";
import { InputError } from "../base/errors.ts";
import { entriesAsWritten, isRecord } from "../base/options/parse.ts";
import { DIRECTIONS } from "./aseprite/format.ts";
import { type DrawnReel, pivotsOf, playbackOfTags, USUAL_DURATION } from "./aseprite/reel.ts";
import { type Bitmap, createBitmap, packedPixels, type Point } from "./bitmap.ts";
import { crop, paste } from "./geometry.ts";
import type { StoredTag } from "./aseprite/document.ts";
import { checkPixels } from "./sniff.ts";

const Place = z.object({ x: z.number(), y: z.number() });
const Size = z.object({ w: z.int().min(0), h: z.int().min(0) });
const Rect = Size.extend({ x: z.int(), y: z.int() });
const Frame = z.object({
  filename: z.coerce.string().default(""),
  /** Its width and height are those before it was turned. */
  frame: Rect,
  /** Whether it lies turned a quarter clockwise. */
  rotated: z.boolean().default(false),
  spriteSourceSize: Rect.optional(),
  sourceSize: Size.optional(),
  duration: z.number().min(0).optional(),
  /** As shares of the untrimmed frame. */
  pivot: Place.optional(),
  anchor: Place.optional(),
});
const Frames = z.preprocess(
  (frames) =>
    isRecord(frames)
      ? entriesAsWritten(frames).map(([filename, frame]) => ({ ...frame as object, filename }))
      : frames,
  z.array(Frame).min(1),
);
const Page = z.object({ image: z.string().optional(), size: Size.optional(), frames: Frames });
const Meta = Page.omit({ frames: true }).extend({
  frameTags: z.array(z.object({
    name: z.string(),
    from: z.int().min(0),
    to: z.int(),
    direction: z.enum(DIRECTIONS).catch("forward"),
    repeat: z.coerce.number().int().min(0).default(0),
  })).default([]),
  slices: z.array(z.object({
    name: z.string(),
    keys: z.array(z.object({ frame: z.int(), bounds: Rect, pivot: Place.optional() })),
  })).default([]),
  events: z.array(z.object({ frame: z.int(), name: z.string() })).optional(),
}).prefault({});
/** PixiJS's lists of frames. Other programs keep other things under this name. */
const Animations = z.record(z.string(), z.array(z.string())).catch({});
/** Phaser's form has several pages. */
const Paged = z.object({ textures: z.array(Page).min(1), meta: Meta, animations: Animations });
const Single = z.object({ frames: Frames, meta: Meta, animations: Animations })
  .transform(({ frames, ...rest }) => ({ textures: [{ ...rest.meta, frames }], ...rest }));

/** What the JSON of a packed sheet says. */
export type Atlas = z.output<typeof Paged>;
type Packed = z.output<typeof Frame> & { readonly page: Bitmap };

/** Checks the JSON of a packed sheet. */
export function parseAtlas(json: unknown): z.ZodSafeParseResult<Atlas> {
  return (isRecord(json) && "textures" in json ? Paged : Single).safeParse(json);
}

/**
 * The whole frames of an atlas, given the picture of each page. Aseprite's keep their order and its
 * tags. Others go by their names, and `run-1.png`, `run-2.png` become the tag `run`.
 */
export function reelOfAtlas(
  { textures, meta, animations }: Atlas,
  pages: readonly Bitmap[],
  name: string,
): DrawnReel {
  const all = textures.flatMap(({ frames }, n) =>
    frames.map((one) => ({ ...one, page: pages[n] }))
  );
  const isTimed = meta.frameTags.length > 0 || all.some(({ duration }) => duration);
  const { packed, tags } = isTimed
    ? { packed: all, tags: meta.frameTags }
    : byName(all, animations);
  const sizes = packed.map(({ frame, sourceSize }) => sourceSize ?? frame);
  // Frames of several sizes meet at their pivots, and else stand on one line.
  const given = packed.map(({ anchor, pivot }) => anchor ?? pivot);
  const hasPivots = given.every(Boolean) && given.some((at) => at!.x !== 0.5 || at!.y !== 0.5);
  const points = sizes.map(({ w, h }, t): Point => {
    const { x, y } = hasPivots ? given[t]! : { x: 0.5, y: 1 };
    return { x: Math.round(x * w), y: Math.round(y * h) };
  });
  const isEven = sizes.every(({ w, h }) => w === sizes[0].w && h === sizes[0].h);
  const [left, top] = (["x", "y"] as const).map((axis) =>
    Math.max(...points.map((at) => at[axis]))
  );
  const corners = points.map(({ x, y }) => isEven ? { x: 0, y: 0 } : { x: left - x, y: top - y });
  const width = Math.max(1, ...sizes.map(({ w }, t) => corners[t].x + w));
  const height = Math.max(1, ...sizes.map(({ h }, t) => corners[t].y + h));
  checkPixels(name, width, height, packed.length);
  const slices = meta.slices.map(({ name, keys }) => ({
    name,
    pivots: keys.flatMap(({ frame, bounds, pivot }) =>
      pivot ? [{ frame, x: bounds.x + pivot.x, y: bounds.y + pivot.y }] : []
    ),
  }));
  return {
    frames: packed.map((one, t) => {
      const { x = 0, y = 0 } = one.spriteSourceSize ?? {}, corner = corners[t];
      return paste(createBitmap(width, height), unpack(one, name), {
        x: corner.x + x,
        y: corner.y + y,
      });
    }),
    durations: packed.map(({ duration }) => duration || USUAL_DURATION),
    pivots: hasPivots
      ? points.map(({ x, y }, t) => ({ x: corners[t].x + x, y: corners[t].y + y }))
      : pivotsOf(slices, packed.length),
    ...playbackOfTags(tags, packed.length),
    events: meta.events,
  };
}

function stemOf(filename: string): string {
  return filename.replace(/\.\w+$/, "").replace(/[-_ ./(]*((?<=[-_ ])f|frame)?[-_ ]*\d+\)?$/i, "");
}

function inNameOrder(a: string, b: string): number {
  const compare = new Intl.Collator("en", { numeric: true }).compare;
  return compare(stemOf(a), stemOf(b)) || compare(a, b);
}

/** The frames of each listed animation, and then the others in the order of their names. */
function byName(
  all: readonly Packed[],
  animations: Atlas["animations"],
): { packed: Packed[]; tags: StoredTag[] } {
  const called = new Map(all.map((one) => [one.filename, one]));
  const listed = new Set(Object.values(animations).flat());
  const others = all.filter(({ filename }) => !listed.has(filename))
    .sort((a, b) => inNameOrder(a.filename, b.filename));
  const packed: Packed[] = [],
    groups = [
      ...Object.entries(animations)
        .map(([name, names]) => [name, names.flatMap((one) => called.get(one) ?? [])] as const),
      ...Map.groupBy(others, ({ filename }) => stemOf(filename)),
    ];
  const tags = groups.map(([name, frames]): StoredTag => (
    { name, from: packed.length, to: packed.push(...frames) - 1, direction: "forward", repeat: 0 }
  ));
  return { packed, tags: tags.filter(({ name }) => name) };
}

function unpack({ page, frame: { x, y, w, h }, rotated, filename }: Packed, name: string): Bitmap {
  const [width, height] = rotated ? [h, w] : [w, h];
  if (x < 0 || y < 0 || x + width > page.width || y + height > page.height) {
    throw new InputError(
      `The frame "${filename}" of ${name} lies outside its picture of ${page.width}×` +
        `${page.height}. Export the picture and the JSON together again.`,
    );
  }
  const part = crop(page, { x, y, width, height });
  if (!rotated) return part;
  const upright = createBitmap(w, h), from = packedPixels(part);
  packedPixels(upright).set(from.map((_, i) => from[i % w * h + h - 1 - Math.floor(i / w)]));
  return upright;
}
