// The two commands that make a run.
import { basename, dirname, join, parse } from "node:path";
import { foreseeParked } from "../apps/foresee.ts";
import { InputError } from "../base/errors.ts";
import type { RunOptions } from "../comfy/server.ts";
import { readDocument } from "../document/migrate.ts";
import { findRun, withFolders } from "../document/open_run.ts";
import { checkRunFolder, saveRun } from "../document/save.ts";
import { animate } from "../engine/animate.ts";
import { isHeld } from "../engine/held.ts";
import { dryRun } from "../engine/jobs.ts";
import { retryNotes } from "../engine/seeds.ts";
import { stemOf } from "../export/names.ts";
import { parseRecipe } from "../recipe/recipe.ts";
import { type Recipe, recipeSchema } from "../recipe/schema.ts";
import { clipFileOf, needsSprite } from "../steps/motion/mod.ts";
import { readSprite } from "../steps/sprite/read_sprite.ts";
import {
  command,
  type Context,
  DRY_RUN,
  literal,
  only,
  optional,
  type Result,
  reworded,
  toggle,
  without,
  type Work,
} from "./command.ts";
import { INPUT, recipeFrom, runOptionsFor } from "./recipes.ts";
import { type RunData, runResult } from "./run_result.ts";

const { shape } = recipeSchema;
const DESTINATION = {
  out: optional("dir", "Folder for the result", "out/NAME"),
  discard_edits: toggle("Start clean; the edits so far stay in the earlier take"),
};

/** The runs that a sheet's rows became. */
export type RowsData = { out: string; rows: RunData[] };

export const animateCommand = command({
  description: "Animate a sprite from one sentence, or turn a video or a sheet into pixel frames",
  args: { input: INPUT, ...DESTINATION, dry_run: reworded(DRY_RUN, { alias: "--plan" }) },
  positional: ["input"],
  recipe: shape,
  flags: without(shape, ["version", "sprite"]),
  paths: { input: "recipe", out: "written" },
  async plan(
    { input, options, dry_run, discard_edits, out },
    context,
  ): Promise<Result | Work<RunData | RowsData>> {
    const given = await recipeFrom(input, options, context);
    if (context.queues && given.sprite && !dry_run) await readSprite(given.sprite, given);
    const source = input ?? given.sprite ?? clipFileOf(given) ?? given.effect ??
      context.paths.folder;
    out ??= await context.paths.locate(join("out", nameOf(source, "recipe")), "written");
    if (given.rows) return planRows(given, out, { dry_run: !!dry_run, discard_edits }, context);
    if (context.queues) await readDocument(out);
    if (dry_run) {
      const { doc } = await findRun(out), run = await withFolders(context, given, out);
      for (
        const note of discard_edits
          ? []
          : await foreseeParked(doc, await withItsMotion(given, out, run, context), run)
      ) {
        context.say(note, "loss");
      }
      context.tell(retryNotes(given));
      return { data: await dryRun(given) };
    }
    return async () => {
      // Earlier work may have changed the run that the recipe is of.
      const latest = context.queues ? await recipeFrom(input, options, context) : given;
      const asked = { ...latest, edits: discard_edits ? undefined : latest.edits };
      const held = await withFolders(context, asked, out),
        recipe = await withItsMotion(asked, out, held, context);
      const run = recipe === asked
        ? { ...runOptionsFor([recipe], context), held: held.held }
        : held;
      return await makeRun({ recipe, path: input }, out, discard_edits, run, context);
    };
  },
});

export const importCommand = command({
  description: "Make a run of a drawn animation, with its pixels and timing unchanged",
  args: {
    file: literal(
      "file",
      "An Aseprite file, GIF, animated PNG or WebP, sheet or its JSON, folder of frames or run",
    ),
    ...DESTINATION,
  },
  positional: ["file"],
  // The options that apply to finished art. Some mean something else here.
  recipe: {
    sheet_cell: reworded(shape.sheet_cell, {
      description: "The size of a frame in a strip or grid, in the file's pixels",
      auto: "found, or as a JSON file beside it says",
    }),
    mode: reworded(shape.mode, {
      description: "Whether it loops",
      auto: "as the file says, or else loop",
    }),
    fps: reworded(shape.fps, {
      description: "Frames a second, on average",
      auto: "the file's durations, or else 10",
    }),
    pick: reworded(shape.pick, { description: "Use these frames, counted from 0", auto: "all" }),
    palette: reworded(shape.palette, {
      value: "file|colours",
      description: "Repaint it in a .gpl, .hex, .pal or .ase file, a picture or a list of colours",
      auto: "its own colours",
    }),
    ...only(shape, ["tag", "layers", "reverse", "pingpong", "export", "name"]),
  },
  paths: { file: "clip", out: "written" },
  async plan({ file, options, discard_edits, out }, context) {
    const recipe = parseRecipe(options, { video: file, as_drawn: true });
    if (typeof recipe.palette === "string") {
      throw new InputError(
        `An import keeps its own colours, and has no palette "${recipe.palette}". ` +
          "Give --palette a file or a list of colours.",
      );
    }
    // Each tag of a file gets a run of its own.
    const name = nameOf(file, "frames") + (recipe.tag ? `-${stemOf(recipe.tag)}` : "");
    out ??= await context.paths.locate(join("out", name), "written");
    return () => makeRun({ recipe }, out, discard_edits, context, context);
  },
});

