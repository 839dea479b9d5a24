import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import * as reel from "../../mod.ts";
import { encodePng } from "../../lib/image/codec.ts";
import { mirror } from "../../lib/image/geometry.ts";
import { scratch, spritePath } from "../support/cli.ts";
import { startChromium, until } from "./jupyter_lab.ts";

const sprite = spritePath("knight");
const MANIFEST = {
  defaults: { motion: "puppet", events: "auto", travel: "offsets" },
  characters: {
    knight: { sprite, actions: ["idle", "walk", "jump", "slash"] },
    ranger: {
      directions: {
        south: spritePath("ranger-front"),
        north: spritePath("ranger-back"),
        east: spritePath("ranger-side"),
        west: "mirror",
      },
      actions: ["idle", "walk"],
      variants: { red: { "#4fae5c": "#d24840" } },
    },
  },
};

/** A page whose time passes only when it is told to. */
async function openPage(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1100, height: 720 } });
  page.setDefaultTimeout(20_000);
  await page.clock.install();
  await page.goto(url);
  return page;
}

async function tryIt(page, nth = 0) {
  await page.getByRole("button", { name: "Try it" }).nth(nth).click();
  const status = page.locator(".play-status");
  await status.getByText("frame").waitFor();
  await page.clock.pauseAt(await page.evaluate(() => Date.now() + 2000));
  return async (ms) => {
    await page.clock.runFor(ms);
    return await status.innerText();
  };
}

/** The box around the dark pixels on the field, which are the outline of the character. */
function drawn(page) {
  return page.locator(".play-field canvas").evaluate((canvas) => {
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const box = { left: Infinity, right: 0, bottom: 0 };
    for (let i = 0; i < data.length / 4; i++) {
      if (data[i * 4] + data[i * 4 + 1] + data[i * 4 + 2] > 300) continue;
      box.left = Math.min(box.left, i % width);
      box.right = Math.max(box.right, i % width);
      box.bottom = Math.floor(i / width);
    }
    return box;
  });
}

Deno.test("in Chromium, a batch's characters can be tried", async (t) => {
  await using dir = await scratch();
  await reel.batch(MANIFEST, dir.path);
  await using browser = await startChromium();
  const gallery = pathToFileURL(dir.join("gallery.html")).href;

  await t.step("one without directions walks, flips, and jumps by its offsets", async () => {
    const page = await openPage(browser, gallery);
    const after = await tryIt(page);
    assert.match(await after(50), /knight\/idle/);
    const start = await drawn(page);
    await page.keyboard.down("ArrowLeft");
    assert.match(await after(500), /knight\/walk.*flipped/);
    await page.keyboard.up("ArrowLeft");
    assert.match(await after(50), /knight\/idle.*flipped/);
    const moved = await drawn(page);
    assert.ok(moved.right < start.right - 50);
    assert.equal(moved.bottom, start.bottom);
    await page.keyboard.press("3");
    await until("the top of the jump", async () => /offset 0,-(9|1\d)/.test(await after(30)));
    assert.ok((await drawn(page)).bottom < start.bottom - 30);
    assert.match(await after(1500), /idle/);
    assert.equal((await drawn(page)).bottom, start.bottom);
    await page.close();
  });

  await t.step("one with directions keeps its step through a turn and a variant", async () => {
    const page = await openPage(browser, gallery), after = await tryIt(page, 1);
    const frameIn = (status) => Number(status.match(/frame (\d+)/)[1]);
    await page.keyboard.down("s");
    const before = await after(350);
    assert.match(before, /ranger\/walk-south/);
    await page.keyboard.up("s");
    await page.keyboard.down("a");
    await page.keyboard.press("v");
    const turned = await after(20);
    assert.match(turned, /ranger-red\/walk-west · frame \d+($| · footstep)/);
    assert.ok(frameIn(before) > 1 && [0, 1].includes(frameIn(turned) - frameIn(before)));
    await page.close();
  });

  await t.step("in the workbench, the keys move it and edit nothing", async () => {
    const bench = await reel.workbench(dir.join("knight"));
    await using _ = { [Symbol.asyncDispose]: bench.close };
    const page = await openPage(browser, bench.url);
    await page.getByRole("link", { name: /slash/ }).click();
    await page.locator(".wb-cel").first().waitFor();
    const frames = await page.locator(".wb-cel").count(), after = await tryIt(page);
    await page.keyboard.down("d");
    assert.match(await after(200), /^walk/);
    assert.equal(await page.locator(".wb-cel").count(), frames);
    await page.close();
  });
});

