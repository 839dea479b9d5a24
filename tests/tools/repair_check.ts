import assert from "node:assert/strict";
import { packedPixels } from "../../lib/image/bitmap.ts";
import { mirror } from "../../lib/image/geometry.ts";
import { enlarge } from "../../lib/image/resize.ts";
import { workbench } from "../../mod.ts";
import { scratch } from "../support/cli.ts";
import { knight, pixelsOf } from "../support/runs.ts";
import { memoryServer } from "../support/workflows.ts";
import { startChromium, until } from "./jupyter_lab.ts";

Deno.test("in Chromium, a painted mask is repaired and another candidate picked", async () => {
  await using dir = await scratch();
  let fails = true;
  const server = memoryServer(({ images, graph }) => {
    if (fails) throw new Error("out of memory");
    const [plate, mask] = Object.values(images), isOdd = graph[10].inputs.seed % 2;
    return [enlarge(isOdd ? mirror(plate) : plate, mask.width / plate.width)];
  });
  const run = await knight(), bench = await workbench(run, dir.path, { server });
  await using _ = { [Symbol.asyncDispose]: bench.close };
  await using browser = await startChromium();
  const page = await browser.newPage({ viewport: { width: 1100, height: 720 } });
  const button = (name) => page.getByRole("button", { name, exact: true });
  await page.goto(bench.url);
  await button("Frame 2").click();
  await page.getByRole("tab", { name: "Repair" }).click();
  const { x, y, width, height } = await page.getByLabel("Mask", { exact: true }).boundingBox();
  await page.mouse.move(x + width / 4, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width * 3 / 4, y + height / 2);
  await page.mouse.up();
  await page.getByText("4 Krea jobs").waitFor();
  assert.equal(server.jobs.length, 0);
  await page.getByText("Saved", { exact: true }).waitFor();
  await page.reload();
  await page.getByRole("tab", { name: "Repair" }).click();
  const marked = page.getByText(/\d+ pixels of frame 2/);
  await marked.waitFor();
  await page.getByRole("tab", { name: "Code" }).click();
  await page.getByRole("tab", { name: "Rig" }).click();
  await button("Undo").click();
  await page.getByText("Paint the part of frame 2").waitFor();
  await button("Redo").click();
  await marked.waitFor();

  await button("Repair").click();
  await page.getByRole("tab", { name: "Rig" }).click();
  await page.getByText("out of memory").waitFor();
  await button("Dismiss").click();
  await page.getByRole("alert").waitFor({ state: "detached" });
  await page.getByRole("tab", { name: "Animation" }).click();
  [fails, server.jobs.length] = [false, 0];

  await button("Repair").click();
  await button("Candidate 3").waitFor();
  const [before, after] = [run, bench.animation].map(({ frames }) => packedPixels(frames[2]));
  const rows = [...after.keys()].filter((i) => after[i] !== before[i])
    .map((i) => Math.floor(i / run.frames[2].width));
  assert.equal(new Set(rows).size, 3);
  await button("Candidate 1").click();
  await until(
    "the choice",
    () => `${pixelsOf(bench.animation.frames)}` === `${pixelsOf(run.frames)}`,
  );
  assert.deepEqual([bench.animation.recipe.edits.length, server.jobs.length], [1, 4]);
});
