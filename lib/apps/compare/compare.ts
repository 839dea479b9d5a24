import { InputError, messageOf } from "../../base/errors.ts";
import { showable } from "../../base/showable.ts";
import { animate } from "../../chain/animate.ts";
import { dryRun } from "../../chain/jobs.ts";
import { filesOf, inspector, modelsOf, type Need } from "../../chain/needs.ts";
import { clipOf } from "../../chain/steps.ts";
import type { Graph, RunOptions } from "../../comfy/server.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import type { RecipeInput } from "../../recipe/schema.ts";
import { type Score, scoreFrames } from "../../steps/verdict/score.ts";
import type { Approach } from "./approach.ts";
import { attempt } from "./attempt.ts";
import { choose, readCatalogue } from "./catalogue.ts";
import { type Character, defaultCharacters, poseCharacter } from "./character.ts";
import { graphOf } from "./job.ts";

/** What to compare, and on whom. */
export interface CompareOptions {
  /** Ids and families. Default: all. */
  readonly only?: readonly string[];
  /** Files and folders with more approaches. */
  readonly approaches?: readonly string[];
  /** Recipes whose actions the puppet knows. Default: the running knight and the walking fox. */
  readonly characters?: readonly RecipeInput[];
  /** `false` leaves out the row of the video chain. */
  readonly chain?: boolean;
}

/** What one approach made of one character. Only what ran has a score. */
export type Outcome =
  | { readonly status: "done"; readonly frames: readonly Bitmap[]; readonly score: Score }
  | { readonly status: "not run"; readonly needs: readonly Need[] }
  | { readonly status: "failed"; readonly error: string };

/** An approach, or the chain, with one outcome for each character. */
export interface ComparisonRow extends Pick<Approach, "id" | "family" | "title"> {
  readonly outcomes: readonly Outcome[];
}

/** Approaches beside the video chain, on the same characters and with the same measures. */
export interface Comparison {
  readonly kind: "comparison";
  readonly characters: readonly Character[];
  readonly approaches: readonly Approach[];
  /** The chain first, then the approaches in the order of the catalogue. */
  readonly rows: readonly ComparisonRow[];
}

/** The chosen approaches and posed characters, and each approach's first graph for each of them. */
export async function planComparison(
  options: CompareOptions,
): Promise<{ approaches: Approach[]; characters: Character[]; graphs: Graph[][] }> {
  const approaches = choose(await readCatalogue(options.approaches), options.only);
  const characters = await Promise.all(
    (options.characters ?? defaultCharacters()).map(poseCharacter),
  );
  if (!characters.length) {
    throw new InputError("There are no characters. Give at least one recipe.");
  }
  const graphs = approaches.map((approach) =>
    characters.map((character) => graphOf(approach, character))
  );
  return { approaches, characters, graphs };
}

/**
 * Runs image-model approaches beside the video chain. Jobs are grouped by model and cached, so a
 * second call resumes. A failure costs only its own cell of the table.
 */
export async function compare(
  options: CompareOptions = {},
  run: RunOptions = {},
): Promise<Comparison> {
  const { approaches, characters, graphs } = await planComparison(options), { server } = run;
  // A server that cannot be reached is one error, not one for each row.
  const lacks = server && inspector(server, run), needs: Need[][] = [];
  for (const [i, { sources }] of approaches.entries()) {
    needs.push(
      await lacks?.(graphs[i][0], sources) ?? [NO_SERVER, ...modelsOf(graphs[i][0], sources)],
    );
  }
  const chain = options.chain === false ? [] : [await chainRow(characters, run)];
  const rows: ComparisonRow[] = [];
  const byModel = Map.groupBy(
    approaches.keys(),
    (i) => filesOf(graphs[i][0]).find(({ input }) => /^(unet|ckpt)_name$/.test(input))?.file,
  );
  for (const i of [...byModel.values()].flat()) {
    const { id, family, title } = approaches[i], outcomes: Outcome[] = [];
    for (const character of characters) {
      outcomes.push(
        server && !needs[i].length
          ? await judge(character, run, () => attempt(approaches[i], character, server, run))
          : { status: "not run", needs: needs[i] },
      );
    }
    rows[i] = { id, family, title, outcomes };
  }
  return showable<Comparison>({
    kind: "comparison",
    characters,
    approaches,
    rows: [...chain, ...rows],
  });
}

const NO_SERVER: Need = { name: "a ComfyUI server", fix: "give --url or set COMFY_URL" };

async function chainRow(characters: readonly Character[], run: RunOptions): Promise<ComparisonRow> {
  const motion = run.server ? "wan" : "puppet", outcomes: Outcome[] = [];
  const recipes = characters.map((
    { start, mode },
  ) => ({ ...start.recipe, mode, motion, video: undefined } as const));
  const lacks = run.server && inspector(run.server, run);
  // Every video comes before any redraw, so that each model is loaded once.
  for (const [i, recipe] of lacks ? recipes.entries() : []) {
    const needs: Need[] = [], { video, redraw } = await dryRun(recipe);
    for (const graph of [video, redraw]) if (graph) needs.push(...await lacks?.(graph, []) ?? []);
    if (needs.length) outcomes[i] = { status: "not run", needs };
    else await clipOf(recipe, run).catch((error) => outcomes[i] = failure(error, run));
  }
  for (const [i, recipe] of recipes.entries()) {
    outcomes[i] ??= await judge(
      characters[i],
      run,
      async () => (await animate(recipe, run)).frames,
    );
  }
  return run.server
    ? { id: "chain", family: "video", title: "The video chain: Wan 2.2, then Krea 2", outcomes }
    : {
      id: "puppet",
      family: "puppet",
      title: "The built-in puppet, which uses no model",
      outcomes,
    };
}

/** Scores frames from their pixels alone, so that every row is measured alike. */
async function judge(
  { mode, start }: Character,
  run: RunOptions,
  make: () => Promise<readonly Bitmap[]>,
): Promise<Outcome> {
  try {
    const frames = await make();
    return {
      status: "done",
      frames,
      score: scoreFrames(frames, { mode, sprite: start.sprite.image }),
    };
  } catch (error) {
    return failure(error, run);
  }
}

function failure(cause: unknown, { signal, onProgress }: RunOptions): Outcome {
  signal?.throwIfAborted();
  const error = messageOf(cause);
  onProgress?.({ step: "Compare", message: error, note: true });
  return { status: "failed", error };
}
