import assert from "node:assert/strict";
import { readItems } from "../../lib/apps/batch/items.ts";
import { ACTIONS } from "../../lib/puppet/actions/mod.ts";
import { readSentence } from "../../lib/puppet/sentence.ts";
import { termNamed, VOCABULARY } from "../../lib/puppet/vocabulary.ts";
import { parseRecipe } from "../../lib/recipe/recipe.ts";
import { animate, readRecipe } from "../../mod.ts";
import { scratch, spritePath } from "../support/cli.ts";

Deno.test("every preset is a valid recipe, stored without its name", () => {
  for (const { names, options } of VOCABULARY) {
    for (const preset of names) assert.deepEqual(parseRecipe({ preset }), parseRecipe(options));
  }
});

Deno.test("each name means one action, as a preset, as a sentence and in its own sentence", () => {
  for (const { names, puppet, options } of VOCABULARY) {
    for (const sentence of [...names, options.action]) {
      const read = () => [readSentence(sentence).action.name, readSentence(sentence).ignored];
      if (puppet) assert.deepEqual(read(), [puppet, []], sentence);
      else assert.throws(read, /cannot act/, sentence);
    }
  }
  for (const { name } of ACTIONS) assert.equal(termNamed(name).puppet, name);
  const sentences = ["jumps", "hops", "slashes", "attacks", "bites"];
  assert.deepEqual(sentences.map((one) => readSentence(one).called), [
    "jump",
    "hop",
    "slash",
    "attack",
    "attack",
  ]);
});

Deno.test("a manifest takes any name, and a general one lends no settings to a sentence", async () => {
  const actions = { hop: {}, die: {}, attack: "bites", slash: "slashes twice", hit: "reels" };
  const items = await readItems({ characters: { a: { sprite: spritePath("fox"), actions } } });
  assert.deepEqual(items.map(({ recipe }) => [recipe.action, recipe.mode]), [
    ["jumps high and lands", "once"],
    ["collapses and falls flat to the ground", "once"],
    ["bites", undefined],
    ["slashes twice", "once"],
    ["reels", undefined],
  ]);
});

Deno.test("a preset overrides earlier layers and yields to the options beside it", () => {
  const { denoise, margin, seed } = parseRecipe({ denoise: 0.9, seed: 5 }, {
    preset: "Fire Breath",
    margin: 12,
  });
  assert.deepEqual([denoise, margin, seed], [0.3, 12, 5]);
  assert.throws(() => parseRecipe({ preset: "explod" }), /did you mean "explode"/);
});

Deno.test("a clip loses only its preset's palette, however the user's own is spelled", () => {
  const paletteOf = (more) => parseRecipe({ video: "a.mp4", preset: "jump", ...more }).palette;
  const layers = [{}, { palette: null }, { palette: "base" }, { Palette: "video" }];
  assert.deepEqual(layers.map(paletteOf), [undefined, undefined, "base", "video"]);
});

Deno.test("a looping action played once is one cycle", async () => {
  const recipe = { sprite: spritePath("fox"), action: "runs" };
  const [loop, once] = [await animate(recipe), await animate({ ...recipe, mode: "once" })];
  assert.deepEqual(once.frames, loop.frames);
  assert.equal(once.loop, false);
});

Deno.test("a pvs recipe loads as it is", async () => {
  await using dir = await scratch();
  await Deno.copyFile(spritePath("slime"), dir.join("input.png"));
  const pvs = {
    ...{ action: "hops", description: "", view: "side view facing right", mode: "loop", frames: 6 },
    ...{ margin: 2, hold: false, seed: 3, length: 33, side: 384, steps: 8, canvas: null, cell: 32 },
    ...{ denoise: 0.3, stabilize: null, palette_from: "base", extra_colors: [[1, 2, 3]] },
    ...{ key: [230, 0, 230], grid: 36, picked: [4, 6], cycle: { period: 9 }, fast: false },
    game: { ticks_per_frame: 5 },
  };
  const load = async (picked_by_hand) => {
    await Deno.writeTextFile(dir.join("recipe.json"), JSON.stringify({ ...pvs, picked_by_hand }));
    return readRecipe(dir.join("recipe.json"));
  };
  const { sprite, palette, fps, pick, extra_colors } = await load(true);
  assert.deepEqual([sprite, palette, fps, pick], [dir.join("input.png"), "base", 12, [4, 6]]);
  assert.deepEqual(extra_colors, [[1, 2, 3]]);
  assert.equal((await load(false)).pick, undefined);
});

Deno.test("a second preset replaces the first one's settings, and keeps the user's", () => {
  const saved = parseRecipe({ preset: "explode", denoise: 0.5, seed: 4 });
  const wanted = parseRecipe({ preset: "idle", denoise: 0.5, seed: 4 });
  assert.deepEqual(parseRecipe(saved, { preset: "idle" }), wanted);
});
