import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { QUIET_MS } from "../../lib/base/cell.ts";
import { readSprite } from "../../mod.ts";
import { startDouble } from "../double/server.ts";
import { startLab, until } from "./jupyter_lab.ts";

const ANIMATION = 'img[alt="The animation, playing"]';

/** Fails unless every picture has loaded, the animation changes on screen and a still does not. */
async function assertPlays(page) {
  const looks = async (selector) => (await page.locator(selector).first().screenshot()).toBase64();
  const still = await looks('img[alt="Onion skin"]'), seen = new Set();
  await until("three different frames", async () => seen.add(await looks(ANIMATION)).size >= 3);
  assert.equal(await looks('img[alt="Onion skin"]'), still);
  const widths = await page.locator(".jp-OutputArea img")
    .evaluateAll((images) => images.map((image) => image.naturalWidth));
  assert.ok(widths.length > 5 && widths.every(Boolean), `a picture did not load: ${widths}`);
}

Deno.test("in JupyterLab, the walk-through", async (t) => {
  await using double = await startDouble();
  await using lab = await startLab({ COMFY_URL: double.url });
  const { page, command } = await lab.open("01-walkthrough.ipynb");
  const output = page.locator(".jp-CodeCell .jp-OutputArea").first();
  const runFirstCell = async () => {
    await page.locator(".jp-CodeCell .jp-InputPrompt").first().click();
    await command("notebook:run-cell");
  };

  await t.step("plays its stored pictures before it is run or trusted", () => assertPlays(page));

  await t.step("shows progress, and the stop button cancels the job on the server", async () => {
    const release = double.queue.hold();
    await runFirstCell();
    await until("the job", () => double.jobs.length);
    await output.getByText("Wan video").waitFor();
    await command("notebook:interrupt-kernel");
    await output.getByText("Interrupted").first().waitFor();
    release();
    await double.queue.idle;
    const [{ status }] = double.queue.history.values();
    assert.equal(status.messages.at(-1)[0], "execution_interrupted");
  });

  await t.step("runs again in the same kernel, and plays the result", async () => {
    await page.waitForTimeout(2 * QUIET_MS);
    await runFirstCell();
    await output.getByText("redrawn by Krea").waitFor();
    // The result shows a moment before the kernel reports the cell as finished.
    const prompt = page.locator(".jp-CodeCell .jp-InputPrompt").first();
    await until("the cell to end", async () => !(await prompt.innerText()).includes("*"));
    assert.match(await prompt.innerText(), /\[2\]/);
    const seen = new Set(), frame = output.locator("[data-readout=frame]");
    await until("the viewer to play", async () => seen.add(await frame.textContent()).size >= 3);
  });
});

/** Replaces words in the notebook's first code cell, as its reader would. */
function edit(page, from, to) {
  return page.evaluate(([from, to]) => {
    const cell = globalThis.jupyterapp.shell.currentWidget.content.model.cells.get(1).sharedModel;
    cell.setSource(cell.getSource().replace(from, to));
  }, [from, to]);
}

/** Runs all cells, and returns the text of each code cell's output once all have ended. */
async function runAll({ page, command }, meanwhile = async () => {}) {
  const cells = () =>
    page.evaluate(() =>
      globalThis.jupyterapp.shell.currentWidget.content.model.toJSON().cells
        .filter(({ cell_type }) => cell_type === "code")
        .map(({ outputs }) =>
          outputs.filter((out) => out.output_type !== "display_data")
            .map((out) => `${out.text ?? out.evalue ?? out.data["text/plain"]}\n`).join("")
        )
    );
  await command("notebook:clear-all-cell-outputs");
  await until("the outputs to clear", async () => !(await cells()).join(""));
  await command("notebook:run-all-cells");
  await meanwhile();
  await until("the last cell", async () => (await cells()).at(-1));
  await page.waitForTimeout(1000);
  return await cells();
}

Deno.test("in JupyterLab, the stop button cancels a job without views.live", async () => {
  await using double = await startDouble();
  await using lab = await startLab({ COMFY_URL: double.url });
  await lab.write("plain.ipynb", [
    `import * as reel from "../mod.ts";
     const recipe = { sprite: "../recipes/sprites/fox.png", action: "runs" };
     await reel.animate(recipe, { server: reel.serverFromEnv() });`,
  ]);
  const book = await lab.open("plain.ipynb"), release = double.queue.hold();
  const [shown] = await runAll(book, async () => {
    await until("the job", () => double.jobs.length);
    await book.command("notebook:interrupt-kernel");
  });
  assert.match(shown, /Interrupted/);
  release();
  await double.queue.idle;
  const [{ status }] = double.queue.history.values();
  assert.equal(status.messages.at(-1)[0], "execution_interrupted");
});

Deno.test("in JupyterLab, Run All after an edit saves the reader's sprite or nothing", async () => {
  await using lab = await startLab();
  const book = await lab.open("01-walkthrough.ipynb"), out = `${lab.root}/out`;
  assert.match((await runAll(book))[0], /Saved \d+ frames of knight\.png/);
  await Deno.remove(`${out}/walkthrough`, { recursive: true });

  await edit(book.page, "knight.png", "absent.png");
  const failed = await runAll(book);
  assert.match(failed[0], /absent\.png/);
  assert.doesNotMatch(failed.join(), /Saved/);
  assert.ok(!existsSync(`${out}/walkthrough`));

  await edit(book.page, "absent.png", "fox.png");
  assert.match((await runAll(book))[0], /Saved \d+ frames of fox\.png/);
  const width = async (path) => new DataView((await Deno.readFile(path)).buffer).getUint32(16);
  const { sprite } = JSON.parse(await Deno.readTextFile(`${out}/walkthrough/recipe.json`));
  assert.equal(
    await width(`${out}/walkthrough/${sprite}`),
    (await readSprite("recipes/sprites/fox.png")).image.width,
  );
});

Deno.test("in JupyterLab, the stop button ends the queued studies too", async () => {
  await using double = await startDouble();
  await using lab = await startLab({ COMFY_URL: double.url });
  const book = await lab.open("04-six-fixes.ipynb"), release = double.queue.hold();
  let sent;
  const shown = await runAll(book, async () => {
    await until("the job", () => double.jobs.length);
    await book.command("notebook:interrupt-kernel");
    await book.page.getByText("Interrupted").first().waitFor({ state: "attached" });
    sent = double.jobs.length;
    release();
  });
  assert.deepEqual(shown.filter((text) => !text.includes("Interrupted")), []);
  assert.equal(double.jobs.length, sent);
});

Deno.test("in JupyterLab, a sentence that fails leaves the others to compare", async () => {
  await using lab = await startLab();
  const book = await lab.open("02-prompts-and-seeds.ipynb");
  await edit(book.page, "stands and breathes", "files a tax return");
  assert.match((await runAll(book)).at(-1), /Saved the recipe of fox\.png/);
});

Deno.test("in JupyterLab, 03 takes a sentence that only the server knows", async () => {
  await using double = await startDouble();
  await using lab = await startLab({ COMFY_URL: double.url });
  const book = await lab.open("03-denoise-and-palette.ipynb");
  await edit(book.page, "explodes in a ball of fire", "files a tax return");
  await edit(book.page, "0.2, 0.3, 0.4, 0.5, 0.6", "0.3");
  const shown = await runAll(book);
  assert.match(shown.at(-2), /Percent of pixels exactly right/);
  assert.match(shown.at(-1), /Saved \d+ frames of slime\.png, “files a tax return”/);
});
