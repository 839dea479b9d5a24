import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { digest } from "../base/digest.ts";
import { type Say, writeOutput } from "../base/files/output.ts";
import { readBytes } from "../base/files/read.ts";
import { type Files, isSameFile, jsonText } from "../base/files/write.ts";
import type { Animation } from "../chain/results.ts";
import { encodePng } from "../image/codec.ts";
import { row } from "../image/geometry.ts";
import { encodeGif } from "../image/gif.ts";
import {
  inSchemaOrder,
  parseRecipe,
  readRecipe,
  recipeText,
  resolvePaths,
} from "../recipe/recipe.ts";
import type { Recipe } from "../recipe/schema.ts";
import { spriteOf } from "../steps/motion/mod.ts";
import { readSprite } from "../steps/sprite/read_sprite.ts";
import { encodeSprite } from "../steps/sprite/sprite.ts";
import { isSettledMeta } from "./export/exporters.ts";
import { frameName } from "./export/names.ts";
import { layOut, sheetJson } from "./export/sheet.ts";
import { metaOf } from "./meta.ts";
import { type Origin, runOutput } from "./run_folder.ts";

type Pending = Record<string, Files[string] | Promise<Files[string]>>;

/**
 * Writes the frames, sheet, preview, exports, intermediates and a recipe that repeats the run. They
 * replace an earlier run's as a whole. A file that was changed since is moved to `.spritereel-kept/`
 * with a warning, and no other file is touched.
 */
export async function save(animation: Animation, folder: string): Promise<void> {
  await saveRun(animation, folder);
}

/** `save()` for a command, which knows what the run was started from and where notes go. */
export async function saveRun(
  animation: Animation,
  folder: string,
  { origin, say }: { origin?: Origin; say?: Say } = {},
): Promise<void> {
  const files = await runFiles(animation, folder);
  await writeOutput(folder, files, {
    ...await runOutput(folder, origin),
    stays: async (name, asBefore) =>
      isSettledMeta(name, asBefore) ||
      await isSameInput(join(folder, name), name, { animation, files, origin }),
  }, say);
}

/** What tells whether a file in the folder would do as well as the one that the run would write. */
interface Saving {
  readonly animation: Animation;
  readonly files: Files;
  readonly origin?: Origin;
}

/** Whether the user's recipe.json or input.png, however they saved it, gives this very run. */
async function isSameInput(path: string, name: string, saving: Saving): Promise<boolean> {
  const { animation: { recipe }, files, origin } = saving;
  if (name === "input.png") {
    if (!recipe.sprite || !await isSameFile(recipe.sprite, path)) return false;
    const sprite = await readSprite(path, recipe).catch(() => undefined);
    return !!sprite && digest(await encodeSprite(sprite.image)) === digest(files[name]);
  }
  if (name !== "recipe.json") return false;
  const theirs = await readRecipe(path).catch(() => undefined);
  if (!theirs) return false;
  const folder = dirname(path);
  const ours = parseRecipe(resolvePaths(JSON.parse(String(files[name])), folder));
  const meaning = (one: Recipe): unknown =>
    JSON.parse(recipeText({ ...one, sent: undefined }, folder));
  return [ours, recipe, origin?.recipe].some((one) =>
    one && isDeepStrictEqual(meaning(one), meaning(theirs))
  );
}

/** The files that `save` writes, by their path in its folder. */
export async function runFiles(animation: Animation, folder: string): Promise<Files> {
  const pending = {
    ...results(animation),
    ...sources(animation),
    ...await exports(animation, folder),
  };
  const files: Files = Object.fromEntries(
    await Promise.all(
      Object.entries(pending).map(async ([name, content]) => [name, await content]),
    ),
  );
  const meta = jsonText({ ...metaOf(animation), files: Object.keys(files) });
  return { ...files, "meta.json": meta };
}

async function exports(animation: Animation, folder: string): Promise<Files> {
  const { export: to, name } = animation.recipe;
  if (!to.length) return {};
  const { exportFilesFor } = await import("./export/export.ts");
  return await exportFilesFor(animation, folder, { to, name });
}

function results(animation: Animation): Pending {
  const { frames, selection, recipe } = animation;
  const action = { ...animation, name: recipe.name ?? "animation", first: 0 };
  const files: Pending = {
    "spritesheet.png": encodePng(row(frames)),
    "spritesheet.json": jsonText(sheetJson([action], layOut(frames), "spritesheet.png")),
    "preview.gif": encodeGif(animation),
  };
  frames.forEach((frame, i) => files[`frames/${frameName(i, frames.length)}`] = encodePng(frame));
  selection.redrawn?.pngs.forEach((png, i) => files[`krea/${frameName(i, frames.length)}`] = png);
  return files;
}

/** What the run started from, with a recipe that names these copies, so the folder can move. */
function sources({ recipe, selection: { clip } }: Animation): Pending {
  const files: Pending = {}, repeat = { ...recipe }, sprite = spriteOf(clip);
  if (sprite) files[repeat.sprite = "input.png"] = encodeSprite(sprite.image);
  files["start.png"] = clip.start
    ? encodePng(clip.start.image)
    : clip.frames([0]).then(([first]) => encodePng(first));
  for (const file of clip.files) files[`video/${file.name}`] = file.read();
  if (clip.source === "video") {
    repeat.video = clip.files.length > 1 ? "video" : `video/${clip.files[0].name}`;
  }
  for (const key of ["wan_workflow", "krea_workflow"] as const) {
    const path = recipe[key];
    if (path) files[repeat[key] = `${key}.json`] = readBytes(path, "workflow");
  }
  return { ...files, "recipe.json": jsonText(inSchemaOrder(repeat)) };
}
