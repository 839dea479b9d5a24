import assert from "node:assert/strict";
import { charactersOf } from "../../lib/apps/batch/manifest.ts";
import { parseRecipe } from "../../lib/recipe/recipe.ts";
import { animate } from "../../mod.ts";
import { spritePath } from "../support/cli.ts";

Deno.test("blank optional text is not set", () => {
  for (const blank of ["", " \t"]) {
    const keys = ["Description", "view", "name", "video", "preset", "palette", "sheet_cell"];
    const given = Object.fromEntries(keys.map((key) => [key, blank]));
    assert.deepEqual(parseRecipe({ ...given, wan: { prompt: blank } }), parseRecipe({}));
  }
});

Deno.test("a character's blank description leaves the manifest's default in force", () => {
  const [{ defaults, own }] = charactersOf({
    defaults: { description: "a knight" },
    characters: { knight: { sprite: "knight.png", description: "" } },
    actions: ["idle"],
  }, ".");
  assert.equal(parseRecipe(defaults, own.options).description, "a knight");
});

Deno.test("a blank that has a meaning keeps it", () => {
  assert.equal(parseRecipe({ krea: { lora_dir: "" } }).krea.lora_dir, "");
  assert.deepEqual(parseRecipe({ export: "gif" }, { export: "" }).export, []);
});

Deno.test("a blank that matters is an error", async () => {
  assert.throws(() => parseRecipe({ seed: "" }), /seed must be a whole number/);
  assert.throws(() => parseRecipe({ descripton: "" }), /is not an option/);
  await assert.rejects(animate({ sprite: spritePath("knight"), action: " " }), /action/);
  await assert.rejects(animate({ sprite: "", action: "runs" }), /sprite/);
});
