import assert from "node:assert/strict";
import { createBitmap } from "../../../lib/image/bitmap.ts";
import { refineFrames, refinerJob } from "../../../lib/steps/raster/refiner.ts";
import { grid, INK, letters } from "../../support/grid.ts";
import { inputsOf, memoryServer } from "../../support/workflows.ts";

const frames = [grid("rrgg"), grid("ggrr")], size = { width: 2, height: 1 };

Deno.test("a list of colours is uploaded as the palette image", () => {
  const { graph, images } = refinerJob(frames, {
    grid: size,
    palette: [INK.r, INK.w, INK.r, INK.g],
  });
  const { palette_image, colors, image } = inputsOf(graph, "Refiner");
  assert.deepEqual([letters(images[palette_image[0]]), colors], ["rwg", 8]);
  assert.equal(graph[image[0]].class_type, "BatchImagesNode");
});

Deno.test("a colour count leaves the palette image out", () => {
  const { graph, images } = refinerJob(frames, { grid: size, palette: 24 });
  const { palette_image, colors } = inputsOf(graph, "Refiner");
  assert.deepEqual([palette_image, colors], [undefined, 24]);
  assert.deepEqual(
    Object.keys(graph).filter((id) => graph[id].class_type === "LoadImage"),
    Object.keys(images),
  );
  assert.throws(() => refinerJob(frames, { grid: size, palette: 300 }), /at most 256/);
});

Deno.test("the backdrop that the node keeps becomes the key, and the result is cached", async () => {
  const server = memoryServer(() => [grid("rg"), createBitmap(2, 1, [60, 163, 70])]);
  const run = () => refineFrames(frames, { grid: size, palette: [INK.r, INK.g] }, { server });
  await run();
  assert.deepEqual([(await run()).map(letters), server.jobs.length], [["rg", "gg"], 1]);
});

Deno.test("refined frames of the wrong size are an error", async () => {
  const server = memoryServer(() => frames);
  await assert.rejects(
    refineFrames(frames, { grid: size, palette: 8 }, { server }),
    /2 frames of 2×1/,
  );
});
