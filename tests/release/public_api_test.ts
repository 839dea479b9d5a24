// What is listed here and in fixtures/surface/ is supported for good. A name may be added, and
// never removed.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as reel from "../../mod.ts";
import { readJsonFile, ROOT, scratch } from "../support/cli.ts";
import { assertKept, resultFields } from "./surface.ts";

const names = (text) => text.trim().split(/\s+/);
const missing = (released, present) => released.filter((name) => !present.includes(name));

Deno.test("every released export and view is still there", () => {
  const exports = names(`
    animate readSprite startImage makeClip readClip pickFrames redraw rasterize
    readRecipe saveRecipe save exportAnimations sequence batch
    pixelate drawSprite drawScene drawTile saveStill
    scoreFrames planSweep sweep compare study simulateVideo
    connect serverFromEnv checkServer InputError ServerError SpritereelError
  `);
  assert.deepEqual(exports.filter((name) => typeof reel[name] !== "function"), []);
  const views = names("beforeAfter flicker grid live onion palette plot rig strip");
  assert.deepEqual(views.filter((name) => typeof reel.views[name] !== "function"), []);
});

Deno.test("every released type is still exported", async () => {
  const released = names(`
    Bitmap Sprite StartImage Clip Selection Animation Reel Recipe RecipeInput Manifest Score
    RunOptions Server Progress
  `);
  // Types leave no trace at run time, and the tests run unchecked, so the source is read.
  const source = await Deno.readTextFile(join(ROOT, "mod.ts"));
  const exported = [...source.matchAll(/^export (?:type )?\{([^}]*)\}/gm)]
    .flatMap(([, list]) => list.split(",").map((entry) => names(entry).at(-1)));
  assert.deepEqual(missing(released, exported), []);
});

Deno.test("every export is in the manual", async () => {
  const page = await Deno.readTextFile(join(ROOT, "docs", "reference.md"));
  assert.deepEqual(Object.keys(reel).filter((name) => !page.includes(`\`${name}`)), []);
});

Deno.test("results keep their released fields", async () => {
  await assertKept("results", resultFields);
});

Deno.test("a recipe keeps every released option through saving and reading", async () => {
  await using folder = await scratch();
  const options = await readJsonFile(join(import.meta.dirname, "fixtures/surface/options.json"));
  for (const [key, value] of Object.entries(options)) {
    const isPath = ["sprite", "video", "wan_workflow", "krea_workflow"].includes(key);
    const given = isPath ? folder.join(value) : value;
    await reel.saveRecipe({ [key]: given }, folder.join("recipe.json"));
    const recipe = await reel.readRecipe(folder.join("recipe.json"));
    // A preset is stored as the options that it stands for, and a later format has a later version.
    if (key === "preset") assert.equal(recipe.mode, "once");
    else if (key === "version") assert.ok(recipe.version >= given);
    else assert.partialDeepStrictEqual(recipe[key], given, key);
  }
});
