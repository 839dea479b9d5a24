import assert from "node:assert/strict";
import { saveSweep } from "../../lib/apps/sweep/report.ts";
import { DOCUMENT, OBJECTS } from "../../lib/document/document.ts";
import { deleteTake, prune, star } from "../../lib/document/history.ts";
import { saveRun } from "../../lib/document/save.ts";
import { encodeGif } from "../../lib/image/gif.ts";
import {
  animate,
  edit,
  history,
  importAnimation,
  openRun,
  readRecipe,
  restore,
  save,
  sweep,
} from "../../mod.ts";
import { listFolder, readFrames, scratch, spritePath } from "../support/cli.ts";
import { contentsOf } from "../support/folders.ts";
import { framePath, knight, paint, pixelsOf } from "../support/runs.ts";

const runs = await knight({ frames: 4 });
const walks = await knight({ frames: 4, action: "walks" });
const fewer = await knight({ frames: 2 });
const quietly = { say() {} };
const TAKES = ".spritereel-takes";
/** How many of a run's objects are GIF files. */
const gifsIn = async (folder) =>
  Object.values(await contentsOf(`${folder}/${OBJECTS}`)).filter((text) => text.startsWith("GIF8"))
    .length;
const numbers = async (folder) => (await history(folder)).map(({ take }) => take);

Deno.test("a different run keeps a take with its video, and an identical one adds none", async () => {
  await using dir = await scratch();
  for (const run of [runs, runs, walks, walks]) await save(run, dir.path);
  const takes = await history(dir.path);
  assert.deepEqual(takes.map(({ take, current }) => [take, current]), [[1, false], [2, true]]);
  assert.equal(takes[1].changes[0], 'action "runs" → "walks"');
  await restore(dir.path, 1);
  await using fresh = await scratch();
  await save(runs, fresh.path);
  assert.deepEqual(await contentsOf(dir.join("video")), await contentsOf(fresh.join("video")));
  assert.deepEqual(pixelsOf(await readFrames(dir.path)), pixelsOf(runs.frames));
  assert.deepEqual((await history(dir.path)).map(({ current }) => current), [true, false]);
  await assert.rejects(restore(dir.path, 3), /no take 3\. Choose from 1, 2/);
});

Deno.test("a take has the recipe that made it, though its file was changed for the next", async () => {
  await using dir = await scratch();
  await save(runs, dir.path);
  const path = dir.join("recipe.json");
  await Deno.writeTextFile(path, (await Deno.readTextFile(path)).replace("runs", "walks"));
  await save(await animate(await readRecipe(path)), dir.path);
  assert.deepEqual((await history(dir.path)).map((take) => take.animation.recipe.action), [
    "runs",
    "walks",
  ]);
});

Deno.test("a user's own video is kept once, and comes back with its take", async () => {
  await using dir = await scratch();
  const folder = dir.join("run");
  for (const reel of [runs, walks]) {
    await Deno.writeFile(dir.join("a.gif"), encodeGif(reel));
    await save(await importAnimation(dir.join("a.gif")), folder);
    await save(await edit(await openRun(folder), { duration: { 0: 50 } }), folder);
  }
  assert.equal(await gifsIn(folder), 1);
  await restore(folder, 1);
  const repeated = await animate(await readRecipe(dir.join("run/recipe.json")));
  assert.deepEqual(pixelsOf(repeated.frames), pixelsOf(runs.frames));
  assert.equal(await gifsIn(folder), 1);
  await prune(folder);
  assert.equal(await gifsIn(folder), 0);
});

Deno.test("pruning leaves the present take, stars, and the only copy of a drawing", async () => {
  await using dir = await scratch();
  for (const run of [fewer, await knight({ fps: 5 }), runs]) await save(run, dir.path);
  await paint(framePath(dir.path, 1), "#010203");
  await saveRun(walks, dir.path, { ...quietly, inherits: () => false });
  await star(dir.path, 1);
  assert.deepEqual(await prune(dir.path), { removed: [2], spared: [3] });
  assert.deepEqual(await numbers(dir.path), [1, 3, 4]);
  await deleteTake(dir.path, 3);
  assert.deepEqual(await numbers(dir.path), [1, 4]);
  await assert.rejects(deleteTake(dir.path, 4), /holds now/);
});

Deno.test("a sweep keeps the earlier one, and its recipes outlive the sprite", async () => {
  await using dir = await scratch();
  const sprite = dir.join("hero.png");
  await Deno.copyFile(spritePath("knight"), sprite);
  const sweepInto = async (fps) =>
    saveSweep(await sweep({ sprite, action: "runs", frames: 4 }, { fps }), dir.join("s"), () => {});
  for (const fps of [[8, 9], [8, 9], [5, 6]]) await sweepInto(fps);
  await Deno.copyFile(spritePath("fox"), sprite);
  assert.deepEqual(await listFolder(dir.join("s", TAKES)), ["1"]);
  for (const [folder, fps] of [["", 5], [`${TAKES}/1`, 8]]) {
    const again = await animate(await readRecipe(dir.join("s", folder, "recipes/01.json")));
    assert.deepEqual([pixelsOf(again.frames), again.recipe.fps], [pixelsOf(runs.frames), fps]);
  }
  assert.deepEqual(await numbers(dir.join("s/best")), [1, 2]);
});

Deno.test("a document that names a file outside its folder is refused", async () => {
  await using dir = await scratch();
  await save(await edit(runs, { flip: true }), dir.path);
  const path = dir.join(DOCUMENT), text = await Deno.readTextFile(path);
  const changes = [
    (base) => base.sources["video/v_000.png"] = "../../elsewhere",
    (base) => base.raster.frames[0] = "../../elsewhere",
    (base) => base.recipe.sprite = "../elsewhere",
    (base) => base.recipe.Palette = "../elsewhere.png",
    (_, edit) => edit.replace = { 0: "../elsewhere" },
  ];
  for (const change of changes) {
    const document = JSON.parse(text);
    change(Object.values(document.bases)[0], Object.values(document.edits)[0]);
    await Deno.writeTextFile(path, JSON.stringify(document));
    await assert.rejects(openRun(dir.path), /run\.json .*names [./]*elsewhere/);
  }
});

Deno.test("history counts a palette's colours, and cuts a long value short", async () => {
  await using dir = await scratch();
  const hero = { sprite: spritePath("slime"), action: "hops", frames: 2 };
  const greys = (from) => Array.from({ length: 12 }, (_, i) => Array(3).fill(from + 20 * i));
  const more = [{}, { palette: greys(0) }, {
    palette: greys(5),
    description: "a slime ".repeat(30),
  }];
  for (const options of more) {
    await save(await animate({ ...hero, ...options }), dir.path);
  }
  const [, second, third] = (await history(dir.path)).map(({ changes }) => changes.join("; "));
  assert.match(second, /palette \S+ → 12 colours/);
  assert.match(third, /palette 12 colours, changed; description unset → "a slime .{20,50}…;/);
});
