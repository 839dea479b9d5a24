import assert from "node:assert/strict";
import * as reel from "../../mod.ts";
import { encodePng } from "../../lib/image/codec.ts";
import { boundsOf } from "../../lib/image/geometry.ts";
import { scratch } from "../support/cli.ts";
import { knight } from "../support/runs.ts";
import { box, sheetOf, together } from "../support/sheets.ts";
import { startChromium, until } from "./jupyter_lab.ts";

Deno.test("in Chromium, a sheet's cut is dragged, taken out, added and reset", async () => {
  await using dir = await scratch();
  const sheet = sheetOf(together((await knight()).frames), (i) => [i % 4 * 220, (i >> 2) * 180]);
  // A spark just behind the second figure, which the first one threw.
  box(sheet, [250, 210, 50], 208, 60, 12, 12);
  await Deno.writeFile(dir.join("sheet.png"), await encodePng(sheet));
  const run = await reel.animate({ sheet: dir.join("sheet.png") });
  const bench = await reel.workbench(run, dir.join("run"));
  await using _ = { [Symbol.asyncDispose]: bench.close };
  await using browser = await startChromium();
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } }), errors = [];
  page.on("pageerror", (error) => errors.push(error));
  const open = () => page.getByRole("tab", { name: "Sheet" }).click();
  const cut = (n, row) => page.getByRole("slider", { name: `Cut ${n} of row ${row}` });
  const frames = (count) => until(`${count} frames`, () => bench.animation.frames.length === count);
  const widths = ({ frames }) => frames.map((frame) => boundsOf(frame).width);
  await page.goto(bench.url);
  await open();

  await cut(0, 0).hover();
  const picture = await page.getByAltText("The sheet").boundingBox();
  const at = (x, y) =>
    [x, y].map((n, k) => [picture.x, picture.y][k] + n * picture.width / sheet.width);
  await page.mouse.down();
  await page.mouse.move(...at(228, 80), { steps: 3 });
  await page.mouse.up();
  await until("the moved cut", () => bench.animation.recipe.cuts);
  const [before, after] = [run, bench.animation].map(widths);
  assert.ok(after[0] > before[0] + 10 && after[1] < before[1], `${before} to ${after}`);
  assert.deepEqual(after.slice(2), before.slice(2));

  await page.reload();
  await open();
  await cut(2, 1).press("Delete");
  await frames(7);
  assert.match(bench.animation.recipe.cuts, /^22\d,\d+,\d+;\d+,\d+$/);
  await cut(2, 1).waitFor({ state: "detached" });
  await page.mouse.dblclick(...at(630, 260));
  await frames(8);
  await page.getByRole("button", { name: "Cut as found" }).click();
  await until("the found cuts", () => !bench.animation.recipe.cuts);
  assert.deepEqual(bench.animation.frames, run.frames);
  assert.deepEqual(errors, []);
});
