import { range, roundRunning } from "../../base/numbers.ts";
import type { Action } from "./character.ts";
import type { Layout } from "./sheet.ts";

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
  return {
    frames: Object.fromEntries(frames),
    animations: Object.fromEntries(
      actions.map(({ name, first, frames }) => [
        name,
        range(first, first + frames.length).map(String),
      ]),
    ),
    meta: {
      app: "spritereel",
      image,
      format: "RGBA8888",
      size: { w: width, h: height },
      scale: "1",
      frameTags: actions.map(({ name, first, frames, loop }) => ({
        name,
        from: first,
        to: first + frames.length - 1,
        direction: "forward",
        ...!loop && { repeat: "1" },
      })),
    },
  };
}
