import { basename } from "node:path";
import type { Box } from "../../../image/bitmap.ts";
import { canvasOf, readSprite, type Sprite, standOn } from "../../sprite/mod.ts";
import { type Drawing, type Stage, stageDrawings } from "../stage.ts";
import { only } from "../../step.ts";
import type { PoseOptions } from "./mod.ts";

/**
 * The sprite and the poses of `to` on one grid. Poses on canvases of one size keep their places. The
 * first on a canvas of another size stands where the sprite does.
 */
export async function readPoses(
  sprite: Sprite,
  options: PoseOptions,
): Promise<Stage & { notes: string[] }> {
  const first = options.sprite && await canvasOf(options.sprite, sprite.image, options.sheet_index);
  const canvases: Box[] = first ? [first] : [];
  const others: Drawing[] = [];
  const notes: string[] = [];
  for (const path of options.to!) {
    const pose = await readSprite(path, only(options, "sprite_scale", "sprite_backdrop"));
    const { image } = pose, own = await canvasOf(path, image);
    const shared = canvases.find(({ width, height }) =>
      width === own?.width && height === own.height
    );
    const at = shared
      ? { x: shared.x - own!.x, y: shared.y - own!.y }
      : standOn(sprite.image, image);
    notes.push(...pose.notes);
    if (!shared) {
      if (own) canvases.push({ ...own, x: own.x + at.x, y: own.y + at.y });
      notes.push(
        `${basename(path)} has another canvas than the sprite, so it stands on the same spot. ` +
          "To place it yourself, draw both on canvases of one size.",
      );
    }
    others.push({ image, at });
  }
  const { start, drawings } = stageDrawings(sprite, others, options);
  return { start, drawings: [start.native, ...drawings], notes };
}
