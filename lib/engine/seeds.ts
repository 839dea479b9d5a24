// Looking for a good clip among several seeds. `best_of` makes them all. `tries` stops at the first
// good one, and follows the verdict's advice from one to the next.

import { digest } from "../base/digest.ts";
import { InputError } from "../base/errors.ts";
import { range } from "../base/numbers.ts";
import { jobKey } from "../comfy/cache/cache.ts";
import type { RunOptions, Search } from "../comfy/server.ts";
import type { Recipe } from "../recipe/schema.ts";
import { type AnyStep, usedBy } from "../steps/mod.ts";
import { motionStep, seedsOf, SOURCE_CHOICE } from "../steps/motion/mod.ts";
import { pickStep } from "../steps/pick/mod.ts";
import { flagsOf, type Remedy } from "../steps/verdict/advice.ts";
import { verdictStep } from "../steps/verdict/mod.ts";
import type { Score } from "../steps/verdict/score.ts";
import { recipeOf, type State, type Values, valuesOf, withNotes } from "./state.ts";

/** Brings a state up to date as far as a step. */
type Advance = (state: State, last: AnyStep) => Promise<State>;

/** One seed's clip, and how it scores with no further server job. */
interface Attempt {
  readonly seed: number;
  readonly advice: Remedy;
  readonly made: State;
  readonly score: Score;
}

/** How a search ended. One that was cut short goes on when it is asked again. */
interface Found {
  readonly best: Attempt;
  readonly notes: readonly string[];
  readonly isCutShort?: boolean;
}

/** Whether a recipe makes several clips to keep one. Its source of motion must be decided. */
export function searchesSeeds(recipe: Recipe): boolean {
  return recipe.best_of > 1 && usedBy(motionStep, recipe).includes("best_of") ||
    retriesOf(recipe) > 0;
}

/** The most clips that `tries` may make after the first. Their jobs are not known beforehand. */
export function retriesOf(recipe: Recipe): number {
  return usedBy(motionStep, recipe).includes("tries") ? (recipe.tries ?? 1) - 1 : 0;
}

/** What a dry run, which shows the first try alone, leaves out. */
export function retryNotes(recipe: Recipe): string[] {
  const more = retriesOf(recipe);
  if (!more) return [];
  return [
    `This is try 1. Up to ${more} more may follow, from seed ${recipe.seed + 1}, with the ` +
    "margin, hold and pin that the verdict advises.",
  ];
}

/**
 * The hash of what a search reads: its first clip, how many follow, and how their frames are picked.
 * It names no file, so it holds in a folder that has moved. Clips that cost no job have none.
 */
export async function searchKey(recipe: Recipe, values: Values): Promise<string | undefined> {
  if (!searchesSeeds(recipe) || !motionStep.server!.used(recipe)) return;
  const jobs = await motionStep.server!.jobs(values, { ...recipe, best_of: 1 });
  const picking = usedBy(pickStep, recipe).filter((key) => !(key in SOURCE_CHOICE));
  const options = ["best_of", "tries", ...picking].map((key) => [key, recipe[key as keyof Recipe]]);
  return digest(...jobs.map(jobKey), JSON.stringify(options));
}

/** The options that make one clip of a search alone. */
export function alone(clip: Search["winner"]): Partial<Recipe> {
  return { ...clip, best_of: 1, tries: undefined };
}

/** Makes the clip of a recipe that searches seeds. The state's recipe repeats the winner alone. */
export async function searchSeeds(state: State, advance: Advance, run: RunOptions): Promise<State> {
  const recipe = recipeOf(state), key = await searchKey(recipe, valuesOf(state));
  const known = key && run.held?.search(key);
  if (known) {
    return withNotes(await clipOf(state, known.winner, advance), known.notes, { search: known });
  }
  const { best, notes, isCutShort } =
    await (recipe.best_of > 1 ? bestOf(state, advance) : untilGood(state, advance, run));
  const winner = { ...best.advice, seed: best.seed };
  return withNotes(best.made, notes, key && !isCutShort ? { search: { key, winner, notes } } : {});
}

