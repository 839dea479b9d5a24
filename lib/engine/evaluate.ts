// The only judge of what is stale. A step's signature is the hash of the options that it uses and
// of the value before it. A value in hand stands for as long as its signature does. One in memory
// also needs its files and the results of its jobs to be as they were.

import { checkpoint, stoppable } from "../base/cell.ts";
import { digest } from "../base/digest.ts";
import { comfyOf, type RunOptions } from "../comfy/server.ts";
import { filesOf } from "../recipe/recipe.ts";
import type { Recipe } from "../recipe/schema.ts";
import { type AnyStep, optionsFor, STEPS, stepsFor, usedBy } from "../steps/mod.ts";
import { chosenSource, motionStep, SOURCE_CHOICE, SOURCES } from "../steps/motion/mod.ts";
import { pickStep } from "../steps/pick/mod.ts";
import { rasterStep } from "../steps/raster/mod.ts";
import { redrawStep } from "../steps/redraw/mod.ts";
import { verdictStep } from "../steps/verdict/mod.ts";
import { brokenLimitNotes } from "./broken_limits.ts";
import { hashOfFiles } from "./file_hashes.ts";
import { recall, remember, watched } from "./memory.ts";
import { type Result, resultOf } from "./results.ts";
import { searchesSeeds, searchSeeds } from "./seeds.ts";
import {
  givenIn,
  initialState,
  type Made,
  recipeOf,
  type State,
  valuesOf,
  withNotes,
} from "./state.ts";
import { unusedOptionNotes } from "./unused_options.ts";

/** How steps are run. */
export interface StepOptions extends RunOptions {
  /** Is awaited before each step that may send a job, unless its value is known. */
  readonly beforeJobs?: () => Promise<void>;
}

/** A recipe with its source of motion decided: Wan if there is a ComfyUI, and else the puppet. */
export function withMotion(recipe: Recipe, run: RunOptions): Recipe {
  const motion = recipe.motion ?? (comfyOf(run) ? "wan" : "puppet");
  const chosen = chosenSource(recipe);
  return { ...recipe, motion: chosen && !SOURCES[chosen].previewedBy ? undefined : motion };
}

/** What a step makes of a recipe. Only the steps whose values are not remembered run. */
export async function evaluate<Step extends AnyStep>(
  recipe: Recipe,
  step: Step,
  run: StepOptions = {},
): Promise<Result<Step>> {
  return resultOf(await advance(initialState(withMotion(recipe, run)), step, run), step);
}

/** Brings a state up to date with its recipe, as far as the step `last`. */
export async function advance(hand: State, last: AnyStep, call: StepOptions): Promise<State> {
  using run = stoppable(call);
  const given = givenIn(hand), { server = hand.server, held = hand.held } = run;
  let state: State = { ...hand, made: given ? [given] : [], server, held };
  for (const step of stepsTo(last, recipeOf(hand))) {
    if (given && STEPS.indexOf(step) <= STEPS.indexOf(given.step)) continue;
    const recipe = recipeOf(state), signature = signatureOf(step, recipe, state.made.at(-1)?.id);
    const inHand = hand.made.find((made) => made.signature === signature);
    await checkpoint(run.signal);
    if (inHand) state = { ...state, made: [...state.made, inHand] };
    else if (step === motionStep && searchesSeeds(recipe)) {
      state = await searchSeeds(state, (from, to) => advance(from, to, run), run);
    } else state = withMade(state, await make(step, signature, state, run));
  }
  return state;
}

/** Adds the value of a step that reads no file, and that has been run outside `advance`. */
export function withValue(state: State, step: AnyStep, value: unknown): State {
  const id = signatureOf(step, recipeOf(state), state.made.at(-1)?.id);
  return withMade(state, { step, value, id });
}

/**
 * Recipes with equal keys for a step share the work up to that step. The key is the hash of the
 * options that those steps use, and of the files that they name. The motion must be decided.
 */
