import { dressStep } from "./dress/mod.ts";
import { editStep } from "./edit/mod.ts";
import { gameplayStep } from "./gameplay/mod.ts";
import { motionStep, needsSprite, type SourceChoice } from "./motion/mod.ts";
import { pickStep } from "./pick/mod.ts";
import { rasterStep } from "./raster/mod.ts";
import { redrawStep } from "./redraw/mod.ts";
import { spriteStep } from "./sprite/mod.ts";
import { startStep } from "./start/mod.ts";
import type { Merged, Shape, Step } from "./step.ts";
import { verdictStep } from "./verdict/mod.ts";

const CHAIN = [
  spriteStep,
  startStep,
  motionStep,
  pickStep,
  redrawStep,
  rasterStep,
  dressStep,
  gameplayStep,
  editStep,
  verdictStep,
] as const;

/** A step of which only the declaration is known. */
export type AnyStep = Step<unknown, unknown, Shape, Shape>;

/** Every step, in order. */
export const STEPS: readonly AnyStep[] = CHAIN;

/** The options of every step. */
export const STEP_OPTIONS: Merged<typeof CHAIN[number]["options"]> = Object.assign(
  {},
  ...STEPS.map(({ options }) => options),
);

/**
 * The steps that a recipe takes. A clip from a file starts from no image of ours, and finished art
 * needs no sprite either.
 */
export function stepsFor(recipe: SourceChoice & { as_drawn?: boolean }): AnyStep[] {
  if (needsSprite(recipe)) return [...STEPS];
  const skipped: AnyStep[] = recipe.as_drawn || recipe.effect
    ? [spriteStep, startStep]
    : [startStep];
  return STEPS.filter((step) => !skipped.includes(step));
}

/** A step's own few options out of a whole recipe. */
export function optionsFor(
  step: AnyStep,
  recipe: Record<string, unknown>,
): Record<string, unknown> {
  const keys = Object.keys({ ...step.options, ...step.reads });
  return Object.fromEntries(keys.map((key) => [key, recipe[key]]));
}

/** The options of a recipe that can change what a step makes. */
export function usedBy(step: AnyStep, recipe: Record<string, unknown>): string[] {
  const options = optionsFor(step, recipe);
  const ignored = step.ignores?.(options) ?? [];
  return Object.keys(options).filter((key) => !ignored.includes(key));
}
