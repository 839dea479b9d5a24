import { z } from "zod";
import { choice, colors, list, number, text, truth, whole } from "../base/options/fields.ts";
import { colorsOrFile, paletteSource } from "../image/color_fields.ts";
import { sentSchema } from "../steps/stored.ts";
import { PRESETS } from "./presets.ts";
import { TARGETS } from "./targets.ts";

/**
 * The version that a recipe has unless it names one. A version fixes every default that reaches a
 * model, so that a stored recipe keeps its cached results: changing one needs a new version.
 */
const RECIPE_VERSION = 2;

const MAX_SEED = Number.MAX_SAFE_INTEGER;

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

/** Krea's settings. One that is not set keeps the value in the workflow file. */
export const kreaSchema = z.strictObject({
  krea_model: text().optional().describe("Model file"),
  text_encoder: text().optional().describe("Text encoder file"),
  vae: text().optional().describe("VAE file"),
  lora: text().optional().describe("Pixel-art LoRA file, instead of the one that fits the cell"),
  lora_dir: z.string().trim().optional().describe("Subfolder of loras/ that holds the LoRA"),
  lora_strength: number(0, 10).optional().describe("Strength of the LoRA"),
  steps: whole(1, 100).optional().describe("Sampling steps"),
  scheduler: text().optional().describe("Scheduler name"),
  seed: whole(0, MAX_SEED).optional().describe("Seed, the same for every frame"),
  prompt: text().optional().describe("Replaces the whole prompt"),
}, "must be a set of KEY=VALUE settings");

/** Boxes of four numbers each, nested or in one list. The word "none" is no box. */
function boxes(least: number, most: number): z.ZodType<number[], Boxes> {
  const error = least
    ? "must be x,y,width,height, such as 4,2,8,6"
    : `must be none, or x,y,width,height for each of up to ${most} boxes`;
  const schema = list(whole(0, 4096)).refine(
    (all) =>
      all.length % 4 === 0 && all.length >= 4 * least && all.length <= 4 * most &&
      all.every((n, i) => i % 4 < 2 || n > 0),
    error,
  );
  const read = (value: unknown): unknown =>
    Array.isArray(value) ? value.flat() : /^\s*none\s*$/i.test(String(value)) ? [] : value;
  return z.preprocess<string, typeof schema, Boxes>(read as () => string, schema);
}

type Boxes = string | readonly (number | readonly number[])[];

/** Corrections to the puppet's rig, in pixels from the top left of the trimmed sprite. */
const rigSchema = z.strictObject({
  legs: whole(0, 4).refine((n) => n % 2 === 0, "must be 0, 2 or 4").optional()
    .describe("Number of legs: 0, 2 or 4"),
  hip: whole(1, 4096).optional().describe("First row of the legs, counted from 0 at the top"),
  leg_boxes: boxes(0, 6).optional().describe("x,y,width,height of each leg, from hip to sole"),
  face: boxes(1, 1).optional().describe("x,y,width,height of the patch that is never distorted"),
  wings: boxes(0, 4).optional().describe("x,y,width,height of each wing, or none"),
}, "must be a set of KEY=VALUE settings");

/**
 * Every option of a run, stated once. Recipes, flags, `--help` and the reference page come from
 * it. `value` names a flag's argument; `auto` describes a default that depends on other options;
 * `stored` marks what only a saved recipe holds, which has no flag.
 */