Deno.test("in Chromium, the workbench's tools", async (t) => {
  await using dir = await scratch();
  const run = await reel.animate({ sprite, preset: "slash", motion: "puppet" });
  const bench = await reel.workbench(run, dir.path);
  await using _ = { [Symbol.asyncDispose]: bench.close };
  await using browser = await startChromium();
  const page = await browser.newPage({ viewport: { width: 1100, height: 720 } });
  page.setDefaultTimeout(20_000);
  await page.goto(bench.url);
  const { width } = run.frames[0], [pivot] = run.pivots;
  const chest = [pivot.x, pivot.y - 10];
  const click = (name) => page.getByRole("button", { name }).first().click();
  const pixel = ([x, y]) =>
    bench.animation.frames[0].data.subarray((y * width + x) * 4, (y * width + x + 1) * 4).toHex();
  async function drag(from, to = from) {
    const pane = await page.locator(".viewer-pane").boundingBox(), zoom = pane.width / width;
    const move = ([x, y]) => page.mouse.move(pane.x + (x + 0.5) * zoom, pane.y + (y + 0.5) * zoom);
    await move(from);
    await page.mouse.down();
    await move(to);
    await page.mouse.up();
  }

  await t.step("accept the suggested hit, and draw and move its box", async () => {
    await page.getByText("hit?").waitFor();
    await click("Accept the suggested events");
    await until("the event", () => bench.animation.events[0]?.name === "hit");
    await click("Frame 3");
    await click(/^Set the hit box/);
    await drag([30, 20], [25, 10]);
    await page.getByText("25,10 6×11").waitFor();
    await page.keyboard.down("Shift");
    await drag([27, 12], [29, 13]);
    await page.keyboard.up("Shift");
    await page.getByText("27,11 6×11").waitFor();
    assert.deepEqual(bench.animation.boxes[3].hit, { x: 27, y: 11, width: 6, height: 11 });
  });

  await t.step("pick, recolour, shift and erase", async () => {
    await click("Frame 0");
    await click(/^Eyedropper/);
    await drag(chest);
    await page.locator(".wb-tool-bar").getByText(`#${pixel(chest).slice(0, 6)}`).waitFor();
    await click(/^Recolour/);
    await page.getByLabel("New colour").fill("#123456");
    await click("Apply");
    await until("the colour", () => pixel(chest) === "123456ff");
    const before = bench.animation.frames[0], to = [chest[0] + 3, chest[1] - 2];
    await click(/^Shift$/);
    await drag(chest, to);
    await until("the shift", () => bench.animation.frames[0] !== before);
    assert.deepEqual(bench.animation.recipe.edits.at(-1).shift, { 0: [3, -2] });
    await click(/^Eraser/);
    await drag(to);
    await until("the hole", () => pixel(to) === "00000000");
  });

  await t.step("show what a paint program saves", async () => {
    await page.locator('[data-saved="true"]').waitFor();
    const picture = () => page.locator(".viewer-pane canvas").evaluate((one) => one.toDataURL());
    const before = await picture(), painted = mirror(bench.animation.frames[0]);
    await Deno.writeFile(dir.join("frames/frame_00.png"), await encodePng(painted));
    await page.getByRole("tab", { name: /Edits\s*7/ }).waitFor();
    await until("the picture", async () => await picture() !== before);
    assert.deepEqual(bench.animation.frames[0].data, painted.data);
  });

  await t.step("try a lone run", async () => {
    await click("Try it");
    await page.locator(".play-status").getByText("frame 0").waitFor();
    await page.keyboard.press("Escape");
    await page.locator("dialog").waitFor({ state: "detached" });
  });
});
