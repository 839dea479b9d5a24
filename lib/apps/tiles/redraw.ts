// Krea's pass over the borders: a repair of each tile, masked so that its margin cannot change.

import builtIn from "../../../workflows/krea_repair.json" with { type: "json" };
import { InputError, ServerError } from "../../base/errors.ts";
import { range } from "../../base/numbers.ts";
import { runCached } from "../../comfy/cache/run_cached.ts";
import { findNode, loadWorkflow } from "../../comfy/graph/workflow.ts";
import { type Job, requireServer, type RunOptions } from "../../comfy/server.ts";
import { type Bitmap, createBitmap, packColor, packedPixels } from "../../image/bitmap.ts";
import { decodeImage } from "../../image/codec.ts";
import type { Rgb } from "../../image/color.ts";
import { crop, paste } from "../../image/geometry.ts";
import { enlarge } from "../../image/resize.ts";
import { parseRecipe } from "../../recipe/recipe.ts";
import { fillRedraw } from "../../steps/redraw/job.ts";
import { cellFor, loraFor } from "../../steps/redraw/lora.ts";
import { runTogether } from "../../steps/redraw/redraw_frames.ts";
import { rankKeys } from "../../vision/matte/choose_key.ts";
import { noiseMaskOf, type Patch, patched, plateOf } from "../repair/patch.ts";
import { type Cover, type Drawing, marginOf } from "./border.ts";
import { DEFAULT_DENOISE, type TilesetSettings } from "./schema.ts";
import { NONE } from "./terrains.ts";

/** In art pixels: the smaller LoRA's own grid, and what fills 2048 px at Krea's smallest cell. */
const LEAST_SIDE = 32, MOST_SIDE = 128;
/** The least that Krea sees of the ground around a tile, in art pixels. */
const LEAST_PAD = 4;

/** The jobs for the tiles that have a border, by place in the sheet, and the tiles after them. */
export interface BorderPass {
  readonly jobs: ReadonlyMap<number, Job>;
  draw(run: RunOptions): Promise<Bitmap[]>;
}

/** Builds one job for each tile with a border. Contacts no server. */
export async function planBorderPass(
  drawings: readonly Drawing[],
  { size, palette, names }: { size: number; palette: readonly Rgb[]; names: readonly string[] },
  settings: TilesetSettings,
): Promise<BorderPass> {
  const pad = Math.max(LEAST_PAD, Math.ceil((LEAST_SIDE - size) / 2)), side = size + 2 * pad;
  if (side > MOST_SIDE) {
    throw new InputError(
      `Krea redraws tiles of up to ${MOST_SIDE - 2 * LEAST_PAD} pixels a side, and these have ` +
        `${size}. Use smaller tiles, or leave out redraw.`,
    );
  }
  const window = { x: 0, y: 0, width: side, height: side }, cell = cellFor(window, {});
  const [key] = rankKeys(palette), { krea, seed, denoise = DEFAULT_DENOISE } = settings;
  const workflow = await loadWorkflow(settings.workflow, builtIn);
  const maskNode = findNode(workflow, { title: "Mask", types: [] });
  const [view, subject] = names[0] === NONE
    ? ["platformer terrain, side view", `the natural edge of ${names[1]}`]
    : ["top-down game terrain, flat view", `the natural edge where ${names[1]} meets ${names[0]}`];
  const prompt = `${loraFor(cell, "", krea ?? {}).trigger}, ${view}\n\n` +
    (settings.description ?? subject);
  const { jobFor } = fillRedraw(workflow, { grid: window, key }, {
    ...parseRecipe({}),
    denoise,
    krea: { seed, prompt, ...krea },
  });
  const patches = drawings.map(({ cover, paint }): Patch => ({
    frame: paint(pad),
    mask: crop(borderMask(cover, size), { ...window, x: -pad, y: -pad }),
    window,
    palette,
    key: key.color,
  }));
  const jobs = new Map<number, Job>();
  patches.forEach((patch, i) => {
    if (!packedPixels(patch.mask).some(Boolean)) return;
    const job = jobFor([plateOf(patch)]), mask = enlarge(noiseMaskOf(patch), cell);
    jobs.set(i, { ...job, label: "Krea borders", images: { ...job.images, [maskNode]: mask } });
  });

  const draw = async (run: RunOptions): Promise<Bitmap[]> => {
    const server = requireServer(run, "Redrawing the borders", "leave out redraw");
    const frames = patches.map(({ frame }) => frame);
    await runTogether(
      [...jobs].map(([i, job]) => async (call) => {
        const [png] = await runCached(server, job, call);
        const picture = png && await decodeImage(png, `tile ${i}`);
        if (picture?.width !== side * cell || picture.height !== side * cell) {
          throw new ServerError(
            `Krea returned no ${side * cell}×${side * cell} picture of tile ${i}. ` +
              'The workflow must keep the size that "Enlarge" sets.',
          );
        }
        // A repair may clear a pixel, but the ground has no holes: there the old one stays.
        frames[i] = paste(crop(frames[i], window), patched(patches[i], picture));
      }),
      run,
    );
    return frames.map((frame) => crop(frame, { x: pad, y: pad, width: size, height: size }));
  };
  return { jobs, draw };
}

/** The pixels near a border and outside the margin, as white on transparent. */
function borderMask(cover: Cover, size: number): Bitmap {
  const margin = marginOf(size), reach = margin + 1, inner = range(margin, size - margin);
  const mask = createBitmap(size, size), pixels = packedPixels(mask);
  const steps = range(-reach, reach + 1);
  for (const y of inner) {
    for (const x of inner) {
      const own = cover(x, y);
      if (steps.some((by) => cover(x + by, y) !== own || cover(x, y + by) !== own)) {
        pixels[y * size + x] = packColor([255, 255, 255]);
      }
    }
  }
  return mask;
}
