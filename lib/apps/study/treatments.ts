import { range } from "../../base/numbers.ts";
import type { CallOptions } from "../../base/progress.ts";
import type { Animation, Clip } from "../../engine/results.ts";
import { pickFrames, rasterize } from "../../engine/steps.ts";
import { type Bitmap, colorsOf } from "../../image/bitmap.ts";
import type { Recipe } from "../../recipe/schema.ts";
import { FOOTAGE, spriteOf } from "../../steps/motion/mod.ts";
import { type Score, scoreFrames } from "../../steps/verdict/score.ts";
import { collapse } from "../../vision/raster/collapse.ts";
import { plainShrink } from "../simulation/plain_rasters.ts";
import type { Arm } from "./catalogue.ts";

/** The colours that each frame may choose for itself in the arm without a locked palette. */
const FREE_COLORS = 24;

/** What an arm made. */
export interface ArmOutput extends Pick<Animation, "frames" | "durations"> {
  readonly score: Score;
  /** The frame of the video that each frame came from. */
  readonly picked: readonly number[];
}

/** Picks and rasterizes a clip, with no redraw. */
export async function finish(clip: Clip, recipe: Recipe, call: CallOptions): Promise<Animation> {
  return await rasterize(await pickFrames({ ...clip, recipe }, {}, call), {}, call);
}

/** The order in which `v_0.png`, `v_1.png` and so on come when they are sorted as text. */
export function textOrder(count: number): number[] {
  return range(0, count).sort((a, b) => `v_${a}.png` < `v_${b}.png` ? -1 : 1);
}

/** The animation as it is, or made again from its clip with the arm's mistake. */
export async function treat(
  animation: Animation,
  { treatment }: Arm,
  call: CallOptions,
): Promise<ArmOutput> {
  const { frames, durations, score, selection, recipe } = animation;
  const { clip, picked, mode, layouts, grid, key, cycle } = selection;
  if (!treatment) return { frames, durations, score, picked };
  if (treatment === "text-order") return await inTextOrder(clip, recipe, call);
  const sprite = spriteOf(clip)!.image, free = treatment === "free-palette";
  const palette = free
    ? []
    : [...colorsOf(sprite), ...clip.extraColors ?? [], ...recipe.extra_colors];
  const alone = (frame: Bitmap, i: number): Bitmap =>
    collapse([frame], [layouts[i]], { fixed: [], free: FREE_COLORS })[0];
  const made = free
    ? selection.frames.map(alone)
    : selection.plates().map((plate) =>
      plainShrink(plate, { grid: grid.width, palette, key: key.color })
    );
  const origin = { source: clip.source, recipe, finding: cycle.finding };
  const madeScore = scoreFrames(made, { mode, sprite, palette, ...origin });
  return { frames: made, durations, picked, score: madeScore };
}

async function inTextOrder(clip: Clip, recipe: Recipe, call: CallOptions): Promise<ArmOutput> {
  const order = textOrder(clip.previews.length);
  const sorted: Clip = {
    ...clip,
    motion: FOOTAGE,
    previews: order.map((i) => clip.previews[i]),
    frames: (indices) => clip.frames(indices.map((i) => order[i])),
  };
  const { frames, durations, score, selection } = await finish(sorted, recipe, call);
  return { frames, durations, score, picked: selection.picked.map((i) => order[i]) };
}
