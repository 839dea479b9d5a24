import { ServerError } from "../../base/errors.ts";
import type { CallOptions } from "../../base/progress.ts";
import { runCached } from "../../comfy/run_cached.ts";
import type { Server } from "../../comfy/server.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import { decodeImage } from "../../image/codec.ts";
import { crop } from "../../image/geometry.ts";
import { collapsePlates } from "../../steps/raster/collapse_plates.ts";
import type { Approach } from "./approach.ts";
import type { Character } from "./character.ts";
import { jobOf, pageOf } from "./job.ts";

/** Runs an approach on a character, then keys and rasters its frames as the chain does Krea's. */
export async function attempt(
  approach: Approach,
  character: Character,
  server: Server,
  options: CallOptions,
): Promise<Bitmap[]> {
  const { start: { grid, sprite, recipe }, poses } = character;
  const { width, height, boxes } = pageOf(approach, character), plates: Bitmap[] = [];
  let previous: Bitmap | undefined;
  while (plates.length < poses.length) {
    const job = jobOf(approach, character, plates.length, previous);
    const pngs = await runCached(server, job, options);
    const page = pngs.length === 1 ? await decodeImage(pngs[0], job.label) : undefined;
    if (page?.width !== width || page.height !== height) {
      const got = page ? `a ${page.width}×${page.height} picture` : `${pngs.length} pictures`;
      throw new ServerError(
        `${job.label} returned ${got} instead of one of ${width}×${height}. Set the workflow's size to "{width}" and "{height}".`,
      );
    }
    plates.push(
      ...boxes.map((box) => crop(page, box)),
    );
    previous = page;
  }
  const fixed = [...sprite.palette, ...recipe.extra_colors];
  return collapsePlates(plates, grid, { fixed, free: 0 }, sprite.image);
}
