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
  const page = await browser.newPage({ viewport: { width: 1100, height: 800 } }), errors = [];
  page.on("pageerror", (error) => errors.push(error));
  const click = (name) => page.getByRole("button", { name, exact: true }).first().click();
  const puppet = () => page.locator(".wb-figure image").getAttribute("href");
  await page.goto(bench.url);
  await page.getByRole("tab", { name: "Guide" }).click();

  await click("Guide frame 1");
  const before = await puppet(), knee = page.locator('circle[aria-label="right knee"]');
  const { x, y } = await knee.boundingBox();
  await knee.hover();
  await page.mouse.down();
  await page.mouse.move(x + 40, y - 25, { steps: 4 });
  await page.mouse.up();
  await until("the preview", async () => await puppet() !== before);
  await click("Guide frame 2");
  await click("Remove key");
  await click("Guide frame 5");
  await click("Add key");
  assert.equal(bench.animation.recipe.guide, undefined);

  await click("Use puppet");
  await until("the guide", () => bench.animation.recipe.guide);
  const { guide } = bench.animation.recipe, keys = guide.views.side;
  assert.deepEqual(keys.slice(0, 5).map(({ at }) => at), [0, 1, 4, 5, 6]);
  assert.ok(keys[1].angles.right_hip > 80);

  await click("Generate");
  await until("the video", () => bench.animation.recipe.motion === "wan");
  const [download] = await Promise.all([page.waitForEvent("download"), click("Save as file")]);
  assert.deepEqual(JSON.parse(await Deno.readTextFile(await download.path())), guide);
  await bench.close();
  assert.deepEqual((await reel.readRecipe(`${dir.path}/run/recipe.json`)).guide, guide);
  assert.deepEqual(errors, []);
});
