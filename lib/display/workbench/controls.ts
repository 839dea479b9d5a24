// A recipe as the page shows it: as a form, and as code.

import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../base/errors.ts";
import { describeOptions } from "../../base/options/describe.ts";
import { labelOf } from "../../base/options/label.ts";
import { knownSpelling } from "../../base/options/parse.ts";
import { serverSteps } from "../../engine/jobs.ts";
import { isPath, parseRecipe, recipeText } from "../../recipe/recipe.ts";
import { type Recipe, type RecipeInput, recipeSchema } from "../../recipe/schema.ts";
import { STEP_OPTIONS, STEPS, stepsFor, usedBy } from "../../steps/mod.ts";
import { clipFileOf } from "../../steps/motion/mod.ts";
import { WITHOUT_CONTROL } from "../wording.ts";
import type { Control } from "./protocol.ts";

const OPTIONS = describeOptions(recipeSchema).filter(({ inner }) => !inner);
/** The Guide and Rig panels send the keyframes and the rig themselves. */
const FROM_PANELS = ["guide", "parts", "rig"];

/** The run's copy of its sprite is native art, so only a video alone can take another size. */
function isFixed(key: string, recipe: Recipe): boolean {
  return WITHOUT_CONTROL.includes(key) || key === "size" && recipe.sprite !== undefined;
}

/** Changes to options. `null` unsets one. */
export type Changes = Readonly<Record<string, unknown>>;

/** A control for each option that has an effect on a recipe. */
export function controlsFor(recipe: Recipe): Control[] {
  const steps = stepsFor(recipe);
  const lastJob = Math.max(...serverSteps(recipe).map((step) => steps.indexOf(step)));
  const values: Changes = JSON.parse(recipeText({ ...recipe, edits: undefined }, "."));
  return OPTIONS.flatMap(({ key, help, kind, choices, min, max, fallback }) => {
    const firstReader = steps.findIndex((step) => usedBy(step, recipe).includes(key));
    const owner = STEPS.find(({ options }) => key in options);
    if (!owner || firstReader < 0 || isFixed(key, recipe)) return [];
    if (key === "motion" && clipFileOf(recipe)) return [];
    const value = Array.isArray(values[key]) ? values[key].join(", ") || undefined : values[key];
    const costly = firstReader <= lastJob;
    return [
      { key, step: owner.name, help, kind, choices, min, max, fallback, costly, value } as Control,
    ];
  });
}

/** A recipe with changes from the page, which may name no file. */
export function withChanges(recipe: Recipe, changes: Changes): Recipe {
  const known = OPTIONS.map(({ key }) => key);
  const next: Record<string, unknown> = { ...recipe };
  for (const [written, value] of Object.entries(changes)) {
    const key = knownSpelling(written, known);
    const isControl = FROM_PANELS.includes(key) ||
      known.includes(key) && key in STEP_OPTIONS && !isFixed(key, recipe);
    if (!isControl) {
      throw new InputError(`The workbench does not set “${labelOf(key)}”. Set it in the recipe.`);
    }
    if (isPath(key, value)) {
      throw new InputError(
        "The workbench opens no file outside the run. Paste the colours instead.",
      );
    }
    next[key] = value;
  }
  return parseRecipe({ ...next, motion: next.motion ?? recipe.motion } as RecipeInput);
}

/** TypeScript that gives a run again, from the inputs in its folder. */
export function codeFor({ edits = [], ...recipe }: Recipe, folder: string): string {
  const inFolder = {
    ...recipe,
    sprite: recipe.sprite && join(folder, "input.png"),
    sent: undefined,
  };
  const defaults: Changes = JSON.parse(recipeText(parseRecipe(), "."));
  const options = Object.entries(JSON.parse(recipeText(inFolder, ".")))
    .filter(([key, value]) => !isDeepStrictEqual(value, defaults[key]))
    .map(([key, value]) => `  ${key}: ${JSON.stringify(value)},`);
  const server = serverSteps(recipe).length ? ", { server: reel.serverFromEnv() }" : "";
  const corrections = edits.map(({ id: _, on: __, ...edit }) => `  ${JSON.stringify(edit)},`);
  return [
    `const ${edits.length ? "made" : "animation"} = await reel.animate({`,
    ...options,
    `}${server});`,
    ...edits.length ? ["const animation = await reel.edit(", "  made,", ...corrections, ");"] : [],
  ].join("\n");
}

/** The command that repeats a saved run. */
export function commandFor(folder: string): string {
  const isPlain = (path: string): boolean => /^[\w./\\:-]+$/.test(path);
  const quote = Deno.build.os === "windows"
    ? (path: string) => `"${path}"`
    : (path: string) => `'${path.replaceAll("'", `'\\''`)}'`;
  const [recipe, out] = [join(folder, "recipe.json"), folder]
    .map((path) => isPlain(path) ? path : quote(path));
  return `deno task animate ${recipe} --out ${out}`;
}
