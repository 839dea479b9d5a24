import { InputError } from "../../base/errors.ts";
import { showable } from "../../base/showable.ts";
import type { RunOptions } from "../../comfy/server.ts";
import type { Failure } from "../../engine/outcome.ts";
import { type Plan, planOf } from "../../engine/plan.ts";
import type { Animation } from "../../engine/results.ts";
import { animateEach } from "../../engine/scheduler.ts";
import { loadRecipe, parseRecipe } from "../../recipe/recipe.ts";
import type { Recipe, RecipeInput } from "../../recipe/schema.ts";

/** One finished cell of a sweep. `saveRecipe(cell.recipe, path)` keeps it. */
export interface SweepCell extends Combination {
  /** 1 for the best score. */
  readonly rank: number;
  readonly animation: Animation;
}

/** The results of a sweep. */
export interface Sweep {
  readonly kind: "sweep";
  /** Best first. Equal scores keep the order in which their values were given. */
  readonly cells: readonly SweepCell[];
  readonly best: SweepCell;
  readonly failed: readonly { readonly label: string; readonly error: string }[];
}

/** The jobs that `sweep()` would send. It contacts no server. */
export async function planSweep(
  base: RecipeInput,
  vary: Variations,
  run: RunOptions = {},
): Promise<Plan> {
  return await planOf(combinations(await loadRecipe(base), vary).map(({ recipe }) => recipe), run);
}

/**
 * Animates every combination of some options, and ranks the results. Shared steps run once, and all
 * Wan jobs run before all Krea jobs. It throws only if every cell fails.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * const { cells } = await sweep({ sprite: "recipes/sprites/fox.png" }, { action: ["walks", "runs"] });
 * assert.deepEqual(cells.map((cell) => cell.rank), [1, 2]);
 * ```
 */
export async function sweep(
  base: RecipeInput,
  vary: Variations,
  run: RunOptions = {},
): Promise<Sweep> {
  const all = combinations(await loadRecipe(base), vary);
  let done = 0;
  const outcomes = await animateEach(all.map(({ recipe }) => recipe), run, (animation) => {
    const message = `${++done} of ${all.length} done`;
    run.onProgress?.({ step: "Sweep", message, done, total: all.length });
    return Promise.resolve(animation);
  });
  const cells = outcomes
    .flatMap((one, i) =>
      one.status === "done" ? [{ ...all[i], animation: one.value, recipe: one.value.recipe }] : []
    )
    .sort((a, b) => b.animation.score.score - a.animation.score.score)
    .map((cell, i) => ({ ...cell, rank: i + 1 }));
  if (!cells.length) throw (outcomes[0] as Failure).cause;
  const failed = outcomes.flatMap((one, i) =>
    one.status === "failed" ? [{ label: all[i].label, error: one.error }] : []
  );
  return showable<Sweep>({ kind: "sweep", cells, best: cells[0], failed });
}

/** The values to try for some options. A Wan or Krea setting is named as `"wan.shift"`. */
export type Variations =
  & { readonly [Key in keyof RecipeInput]?: readonly RecipeInput[Key][] }
  & { readonly [Key in `${"wan" | "krea"}.${string}`]?: readonly (string | number)[] };

/** One combination of a sweep. */
export interface Combination {
  /** The varied values in words, such as `"seed 2, denoise 0.3"`. */
  readonly label: string;
  readonly values: Readonly<Record<string, unknown>>;
  readonly recipe: Recipe;
}

/** The most combinations in one sweep. */
export const MOST_CELLS = 512;

/** Every combination of the values, each checked as a recipe. The last option changes fastest. */
export function combinations(base: RecipeInput, vary: Variations): Combination[] {
  const given: [string, readonly unknown[]][] = Object.entries(vary as Record<string, unknown[]>);
  const axes = given.filter(([, values]) => values !== undefined);
  const empty = axes.find(([, values]) => !Array.isArray(values) || !values.length);
  if (empty || !axes.length) {
    throw new InputError(
      `A sweep needs a list of values${empty ? ` for ${empty[0]}` : ""}, such as seed: [1, 2, 3] ` +
        "or --vary seed=1,2,3.",
    );
  }
  const count = axes.reduce((product, [, values]) => product * values.length, 1);
  if (count > MOST_CELLS) {
    throw new InputError(
      `The sweep has ${count} cells, and the limit is ${MOST_CELLS}. Vary fewer values.`,
    );
  }
  const tuples = axes.reduce<[string, unknown][][]>(
    (all, [key, values]) =>
      all.flatMap((tuple) => values.map((value) => [...tuple, [key, value] as [string, unknown]])),
    [[]],
  );
  return tuples.map((tuple) => ({
    label: tuple.map(([key, value]) => settingText(key, value)).join(", "),
    values: Object.fromEntries(tuple),
    recipe: parseRecipe(base, ...tuple.map(([key, value]) => nested(key, value))),
  }));
}

/** A varied value in words, such as "seed 2". */
export function settingText(key: string, value: unknown): string {
  return `${key} ${typeof value === "object" ? JSON.stringify(value) : value}`;
}

function nested(path: string, value: unknown): RecipeInput {
  return path.split(".").reduceRight((inner, key) => ({ [key]: inner }), value) as RecipeInput;
}
