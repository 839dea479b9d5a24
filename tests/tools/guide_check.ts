import assert from "node:assert/strict";
import * as reel from "../../mod.ts";
import { startDouble } from "../double/server.ts";
import { scratch, spritePath } from "../support/cli.ts";
import { startChromium, until } from "./jupyter_lab.ts";

Deno.test("in Chromium, a guide is dragged, previewed, generated and saved", async () => {
  await using dir = await scratch();
  await using double = await startDouble();
  const server = reel.connect(double.url, { cache: `${dir.path}/cache` });
  const run = await reel.animate({
    sprite: spritePath("knight"),
    action: "walks",
    side: 128,
    redraw: "none",
  });
  const bench = await reel.workbench(run, `${dir.path}/run`, { server });
  await using _ = { [Symbol.asyncDispose]: bench.close };
  await using browser = await startChromium();
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } }), errors = [];
  page.on("pageerror", (error) => errors.push(error));
  const click = (name) => page.getByRole("button", { name, exact: true }).first().click();
  const puppet = () => page.locator(".wb-figure image").getAttribute("href");
  await page.goto(bench.url);
  await page.getByRole("tab", { name: "Pose", exact: true }).click();

  await click("Guide frame 1");
  const before = await puppet(), knee = page.locator('circle[aria-label="right knee"]');
  const { x, y } = await page.locator('circle[aria-label="hips"]').boundingBox();
  await knee.hover();
  await page.mouse.down();
  await page.mouse.move(x + 120, y - 25, { steps: 4 });
  await page.mouse.up();
  await until("the preview", async () => await puppet() !== before);
  await click("Guide frame 2");
  await click("Remove key");
  await click("Guide frame 5");
  await click("Add key");
  assert.equal(bench.animation.recipe.guide, undefined);
  await page.getByText("Saved", { exact: true }).waitFor();
  await page.reload();
  const keyOn = (at) => page.locator(`[aria-label="Guide frame ${at}"][data-key="true"]`);
  await keyOn(5).waitFor();
  await page.keyboard.press("Control+Z");
  await keyOn(5).waitFor({ state: "detached" });
  await click("Redo");
  await keyOn(5).waitFor();

  await click("Use puppet");
  await until("the guide", () => bench.animation.recipe.guide);
  const { guide } = bench.animation.recipe, keys = guide.views.side;
  assert.deepEqual(keys.slice(0, 5).map(({ at }) => at), [0, 1, 4, 5, 6]);
  assert.ok(keys[1].angles.right_hip > 80);

  assert.equal(bench.animation.frames.length, 16);
  await click("Use with Wan…");
  await click("Generate");
  await until("the video", () => bench.animation.recipe.motion === "wan");
  const [download] = await Promise.all([page.waitForEvent("download"), click("Save as file")]);
  assert.deepEqual(JSON.parse(await Deno.readTextFile(await download.path())), guide);
  await bench.close();
  assert.deepEqual((await reel.readRecipe(`${dir.path}/run/recipe.json`)).guide, guide);
  assert.deepEqual(errors, []);
});

Deno.test("in a narrow cell with no server, a blank guide is posed, and key poses are kept", async () => {
  await using dir = await scratch();
  const run = await reel.animate({ sprite: spritePath("knight"), preset: "walk" });
  const bench = await reel.workbench(run, dir.path);
  await using _ = { [Symbol.asyncDispose]: bench.close };
  await using browser = await startChromium();
  const page = await browser.newPage({ viewport: { width: 560, height: 720 } });
  const click = (name) => page.getByRole("button", { name, exact: true }).click();
  const tab = (name) => page.getByRole("tab", { name }).click();
  await page.goto(bench.url);
  await tab(/^Pose/);
  await click("Start blank");
  await click("Guide frame 8");
  for (const _ of [1, 2, 3, 4]) await page.getByLabel("right knee").press("ArrowUp");
  await page.getByLabel("Loop").uncheck();
  await page.getByLabel("Length").fill("31");
  await page.keyboard.press("Enter");
  for (const shown of [page.locator(".wb-figure"), page.getByAltText("Preview")]) {
    assert.ok((await shown.boundingBox()).width > 200);
  }
  await page.getByText("needs a ComfyUI server").waitFor();
  assert.equal(await page.getByRole("button", { name: /Generate|Wan/ }).count(), 0);
  await click("Use puppet");
  await until("the guide", () => bench.animation.recipe.guide);
  const { recipe: { guide }, loop, frames } = bench.animation;
  assert.deepEqual([guide.views.side.map(({ at }) => at), loop], [[0, 16], false]);
  assert.notDeepEqual(frames[0], frames.at(-1));

  await tab("Animation");
  await click("Undo");
  await page.getByRole("tab", { name: /^Pose/, selected: true }).waitFor();
  await click("Redo");
  await until("the guide again", () => bench.animation.recipe.guide);
  await page.getByRole("tab", { name: "Pose", exact: true }).waitFor();

  await tab("Animation");
  await tab("Key poses");
  await page.getByRole("button", { name: /^Add (this )?frame/ }).click();
  await page.locator("input[type=file]").setInputFiles(spritePath("slime"));
  const pose = (n) => page.getByAltText(`Pose ${n}`);
  await pose(2).waitFor();
  await page.getByText("Saved", { exact: true }).waitFor();
  const slime = await pose(2).getAttribute("src");
  await click("Move pose 2 earlier");
  await click("Remove pose 2");
  await page.getByText("Saved", { exact: true }).waitFor();
  await page.reload();
  await tab("Key poses");
  assert.deepEqual([await pose(1).getAttribute("src"), await pose(2).count()], [slime, 0]);
});