export async function keyOf(recipe: Recipe, last: AnyStep): Promise<string> {
  // Which seed is best depends on how the frames are picked.
  const through = last === motionStep && searchesSeeds(recipe) ? pickStep : last;
  let key = "";
  for (const step of stepsTo(through, recipe)) {
    key = digest(signatureOf(step, recipe, key), await hashOfFiles(pathsIn(step, recipe)));
  }
  return key;
}

/** The indices of some recipes, in groups that share the work up to a step. */
export async function groupByKey(recipes: readonly Recipe[], last: AnyStep): Promise<number[][]> {
  const keys: string[] = [];
  for (const recipe of recipes) keys.push(await keyOf(recipe, last));
  return [...Map.groupBy(keys.keys(), (i) => keys[i]).values()];
}

async function make(
  step: AnyStep,
  signature: string,
  state: State,
  run: StepOptions,
): Promise<Made> {
  const recipe = recipeOf(state), options = optionsFor(step, recipe);
  const paths = pathsIn(step, recipe), files = await hashOfFiles(paths);
  const key = digest(signature, files), known = await recall(step, key, run);
  if (known) return known;

  if (step.server?.used(options)) await run.beforeJobs?.();
  const { call, trace } = watched(run), began = performance.now();
  // A value may keep the lists among its options, which the caller is free to change.
  const value = await step.run(valuesOf(state), structuredClone(options), call);
  const seconds = Math.round(performance.now() - began) / 1000;
  // Nothing tells which version the step saw of a file that changed meanwhile.
  const isSure = files === await hashOfFiles(paths);
  const answers = trace.answers.flatMap(({ files }) => files);
  const made = { step, value, seconds, id: isSure ? digest(key, ...answers) : crypto.randomUUID() };
  // The steps after the raster take a few milliseconds, and so does one that changes nothing.
  const isDear = STEPS.indexOf(step) <= STEPS.indexOf(rasterStep) &&
    value !== state.made.at(-1)?.value;
  if (!isSure || !isDear || givenIn(state) || run.signal?.aborted) return made;
  // The result's own recipe stores the prompt that was sent, and asks for the same value.
  const stored = answers.length ? withMade(state, made).made.at(-1)!.signature! : signature;
  remember([key, digest(stored, files)], made, trace);
  return made;
}

/** Adds a value to a state. It stands for the recipe as the step has settled it. */
function withMade(state: State, made: Made): State {
  const { step, value } = made, options = optionsFor(step, recipeOf(state));
  const settled = { ...state.settled, ...step.settles?.(value, options) };
  const recipe = recipeOf({ ...state, settled });
  const signature = signatureOf(step, recipe, state.made.at(-1)?.id);
  const next = { ...state, settled, made: [...state.made, { ...made, signature }] };
  if (step !== verdictStep) return next;
  const broken = brokenLimitNotes(valuesOf(next).animation!, recipe);
  return withNotes(next, [...unusedOptionNotes(recipe), ...broken]);
}

function signatureOf(step: AnyStep, recipe: Recipe, before = ""): string {
  // Each model's prompt is stored beside the other's, which is no reason to run its step again.
  const sent = recipe.sent?.[step === redrawStep ? "krea" : "wan"];
  const read: Record<string, unknown> = { ...recipe, sent };
  const used = usedBy(step, recipe).map((key) => [key, read[key]]);
  return digest(before, step.name, JSON.stringify(used));
}

/** The files that a step opens. After the clip is made, its options only say what kind it is. */
function pathsIn(step: AnyStep, recipe: Recipe): string[] {
  const used = usedBy(step, recipe).filter((key) => step === motionStep || !(key in SOURCE_CHOICE));
  return filesOf(recipe).flatMap(([key, path]) => used.includes(key) ? [path] : []);
}

function stepsTo(last: AnyStep, recipe: Recipe): AnyStep[] {
  return stepsFor(recipe).filter((step) => STEPS.indexOf(step) <= STEPS.indexOf(last));
}