async function bestOf(state: State, advance: Advance): Promise<Found> {
  const scores: string[] = [];
  let best: Attempt | undefined;
  for (const seed of seedsOf(recipeOf(state))) {
    const made = await attempt(state, seed, {}, advance);
    scores.push(`${seed}: ${made.score.score.toFixed(2)}`);
    best = better(best, made);
  }
  const note = `Seed ${best!.seed} scored best before any redraw (${scores.join(", ")}).`;
  return { best: best!, notes: [note] };
}

async function untilGood(state: State, advance: Advance, run: RunOptions): Promise<Found> {
  const recipe = recipeOf(state), tries = recipe.tries!, notes: string[] = [];
  const tell = (message: string): void => {
    notes.push(message);
    run.onProgress?.({ step: "Tries", message, note: true });
  };
  let best: Attempt | undefined, advice: Remedy = {}, isCutShort = false;
  for (const n of range(1, tries + 1)) {
    const seed = recipe.seed + n - 1, head = `Try ${n} of ${tries}, seed ${seed}`;
    const made = await attempt(state, seed, advice, advance).catch((error) => {
      // A try that is refused, as by the spending limit, must not cost the clips made so far.
      if (!best || !(error instanceof InputError)) throw error;
      tell(`${head}, was not made. ${error.message}`);
      isCutShort = true;
    });
    if (!made) break;
    best = better(best, made);
    const { verdict, score } = made.score;
    const faults = made.score.faults!.map(({ text }) => `, ${text}`).join("");
    const next = n < tries ? remedyFor(made) : {};
    const change = flagsOf(next) && ` The next has ${flagsOf(next)}.`;
    tell(`${head}: ${verdict} ${score.toFixed(2)}${faults}.${change}`);
    if (verdict === "good") break;
    advice = { ...advice, ...next };
  }
  const { seed, score, made } = best!;
  const changed = flagsOf(pickRemedy(made.settled, (key, value) => value !== recipe[key]));
  const why = score.verdict === "good" ? "the first good clip" : "the best clip, as none was good";
  notes.push(`Kept seed ${seed}${changed && ` with ${changed}`}: ${why}.`);
  return { best: best!, notes, isCutShort };
}

function clipOf(state: State, clip: Search["winner"], advance: Advance): Promise<State> {
  return advance({ ...state, settled: { ...state.settled, ...alone(clip) } }, motionStep);
}

async function attempt(
  state: State,
  seed: number,
  advice: Remedy,
  advance: Advance,
): Promise<Attempt> {
  const made = await clipOf(state, { ...advice, seed }, advance);
  // A seed whose frames do not fit must not keep the others from being tried.
  const free = { edits: undefined, frame_size: undefined };
  const local = { ...made.settled, ...free, redraw: "none", raster: "local" } as const;
  const judged = await advance({ ...made, settled: local }, verdictStep);
  return { seed, advice, made, score: valuesOf(judged).animation!.score };
}

/** The part of the verdict's advice that would reach the next clip. */
function remedyFor({ made, score }: Attempt): Remedy {
  const recipe = recipeOf(made), used = usedBy(motionStep, recipe);
  const works = {
    // A start image that the caller made cannot be drawn again.
    margin: valuesOf(made).sprite !== undefined,
    // Holding is a sentence of our prompt.
    hold: used.includes("hold") && !recipe.wan.prompt,
    pin: used.includes("pin") && recipe.wan.model !== "5b",
  };
  // Where two faults pull an option both ways, the worse one decides.
  const ofVideo = (remedy: Remedy): boolean => OF_VIDEO.some((key) => key in remedy);
  const remedies = score.faults!.map(({ remedies }) => remedies.find(ofVideo)).toReversed();
  return pickRemedy(Object.assign({}, ...remedies), (key) => works[key]);
}

/** The remedies that a try applies by itself. They change the video, and cost no more. */
const OF_VIDEO = ["margin", "hold", "pin"] as const;

function pickRemedy(
  from: Remedy,
  wanted: (key: typeof OF_VIDEO[number], value: unknown) => boolean,
): Remedy {
  const keys = OF_VIDEO
    .filter((key) => from[key] !== undefined && wanted(key, from[key]));
  return Object.fromEntries(keys.map((key) => [key, from[key]]));
}

function better(best: Attempt | undefined, next: Attempt): Attempt {
  return best && best.score.score >= next.score.score ? best : next;
}
