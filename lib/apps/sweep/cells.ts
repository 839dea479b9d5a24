import { InputError } from "../../base/errors.ts";
import { parseRecipe } from "../../recipe/recipe.ts";
import type { Recipe, RecipeInput } from "../../recipe/schema.ts";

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
  const axes = Object.entries(vary).filter(([, values]) => values !== undefined) as [
    string,
    unknown[],
  ][];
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
    label: tuple.map(([key, value]) =>
      `${key} ${typeof value === "object" ? JSON.stringify(value) : value}`
    ).join(", "),
    values: Object.fromEntries(tuple),
    recipe: parseRecipe(base, ...tuple.map(([key, value]) => nested(key, value))),
  }));
}

function nested(path: string, value: unknown): RecipeInput {
  return path.split(".").reduceRight((inner, key) => ({ [key]: inner }), value) as RecipeInput;
}
