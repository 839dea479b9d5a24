import { z } from "zod";
import { list, number, socketsField, text, truth, whole } from "../../base/options/fields.ts";
import { count } from "../../base/phrases.ts";
import { toHex } from "../../image/color.ts";
import { colors } from "../../image/color_fields.ts";

/** The longest that Aseprite and APNG can show a frame, in milliseconds. */
const LONGEST_MS = 65535;
const LARGEST_SIDE = 8192;

const frame = whole(0, 1_000_000);
const milliseconds = number(0.001, LONGEST_MS);
const offset = whole(-LARGEST_SIDE, LARGEST_SIDE);
/** A file's path. A saved recipe holds the picture itself, as a `data:` URL. */
const picture = text();
const inlinePicture = z.string().startsWith("data:", "must be a data: URL");
const color = colors().refine((found) => found.length === 1, "must be one colour")
  .transform(([first]) => toHex(first));
/** The alpha is optional. `clear` erases. */
const ink = z.string().trim().toLowerCase()
  .regex(/^(#[\da-f]{6}([\da-f]{2})?|clear)$/, 'must be a colour as #rrggbb, or "clear"');

function pair<I>(item: z.ZodType<number, I>): z.ZodType<number[], readonly I[] | string> {
  return list(item).refine((both) => both.length === 2, "must be two numbers, as in 1,0");
}

function keyed<T, I>(
  key: z.ZodType<string, string>,
  value: z.ZodType<T, I>,
  example: string,
): z.ZodType<Record<string, T>, Readonly<Record<string, I>>> {
  return z.record(key, value, `must be as in ${example}`);
}

function byFrame<T, I>(
  value: z.ZodType<T, I>,
  example: string,
): z.ZodType<Record<string, T>, Readonly<Record<string, I>>> {
  return keyed(z.string().regex(/^(0|[1-9]\d*)$/), value, `{ "3": ${example} }, for frame 3`);
}

const position = pair(number(-LARGEST_SIDE, LARGEST_SIDE));
const BOX_NUMBERS = z.tuple([z.int(), z.int(), z.int().positive(), z.int().positive()]);
/** X, Y, width and height. `auto` goes back to the measured box. */
const box = z.preprocess(
  (given: string | readonly number[]) =>
    typeof given === "string" && given !== "auto" ? given.split(",").map(Number) : given,
  z.custom<"auto" | number[]>(
    (given) => given === "auto" || BOX_NUMBERS.safeParse(given).success,
    "must be X,Y,WIDTH,HEIGHT in whole pixels, as in 4,5,8,6, or auto",
  ),
);
const boxes = keyed(z.string().regex(/^(body|hit)$/), box, '{ "body": … } or { "hit": … }');
const frameMark = z.strictObject({
  id: text(),
  /** The rest is there if the edit names places on the frame. */
  stance: text().optional(),
  body: z.strictObject({ x: z.number(), y: z.number(), area: z.number() }).optional(),
  patch: z.strictObject({ x: z.int(), y: z.int(), picture: inlinePicture }).optional(),
});

/** What an edit remembers of one frame. */
export type FrameMark = z.output<typeof frameMark>;

const newFrame = z.strictObject({ picture, duration: milliseconds.optional() });

/** A picture that hangs on a point. It is a layer apart unless it is `baked`. */
export const heldSchema = z.strictObject({
  picture,
  /** The layer's name. The default is the picture's. */
  name: text().optional(),
  point: text().optional(),
  /** The picture's pixel that lies on the point. */
  grip: pair(offset).optional(),
  angle: number(-360, 360).optional(),
  behind: truth().optional(),
  baked: truth().optional(),
}, 'must be as in { "picture": "sword.png", "point": "hand" }');

/**
 * One correction, which `undo` takes back as a whole. Its parts apply in this order, and all of
 * them count the frames as they were before it.
 */
export const editSchema = z.strictObject({
  canvas: pair(whole(1, LARGEST_SIDE)).optional(),
  replace: byFrame(picture, '"fixed.png"').optional(),
  pixels: byFrame(
    keyed(z.string().regex(/^\d+,\d+$/), ink, '{ "4,5": "#ff0000" }'),
    '{ "4,5": "#ff0000" }',
  ).optional(),
  /** Every other frame follows what `replace` and `pixels` change. */
  everywhere: truth().optional(),
  /** The sprite or frame 0, repainted, and the picture that it was painted over. */
  skin: picture.optional(),
  skin_of: inlinePicture.optional(),
  /** Pictures for layers that are apart, by frame and by the layer's name. */
  layers: byFrame(
    keyed(text(), picture, '{ "effects": "fixed.png" }'),
    '{ "effects": "fixed.png" }',
  ).optional(),
  /** Points to follow from a frame through all the others, and points to set on one frame alone. */
  track: byFrame(socketsField, '{ "hand": [12, 20] }').optional(),
  points: byFrame(socketsField, '{ "hand": [12, 20, 45] }').optional(),
  hold: z.preprocess(
    (given: z.input<typeof heldSchema> | readonly z.input<typeof heldSchema>[]) => [given].flat(),
    z.array(heldSchema),
  ).optional(),
  recolor: keyed(color as z.ZodType<string, string>, color, '{ "#3050a0": "#a03030" }').optional(),
  shift: byFrame(pair(offset), "[1, 0]").optional(),
  flip: truth().optional(),
  pivot: position.optional(),
  pivots: byFrame(position, "[16, 30]").optional(),
  box: byFrame(boxes, '{ "hit": [4, 5, 8, 6] }').optional(),
  duration: byFrame(milliseconds, "200").optional(),
  event: byFrame(z.union([z.string(), z.array(z.string())], "must be a name"), '"hit"').optional(),
  loop: truth().optional(),
  order: list(z.union([frame, newFrame], "must be frame numbers")).optional(),
  drop: list(frame).optional(),
  /** Marks a repair. It holds all that was drawn, so that another choice needs no server. */
  repair: z.strictObject({
    /** A digest of what was asked for. */
    request: text(),
    mask: inlinePicture,
    candidates: z.array(inlinePicture).min(1),
    chosen: z.int().min(0),
  }).optional(),
  /** Marks an edit that was made on a saved run, and so stays with its folder. */
  id: text().optional(),
  /** What it was made on. With nothing in it, the edit goes by frame numbers as far as it fits. */
  on: z.strictObject({
    subject: text().optional(),
    size: text().optional(),
    frames: byFrame(frameMark, '{ "id": … }').optional(),
  }).optional(),
}, "must be an edit, such as { drop: [2] }");

/** A checked edit. */
export type Edit = z.output<typeof editSchema>;

/** A correction to an animation, as it is written. */
export type EditInput = z.input<typeof editSchema>;

/** The parts of an edit that name places on a frame. */
export const PLACED = [
  "replace",
  "pixels",
  "shift",
  "pivots",
  "box",
  "layers",
  "track",
  "points",
] as const;
/** The parts that belong to the pose, wherever and however it is drawn. */
export const TIMING = ["duration", "event"] as const;
/** The parts that are keyed by frame. */
export const FRAME_PARTS = [...PLACED, ...TIMING] as const;

/** The frames that an edit names. */
export function framesOf(edit: Edit): number[] {
  const keys = FRAME_PARTS.flatMap((part) => Object.keys(edit[part] ?? {}).map(Number));
  const ordered = edit.order?.filter((entry) => typeof entry === "number") ?? [];
  return [...new Set([...keys, ...ordered, ...edit.drop ?? []])];
}

/** An edit without the parts that say nothing, or `undefined` if none is left. */
export function trimmed({ id, on, repair, ...parts }: Edit): Edit | undefined {
  const said = Object.entries(parts).filter(([key, value]) =>
    typeof value === "object"
      ? key === "order" || Object.keys(value).length > 0
      : key === "loop"
      ? value !== undefined
      : value
  );
  if (!said.length) return undefined;
  const kept: Edit = Object.fromEntries(said);
  return { ...kept, ...repair && kept.replace && { repair }, ...id && { id }, ...on && { on } };
}

/** An edit with the source of each of its pictures changed. */
export function mapPictures(edit: Edit, change: (source: string) => string): Edit {
  const { replace, order, skin, layers, hold } = edit;
  const each = <T>(all: Record<string, T>, map: (one: T) => T): Record<string, T> =>
    Object.fromEntries(Object.entries(all).map(([key, one]) => [key, map(one)]));
  return {
    ...edit,
    ...replace && { replace: each(replace, change) },
    ...skin && { skin: change(skin) },
    ...layers && { layers: each(layers, (pictures) => each(pictures, change)) },
    ...hold &&
      {
        hold: hold.map((thing) => ({
          ...thing,
          name: thing.name ?? nameOf(thing.picture),
          picture: change(thing.picture),
        })),
      },
    ...order && {
      order: order.map((entry) =>
        typeof entry === "number" ? entry : { ...entry, picture: change(entry.picture) }
      ),
    },
  };
}

/** The sources of an edit's pictures. */
export function picturesOf(edit: Edit): string[] {
  const sources: string[] = [];
  mapPictures(edit, (source) => (sources.push(source), source));
  return sources;
}

/** A held thing is called after its file. */
function nameOf(source: string): string {
  return source.startsWith("data:") ? "held" : source.replace(/^.*[/\\]|\.\w*$/g, "");
}

/** Whether an edit holds pixels that a person drew. */
export function isDrawing(edit: Edit): boolean {
  return edit.pixels !== undefined || picturesOf(edit).length > 0;
}

/** An edit in a few words, such as "drop frames 2, 3; flip". */
export function describeEdit(edit: Edit): string {
  const each = <T>(part: Record<string, T> = {}, say: (at: string, value: T) => string): string[] =>
    Object.entries(part).map(([at, value]) => say(at, value));
  const order = edit.order?.map((entry) => typeof entry === "number" ? entry : "new");
  return [
    edit.canvas && `canvas ${edit.canvas.join("×")}`,
    each(edit.replace, (at) => `${edit.repair ? "repair" : "replace"} frame ${at}`),
    each(edit.pixels, (at, set) => `${count(Object.keys(set).length, "pixel")} of frame ${at}`),
    edit.everywhere && "all frames follow",
    edit.skin && "skin",
    each(edit.layers, (at, set) => `${Object.keys(set).join(" and ")} of frame ${at}`),
    each(edit.track, (at, set) => `follow ${Object.keys(set).join(" and ")} from frame ${at}`),
    each(edit.points, (at, set) => `move ${Object.keys(set).join(" and ")} on frame ${at}`),
    edit.hold?.map(({ name = "a picture", point = "hand" }) => `${name} on ${point}`),
    each(edit.recolor, (from, to) => `recolour ${from} to ${to}`),
    each(edit.shift, (at, by) => `shift frame ${at} by ${by}`),
    edit.flip && "flip",
    edit.pivot && `pivot ${edit.pivot}`,
    each(edit.pivots, (at, pivot) => `pivot ${pivot} on frame ${at}`),
    each(edit.box, (at, set) => `${Object.keys(set).join(" and ")} box of frame ${at}`),
    each(edit.duration, (at, ms) => `frame ${at} lasts ${ms} ms`),
    each(edit.event, (at, names) => {
      const named = [names].flat().filter(Boolean);
      return `${named.length ? `event ${named.join(", ")}` : "no event"} on frame ${at}`;
    }),
    edit.loop !== undefined && (edit.loop ? "loop" : "play once"),
    order && `order ${order}`,
    edit.drop && `drop ${edit.drop.length > 1 ? "frames" : "frame"} ${edit.drop.join(", ")}`,
  ].flat().filter(Boolean).join("; ");
}
