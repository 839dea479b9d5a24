import assert from "node:assert/strict";
import { request } from "node:http";
import { saveSweep } from "../../lib/apps/sweep/report.ts";
import { labelOf } from "../../lib/base/options/label.ts";
import * as reel from "../../mod.ts";
import { startDouble } from "../double/server.ts";
import { listFolder, readFrames, readJsonFile, scratch, spritePath } from "../support/cli.ts";
import { framePath, hasColor, knight, paint, pixelsOf } from "../support/runs.ts";
import { pageOf } from "../support/workbench.ts";

const run = await knight();
const INK = "#010203";
const stroke = (frame) => ({ pixels: { [frame]: { "1,1": INK } } });

async function open(...args) {
  const bench = await reel.workbench(...args);
  return { bench, page: pageOf(bench), [Symbol.asyncDispose]: bench.close };
}

Deno.test("the next cell, the code on the page and the recipe all give what the page shows", async () => {
  await using dir = await scratch();
  await using opened = await open(run, dir.join("it's mine"));
  const { bench, page } = opened;
  await page.edit(stroke(2));
  await page.set({ pick: [4, 2, 0], palette: "#000000, #777777, #ffffff", fps: 5 });
  await page.edit({ order: [2, 1, 0], event: { 0: "</script>" } });
  const { code, command, edits, animation } = await page.saved();
  assert.deepEqual([animation.durations, edits.length], [[200, 200, 200], 2]);
  assert.ok(hasColor([bench.animation.frames[1]], INK));
  const shown = pixelsOf(bench.animation.frames);
  assert.deepEqual(pixelsOf(await readFrames(bench.folder)), shown);
  const repeated = await reel.animate(await reel.readRecipe(`${bench.folder}/recipe.json`));
  assert.deepEqual(pixelsOf(repeated.frames), shown);
  const coded = await new Function("reel", `return (async () => {${code}; return animation})()`)(
    reel,
  );
  assert.deepEqual(pixelsOf(coded.frames), shown);
  assert.match(command, /^deno task animate '.*it'\\''s mine\/recipe.json'/);
});

Deno.test("undo and redo cover options and edits, and a drawing returns with its frame", async () => {
  await using dir = await scratch();
  await using opened = await open(run, dir.path);
  const { bench, page } = opened;
  await page.edit(stroke(3));
  await page.set({ pick: [0, 1] });
  await page.saved();
  assert.equal(hasColor(await readFrames(dir.path), INK), false);
  assert.ok(
    (await reel.history(dir.path)).some(({ animation }) => hasColor(animation.frames, INK)),
  );
  await page.set({ pick: [0, 1, 3] });
  assert.ok(hasColor([bench.animation.frames[2]], INK));
  for (const _ of [1, 2, 3]) await page.act("undo");
  assert.equal((await page.saved()).canUndo, false);
  assert.deepEqual(pixelsOf(await readFrames(dir.path)), pixelsOf(run.frames));
  await page.act("redo");
  await page.saved();
  assert.ok(hasColor(await readFrames(dir.path), INK));
});

Deno.test("after a restart the same result goes on from the work so far", async () => {
  await using dir = await scratch();
  {
    await using first = await open(run, dir.path);
    await first.page.set({ frames: 4 });
    await first.page.edit(stroke(0));
  }
  await using second = await open(await knight(), dir.path);
  const { frames } = second.bench.animation;
  assert.deepEqual([frames.length, hasColor(frames, INK)], [4, true]);
  assert.equal((await second.page.act("undo")).edits.length, 0);
  assert.equal((await second.page.get("filmstrip")).period, 8);
});

Deno.test("a save in a paint program shows, and is merged with work on the page", async () => {
  await using dir = await scratch();
  await using opened = await open(run, dir.path);
  const { bench, page } = opened;
  await paint(framePath(dir.path, 1), "#040506");
  await page.until(({ animation }) => animation.palette.includes("#040506"));
  await page.edit(stroke(2));
  await page.saved();
  await paint(framePath(dir.path, 3), "#070809");
  await page.edit({ duration: { 0: 40 } });
  await page.until(({ saved, animation }) => saved && animation.palette.includes("#070809"));
  const frames = await readFrames(dir.path);
  assert.ok([INK, "#040506", "#070809"].every((hex) => hasColor(frames, hex)));
  assert.equal(bench.animation.durations[0], 40);
});

Deno.test("takes are saved, starred and restored, and an export follows later changes", async () => {
  await using dir = await scratch();
  await using opened = await open(run, dir.path);
  const { page } = opened;
  assert.deepEqual((await page.act("export", { to: ["sheet"] })).exported, ["sheet"]);
  for (const frame of [0, 0, 0]) await page.edit({ drop: [frame] }).then(page.saved);
  await page.act("save");
  await page.act("star", { take: 2, starred: true });
  const [json] = await listFolder(dir.join("sheet"));
  assert.equal(Object.keys((await readJsonFile(dir.join("sheet", json))).frames).length, 5);
  assert.equal((await page.act("restore", { take: 1 })).animation.frames.length, 8);
  const takes = (await page.get("takes")).map(({ starred, current }) => [starred, current]);
  assert.deepEqual(takes, [[false, true], [true, false]]);
});

Deno.test("an option that costs a job waits for its button, and can be cancelled", async () => {
  await using dir = await scratch();
  let jobs = 0;
  const intercept = ({ url }) => void (jobs += +url.endsWith("/prompt"));
  await using double = await startDouble({ intercept, jobMs: 300 });
  const small = { length: 17, side: 128, cell: 16, frames: 2 };
  const recipe = { sprite: spritePath("knight"), action: "runs", redraw: "none", ...small };
  await reel.save(await reel.animate(recipe, { server: reel.connect(double.url) }), dir.path);
  // A new client has an empty cache, so the video can only come from the run's folder.
  await using opened = await open(dir.path, undefined, { server: reel.connect(double.url) });
  const { bench, page } = opened;
  const waiting = await page.set({ seed: 9 });
  assert.deepEqual(waiting.pending.options, ["seed"]);
  assert.match(waiting.pending.cost, /^1 Wan job/);
  const costly = (key) => waiting.controls.find((control) => control.key === key).costly;
  assert.deepEqual(["seed", "frames", "fps"].map(costly), [true, false, false]);
  const local = await page.set({ frames: 3 });
  assert.deepEqual([local.animation.frames.length, local.pending.options, jobs], [3, ["seed"], 1]);

  await page.act("generate");
  await page.act("cancel");
  assert.deepEqual((await page.until(({ job }) => !job)).pending.options, ["seed"]);
  assert.equal(bench.animation.recipe.seed, 3);
  await page.act("generate");
  await page.edit({ flip: true });
  const done = await page.until(({ job, saved }) => !job && saved);
  assert.deepEqual([done.pending, done.error, done.edits], [undefined, undefined, ["flip"]]);
  const seeds = (await reel.history(dir.path)).map(({ animation }) => animation.recipe.seed);
  assert.deepEqual([seeds[0], seeds.at(-1)], [3, 9]);
});

Deno.test("a sweep's gallery opens each of its cells", async () => {
  await using dir = await scratch();
  const sweep = await reel.sweep({ sprite: spritePath("slime"), action: "hops" }, {
    frames: [2, 3],
  });
  await saveSweep(sweep, dir.join("sweep"));
  await reel.save(run, dir.join("hero/run"));
  await using opened = await open(dir.path);
  const { runs } = await opened.page.get("runs");
  assert.deepEqual(runs.map(({ group }) => group), ["hero", "sweep", "sweep"]);
  const { animation } = await pageOf(opened.bench, runs[2].run).get("state");
  assert.equal(animation.frames.length, sweep.cells[1].animation.frames.length);
});

Deno.test("only its own page gets in, and reaches no file outside the folder", async () => {
  await using dir = await scratch();
  await reel.save(run, dir.join("outside"));
  await Deno.mkdir(dir.join("opened"));
  await Deno.symlink(dir.join("outside"), dir.join("opened/link"));
  await reel.save(run, dir.join("opened/run"));
  await using opened = await open(dir.join("opened"));
  const { url } = opened.bench;
  const status = (address, headers = {}) =>
    new Promise((resolve) =>
      request(address, { headers, agent: false }, (response) => {
        response.on("end", () => resolve(response.statusCode)).resume();
      }).end()
    );
  assert.equal(new URL(url).hostname, "127.0.0.1");
  assert.equal(await status(url), 200);
  assert.equal(await status(new URL("/guess/runs", url)), 403);
  assert.equal(await status(url, { host: "rebound.example" }), 403);
  assert.equal(await status(url, { origin: "http://127.0.0.1:1" }), 403);
  for (const path of ["../outside", dir.join("outside"), "link"]) {
    assert.match((await pageOf(opened.bench, path).get("state")).error, /no run/);
  }
  const page = pageOf(opened.bench, "run");
  const file = framePath(dir.join("outside"), 0);
  const refused = [
    await page.edit({ replace: { 0: file } }),
    await page.edit({ order: [{ picture: file }] }),
    await page.set({ Palette: file }),
    await page.set({ sprite: file }),
    await page.set({ edits: [{ replace: { 0: file } }] }),
  ];
  for (const { error } of refused) assert.match(error, /^The workbench/);
  assert.match((await page.set({ frames: 0 })).error, /“Frames” must be a whole number/);
  assert.match((await page.act("explode")).error, /type/);
});

Deno.test("options that cannot change the run's copy of its sprite are neither offered nor taken", async () => {
  await using dir = await scratch();
  await using opened = await open(run, dir.path);
  const { controls } = await opened.page.saved();
  for (const [key, value] of [["size", 16], ["sprite_scale", 2], ["sprite_backdrop", "#000000"]]) {
    assert.ok(!controls.some((control) => control.key === key));
    const answer = JSON.stringify(await opened.page.set({ [key]: value }));
    assert.match(answer, new RegExp(`does not set “${labelOf(key)}”`));
  }
});
