import { z } from "zod";
import data from "../../../recipes/studies.json" with { type: "json" };
import { InputError } from "../../base/errors.ts";
import { parseOptions } from "../../base/options/parse.ts";
import { suggest } from "../../base/phrases.ts";
import { type RecipeInput, recipeSchema } from "../../recipe/schema.ts";

// Checked but not parsed: a filled-in default would override the user's option.
const options = z.custom<RecipeInput>(
  (value) => recipeSchema.safeParse(value).success,
  "must be options of a recipe",
);
const id = z.string().regex(/^[a-z0-9-]+$/, "must be lower-case letters, digits and hyphens");

const armSchema = z.strictObject({
  id,
  label: z.string(),
  /** These override the user's. */
  options,
  /** A mistake that no recipe can ask for. */
  treatment: z.enum(["text-order", "shrink", "free-palette"]).optional(),
});

const designSchema = z.strictObject({
  id,
  group: z.enum(["fix", "variant"]),
  title: z.string(),
  /** What others reported, or what theory says. It is never our measurement. */
  expectation: z.string(),
  /** Whether the arms differ after the video, so that a simulated one can tell them apart. */
  simulated: z.boolean().default(false),
  /** Options for every arm, unless the user sets them. */
  shared: options.default({}),
  /** The last is the default chain's way. */
  arms: z.array(armSchema).min(2),
});

/** One way of doing the thing under study. */
export type Arm = z.output<typeof armSchema>;

/** What a study compares. */
export type Design = z.output<typeof designSchema>;

/** Every study: the six fixes, then the variants. */
export function listStudies(): Design[] {
  const schema = z.strictObject({ version: z.literal(1), studies: z.array(designSchema) });
  return parseOptions(schema, data, "recipes/studies.json").studies;
}

/** The study with this id. */
export function findStudy(wanted: string): Design {
  const all = listStudies(), ids = all.map(({ id }) => id);
  const found = all.find(({ id }) => id === wanted);
  if (found) return found;
  throw new InputError(
    `There is no study "${wanted}"${suggest(String(wanted), ids)}. The studies are ${
      ids.join(", ")
    }.`,
  );
}