export const recipeSchema = z.strictObject({
  version: whole(1, MAX_SEED).refine(
    (version) => version <= RECIPE_VERSION,
    "is newer than this release reads: update spritereel",
  ).default(RECIPE_VERSION).describe("Version of the recipe, which fixes what the models are sent"),
  sprite: text().optional().meta({ value: "file", description: "The sprite to animate" }),
  sheet_cell: z.coerce.string<string | number>().trim()
    .regex(/^[1-9]\d*(\s*[x×,]\s*[1-9]\d*)?$/i, "must be a width and a height, such as 32x32")
    .optional().meta({
      value: "WxH",
      description: "Take the sprite from a sheet with cells of this size, in the file's pixels",
    }),
  sheet_index: whole(0, 1_000_000).optional().meta({
    description: "The cell of the sheet, or the frame of a GIF, WebP or Aseprite file, from 0",
    auto: "0",
  }),
  sprite_scale: whole(1, 64).optional().meta({
    description: "The factor that the sprite's file is enlarged by; 1 keeps its size",
    auto: "found from its pixels",
  }),
  sprite_backdrop: z.coerce.string<string | readonly number[]>().trim().refine(
    (value) => /^none$/i.test(value) || colors().safeParse(value).data?.length === 1,
    "must be none or one colour, such as #ff00ff",
  ).optional().meta({
    value: "colour",
    description: "The colour of the sprite's file to make transparent, or none",
    auto: "a flat backdrop, if the file is opaque",
  }),
  preset: text().optional().meta({
    value: "name",
    description: `An action with the settings that suit it: ${Object.keys(PRESETS).join(", ")}`,
  }),
  action: text().optional().meta({
    value: "text",
    description: 'What the character does, such as "runs with big energetic strides"',
  }),
  description: text().optional().meta({
    value: "text",
    description: "What the sprite shows; a vague one lets Krea change the character",
  }),
  view: text().default("side view facing right")
    .meta({ value: "text", description: "The view that the sprite is drawn in" }),
  motion: choice("wan", "puppet").optional().meta({
    description: "Where the motion comes from",
    auto: "wan with a server, else puppet",
  }),
  video: text().optional().meta({
    value: "path",
    description: "Take the motion from a GIF, WebP, mp4, webm or a folder of frames",
  }),
  size: whole(8, 256).optional().meta({
    description:
      "Longer side of the subject in art pixels, for a video alone or a picture of a sprite",
    auto: "its own grid",
  }),
  mode: choice("loop", "once").optional().meta({
    description: "Pick one period of the motion, or spread frames over a single action",
    auto: "loop, or what the puppet's action needs",
  }),
  frames: whole(1, 256).default(12).describe("Most frames in the result"),
  fps: number(1, 60).optional().meta({
    description: "Frames a second of the result",
    auto: "10, or the pace of the puppet's action",
  }),
  canvas: whole(8, 512).optional().meta({
    description: "Side of the sprite's square in art pixels",
    auto: "32 for sprites up to 30 px, 64 up to 64 px, else the next multiple of 16",
  }),
  margin: whole(0, 256).optional().meta({
    description: "Art pixels around the canvas: 2 for drinking, 6 for wings, 8 for explosions",
    auto: "0, or what the puppet's action needs",
  }),
  key: choice("auto", "green", "magenta", "blue", "white").default("auto")
    .describe("Backdrop of the start image; auto takes the key colour least like the sprite"),
  hold: truth().default(true)
    .describe("Tell Wan to keep the character's size and place, which stops jumps and effects"),
  pin: truth().default(false)
    .describe("Make Wan end on the start image, which closes some loops and freezes others"),
  seed: whole(0, MAX_SEED).default(3).describe("Seed of the video"),
  best_of: whole(1, 32).default(1)
    .describe(
      "Make this many videos from the seed upwards, and finish only the one that scores best",
    ),
  length: whole(5, 241).refine((n) => n % 4 === 1, "must be 4n+1, such as 33, 49 or 81").default(33)
    .describe("Video frames, 4n+1; 49 suits flight, and over 81 flickers"),
  side: whole(64, 2048).refine((n) => n % 16 === 0, "must be a multiple of 16, such as 384 or 512")
    .optional().meta({
      description: "Side of the video in pixels, a multiple of 16",
      auto: "384, or a larger side that the grid divides",
    }),
  steps: whole(2, 100).default(8).describe("Sampling steps of the video"),
  pick: list(whole(0, 1_000_000)).refine((frames) => frames.length > 0, "must name a frame")
    .optional().meta({ value: "1,2,5", description: "Use these clip frames, counted from 0" }),
  reverse: truth().default(false).describe("Play the picked frames backwards"),
  pingpong: truth().default(false).describe("Play the picked frames there and back, as a loop"),
  rhythm: truth().default(true)
    .describe("Keep the clip's rhythm, so that a held pose shows longer than the others"),
  stabilize: choice("none", "pos", "scale").default("none")
    .describe("Steady the foot line and trunk (pos), and also the height (scale)"),
  redraw: choice("krea", "none").optional().meta({
    description: "Redraw the picked frames as pixel art",
    auto: "krea with Wan, else none",
  }),
  denoise: number(0.01, 1).default(0.4).describe("How much Krea may change; 0.3 suits effects"),
  cell: whole(16, 32).refine((n) => n === 16 || n === 32, "must be 16 or 32").optional().meta({
    value: "16|32",
    description: "Size of an art pixel in the redraw; grids over 48 always get 16",
    auto: "32 on grids up to 48, else 16",
  }),
  raster: choice("local", "refiner").default("local")
    .describe("Collapse to the grid here, or with the server's refiner node"),
  palette: paletteSource().optional().meta({
    value: "base|video|file",
    description: "Lock colours to the sprite's (base), to 24 from the frames (video), " +
      "or to a .gpl, .hex, .pal or .ase file, a picture or a list of colours",
    auto: "base; video without hold or without a sprite",
  }),
  extra_colors: colorsOrFile().default([])
    .meta({
      value: "r,g,b;#rrggbb",
      separator: ";",
      description: "Colours, or a palette file, to allow beside the palette",
    }),
  export: list(choice(...TARGETS)).default([]).meta({
    value: "list",
    description: `Also write these: ${TARGETS.join(", ")}`,
  }),
  name: text().optional().meta({
    value: "text",
    description: "The animation's name in exports",
    auto: "the name of the output folder",
  }),
  rig: rigSchema.optional()
    .meta({ value: "key=value", description: "A correction to the body that the puppet finds" }),
  wan: wanSchema.default({}).meta({ value: "key=value", description: "A setting of Wan" }),
  krea: kreaSchema.default({}).meta({ value: "key=value", description: "A setting of Krea" }),
  wan_workflow: text().optional()
    .meta({ value: "file", description: "Your edited copy of workflows/wan_i2v.json" }),
  krea_workflow: text().optional()
    .meta({ value: "file", description: "Your edited copy of workflows/krea_redraw.json" }),
  sent: sentSchema.optional().meta({
    description: "The prompts as they were sent, which a saved recipe sends again",
    stored: true,
  }),
}, "must be an object of options");

/** A checked recipe, with its fixed defaults filled in. */
export type Recipe = z.output<typeof recipeSchema>;

/** A recipe as it is written: any of the options. */
export type RecipeInput = z.input<typeof recipeSchema>;

/** The options that hold a path. In a recipe file they are relative to that file. */
export const PATH_OPTIONS = ["sprite", "video", "wan_workflow", "krea_workflow"] as const;
