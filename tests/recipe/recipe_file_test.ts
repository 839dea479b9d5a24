import assert from "node:assert/strict";
import * as fc from "fast-check";
import { InputError } from "../../lib/base/errors.ts";
import { parseJson } from "../../lib/base/files/parse_json.ts";
import { isRecipeFile, parseRecipe, readRecipe, saveRecipe } from "../../lib/recipe/recipe.ts";
import { recipeSchema } from "../../lib/recipe/schema.ts";
import { scratch, spritePath } from "../support/cli.ts";
import { SAVED_AS } from "../support/text.ts";

const SEEDED = { seed: 7, numRuns: 200 };

async function read(dir, content) {
  await Deno.writeFile(dir.join("r.txt"), content.buffer ? content : SAVED_AS["UTF-8"](content));
  return await readRecipe(dir.join("r.txt"));
}

Deno.test("a recipe means the same however it is saved and typed", async () => {
  await using dir = await scratch();
  const sprite = dir.join("art", "knight.png");
  const clean = parseRecipe({ sprite, action: "café", mode: "once", hold: false, denoise: 0.3 });
  const typed = String.raw`// mine
    { "Sprite": "art\knight.png", "ACTION": "café", /* not a loop */ "mode": "Once",
      "hold": "FALSE", "denoise": "0.3", }`;
  for (const [name, save] of Object.entries(SAVED_AS)) {
    assert.deepEqual(await read(dir, save(typed)), clean, name);
    assert.ok(await isRecipeFile(dir.join("r.txt")), name);
  }
});

Deno.test("backslashes in a path separate folders, even where JSON sees an escape", async () => {
  await using dir = await scratch();
  for (const path of [String.raw`art\new\bat.png`, String.raw`art\\new\\bat.png`]) {
    assert.equal((await read(dir, `{"sprite": "${path}"}`)).sprite, dir.join("art/new/bat.png"));
  }
});

Deno.test("a recipe pasted from a web page keeps the spaces in its text", async () => {
  await using dir = await scratch();
  const { action } = await read(dir, '```json\n{\n\u00a0 "action": "a\u00a0b"\n}\n```\n');
  assert.equal(action, "a\u00a0b");
});

Deno.test("a picture named .json is no recipe", async () => {
  await using dir = await scratch();
  await Deno.copyFile(spritePath("knight"), dir.join("a.json"));
  assert.equal(await isRecipeFile(dir.join("a.json")), false);
});

Deno.test("what is broken or ambiguous is named, not guessed", async () => {
  await using dir = await scratch();
  for (
    const [text, message] of [
      ['{\r\n  "seed": 1\r\n  "fps": 2\r\n}', /line 3, column 3: a comma is missing/],
      ["{ “seed”: 1 }", /line 1, column 3: .*straight double quotes/],
      ['{"denoise": 0,4}', /decimal point/],
      ['{"denoise": "0,4"}', /is "0,4". Write decimals with a point/],
      ['{"seed": "1.000"}', /thousands with no separator/],
      ['{"seed": 1,\n"seed": 2}', /line 2, column 1: "seed" is given twice/],
      ['{"best_of": 1, "bestOf": 2}', /r.txt: "best_of" and "bestOf" are one option/],
      ["[".repeat(1e5), /nested too deeply/],
      [" ", /is empty/],
    ]
  ) await assert.rejects(read(dir, text), message);
});

Deno.test("strict JSON is read as JSON.parse reads it", () => {
  fc.assert(
    fc.property(fc.json({ stringUnit: "binary" }), (text) => {
      assert.deepEqual(parseJson(text, "It"), JSON.parse(text));
    }),
    SEEDED,
  );
});

Deno.test("any damage to a recipe gives a recipe or an InputError", () => {
  const text = '{"pick": [1, 2], "wan": {"shift": 5}, "palette": "#ff0000", "hold": true}';
  const key = fc.constantFrom(...Object.keys(recipeSchema.shape), "__proto__");
  const damaged = fc.tuple(fc.nat(text.length), fc.nat(4), fc.string({ maxLength: 3 }))
    .map(([at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut));
  const odd = fc.tuple(key, fc.json({ maxDepth: 2 })).map(([k, value]) => `{"${k}": ${value}}`);
  fc.assert(
    fc.property(fc.oneof(damaged, odd), (written) => {
      try {
        parseRecipe(parseJson(written, "It"));
      } catch (error) {
        assert.ok(error instanceof InputError, error.stack);
      }
    }),
    { ...SEEDED, numRuns: 500 },
  );
});

Deno.test("a saved recipe reads back the same", async () => {
  await using dir = await scratch();
  const colors = fc.array(fc.tuple(fc.nat(255), fc.nat(255), fc.nat(255)), { minLength: 1 });
  const options = fc.record({
    action: fc.string({ unit: "grapheme", minLength: 1 }).filter((text) => text.trim() !== ""),
    seed: fc.maxSafeNat(),
    denoise: fc.double({ min: 0.01, max: 1, noNaN: true }),
    hold: fc.boolean(),
    palette: fc.oneof(colors, fc.constantFrom("base", "video")),
    extra_colors: colors,
  }, { requiredKeys: [] });
  await fc.assert(
    fc.asyncProperty(options, async (given) => {
      await saveRecipe(given, dir.join("r.json"));
      assert.deepEqual(await readRecipe(dir.join("r.json")), parseRecipe(given));
    }),
    { ...SEEDED, numRuns: 30 },
  );
});

Deno.test("a recipe is not saved over its own sprite", async () => {
  await using folder = await scratch();
  const sprite = folder.join("hero.png");
  await Deno.writeTextFile(sprite, "art");
  await assert.rejects(saveRecipe({ sprite }, sprite), /recipe's own sprite/);
  assert.equal(await Deno.readTextFile(sprite), "art");
});
