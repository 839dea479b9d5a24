import assert from "node:assert/strict";
import * as reel from "../../mod.ts";
import { ROOT, scratch, spritePath } from "../support/cli.ts";
import { startChromium, until } from "./jupyter_lab.ts";

Deno.test("in Chromium, a part is painted, its joint dragged, and the rig used and saved", async () => {
  await using dir = await scratch();
  const run = await reel.animate({
    sprite: spritePath("knight"),
    action: "marches",
    guide: `${ROOT}/recipes/guides/march.json`,
  });
  const bench = await reel.workbench(run, `${dir.path}/run`);
  await using _ = { [Symbol.asyncDispose]: bench.close };
  await using browser = await startChromium();
  const page = await browser.newPage({ viewport: { width: 1100, height: 800 } }), errors = [];
  page.on("pageerror", (error) => errors.push(error));
  const button = (name) => page.getByRole("button", { name, exact: true }).first();
  let draft;
  page.on("response", async (response) => {
    if (/\/rig\?/.test(response.url())) draft = await response.json().catch(() => draft);
  });
  const latest = async (test) => {
    await until("the preview", () => draft && test(draft.file));
    return draft;
  };
  await page.goto(bench.url);
  await button("Flip every frame").click();
  await page.getByRole("tab", { name: "Rig" }).click();
  const before = await latest(() => true);

  const pad = await page.getByLabel("Parts", { exact: true }).boundingBox();
  const moveTo = (x, y) => page.mouse.move(pad.x + x * pad.width, pad.y + y * pad.height);
  await button("Points").click();
  await button("Point of hips").hover();
  await page.mouse.down();
  await moveTo(0.45, 0.72);
  await page.mouse.up();
  const raised = await latest(({ rows }) => /L.*l/.test(rows[rows.length * 0.72 | 0]));
  assert.ok(`${raised.frames}` !== `${before.frames}`, "the preview follows the point");
  await page.keyboard.press("Control+Z");
  await latest(({ rows }) => `${rows}` === `${before.file.rows}`);
  assert.equal(bench.animation.recipe.edits.length, 1, "the stroke goes before the earlier edit");
  await page.keyboard.press("Control+Z");
  await until("the flip's undo", () => !bench.animation.recipe.edits?.length);

  await button("left leg").click();
  await button("4 px").click();
  await moveTo(0.3, 0.55);
  await page.mouse.down();
  await moveTo(0.3, 0.7);
  await page.mouse.up();
  const painted = await latest(({ rows }) => rows[rows.length * 0.7 | 0].includes("ll"));
  assert.ok(`${painted.frames}` !== `${before.frames}`, "the preview follows the paint");

  await button("Joints").click();
  await button("Joint of left_leg").hover();
  await page.mouse.down();
  await moveTo(0.51, 0.51);
  await page.mouse.up();
  const after = await latest(({ joints }) => joints.left_leg);
  assert.ok(`${after.frames}` !== `${painted.frames}`, "the preview follows the joint");
  assert.equal(bench.animation.recipe.parts, undefined);
  await page.getByText("Saved", { exact: true }).waitFor();
  draft = undefined;
  await page.reload();
  assert.deepEqual((await latest(() => true)).file, after.file);

  await button("Use rig").click();
  await until("the rig", () => bench.animation.recipe.parts);
  const { parts } = bench.animation.recipe, { rows } = parts;
  assert.deepEqual(parts.joints.left_leg, [rows[0].length, rows.length].map((n) => n * 0.51 | 0));
  assert.match(rows[rows.length * 0.6 | 0], /ll/);
  assert.notDeepEqual(bench.animation.frames, run.frames);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button("Save as file").click(),
  ]);
  await button("Find anew").click();
  await until("the found rig", () => bench.animation.recipe.parts === "none");
  assert.deepEqual(bench.animation.frames, run.frames);
  await button("Undo").click();
  await until("the rig again", () => bench.animation.recipe.parts.rows);
  await bench.close();
  const saved = await reel.readSprite(spritePath("knight"), { parts: await download.path() });
  const { parts: kept } = await reel.readRecipe(`${dir.path}/run/recipe.json`);
  assert.deepEqual(saved.parts, kept);
  assert.deepEqual([kept.rows, kept.joints], [rows, parts.joints]);
  assert.deepEqual(errors, []);
});
