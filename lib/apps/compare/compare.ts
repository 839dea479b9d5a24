import { checkpoint, stoppable } from "../../base/cell.ts";
import { InputError } from "../../base/errors.ts";
import { showable } from "../../base/showable.ts";
import { inspector, modelsOf, type Need } from "../../recipe/needs.ts";
import { failure, type Outcome } from "../../engine/outcome.ts";
import { withMotion } from "../../engine/evaluate.ts";
import { modelFiles } from "../../comfy/graph/model_files.ts";
import { comfyOf, type Graph, type RunOptions } from "../../comfy/server.ts";
import type { Bitmap } from "../../image/bitmap.ts";
import type { RecipeInput } from "../../recipe/schema.ts";
import { type Score, scoreFrames } from "../../steps/verdict/score.ts";
import { animateIfAble, NO_SERVER } from "../animate_if_able.ts";
import { type Approach, choose, readCatalogue } from "./catalogue.ts";
import { type Character, defaultCharacters, poseCharacter } from "./character.ts";
import { attempt, graphOf } from "./job.ts";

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
export type Attempt = Outcome<{ readonly frames: readonly Bitmap[]; readonly score: Score }, Need>;

/** An approach, or the chain, with one outcome for each character. */
export interface ComparisonRow extends Pick<Approach, "id" | "family" | "title"> {
  readonly outcomes: readonly Attempt[];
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
  call: RunOptions = {},
): Promise<Comparison> {
  using run = stoppable(call);
  const { approaches, characters, graphs } = await planComparison(options), server = comfyOf(run);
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
    (i) => modelFiles(graphs[i][0]).find(({ input }) => /^(unet|ckpt)_name$/.test(input))?.name,
  );
  for (const i of [...byModel.values()].flat()) {
    const { id, family, title } = approaches[i], outcomes: Attempt[] = [];
    for (const character of characters) {
      outcomes.push(
        server && !needs[i].length
          ? await attempt(approaches[i], character, server, run)
            .then((frames) => scored(frames, character)).catch((error) => reported(error, run))
          : { status: "not run", needs: needs[i] },
      );
      await checkpoint(run.signal);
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

async function chainRow(characters: readonly Character[], run: RunOptions): Promise<ComparisonRow> {
  const recipes = characters.map(({ start, mode }) =>
    withMotion(
      { ...start.recipe, mode, motion: undefined, video: undefined, sheet: undefined },
      run,
    )
  );
  const made = await animateIfAble(recipes, run, ({ frames }) => Promise.resolve(frames));
  const outcomes = made.map((one, i): Attempt => {
    if (one.status === "failed") return reported(one.cause, run);
    return one.status === "done" ? scored(one.value, characters[i]) : one;
  });
  return comfyOf(run)
    ? { id: "chain", family: "video", title: "The video chain: Wan 2.2, then Krea 2", outcomes }
    : {
      id: "puppet",
      family: "puppet",
      title: "The built-in puppet, which uses no model",
      outcomes,
    };
}

/** Scores frames from their pixels alone, so that every row is measured alike. */
function scored(frames: readonly Bitmap[], { mode, start }: Character): Attempt {
  const score = scoreFrames(frames, { mode, sprite: start.sprite.image });
  return { status: "done", frames, score };
}

/** A failure costs only its own cell, but is told at once, since a comparison takes hours. */
function reported(cause: unknown, { signal, onProgress }: RunOptions): Attempt {
  signal?.throwIfAborted();
  const outcome = failure(cause);
  onProgress?.({ step: "Compare", message: outcome.error, note: true });
  return outcome;
}
