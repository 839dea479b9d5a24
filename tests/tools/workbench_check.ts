import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import * as reel from "../../mod.ts";
import { startDouble } from "../double/server.ts";
import { heldPath, readFrames, scratch, spritePath } from "../support/cli.ts";
import { knight, pixelsOf } from "../support/runs.ts";
import { startChromium, startLab, until } from "./jupyter_lab.ts";

const SMALL = { length: 17, side: 128, cell: 16, frames: 2 };
const tab = (page, name) => page.getByRole("tab", { name }).click();
const button = (page, name) => page.getByRole("button", { name, exact: true });
const alphaAt = ({ data, width }, x, y) => data[(y * width + x) * 4 + 3];

/** Draws on frame 0 along the second row, where the knight has no pixel, from x = 1 to 3. */
async function draw(page, mouse, side) {
  await button(page, "Frame 0").click();
  await page.getByRole("button", { name: /^Pencil/ }).click();
  const pane = page.locator(".viewer-pane");
  await pane.hover();
  const { x, y, width } = await pane.boundingBox(), zoom = width / side;
  await mouse.move(x + 1.5 * zoom, y + 1.5 * zoom);
  await mouse.down();
  await mouse.move(x + 3.5 * zoom, y + 1.5 * zoom);
  await mouse.up();
}

Deno.test("in Chromium, the workbench", async (t) => {
  await using dir = await scratch();
  const run = await knight(), bench = await reel.workbench(run, dir.path);
  await using _ = { [Symbol.asyncDispose]: bench.close };
  await using browser = await startChromium();
  const page = await browser.newPage({ viewport: { width: 1100, height: 720 } }), errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(bench.url);
  const row = () => [0, 1, 2, 3, 4].map((x) => alphaAt(bench.animation.frames[0], x, 1)).join();
  const cels = page.locator(".wb-cel");

  await t.step("draws a line, undoes it and redoes it", async () => {
    await draw(page, page.mouse, run.frames[0].width);
    await until("the line", () => row() === "0,255,255,255,0");
    await page.getByRole("tab", { name: /Edits\s*1/ }).waitFor();
    await page.keyboard.press("Control+z");
    await until("the undo", () => row() === "0,0,0,0,0");
    await page.getByRole("button", { name: /^Redo/ }).click();
    await until("the redo", () => row() === "0,255,255,255,0");
  });

  await t.step("clicks a frame out of the filmstrip", async () => {
    const { picked } = bench.animation.provenance;
    await tab(page, "Clip");
    await button(page, `Clip frame ${picked.at(-1)}`).click();
    await until("the pick", () => bench.animation.frames.length === picked.length - 1);
    assert.deepEqual(bench.animation.provenance.picked, picked.slice(0, -1));
    await tab(page, "Frames");
    await until("the timeline", async () => await cels.count() === picked.length - 1);
  });

  await t.step("drags a frame to another place", async () => {
    const [a, b, c, ...rest] = pixelsOf(bench.animation.frames);
    await cels.nth(0).dragTo(cels.nth(2));
    await until("the order", () => bench.animation.recipe.edits.length === 2);
    assert.deepEqual(pixelsOf(bench.animation.frames), [b, c, a, ...rest]);
  });

  await t.step("applies an option, and says why it refuses another", async () => {
    await page.getByLabel("FPS").fill("5");
    await page.keyboard.press("Enter");
    await cels.first().getByText("200 ms").waitFor();
    await page.getByLabel("Extra colours").fill("no colour");
    await page.keyboard.press("Enter");
    assert.match(await page.getByRole("alert").innerText(), /^“Extra colours” /);
    await button(page, "Dismiss").click();
  });

  await t.step("keeps a take, stars it, and restores the first and then that one", async () => {
    const edited = String(pixelsOf(bench.animation.frames));
    const shows = (pixels) => () => String(pixelsOf(bench.animation.frames)) === pixels;
    await page.getByText("Save take").click();
    await tab(page, "Takes");
    await button(page, "Star take 2").click();
    await until("the star", async () => (await reel.history(dir.path))[1].starred);
    await button(page, "Restore take 1").click();
    await until("take 1", shows(String(pixelsOf(run.frames))));
    await button(page, "Restore take 2").click();
    await until("take 2", shows(edited));
  });

  await t.step("exports", async () => {
    await tab(page, "Export");
    await button(page, "Export to godot").click();
    await page.getByText("Exported").waitFor();
    assert.ok(existsSync(dir.join("godot")));
  });

  await t.step("has it all after a reload, and in the folder", async () => {
    await page.reload();
    await page.getByText("Saved", { exact: true }).waitFor();
    assert.equal(await cels.count(), run.frames.length - 1);
    assert.equal(await page.getByLabel("FPS").inputValue(), "5");
    assert.deepEqual(pixelsOf(await readFrames(dir.path)), pixelsOf(bench.animation.frames));
  });

  await t.step("sets a frame's duration and event, and drags the span", async () => {
    await button(page, "Frame 1").click();
    await page.getByTitle("Duration of the frame").fill("350");
    await page.getByPlaceholder("event").fill("step");
    await page.keyboard.press("Enter");
    await cels.nth(1).getByText("step").waitFor();
    assert.equal(bench.animation.durations[1], 350);
    const { picked } = bench.animation.provenance;
    await tab(page, "Clip");
    const { x, width } = await button(page, `Clip frame ${picked[0]}`).boundingBox();
    await page.getByLabel("The span's first frame").hover();
    await page.mouse.down();
    await page.mouse.move(x + 2 * width, 0);
    await page.mouse.up();
    await until("the span", () => bench.animation.provenance.picked[0] === picked[0] + 2);
  });

  await t.step("sets the pivot", async () => {
    await page.getByRole("button", { name: /^Set the pivot/ }).click();
    const pane = page.locator(".viewer-pane");
    const zoom = (await pane.boundingBox()).width / run.frames[0].width;
    await pane.click({ position: { x: 10.5 * zoom, y: 20.5 * zoom } });
    await page.locator(".wb-tool-bar").getByText("pivot 10,21").waitFor();
  });

  await t.step("fits a narrow cell", async () => {
    await page.setViewportSize({ width: 380, height: 820 });
    const spill = (element) => element.scrollWidth - element.clientWidth;
    for (const part of ["html", ".wb-body"]) {
      assert.equal(await page.locator(part).evaluate(spill), 0);
    }
  });
  assert.deepEqual(errors, []);
});

