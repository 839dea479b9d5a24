import { parseOptions } from "../../base/options/parse.ts";
import { showable } from "../../base/showable.ts";
import type { RunOptions } from "../../comfy/server.ts";
import { type Bitmap, colorsOf } from "../../image/bitmap.ts";
import type { Rgb } from "../../image/color.ts";
import { collapseOpaque } from "./colors.ts";
import { planStill, type StillPlan } from "./job.ts";
import { DEFAULT_COLORS, type SceneOptions, sceneSchema } from "./schema.ts";

/** An opaque background at its native size. */
export interface Scene {
  readonly kind: "scene";
  readonly image: Bitmap;
  /** Its colours, commonest first. */
  readonly palette: readonly Rgb[];
  readonly notes: readonly string[];
}

/** The side of an art pixel in Krea's picture of a scene. */
const CELL = 4;

/** Has Krea 2 draw a background, and collapses it to exactly `size`. */
export async function drawScene(
  subject: string,
  options: SceneOptions = {},
  run: RunOptions = {},
): Promise<Scene> {
  return await (await planScene(subject, options)).draw(run);
}

/** `drawScene` up to where it needs the server. */
export function planScene(subject: string, options: SceneOptions): Promise<StillPlan<Scene>> {
  const settings = parseOptions(sceneSchema, options), grid = { ...settings.size, cell: CELL };
  const style = "detailed 16-bit pixel art game scene, crisp pixels, rich limited palette, " +
    "atmospheric lighting, masterpiece, no text, no UI, no border";
  return planStill({ kind: "scene", subject, style, ...grid, settings }, (picture, palette) => {
    const image = collapseOpaque(picture, grid, { ...settings, palette }, DEFAULT_COLORS.scene);
    return showable<Scene>({ kind: "scene", image, palette: colorsOf(image), notes: [] });
  });
}
