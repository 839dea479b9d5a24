import assert from "node:assert/strict";
import { createBitmap } from "../../../lib/image/bitmap.ts";
import { enlarge } from "../../../lib/image/resize.ts";
import { parseRecipe } from "../../../lib/recipe/recipe.ts";
import { redrawFrames } from "../../../lib/steps/redraw/redraw_frames.ts";
import { memoryServer } from "../../support/workflows.ts";

const recipe = parseRecipe({});
const enlarged = (job) => Object.values(job.images).map((image) => enlarge(image, 32));
const sizes = (server) => server.jobs.map((job) => Object.keys(job.images).length);
const upTo = (count) => [...Array(count).keys()];

/** A selection whose frames are told apart by their red. */
function selectionOf(reds) {
  return {
    kind: "selection",
    grid: { width: 1, height: 1 },
    key: { name: "green", color: [0, 200, 0] },
    plates: () => reds.map((red) => createBitmap(1, 1, [red, 0, 0])),
  };
}

Deno.test("thirteen frames are drawn as 6, 6 and 1, in order", async () => {
  const server = memoryServer(enlarged);
  const redrawn = await redrawFrames(selectionOf(upTo(13)), recipe, { server });
  assert.deepEqual(sizes(server), [6, 6, 1]);
  assert.deepEqual(redrawn.frames.map((frame) => frame.data[0]), upTo(13));
  assert.equal(redrawn.cell, 32);
});

Deno.test("only frames not yet drawn at these settings go to the server, each once", async () => {
  const server = memoryServer(enlarged);
  await redrawFrames(selectionOf([1, 2, 1, 3]), recipe, { server });
  await redrawFrames(selectionOf([3, 1]), { ...recipe, fps: 5, palette: "video" }, { server });
  const redrawn = await redrawFrames(selectionOf([4, 2, 4]), recipe, { server });
  await redrawFrames(selectionOf([1, 2]), { ...recipe, denoise: 0.3 }, { server });
  assert.deepEqual(sizes(server), [3, 1, 2]);
  assert.deepEqual(redrawn.frames.map((frame) => frame.data[0]), [4, 2, 4]);
});

Deno.test("all jobs are queued at once, and one failure cancels the others", async () => {
  const server = memoryServer((job, { signal }) => {
    if (server.jobs.length === 2) throw new Error("out of memory");
    return new Promise((_, reject) =>
      signal.addEventListener("abort", () => reject(new Error(job.label)))
    );
  });
  await assert.rejects(redrawFrames(selectionOf(upTo(8)), recipe, { server }), /out of memory/);
});

Deno.test("a workflow that loses frames or changes their size is an error", async () => {
  const run = (draw) => redrawFrames(selectionOf(upTo(4)), recipe, { server: memoryServer(draw) });
  await assert.rejects(run((job) => enlarged(job).slice(0, 1)), /1 pictures for 4 frames/);
  await assert.rejects(run((job) => Object.values(job.images)), /1×1 picture instead of 32×32/);
});

Deno.test("a redraw without a server is refused with the fix", async () => {
  await assert.rejects(redrawFrames(selectionOf([1]), recipe, {}), {
    name: "InputError",
    message: /--redraw none/,
  });
});

Deno.test("a cache that cannot be written costs a note and no frame", async () => {
  const server = memoryServer(enlarged), reports = [];
  server.cache.put = () => Promise.reject(new Error("disk full"));
  const onProgress = (report) => reports.push(report);
  const redrawn = await redrawFrames(selectionOf([1, 2]), recipe, { server, onProgress });
  assert.equal(redrawn.frames.length, 2);
  assert.deepEqual(reports, [{ step: "Krea redraw", message: "disk full", note: true }]);
});
