import { checkpoint, stoppable } from "../../base/cell.ts";
import { InputError, SpritereelError } from "../../base/errors.ts";
import { showable } from "../../base/showable.ts";
import { failure } from "../../engine/outcome.ts";
import { keyOf } from "../../engine/evaluate.ts";
import { readSprite } from "../../engine/steps.ts";
import { comfyOf, type RunOptions } from "../../comfy/server.ts";
import { colorsOf } from "../../image/bitmap.ts";
import { migrateRecipe } from "../../recipe/migrate.ts";
import { parseRecipe } from "../../recipe/recipe.ts";
import type { Recipe, RecipeInput } from "../../recipe/schema.ts";
import { pickStep } from "../../steps/pick/mod.ts";
import { animateIfAble } from "../animate_if_able.ts";
import { recovery } from "../simulation/recovery.ts";
import { WEAR } from "../simulation/wear.ts";
import { type Arm, type Design, findStudy } from "./catalogue.ts";
import type { ArmOutcome, ArmResult, Measured, Source, Study } from "./result.ts";
import { simulate } from "../simulation/simulate.ts";
import { clipFileOf } from "../../steps/motion/mod.ts";
import { type ArmOutput, finish, treat } from "./treatments.ts";

/** The recipe that every arm starts from. */
export type StudyOptions = RecipeInput & {
  /** How much harm the simulated video does. Default: `hard`. */
  readonly wear?: Study["wear"];
};

/** One arm on one source of video. */
interface ArmRun {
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

/** What the arms of studies have in common. The engine keeps nothing that comes of a worn clip. */
interface Shared {
  readonly simulations: Map<string, ReturnType<typeof simulate>>;
  readonly animations: Map<string, ReturnType<typeof finish>>;
}

/** Runs several studies at once, so that they share videos and the server changes model once. */
export async function runStudies(
  ids: readonly string[],
  { wear = "hard", ...options }: StudyOptions = {},
  call: RunOptions = {},
): Promise<Study[]> {
  using run = stoppable(call);
  const designs = [...new Set(ids)].map(findStudy);
  await checkOptions(parseRecipe(options), wear);
  const armRuns = await Promise.all(
    designs.flatMap((design) => armRunsOf(design, options))
      .map(async (armRun) => ({ ...armRun, recipe: await migrateRecipe(armRun.recipe) })),
  );
  const shared: Shared = { simulations: new Map(), animations: new Map() };
  const outcomes = await onWan(armRuns.filter(({ source }) => source === "wan"), run);
  for (const armRun of armRuns.filter(({ source }) => source === "simulated")) {
    run.onProgress?.({
      step: "Study",
      message: `simulating ${armRun.design.id}: ${armRun.arm.label}`,
    });
    outcomes.set(armRun, await onSimulation(armRun, wear, run, shared).catch(armFailure));
    // An arm that was stopped has not failed: the study is unfinished.
    await checkpoint(run.signal);
  }
  return designs.map((design) => {
    const { id, group, title, expectation } = design;
    const results = armRuns.filter((armRun) => armRun.design === design).map((
      armRun,
    ): ArmResult => ({
      arm: armRun.arm.id,
      label: armRun.arm.label,
      source: armRun.source,
      ...outcomes.get(armRun)!,
    }));
    return showable<Study>({ kind: "study", id, group, title, expectation, wear, results });
  });
}

async function checkOptions(recipe: Recipe, wear: string): Promise<void> {
  if (!Object.hasOwn(WEAR, wear)) {
    throw new InputError(`wear must be one of ${Object.keys(WEAR).join(", ")}, but is "${wear}".`);
  }
  if (clipFileOf(recipe)) {
    throw new InputError("A study makes its own videos. Leave out the video or the sheet.");
  }
  if (!recipe.sprite || !recipe.action) {
    throw new InputError(
      `There is nothing to study. Give ${
        recipe.sprite ? 'an action, such as "runs"' : "a sprite"
      }.`,
    );
  }
  await readSprite(recipe.sprite, recipe);
}

function armRunsOf(design: Design, options: RecipeInput): ArmRun[] {
  const armRun = (arm: Arm, source: Source, forced: RecipeInput): ArmRun => ({
    design,
    arm,
    source,
    recipe: parseRecipe(design.shared, options, arm.options, forced),
  });
  const local = design.arms.filter((arm) => design.simulated && arm.options.redraw === "none");
  return [
    ...local.map((arm) =>
      armRun(arm, "simulated", { motion: "puppet", raster: "local", best_of: 1, tries: 1 })
    ),
    ...design.arms.map((arm) => armRun(arm, "wan", { motion: "wan" })),
  ];
}

async function onWan(armRuns: ArmRun[], run: RunOptions): Promise<Map<ArmRun, ArmOutcome>> {
  // A server that does not answer is one error, not a failure of every arm.
  await comfyOf(run)?.stats(run);
  const recipes = armRuns.map(({ recipe }) => recipe);
  const made = await animateIfAble(recipes, run, (one, i) => treat(one, armRuns[i].arm, run));
  return new Map(made.map((one, i): [ArmRun, ArmOutcome] => {
    if (one.status === "done") return [armRuns[i], measured(one.value)];
    if (one.status === "failed") return [armRuns[i], armFailure(one.cause)];
    return [armRuns[i], { ...one, needs: one.needs.map(({ name }) => name) }];
  }));
}

async function onSimulation(
  { design, arm, recipe }: ArmRun,
  wear: Study["wear"],
  run: RunOptions,
  { simulations, animations }: Shared,
): Promise<ArmOutcome> {
  const { clip, truth, picked } = await simulations.getOrInsertComputed(
    await keyOf(recipe, pickStep),
    () => simulate(recipe, wear),
  );
  // All arms get the same frames, or a luckier pick would pass for the effect of a fix. The study of
  // frame order is the exception: a wrong order does its harm by misleading the picker.
  const picks = design.arms.some(({ treatment }) => treatment === "text-order");
  const fixed = picks ? recipe : { ...recipe, pick: recipe.pick ?? [...picked] };
  const animation = await animations.getOrInsertComputed(
    JSON.stringify(fixed),
    () => finish(clip, fixed, run),
  );
  const output = await treat(animation, arm, run);
  return {
    ...measured(output),
    exact: recovery(output.frames, output.picked.map((i) => truth[i])).pixels,
  };
}

function measured(output: ArmOutput): Measured & { status: "done" } {
  return { status: "done", ...output, colors: colorsOf(...output.frames).length };
}

/** An arm may fail on its own. A bug ends the study. */
function armFailure(error: unknown): ArmOutcome {
  if (error instanceof SpritereelError) return failure(error);
  throw error;
}
