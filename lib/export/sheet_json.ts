// A sheet's description in Aseprite's JSON layout, and the frames that it describes.
import { roundRunning } from "../base/numbers.ts";
import { parseAtlas, reelOfAtlas } from "../image/atlas.ts";
import type { Bitmap, Box } from "../image/bitmap.ts";
import { playOrder, repeatOf } from "../image/reel.ts";
import { type Action, type Overlay, tagOf, tagsOf } from "./character.ts";
import { gameplayOf } from "./gameplay.ts";
import type { Layout } from "./sheet.ts";

/**
 * Describes a sheet. Phaser needs frames named by number and reads `frameTags`; PixiJS reads
 * `animations`; both read `anchor`, as a share of the untrimmed frame.
 */
export function sheetJson(
  actions: readonly Omit<Action, "stem">[],
  { width, height, cells }: Layout,
  image: string,
  overlays: readonly Overlay[] = [],
): object {
  const frames = actions.flatMap((action) => {
    const { frames: [{ width: w, height: h }], pivots, first } = action;
    const durations = roundRunning(action.durations);
    return gameplayOf(action).map(({ events, body, hit, offset, points }, i) => {
      const cell = cells[first + i];
      return [first + i, {
        frame: rectOf(cell),
        rotated: false,
        trimmed: cell.width < w || cell.height < h,
        spriteSourceSize: rectOf({ ...cell, ...cell.cut }),
        sourceSize: { w, h },
        anchor: { x: pivots[i].x / w, y: pivots[i].y / h },
        duration: durations[i],
        events: events.length ? events : undefined,
        body: body && rectOf(body),
        hit: hit && rectOf(hit),
        offset,
        points,
      }];
    });
  });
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
      ...overlays.length > 0 && {
        layers: overlays.map(({ name, character: { stem }, behind = false, visible }) => (
          { name, image: `${stem}.png`, json: `${stem}.json`, behind, visible }
        )),
      },
    },
  };
}

/** The whole frames on a sheet, or `undefined` if `json` does not describe it. */
export function framesOnSheet(image: Bitmap, json: unknown): Bitmap[] | undefined {
  const { data: atlas } = parseAtlas(json), size = atlas?.meta.size;
  if (size?.w !== image.width || size.h !== image.height) return undefined;
  return [...reelOfAtlas(atlas!, [image], "spritesheet.json").frames];
}

function rectOf({ x, y, width, height }: Box): { x: number; y: number; w: number; h: number } {
  return { x, y, w: width, h: height };
}
