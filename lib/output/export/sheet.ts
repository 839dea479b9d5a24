import { InputError } from "../../base/errors.ts";
import { roundRunning } from "../../base/numbers.ts";
import { type Bitmap, type Box, createBitmap } from "../../image/bitmap.ts";
import { encodePng } from "../../image/codec.ts";
import { paste } from "../../image/geometry.ts";
import { playOrder, repeatOf } from "../../image/reel.ts";
import { type Action, tagOf, tagsOf } from "./character.ts";

/** Texture sizes, from the one that every GPU takes to the largest that any engine does. */
const TEXTURE_SIZES = [2048, 4096, 8192, 16384];

/** Where frames lie on a sheet. */
export interface Layout {
  readonly width: number;
  readonly height: number;
  readonly boxes: readonly Box[];
}

/** Frames packed into one picture. */
export interface Sheet extends Layout {
  readonly png: Uint8Array;
}

/** Lays equal frames out in reading order. */
export function layOut(frames: readonly Bitmap[], columns = frames.length): Layout {
  const { width, height } = frames[0];
  return {
    width: width * Math.min(columns, frames.length),
    height: height * Math.ceil(frames.length / columns),
    boxes: frames.map((_, i) => (
      { x: i % columns * width, y: Math.floor(i / columns) * height, width, height }
    )),
  };
}

/** The side of the smallest usual texture that holds a picture. */
export function textureSize({ width, height }: Pick<Box, "width" | "height">): number {
  return TEXTURE_SIZES.find((limit) => limit >= Math.max(width, height)) ?? TEXTURE_SIZES.at(-1)!;
}

/** Packs equal frames into rows, within the smallest usual texture that holds them. */
export async function packSheet(frames: readonly Bitmap[]): Promise<Sheet> {
  const { width, height } = frames[0];
  const limit = TEXTURE_SIZES.find((side) =>
    Math.floor(side / width) * Math.floor(side / height) >= frames.length
  );
  if (!limit) {
    throw new InputError(
      `${frames.length} frames of ${width}×${height} do not fit a sheet of ${
        TEXTURE_SIZES.at(-1)
      } px. ` +
        "Export fewer animations together.",
    );
  }
  const layout = layOut(frames, Math.floor(limit / width));
  const image = createBitmap(layout.width, layout.height);
  frames.forEach((frame, i) => paste(image, frame, layout.boxes[i]));
  return { ...layout, png: await encodePng(image) };
}

/**
 * Describes a sheet in Aseprite's JSON layout. Phaser needs frames named by number and reads
 * `frameTags`; PixiJS reads `animations`; both read `anchor`.
 */
export function sheetJson(
  actions: readonly Omit<Action, "stem">[],
  { width, height, boxes }: Layout,
  image: string,
): object {
  const frames = actions.flatMap(({ durations, pivots, first }) =>
    roundRunning(durations).map((duration, i) => {
      const { x, y, width: w, height: h } = boxes[first + i];
      return [first + i, {
        frame: { x, y, w, h },
        rotated: false,
        trimmed: false,
        spriteSourceSize: { x: 0, y: 0, w, h },
        sourceSize: { w, h },
        anchor: { x: pivots[i].x / w, y: pivots[i].y / h },
        duration,
      }];
    })
  );
  // Only a run's own sheet has an action with tags, and that action starts at frame 0.
  const tags = actions.flatMap((action) => action.tags?.length ? tagsOf(action) : tagOf(action));
  const events = actions.flatMap(({ events = [], first }) =>
    events.map(({ frame, name }) => ({ frame: first + frame, name }))
  );
  return {
    frames: Object.fromEntries(frames),
    animations: Object.fromEntries(tags.map((tag) => [tag.name, playOrder(tag).map(String)])),
    meta: {
      app: "spritereel",
      image,
      format: "RGBA8888",
      size: { w: width, h: height },
      scale: "1",
      frameTags: tags.map((tag) => ({
        name: tag.name,
        from: tag.from,
        to: tag.to,
        direction: tag.direction,
        ...!tag.loop && { repeat: String(repeatOf(tag)) },
      })),
      ...events.length > 0 && { events },
    },
  };
}
