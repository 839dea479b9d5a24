import assert from "node:assert/strict";
import * as reel from "../../mod.ts";
import { scratch, spritePath } from "../support/cli.ts";
import { startChromium, until } from "./jupyter_lab.ts";

Deno.test("in Chromium, a part is painted, its joint dragged, and the rig used and saved", async () => {
  await using dir = await scratch();
  const run = await reel.animate({ sprite: spritePath("knight"), action: "walks" });
  const bench = await reel.workbench(run, `${dir.path}/run`);
  await using _ = { [Symbol.asyncDispose]: bench.close };
  await using browser = await startChromium();
  const page = await browser.newPage({ viewport: { width: 1100, height: 800 } }), errors = [];
  page.on("pageerror", (error) => errors.push(error));
  const button = (name) => page.getByRole("button", { name, exact: true }).first();
  const answer = async (work) =>
    await (await Promise.all([page.waitForResponse(/\/rig\?/), work()]))[0].json();
  await page.goto(bench.url);
  const before = await answer(() => page.getByRole("tab", { name: "Rig" }).click());

  const pad = await page.getByLabel("Parts", { exact: true }).boundingBox();
  const moveTo = (x, y) => page.mouse.move(pad.x + x * pad.width, pad.y + y * pad.height);
  await button("tail").click();
  await page.getByLabel("Brush").selectOption("4");
  await moveTo(0.3, 0.55);
  await page.mouse.down();
  await moveTo(0.3, 0.7);
  await page.mouse.up();
  await page.locator('[aria-label="tail"][data-present="true"]').waitFor();
  await page.screenshot({ path: "/tmp/rigfile_a.png" }); //SHOT

  await button("Joints").click();
  await button("Joint of tail").hover();
  await page.mouse.down();
  const after = await answer(() => moveTo(0.51, 0.51));
  await page.mouse.up();
  await page.screenshot({ path: "/tmp/rigfile_b.png" }); //SHOT
  assert.notDeepEqual(after.frames, before.frames);
  assert.equal(bench.animation.recipe.parts, undefined);

  await button("Use rig").click();
  await until("the rig", () => bench.animation.recipe.parts);
  const { parts } = bench.animation.recipe, { rows } = parts;
  assert.deepEqual(parts.joints.tail, [rows[0].length, rows.length].map((n) => n * 0.51 | 0));
  assert.match(rows[rows.length * 0.6 | 0], /QQ/);
  assert.notDeepEqual(bench.animation.frames, run.frames);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button("Save as file").click(),
  ]);
  await bench.close();
  const saved = await reel.readSprite(spritePath("knight"), { parts: await download.path() });
  const { parts: kept } = await reel.readRecipe(`${dir.path}/run/recipe.json`);
  assert.deepEqual(saved.parts, kept);
  assert.deepEqual([kept.rows, kept.joints], [rows, parts.joints]);
  assert.deepEqual(errors, []);
});
