import { z } from "zod";
import { choice, list, text, whole } from "../base/options/fields.ts";
import { listTerms } from "../puppet/vocabulary.ts";
import { STEP_OPTIONS } from "../steps/mod.ts";
import { STORED } from "../steps/stored.ts";
import { SHEET_OPTIONS } from "./sheet_options.ts";
import { TARGETS } from "./targets.ts";

/** The version that a recipe has unless it names one. migrate.ts leads up to it. */
export const RECIPE_VERSION = 3;

/** Every option of a run. Recipe files, flags, `--help` and the reference page come from it. */
export const recipeSchema = z.strictObject({
  version: whole(1, Number.MAX_SAFE_INTEGER).refine(
    (version) => version <= RECIPE_VERSION,
    "is newer than this release reads: update spritereel",
  ).default(RECIPE_VERSION).describe("Version of the recipe's format; an older one is migrated"),
  preset: text().optional().meta({
    value: "name",
    description: `An action with the settings that suit it: ${listTerms()}`,
  }),
  ...STEP_OPTIONS,
  export: list(choice(...TARGETS)).default([]).meta({
    value: "list",
    description: `Also write these: ${TARGETS.join(", ")}`,
  }),
  ...SHEET_OPTIONS,
  name: text().optional().meta({
    value: "text",
    description: "The animation's name in exports",
    auto: "the name of the output folder",
  }),
  sent: STORED.sent,
}, "must be an object of options");

/** A checked recipe, with its fixed defaults filled in. */
export type Recipe = z.output<typeof recipeSchema>;

/** A recipe as it is written: any of the options. */
export type RecipeInput = z.input<typeof recipeSchema>;

/** The options that hold a path, or a list of paths. In a recipe file they are relative to it. */
export const PATH_OPTIONS = Object.entries(recipeSchema.shape)
  .flatMap(([key, field]) => field.meta()?.path ? [key] : []) as (keyof Recipe)[];
