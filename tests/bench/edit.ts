// Times a correction to a 12-frame run in a running process, beside decoding its frames.
import { median } from "../../lib/base/numbers.ts";
import { edit, openRun, save } from "../../mod.ts";
import { readFrames, scratch } from "../support/cli.ts";
import { knight } from "../support/runs.ts";

const LIMIT_MS = 50;

async function time(label, work) {
  const times = [];
  for (let i = 0; i < 25; i++) {
    const start = performance.now();
    await work(i);
    times.push(performance.now() - start);
  }
  console.log(`${label.padEnd(48)}${median(times).toFixed(1).padStart(7)} ms`);
  return median(times);
}

await using dir = await scratch();
await save(await knight({ pick: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11] }), dir.path);
const run = await openRun(dir.path);
const stroke = (i) => ({ pixels: { 3: { [`${i},1`]: "#ff0000" } } });
await time("Baseline: decode the frames with imagescript", () => readFrames(dir.path));
await time("openRun", () => openRun(dir.path));
const ms = await time("edit, with the new verdict", (i) => edit(run, stroke(i)));
await time(
  "edit and save, keeping a take",
  async (i) => save(await edit(run, stroke(i)), dir.path),
);
if (ms > LIMIT_MS) Deno.exitCode = 1;
