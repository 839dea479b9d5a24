import { z } from "zod";
import { choice, number, text, truth, whole } from "../../../base/options/fields.ts";
import { defaultSide, placeSprite, type StartImage, startStep } from "../../start/mod.ts";
import { only, type Parsed } from "../../step.ts";
import { STORED } from "../../stored.ts";
import { clipFromPngs } from "../clip.ts";
import { COMMON, pinnedPlaces, type Source, videosFor } from "../source.ts";
import { wanJob } from "./job.ts";
import { WAN_NEEDS } from "./needs.ts";
import { wanPrompt } from "./prompt.ts";

/** The rates that the models were trained at. */
export const FPS = { a14b: 16, "5b": 24 };
/** 5B has no distilled LoRA to finish in few steps. */
const STEPS_5B = 20;
/** The most frames that Wan was trained on. */
export const TRAINED_LENGTH = 81;

/** Wan's settings. One that is not set keeps the value in the workflow file. */
const wanSchema = z.strictObject({
  model: choice("a14b", "5b").optional()
    .describe("a14b, or 5b for the smaller TI2V model, which wants about 20 steps"),
  wan_high: text().optional().describe("High-noise model file"),
  wan_low: text().optional().describe("Low-noise model file"),
  lightx2v_low: text().optional().describe("lightx2v LoRA file of the low-noise stage"),
  lightx2v_high: text().optional().describe("lightx2v LoRA file of the high-noise stage"),
  text_encoder: text().optional().describe("Text encoder file"),
  vae: text().optional().describe("VAE file"),
  shift: number(0, 100).optional().describe("Sampling shift"),
  hi_cfg: number(0, 100).optional().describe("CFG of the high-noise stage"),
  lo_cfg: number(0, 100).optional().describe("CFG of the low-noise stage"),
  hi_lx: number(0, 10).optional()
    .describe("Strength of lightx2v on the high-noise stage, where it damps motion; 0 is none"),
  lo_lx: number(0, 10).optional().describe("Strength of lightx2v on the low-noise stage"),
  split: whole(1, 100).optional().describe("Step at which the low-noise stage takes over"),
  sampler: text().optional().describe("Sampler name"),
  prompt: text().optional().describe("Replaces the whole prompt"),
}, "must be a set of KEY=VALUE settings");

const own = {
  hold: truth().default(true)
    .describe("Tell Wan to keep the character's size and place; that hint stops jumps and effects"),
  pin: truth().default(false)
    .describe("Make Wan end on the start image, which closes some loops and freezes others"),
  length: whole(5, 241).refine((n) => n % 4 === 1, "must be 4n+1, such as 33, 49 or 81").default(33)
    .describe("Video frames, 4n+1; 49 suits flight, and over 81 flickers"),
  steps: whole(2, 100).default(8).describe("Sampling steps of the video"),
  wan: wanSchema.default({}).meta({ value: "key=value", description: "A setting of Wan" }),
  wan_workflow: text().optional()
    .meta({ path: true, value: "file", description: "Your edited copy of workflows/wan_i2v.json" }),
};
const reads = {
  ...STORED,
  ...only(startStep.options, "side"),
  ...only(COMMON, "action", "description", "view", "seed", "best_of"),
};

/** The options that Wan reads. */
export type WanOptions = Parsed<typeof own & typeof reads>;

/** Motion from Wan 2.2. A video that was made before comes from the cache. */
export const wan: Source<typeof own, typeof reads> = {
  label: "Wan 2.2",
  kind: "generated",
  redraw: true,
  options: own,
  reads,
  async make(input, options, run) {
    const videoOf = videosFor(run, "Wan", "use --motion puppet or --video");
    const start = startFor(input.start, options);
    const pngs = await videoOf(await wanJob(start, options));
    // A pinned video ends on its first frame, which a loop would show twice.
    return await clipFromPngs(options.pin ? pngs.slice(0, -1) : pngs, {
      source: "wan",
      fps: FPS[options.wan.model ?? "a14b"],
      start,
      prompt: wanPrompt(start.key, options),
      notes: warningsFor(start, options),
    });
  },
  server: {
    needs: WAN_NEEDS,
    places: pinnedPlaces,
    jobs: async ({ start }, options) => [await wanJob(startFor(start!, options), options)],
    warnings: ({ start }, options) => warningsFor(startFor(start!, options), options),
  },
};

/** The 5B model takes only sides that are multiples of 32, so a side that we chose gives way. */
function startFor(start: StartImage, { wan, side }: WanOptions): StartImage {
  const fits = wan.model !== "5b" || side || start.image.width % 32 === 0;
  return fits ? start : placeSprite(start, start.margin, defaultSide(start.grid, 32));
}

/** What is likely to spoil a video with these settings. */
export function warningsFor({ grid, image }: StartImage, options: WanOptions): string[] {
  const { wan, steps, length } = options;
  return [
    length > TRAINED_LENGTH &&
    `A video of ${length} frames is longer than the ${TRAINED_LENGTH} that Wan was trained on, ` +
      `and tends to flicker. If it does, try --length ${TRAINED_LENGTH}.`,
    wan.model === "5b" && steps < STEPS_5B &&
    `Wan 5B gets ${steps} steps. If the video is blurred, try --steps ${STEPS_5B}.`,
    image.width % grid > 0 &&
    `The grid of ${grid} does not divide the video's side of ${image.width}, so art pixels differ ` +
      "in size. Another --side, --canvas or --margin evens them.",
  ].filter((note) => typeof note === "string");
}
