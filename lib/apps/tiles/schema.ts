import { z } from "zod";
import { choice, number, text, truth, whole } from "../../base/options/fields.ts";
import { MOST_COLORS } from "../../image/read_palette.ts";
import { kreaSchema } from "../../steps/redraw/mod.ts";
import { palette } from "../stills/schema.ts";

export const DEFAULT_DENOISE = 0.5;

/** The options that only Krea's pass reads. */
export const KREA_OPTIONS = ["denoise", "description", "krea", "workflow"] as const;

/** The options of `tileset`, from which its flags come. */
export const tilesetSchema = z.strictObject({
  kind: choice("wang", "blob").optional().meta({
    description: "16 tiles with terrain at their corners, or 47 with terrain in their cells",
    auto: "wang, or blob against none",
  }),
  top: text().optional()
    .meta({
      value: "file",
      description: "A seamless tile, such as grass, to cap ground against none",
    }),
  seed: whole(0, Number.MAX_SAFE_INTEGER).default(1).describe("Seed of the borders"),
  roughness: number(0, 1).default(0.5).describe("How far the borders wander; 0 gives clean curves"),
  rim: truth().default(true).describe("Light and shade the border"),
  colors: whole(2, MOST_COLORS).optional()
    .meta({ description: "The most colours in the set", auto: "no limit" }),
  palette,
  redraw: choice("krea", "none").default("none").describe("Have Krea 2 redraw the borders"),
  denoise: number(0.01, 1).optional()
    .meta({ description: "How much Krea may change", auto: String(DEFAULT_DENOISE) }),
  description: text().optional()
    .meta({ description: "What Krea should draw at the border", auto: "from the files' names" }),
  krea: kreaSchema.optional().meta({ value: "key=value", description: "A setting of Krea" }),
  workflow: text().optional()
    .meta({ value: "file", description: "Your edited copy of workflows/krea_repair.json" }),
}, "must be an object of options");

/** What `tileset` may be told. */
export type TilesetOptions = z.input<typeof tilesetSchema>;
export type TilesetSettings = z.output<typeof tilesetSchema>;
