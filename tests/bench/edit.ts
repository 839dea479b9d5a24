// Times a correction to a 12-frame run in a running process, beside decoding its frames. Then times
// whole commands on a long history and a large batch, beside one that does nothing.
import { median, range } from "../../lib/base/numbers.ts";
import { batch, edit, openRun, save } from "../../mod.ts";
import { readFrames, scratch, spawnCli, spritePath } from "../support/cli.ts";
import { knight } from "../support/runs.ts";

const LIMIT_MS = 50, COMMAND_LIMIT_MS = 2000, MANY = 200;

async function time(label, work, rounds = 25) {
  const times = [];
  for (let i = 0; i < rounds; i++) {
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

for (let i = 1; i < MANY; i++) {
  const pixels = { [i % 12]: { [`${i % 32},${2 + (i >> 5)}`]: "#00ff00" } };
  await save(await edit(await openRun(dir.path), { pixels }), dir.path);
}
const sprites = ["knight", "fox", "slime", "witch"].map(spritePath);
const manifest = {
  defaults: { export: ["godot"] },
  characters: Object.fromEntries(range(0, MANY / 5).map((i) => [`c${i}`, sprites[i % 4]])),
  actions: ["idle", "walk", "run", "jump", "slash"],
};
await Deno.writeTextFile(dir.join("game.json"), JSON.stringify(manifest));
await batch(manifest, dir.join("game"));

async function command(...args) {
  const { code, stderr } = await spawnCli(dir, args).output();
  if (code) throw new Error(new TextDecoder().decode(stderr));
}
await time("Baseline: --help", () => command("--help"), 5);
const commands = [
  await time(
    `history --restore among ${MANY} takes`,
    (i) => command("history", ".", "--restore", `${i % 2 ? 100 : MANY}`),
    5,
  ),
  await time(
    `batch, with all ${MANY} items finished`,
    () => command("batch", "game.json", "-o", "game"),
    5,
  ),
];
if (ms > LIMIT_MS || Math.max(...commands) > COMMAND_LIMIT_MS) Deno.exitCode = 1;
