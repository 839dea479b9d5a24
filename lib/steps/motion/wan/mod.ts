import { runCached } from "../../../comfy/run_cached.ts";
import type { RunOptions } from "../../../comfy/server.ts";
import { requireServer } from "../../../comfy/workflow_server.ts";
import type { Recipe } from "../../../recipe/schema.ts";
import type { StartImage } from "../../start/mod.ts";
import { type Clip, clipFromPngs } from "../clip.ts";
import { wanJob } from "./job.ts";
import { wanPrompt } from "./prompt.ts";

export { wanJob };

/** The rates that the models were trained at. */
const FPS = { a14b: 16, "5b": 24 };
/** 5B has no distilled LoRA to finish in few steps. */
const STEPS_5B = 20;
/** The most frames that Wan was trained on. */
const TRAINED_LENGTH = 81;

/** Has Wan 2.2 move the start image. A video that was made before comes from the cache. */
export async function wanClip(
  start: StartImage,
  recipe: Recipe,
  options: RunOptions,
): Promise<Clip> {
  const server = requireServer(options, "Wan", "use --motion puppet or --video");
  const pngs = await runCached(server, await wanJob(start, recipe), options);
  const { model = "a14b" } = recipe.wan;
  const sent = { ...recipe.sent, wan: wanPrompt(start.key, recipe) };
  // A pinned video ends on its first frame, which a loop would show twice.
  const kept = recipe.pin ? pngs.slice(0, -1) : pngs;
  return await clipFromPngs(kept, {
    source: "wan",
    fps: FPS[model],
    start,
    notes: wanNotes(start, recipe),
    recipe: { ...recipe, sent },
  });
}

/** What is likely to spoil a video with these settings. */
export function wanNotes({ grid, image }: StartImage, recipe: Recipe): string[] {
  const { version, wan, steps, length } = recipe;
  return [
    length > TRAINED_LENGTH &&
    `A video of ${length} frames is longer than the ${TRAINED_LENGTH} that Wan was trained on, ` +
      `and tends to flicker. If it does, try --length ${TRAINED_LENGTH}.`,
    wan.model === "5b" && steps < STEPS_5B &&
    `Wan 5B gets ${steps} steps. If the video is blurred, try --steps ${STEPS_5B}.`,
    version > 1 && image.width % grid > 0 &&
    `The grid of ${grid} does not divide the video's side of ${image.width}, so art pixels differ ` +
      "in size. Another --side, --canvas or --margin evens them.",
    version === 1 &&
    "This recipe is of version 1, so it keeps the prompt and sizes that its cached video has. " +
      'For the published ones, set its "version" to 2, which costs a new video.',
  ].filter((note) => typeof note === "string");
}
