import { checkpoint } from "../base/cell.ts";
import { type Showable, showable } from "../base/showable.ts";
import type { RunOptions, Server } from "../comfy/server.ts";
import type { Recipe } from "../recipe/schema.ts";
import { type AnyStep, optionsFor, STEPS, usedBy } from "../steps/mod.ts";
import { motionStep, seedsOf } from "../steps/motion/mod.ts";
import type { Sprite } from "../steps/sprite/mod.ts";
import { verdictStep } from "../steps/verdict/mod.ts";
import { brokenLimitNotes } from "./broken_limits.ts";
import type { Animation, Clip, Selection, StartImage } from "./results.ts";
import { unusedOptionNotes } from "./unused_options.ts";

/** What the steps have made, by the name that each declares. */
export interface Values {
  readonly sprite?: Sprite;
  readonly start?: StartImage;
  readonly clip?: Clip;
  readonly selection?: Selection;
  readonly animation?: Animation;
}

/** How far a run has come. */
export interface State {
  readonly values: Values;
  /** The options as the user gave them. */
  readonly asked: Recipe;
  /** What steps decided in their place, such as the best seed. */
  readonly settled: Partial<Recipe>;
  readonly timing: Readonly<Record<string, number>>;
  /** The server that was last used. Its cache lets a step run again at no cost. */
  readonly server?: Server;
  /** The last step whose value came from the user, and so cannot be made again. */
  readonly given?: AnyStep;
}

/** The state in which each value was made. The step-by-step functions go on from it. */
export const STATES = new WeakMap<object, State>();

/** The state before the first step. */
export function initialState(asked: Recipe): State {
  return { values: {}, asked, settled: {}, timing: {} };
}

/** The recipe that repeats what a state holds. */
export function recipeOf({ asked, settled }: State): Recipe {
  return { ...asked, ...settled };
}

/** A recipe with its source of motion decided: Wan if there is a server, and else the puppet. */
export function withMotion(recipe: Recipe, { server }: RunOptions): Recipe {
  const motion = recipe.motion ?? (server ? "wan" : "puppet");
  return { ...recipe, motion: recipe.video ? undefined : motion };
}

/** Runs steps in a row. */
export async function runSteps(
  steps: readonly AnyStep[],
  state: State,
  run: RunOptions,
): Promise<State> {
  for (const step of steps) state = await runStep(step, state, run);
  return state;
}

async function runStep(step: AnyStep, state: State, run: RunOptions): Promise<State> {
  await checkpoint(run.signal);
  const recipe = recipeOf(state);
  if (step === motionStep && recipe.best_of > 1 && usedBy(step, recipe).includes("best_of")) {
    return await bestClip(state, run);
  }
  const options = optionsFor(step, recipe);
  const began = performance.now();
  const value = await step.run(state.values, options, run);
  const next = {
    ...state,
    settled: { ...state.settled, ...step.settles?.(value, options) },
    timing: { ...state.timing, [step.name]: Math.round(performance.now() - began) / 1000 },
    server: run.server ?? state.server,
  };
  const notes = step === verdictStep
    ? [...unusedOptionNotes(recipe), ...brokenLimitNotes(value as Animation, recipe)]
    : [];
  return withValue(next, step, value, notes);
}

/** Adds a step's value to a state, as a result that carries its recipe and shows itself. */
export function withValue(
  state: State,
  { makes }: AnyStep,
  value: unknown,
  notes: readonly string[] = [],
): State {
  if (!value) return state;
  const made = value as Showable & { notes?: readonly string[] };
  const result = showable({
    ...made,
    ...made.kind && { recipe: recipeOf(state) },
    ...made.kind === "animation" && { timing: state.timing },
    ...notes.length > 0 && { notes: [...made.notes ?? [], ...notes] },
  });
  const next = { ...state, values: { ...state.values, [makes]: result } };
  STATES.set(result, next);
  return next;
}

/** Makes a clip for each seed, and keeps the one that scores best with no further server job. */
async function bestClip(state: State, run: RunOptions): Promise<State> {
  const laterSteps = STEPS.slice(STEPS.indexOf(motionStep) + 1);
  const scores: string[] = [];
  let best = state;
  let highest = -1;
  for (const seed of seedsOf(recipeOf(state))) {
    const settled = { ...state.settled, seed, best_of: 1 };
    const made = await runStep(motionStep, { ...state, settled }, run);
    // A seed whose frames do not fit must not keep the others from being tried.
    const free = { edits: undefined, frame_size: undefined };
    const local = { ...made.settled, ...free, redraw: "none", raster: "local" } as const;
    const judged = await runSteps(laterSteps, { ...made, settled: local }, run);
    const { score } = judged.values.animation!.score;
    scores.push(`${seed}: ${score.toFixed(2)}`);
    if (score > highest) [best, highest] = [made, score];
  }
  const note = `Seed ${best.settled.seed} scored best before any redraw (${scores.join(", ")}).`;
  return withValue(best, motionStep, best.values.clip, [note]);
}
