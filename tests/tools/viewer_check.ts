// The viewer in Chromium: in a page, in a report on a phone, and in a saved notebook in JupyterLab.
// With SCREENSHOTS set to a folder, it leaves pictures there.
import assert from "node:assert/strict";
import { sweepReport } from "../../lib/apps/sweep/report.ts";
import { renderPage } from "../../lib/base/showable.ts";
import { toHtml } from "../../lib/display/html.ts";
import { row, text } from "../../lib/display/view.ts";
import * as reel from "../../mod.ts";
import { spritePath } from "../support/cli.ts";
import { startLab, until } from "./jupyter_lab.ts";

const sprite = spritePath("knight");
const specks = { "1,1": "#ff00ff", "0,3": "#000000", "0,33": "#000000", "0,35": "#000000" };
const animation = await reel.animate({
  sprite,
  action: "walks",
  frames: 4,
  margin: 2,
  edits: [{ pixels: { 1: specks, 2: specks, 3: specks } }],
});

const frameOf = (page) => page.locator("[data-readout=frame]").textContent();
const shows = (page, frame) => until(frame, async () => await frameOf(page) === frame);
async function shoot(page, name) {
  const folder = Deno.env.get("SCREENSHOTS");
  if (folder) await page.screenshot({ path: `${folder}/${name}.png` });
}

/** WCAG's contrast of an element's text with a colour, or with a CSS variable that holds one. */
function contrast(locator, paper) {
  return locator.evaluate((element, paper) => {
    const style = getComputedStyle(element), context = new OffscreenCanvas(1, 1).getContext("2d");
    const both = [style.color, style.getPropertyValue(paper) || paper].map((color) => {
      context.fillStyle = color;
      context.fillRect(0, 0, 1, 1);
      const [r, g, b] = [...context.getImageData(0, 0, 1, 1).data].map((level) => level / 255)
        .map((level) => level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4);
      return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    });
    return Math.max(...both) / Math.min(...both);
  }, paper);
}

Deno.test("the viewer", async (t) => {
  await using lab = await startLab();
  async function open(html, options) {
    const page = await lab.browser.newPage(options);
    await page.setContent(html);
    return page;
  }
  const html = await renderPage(animation, "Knight");

  await t.step("steps, reads a pixel, and leads from a reason to its pixels", async () => {
    const page = await open(html, { viewport: { width: 960, height: 680 }, colorScheme: "dark" });
    await page.getByRole("button", { name: "Frame 0" }).click();
    await page.keyboard.press("ArrowLeft");
    await shows(page, "frame 3");
    const pane = page.locator("[data-layer=result]");
    const side = (await pane.boundingBox()).width / animation.frames[0].width;
    assert.ok(Number.isInteger(side));
    await pane.hover({ position: { x: 1.5 * side, y: 1.5 * side } });
    assert.equal(await page.locator("[data-readout=pixel]").textContent(), "1,1 #ff00ff");
    await page.getByRole("button", { name: "#ff00ff" }).click();
    await page.getByText("1 pixel in each of frames 1, 2, 3", { exact: false }).first().waitFor();
    await page.getByRole("button", { name: /loose specks.*4 pixels in each of frames 1, 2, 3/ })
      .click();
    await shows(page, "frame 1");
    await shoot(page, "reason");
    await page.keyboard.press("Escape");
    await page.keyboard.press("v");
    await page.locator("[data-layer=mask]").waitFor();
    assert.deepEqual(await page.locator("figcaption").allTextContents(), [
      "video",
      "mask",
      "result",
    ]);
    await shoot(page, "layers");
  });

  await t.step("gives way to pictures where scripts do not run", async () => {
    const page = await open(html, { javaScriptEnabled: false });
    assert.ok(await page.getByAltText("The animation, playing").isVisible());
  });

  await t.step("opens from the cards of a report, which fits a phone", async () => {
    const result = await reel.sweep({ sprite, frames: 4 }, { action: ["hops", "walks"] });
    const report = await renderPage(sweepReport(result, true), "Sweep");
    const page = await open(report, { viewport: { width: 360, height: 720 } });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    assert.equal(await page.getByRole("link", { name: "Files" }).getAttribute("href"), "best/");
    await shoot(page, "report");
    await page.getByRole("button", { name: "Open #1 in the viewer" }).click();
    await page.keyboard.press("PageDown");
    await page.getByRole("dialog", { name: "#2" }).waitFor();
    await shoot(page, "phone");

    await page.setViewportSize({ width: 360, height: 480 });
    await page.getByRole("dialog").evaluate((one) => one.scrollTop = one.scrollHeight);
    const { x, y, width, height } = await page.getByRole("button", { name: "Close" }).boundingBox();
    assert.ok(x >= 0 && y >= 0 && x + width <= 360 && y + height <= 480);
  });

  await t.step("has verdicts that can be read on light and on dark", async () => {
    const verdicts = ["good", "check", "bad"];
    const words = await toHtml(row(verdicts.map((one) => text(one, one))));
    // The text and the backdrop of JupyterLab and of VS Code.
    for (
      const [ink, paper] of [["#212121", "#fff"], ["#3b3b3b", "#f8f8f8"], ["#fff", "#111"], [
        "#ccc",
        "#1f1f1f",
      ]]
    ) {
      const page = await open(`<body style="color:${ink}">${words}`);
      for (const one of verdicts) {
        assert.ok(await contrast(page.getByText(one), paper) >= 4.5, `${one} on ${paper}`);
      }
    }
    for (const colorScheme of ["light", "dark"]) {
      const badge = (await open(html, { colorScheme })).locator(".verdict");
      for (const one of verdicts) {
        await badge.evaluate((badge, one) => badge.className = `verdict ${one}`, one);
        for (const paper of ["--panel", "--raised", "--sunken"]) {
          assert.ok(await contrast(badge, paper) >= 4.5, `${one} on ${colorScheme} ${paper}`);
        }
      }
    }
  });

  await t.step("works in a saved notebook that has not run", async () => {
    const data = await animation[Symbol.for("Jupyter.display")]();
    const output = { output_type: "display_data", metadata: {}, data };
    const cell = { cell_type: "code", execution_count: 1, metadata: {}, source: "animation" };
    await Deno.writeTextFile(
      `${lab.root}/notebooks/saved.ipynb`,
      JSON.stringify({
        nbformat: 4,
        nbformat_minor: 5,
        metadata: { kernelspec: { name: "deno", display_name: "Deno" } },
        cells: [{ ...cell, id: "a", outputs: [output] }],
      }),
    );
    const { page, command } = await lab.open("saved.ipynb", 900);
    await page.getByAltText("The animation, playing").waitFor();
    await shoot(page, "untrusted");
    await command("notebook:trust");
    await page.getByRole("button", { name: /^(Confirm )?Trust/ }).click();
    await page.getByRole("button", { name: "Frame 0" }).click();
    // In JupyterLab, these keys would otherwise change the cell.
    for (const key of ["ArrowRight", "o", "l", "g"]) await page.keyboard.press(key);
    await shows(page, "frame 1");
    await page.locator("[data-layer=video]").waitFor();
    assert.ok(await page.getByAltText("The animation, playing").isHidden());
    await shoot(page, "notebook");
  });
});
