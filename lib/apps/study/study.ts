import { InputError, SpritereelError } from "../../base/errors.ts";
import { showable } from "../../base/showable.ts";
import { readSprite } from "../../chain/steps.ts";
import { pickStep } from "../../steps/pick/mod.ts";
import { animateAll } from "../../chain/scheduler.ts";
import { createShare, keyOf, type Share } from "../../chain/share.ts";
import type { RunOptions } from "../../comfy/server.ts";
import { colorsOf } from "../../image/bitmap.ts";
import { parseRecipe } from "../../recipe/recipe.ts";
import type { Recipe, RecipeInput } from "../../recipe/schema.ts";
import { recovery } from "../simulation/recovery.ts";
import { WEAR } from "../simulation/wear.ts";
import { type Arm, type Design, findStudy } from "./catalogue.ts";
import { lacking } from "./needs.ts";
import type { ArmResult, Ending, Measured, Source, Study } from "./result.ts";
import { simulate } from "./simulation.ts";
import { finish, type Take, treat } from "./treatments.ts";

export type { Study };

/** The recipe that every arm starts from. */
export type StudyOptions = RecipeInput & {
  /** How much harm the simulated video does. Default: `hard`. */
  readonly wear?: Study["wear"];
};

/** One arm on one source of video. */
interface Trial {
  readonly design: Design;
  readonly arm: Arm;
  readonly source: Source;
  readonly recipe: Recipe;
}

/**
 * Runs the arms of a study in `recipes/studies.json` on one sprite, and scores them. Without a
 * server or a model file, an arm that needs it is "not run".
 */
export async function study(
  id: string,
  options: StudyOptions,
  run: RunOptions = {},
): Promise<Study> {
  return (await runStudies([id], options, run))[0];
}

/** Runs several studies at once, so that they share videos and the server changes model once. */
export async function runStudies(
  ids: readonly string[],
  { wear = "hard", ...options }: StudyOptions = {},
  run: RunOptions = {},
): Promise<Study[]> {
  const designs = [...new Set(ids)].map(findStudy);
  await checkOptions(parseRecipe(options), wear);
  const trials = designs.flatMap((design) => trialsOf(design, options)), share = createShare();
  const endings = await onWan(trials.filter(({ source }) => source === "wan"), run, share);
  for (const trial of trials.filter(({ source }) => source === "simulated")) {
    run.onProgress?.({
      step: "Study",
      message: `simulating ${trial.design.id}: ${trial.arm.label}`,
    });
    endings.set(trial, await onSimulation(trial, wear, run, share).catch(failure));
  }
  return designs.map((design) => {
    const { id, group, title, expectation } = design;
    const results = trials.filter((trial) => trial.design === design).map((trial): ArmResult => ({
      arm: trial.arm.id,
      label: trial.arm.label,
      source: trial.source,
      ...endings.get(trial)!,
    }));
    return showable<Study>({ kind: "study", id, group, title, expectation, wear, results });
  });
}

async function checkOptions(recipe: Recipe, wear: string): Promise<void> {
  if (!Object.hasOwn(WEAR, wear)) {
    throw new InputError(`wear must be one of ${Object.keys(WEAR).join(", ")}, but is "${wear}".`);
  }
  if (recipe.video) throw new InputError("A study makes its own videos. Leave out the video.");
  if (!recipe.sprite || !recipe.action) {
    throw new InputError(
      `There is nothing to study. Give ${
        recipe.sprite ? 'an action, such as "runs"' : "a sprite"
      }.`,
    );
  }
  await readSprite(recipe.sprite, recipe);
}

function trialsOf(design: Design, options: RecipeInput): Trial[] {
  const trial = (arm: Arm, source: Source, forced: RecipeInput): Trial => ({
    design,
    arm,
    source,
    recipe: parseRecipe(design.shared, options, arm.options, forced),
  });
  const local = design.arms.filter((arm) => design.simulated && arm.options.redraw === "none");
  return [
    ...local.map((arm) =>
      trial(arm, "simulated", { motion: "puppet", raster: "local", best_of: 1 })
    ),
    ...design.arms.map((arm) => trial(arm, "wan", { motion: "wan" })),
  ];
}

async function onWan(trials: Trial[], run: RunOptions, share: Share): Promise<Map<Trial, Ending>> {
  const endings = new Map<Trial, Ending>(), { server } = run;
  // A server that does not answer is one error, not a failure of every arm.
  await server?.stats(run);
  for (const trial of trials) {
    try {
      const needs = server ? await lacking(trial.recipe, server, run, share) : ["a ComfyUI server"];
      if (needs.length) endings.set(trial, { status: "not run", needs });
    } catch (error) {
      endings.set(trial, failure(error));
    }
  }
  const ready = trials.filter((trial) => !endings.has(trial));
  const outcomes = await animateAll(ready.map(({ recipe }) => recipe), run);
  for (const [i, { animation, error }] of outcomes.entries()) {
    const ending = animation
      ? treat(animation, ready[i].arm, run).then(measured, failure)
      : failure(error);
    endings.set(ready[i], await ending);
  }
  return endings;
}

async function onSimulation(
  { design, arm, recipe }: Trial,
  wear: Study["wear"],
  run: RunOptions,
  share: Share,
): Promise<Ending> {
  const { clip, truth, picked } = await share(
    keyOf(recipe, pickStep),
    () => simulate(recipe, wear),
  );
  // Arms show the same poses, or a luckier pick would pass for the effect of a fix. The order of
  // frames acts through the picker, so there each arm picks for itself.
  const picks = design.arms.some(({ treatment }) => treatment === "text-order");
  const fixed = picks ? recipe : { ...recipe, pick: recipe.pick ?? [...picked] };
  const animation = await share(JSON.stringify(fixed), () => finish(clip, fixed, run));
  const take = await treat(animation, arm, run);
  return {
    ...measured(take),
    exact: recovery(take.frames, take.picked.map((i) => truth[i])).pixels,
  };
}

function measured(take: Take): Measured {
  return { status: "done", ...take, colors: colorsOf(...take.frames).length };
}

/** An arm may fail on its own. An interruption or a bug ends the study. */
function failure(error: unknown): Ending {
  if (error instanceof SpritereelError) return { status: "failed", error: error.message };
  throw error;
}
