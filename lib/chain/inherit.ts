import { parseRecipe } from "../recipe/recipe.ts";
import type { Recipe, RecipeInput } from "../recipe/schema.ts";

/** The options that each step uses up, in the order of the chain. The raster reads the rest. */
export const STEP_OPTIONS = {
  start: [
    "sprite",
    "sheet_cell",
    "sheet_index",
    "sprite_scale",
    "sprite_backdrop",
    "canvas",
    "margin",
    "side",
    "key",
  ],
  clip: [
    "motion",
    "video",
    "action",
    "hold",
    "pin",
    "seed",
    "best_of",
    "length",
    "steps",
    "rig",
    "wan",
    "wan_workflow",
  ],
  pick: ["mode", "frames", "pick", "reverse", "pingpong", "rhythm", "stabilize", "size"],
  redraw: ["redraw", "denoise", "cell", "krea", "krea_workflow"],
} as const satisfies Record<string, readonly (keyof Recipe)[]>;

type Step = keyof typeof STEP_OPTIONS;

/**
 * The recipe for the step that follows `done`: the options so far, overridden by `options`. Those
 * of finished steps stay as they were, so the final recipe always repeats what really ran.
 */
export function inherit(soFar: Recipe, done: Step, options: RecipeInput): Recipe {
  const steps = Object.keys(STEP_OPTIONS) as Step[];
  const used = steps.slice(0, steps.indexOf(done) + 1).flatMap((step) => [...STEP_OPTIONS[step]]);
  return { ...parseRecipe(soFar, options), ...Object.fromEntries(used.map((k) => [k, soFar[k]])) };
}
