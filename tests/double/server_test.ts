import assert from "node:assert/strict";
import { sameBitmap } from "../../lib/image/bitmap.ts";
import { enlarge } from "../../lib/image/resize.ts";
import { client, copyJob, decodeAll, node, sampleJob } from "../comfy/jobs.ts";
import { grid, letters } from "../support/grid.ts";
import { startDouble } from "./server.ts";
import { refine, sway } from "./stand_ins.ts";

const repeat = (amount) => node("RepeatImageBatch", { image: ["load", 0], amount });

Deno.test("the double's VAE turns four images into one, and five fail", async () => {
  await using double = await startDouble();
  const run = (amount) => client(double).run(sampleJob({ more: { pixels: repeat(amount) } }));
  assert.equal((await run(4)).length, 1);
  await assert.rejects(run(5), /KSampler/);
});

Deno.test("the double samples a list of single images with the same noise", async () => {
  await using double = await startDouble();
  const pixels = node("RebatchImages", { images: ["many", 0], batch_size: 1 });
  const job = sampleJob({ more: { many: repeat(5), pixels } });
  const images = await decodeAll(await client(double).run(job));
  assert.equal(images.length, 5);
  assert(images.every((image) => sameBitmap(image, images[0])));
  assert(!sameBitmap(images[0], job.images.load));
});

Deno.test("the double answers a repeated graph with its old file names", async () => {
  await using double = await startDouble();
  await client(double).run(copyJob());
  const body = JSON.stringify({ prompt: double.jobs[0] });
  await (await fetch(`${double.url}/prompt`, { method: "POST", body })).json();
  await double.queue.idle;
  const [first, second] = double.queue.history.values();
  assert.deepEqual(second.outputs, first.outputs);
});

Deno.test("the stand-in for Wan starts on the picture and repeats after eight frames", () => {
  const start = enlarge(grid("gggg grbg gwyg gggg"), 24), frames = sway(start, 17, 3);
  const repeats = frames.flatMap((frame, i) => sameBitmap(frame, start) ? [i] : []);
  assert.deepEqual(repeats, [0, 8, 16]);
});

Deno.test("the stand-in for the refiner shrinks and snaps to the palette", () => {
  const palette = [[228, 59, 68], [255, 255, 255]];
  const [small] = refine([enlarge(grid("ry"), 4)], { width: 2, height: 1, colors: 2 }, palette);
  assert.equal(letters(small), "rw");
});