Deno.test("in Chromium, picks, ink, labels and facing", async (t) => {
  await using dir = await scratch();
  const recipe = { sprite: spritePath("knight"), action: "walks", view: "side view facing left" };
  const bench = await reel.workbench(await reel.animate(recipe), dir.path);
  await using _ = { [Symbol.asyncDispose]: bench.close };
  await using browser = await startChromium();
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(20_000);
  await page.goto(bench.url);
  const { frames, provenance: { picked } } = bench.animation;
  const clipFrame = (frame, pressed) =>
    page.getByRole("button", { name: `Clip frame ${frame}`, exact: true, pressed });

  await t.step("shows the whole name of an event", async () => {
    const label = page.locator(".wb-event").first(),
      cel = page.locator(".wb-cel", { has: page.locator(".wb-event") }).first();
    assert.equal(await label.innerText(), "footstep?");
    assert.equal(await label.evaluate((one) => one.scrollWidth - one.clientWidth), 0);
    assert.ok((await label.boundingBox()).width < (await cel.boundingBox()).width);
  });

  await t.step("clicks a dropped frame back in", async () => {
    await button(page, "Frame 2").click();
    await page.keyboard.press("Delete");
    await tab(page, "Clip");
    await clipFrame(picked[2], false).click();
    await clipFrame(picked[2], true).waitFor();
    assert.deepEqual(pixelsOf(bench.animation.frames), pixelsOf(frames));
  });

  await t.step("slides the span, with all its frames", async () => {
    const { width } = await clipFrame(0).boundingBox(),
      span = await page.locator(".wb-span").boundingBox();
    await page.mouse.move(span.x + width, span.y + 10);
    await page.mouse.down();
    await page.mouse.move(span.x + 4 * width, span.y + 10);
    await page.mouse.up();
    await until("the slide", () => bench.animation.recipe.pick);
    assert.deepEqual(bench.animation.provenance.picked, picked.map((frame) => frame + 3));
    await tab(page, "Frames");
  });

  await t.step("draws in the new palette, though a stroke keeps an old colour", async () => {
    await draw(page, page.mouse, frames[0].width);
    await page.getByRole("tab", { name: /Edits\s*1/ }).waitFor();
    await page.locator("#option-palette").fill("#010101,#fefefe");
    await page.keyboard.press("Enter");
    await page.locator(".wb-tool-bar").getByText(/#010101|#fefefe/).waitFor();
  });

  await t.step("tries art that faces left, which is flipped only to go right", async () => {
    await button(page, "Try it").click();
    const status = page.locator(".play-status");
    await status.getByText("frame").waitFor();
    assert.doesNotMatch(await status.innerText(), /flipped/);
    await page.keyboard.down("ArrowRight");
    await status.getByText("flipped").waitFor();
  });
});

Deno.test("in Chromium, what is drawn once", async (t) => {
  await using dir = await scratch();
  const run = await reel.edit(
    await reel.animate({ sprite: spritePath("knight-unarmed"), action: "runs", motion: "puppet" }),
    { hold: [{ picture: heldPath("sword") }, { picture: heldPath("axe") }] },
  );
  const bench = await reel.workbench(run, dir.path);
  await using _ = { [Symbol.asyncDispose]: bench.close };
  await using browser = await startChromium();
  const page = await browser.newPage({ viewport: { width: 1100, height: 720 } }), errors = [];
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(bench.url);
  await button(page, "Frame 0").click();
  const pane = page.locator(".viewer-pane"), { width } = run.frames[0];
  const allFrames = page.getByLabel("All frames");
  const edits = () => bench.animation.recipe.edits;
  const edited = async (work) => {
    const { length } = edits();
    await work();
    await until("the edit", () => edits().length > length);
    await page.getByRole("tab", { name: new RegExp(`Edits\\s*${length + 1}`) }).waitFor();
  };
  const click = async ({ x, y }) => {
    const zoom = (await pane.boundingBox()).width / width;
    await pane.click({ position: { x: (x + 0.5) * zoom, y: (y + 0.5) * zoom } });
  };
  /** Whether the stage has every pixel of a layer's first frame. */
  const shows = (name) =>
    pane.locator("canvas").evaluate((canvas, [width, data]) => {
      const zoom = canvas.width / width, context = canvas.getContext("2d");
      return data.every((alpha, at) => {
        if (at % 4 < 3 || alpha < 255) return true;
        const [x, y] = [(at >> 2) % width, (at >> 2) / width | 0].map((n) => (n + 0.5) * zoom);
        return String(context.getImageData(x, y, 1, 1).data) === String(data.slice(at - 3, at + 1));
      });
    }, [width, [...run.layers.find((layer) => layer.name === name).frames[0].data]]);
  const { head, hand } = run.points[0];

  await t.step("shows one weapon at a time, or none", async () => {
    await until("the sword", () => shows("sword"));
    assert.ok(!await shows("axe"));
    await button(page, "axe").click();
    await until("the axe", () => shows("axe"));
    assert.equal(await button(page, "sword").getAttribute("aria-pressed"), "false");
    await button(page, "axe").click();
    await until("empty hands", async () => !await shows("axe") && !await shows("sword"));
    await button(page, "sword").click();
  });

  await t.step("draws and erases on all frames", async () => {
    for (const [tool, y] of [["Pencil", head.y + 6], ["Eraser", head.y + 8]]) {
      const before = pixelsOf(bench.animation.frames).map(String);
      await button(page, tool).click();
      await allFrames.check();
      await page.locator(".viewer-swatches button").last().click();
      await edited(() => click({ x: head.x, y }));
      assert.equal(edits().at(-1).everywhere, true);
      pixelsOf(bench.animation.frames).forEach((now, i) => assert.notEqual(String(now), before[i]));
    }
  });

  await t.step("tracks a new point from one click", async () => {
    await button(page, "Point").click();
    await page.getByLabel("Name of the point").fill("brow");
    await edited(() => click({ x: head.x, y: head.y + 5 }));
    const brows = bench.animation.points.map(({ brow }) => brow);
    assert.deepEqual(brows[0], { x: head.x, y: head.y + 5, angle: 0 });
    assert.ok(new Set(brows.map(({ x, y }) => `${x},${y}`)).size > 1);
  });

  await t.step("moves and turns a point on one frame", async () => {
    // The canvas grows to hold a weapon, so places count from the pivot.
    const hands = ({ points, pivots } = bench.animation) =>
      points.map(({ hand: { x, y, angle } }, i) => [x - pivots[i].x, y - pivots[i].y, angle]);
    const [[x, y], ...others] = hands();
    await page.getByLabel("Known points").selectOption("hand");
    await allFrames.uncheck();
    await edited(() => click({ x: hand.x - 1, y: hand.y }));
    await page.getByTitle("Angle of the point").fill("20");
    await edited(() => page.keyboard.press("Enter"));
    assert.deepEqual(hands(), [[x - 1, y, 20], ...others]);
  });

  await t.step("fits a narrow cell", async () => {
    await page.setViewportSize({ width: 380, height: 820 });
    for (const part of ["html", ".wb-body"]) {
      assert.equal(
        await page.locator(part).evaluate((one) => one.scrollWidth - one.clientWidth),
        0,
      );
    }
  });

  assert.deepEqual(errors, []);
});

Deno.test("in Chromium, a skin's guesses can be marked", async () => {
  await using dir = await scratch();
  const sprite = spritePath("knight-unarmed");
  await reel.save(await reel.animate({ sprite, action: "runs" }), dir.join("drawn"));
  const drawn = await reel.importAnimation(dir.join("drawn", "frames"));
  const run = await reel.edit(drawn, { skin: spritePath("knight-horned") });
  const bench = await reel.workbench(run, dir.join("run"));
  await using _ = { [Symbol.asyncDispose]: bench.close };
  await using browser = await startChromium();
  const page = await browser.newPage();
  await page.goto(bench.url);
  await page.getByRole("button", { name: /skin had to guess.*\d+ pixels/ }).click();
  const unsure = run.unsure.filter(({ data }) => data.some(Boolean)).length;
  const marked = page.locator(".wb-cel[data-marked=true]");
  await until("the marks", async () => await marked.count() === unsure);
});

Deno.test("in Chromium, a sweep is a gallery that opens each cell", async () => {
  await using dir = await scratch();
  const sweep = await reel.sweep({ sprite: spritePath("knight"), action: "runs" }, {
    frames: [3, 4],
  });
  const bench = await reel.workbench(sweep, dir.path);
  await using _ = { [Symbol.asyncDispose]: bench.close };
  await using browser = await startChromium();
  const page = await browser.newPage();
  await page.goto(bench.url);
  for (const frames of [3, 4]) {
    await page.getByRole("link", { name: `frames ${frames}` }).click();
    await page.getByRole("heading", { name: `frames ${frames}` }).waitFor();
    assert.equal(await page.locator(".wb-cel").count(), frames);
    assert.equal(bench.animation.frames.length, frames);
    await page.getByRole("link", { name: "Gallery" }).click();
  }
});

Deno.test("in Chromium, a new seed shows its cost, can be cancelled, and then is made", async () => {
  await using dir = await scratch();
  await using double = await startDouble();
  const server = reel.connect(double.url);
  const recipe = { sprite: spritePath("knight"), action: "runs", redraw: "none", ...SMALL };
  const bench = await reel.workbench(await reel.animate(recipe, { server }), dir.join("run"));
  await using _ = { [Symbol.asyncDispose]: bench.close };
  await using browser = await startChromium();
  const page = await browser.newPage();
  await page.goto(bench.url);
  await page.getByLabel("Seed", { exact: true }).fill("9");
  await page.keyboard.press("Enter");
  await page.getByText(/Changed: seed.*1 Wan/).waitFor();
  assert.equal(double.jobs.length, 1);

  const release = double.queue.hold();
  await button(page, "Generate").click();
  await until("the job", () => double.jobs.length === 2);
  await button(page, "Cancel").click();
  await button(page, "Generate").waitFor();
  release();
  assert.notEqual(bench.animation.recipe.seed, 9);
  await button(page, "Generate").click();
  await until("the new seed", () => bench.animation.recipe.seed === 9);
});

Deno.test("in JupyterLab, the workbench", async (t) => {
  await using lab = await startLab();
  await lab.write("bench.ipynb", [
    `import * as reel from "../mod.ts";
     const result = await reel.animate({ sprite: "../recipes/sprites/knight.png", action: "runs" });
     const bench = await reel.workbench(result);
     console.log("side", result.frames[0].width);
     bench;`,
    `const [{ data, width }] = bench.animation.frames;
     console.log("row", [0, 1, 2, 3, 4].map((x) => data[(width + x) * 4 + 3]).join());`,
    "await bench.close();\nbench;",
  ]);
  const { page, command } = await lab.open("bench.ipynb");
  const cell = (index) => page.locator(".jp-CodeCell").nth(index);
  const output = (index) => cell(index).locator(".jp-OutputArea");
  const runCell = async (index) => {
    await cell(index).locator(".jp-InputPrompt").click();
    await command("notebook:run-cell");
  };

  await t.step("shows in the cell, and the next cell sees a stroke", async () => {
    await runCell(0);
    const frame = output(0).frameLocator("iframe");
    await button(frame, "Frame 0").waitFor();
    await output(0).getByText("not connected").waitFor({ state: "hidden" });
    await draw(frame, page.mouse, Number((await output(0).innerText()).match(/side (\d+)/)[1]));
    await frame.getByRole("tab", { name: /Edits\s*1/ }).waitFor();
    await runCell(1);
    assert.match(await output(1).getByText("row").innerText(), /row 0,255,255,255,0/);
  });

  await t.step("out of reach, falls back to the viewer and names the port", async () => {
    const { port } = new URL(await output(0).locator("iframe").getAttribute("src"));
    await runCell(2);
    await output(2).getByText(`ssh -L ${port}:127.0.0.1:${port}`).waitFor();
    await output(2).locator(".viewer-pane").waitFor();
  });
});