/** Makes each named row of a sheet a run in `out`. */
async function planRows(
  given: Recipe,
  out: string,
  { dry_run, discard_edits }: { dry_run: boolean; discard_edits: boolean },
  context: Context,
): Promise<Result | Work<RowsData>> {
  const [{ otherRowsNote, rowRecipes }, { folderName }] = await Promise.all([
    import("../apps/sheets/rows.ts"),
    import("../apps/batch/items.ts"),
  ]);
  const rows = [...await rowRecipes(given, context)]
    .map(([name, recipe]) => ({ name, recipe, folder: join(out, folderName(name)) }));
  if (dry_run) {
    const plans = rows.map(async ({ name, recipe }) => [name, await dryRun(recipe)]);
    return { data: Object.fromEntries(await Promise.all(plans)) };
  }
  return async () => {
    for (const { recipe, folder } of rows) await checkRunFolder(folder, { recipe });
    const results: Result<RunData>[] = [], told: string[][] = [];
    for (const { name, recipe, folder } of rows) {
      const { held } = await withFolders(context, recipe, folder);
      const run = { ...runOptionsFor([recipe], context), held };
      results.push(
        await makeRun({ recipe }, folder, discard_edits, run, {
          ...context,
          say: (note, kind) => context.say(`${name}: ${note}`, kind),
          tell: (notes) => void told.push([...notes]),
        }),
      );
    }
    // What holds for the whole sheet is said once.
    const shared = told[0].filter((note) => told.every((notes) => notes.includes(note)));
    context.tell([
      ...shared,
      ...told.flatMap((notes, n) =>
        notes.filter((note) => !shared.includes(note)).map((note) => `${rows[n].name}: ${note}`)
      ),
      ...await otherRowsNote(out, rows.map(({ folder }) => folder)),
    ]);
    return {
      text: results.map(({ text }) => text).join("\n"),
      data: { out, rows: results.map(({ data }) => data) },
      runs: results.flatMap(({ runs }) => runs!),
    };
  };
}

/** Forgetting to name the server must not put the puppet in the place of a video that the folder has. */
async function withItsMotion(
  recipe: Recipe,
  out: string,
  run: RunOptions,
  { say }: Context,
): Promise<Recipe> {
  const { doc } = await findRun(out), motion = doc.head && doc.baseOf(doc.head).recipe.motion;
  if (recipe.motion || !needsSprite(recipe) || run.server || !motion || motion === "puppet") {
    return recipe;
  }
  const asBefore = { ...recipe, motion, sent: recipe.sent ?? doc.baseOf(doc.head!).recipe.sent };
  if (!await isHeld(asBefore, run).catch(() => false)) return recipe;
  say(
    "The folder has this video already, so it stays. For the built-in puppet, add --motion puppet.",
  );
  return asBefore;
}

async function makeRun(
  origin: { recipe: Recipe; path?: string },
  out: string,
  discardEdits: boolean,
  run: RunOptions,
  { say, tell, signal, paths }: Context,
): Promise<Result<RunData>> {
  await checkRunFolder(out, origin);
  const animation = await animate(origin.recipe, run);
  signal?.throwIfAborted();
  const saved = await saveRun(animation, out, {
    origin,
    say,
    guard: paths.guard,
    ...discardEdits && { inherits: () => false },
  });
  tell(saved.notes);
  return runResult(saved, out, paths.shown(out));
}

/** Every run has a recipe.json and frames/, so a path with such a `common` name goes by its folder's. */
function nameOf(path: string, common: string): string {
  const { name } = parse(path);
  return name === common ? basename(dirname(path)) : name;
}
