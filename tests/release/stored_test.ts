// What users stored with 0.1.0 opens, exports and repeats without a new job on their server.
import assert from "node:assert/strict";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import * as reel from "../../mod.ts";
import { startDouble } from "../double/server.ts";
import { cli, listFolder, readFrames, readJsonFile, scratch } from "../support/cli.ts";

const FIXTURES = fileURLToPath(new URL("fixtures", import.meta.url));
const RUNS = (await listFolder(join(FIXTURES, "runs"))).map((name) => `runs/${name}`);
const ITEMS = ["slime/run", "slime/walk", "slime/wave", "witch/jump"];
const TARGETS = ["unity", "godot", "godot3", "sheet", "aseprite", "apng", "gif"];

/** A copy of the fixtures, and a server that has seen none of their jobs. */
async function project() {
  const folder = await scratch();
  await cp(FIXTURES, folder.path, { recursive: true });
  const double = await startDouble();
  return {
    ...folder,
    double,
    server: reel.connect(double.url, { cacheDir: folder.join("cache") }),
    async [Symbol.asyncDispose]() {
      await double.close();
      await folder[Symbol.asyncDispose]();
    },
  };
}

function assertNoJob({ double }) {
  assert.equal(double.jobs.length, 0, "a job that the cache holds was sent again");
}

/** Compares without `deepEqual`, which would print every byte of a picture that differs. */
function assertSameFrames(actual, expected, label) {
  const sizes = (frames) => frames.map(({ width, height }) => `${width}×${height}`);
  assert.deepEqual(sizes(actual), sizes(expected), `${label}: the frames' sizes differ`);
  const changed = actual.map(({ data }, i) =>
    data.filter((byte, at) => byte !== expected[i].data[at]).length
  );
  assert.ok(changed.every((count) => !count), `${label}: bytes changed in each frame: ${changed}`);
}

async function assertSameRun(folder, fixture) {
  const released = join(FIXTURES, fixture);
  assertSameFrames(await readFrames(folder), await readFrames(released), fixture);
  const actual = await readJsonFile(join(folder, "meta.json"));
  const expected = await readJsonFile(join(released, "meta.json"));
  for (const key of ["motion", "redraw", "mode", "picked", "key", "durations", "pivots"]) {
    assert.deepEqual(actual[key], expected[key], `${fixture}: ${key}`);
  }
}

async function succeed(folder, args) {
  const { code, out, err } = await cli(folder, [...args, "--json"]);
  assert.equal(code, 0, err);
  return JSON.parse(out);
}

for (const run of [...RUNS, "batch/slime/wave", "sweep/best"]) {
  Deno.test(`the released ${run} repeats from its recipe with no job`, async () => {
    await using here = await project();
    const { server } = here;
    const recipe = await reel.readRecipe(here.join(run, "recipe.json"));
    const animation = await reel.animate(recipe, { server });
    assertNoJob(here);
    for (const out of ["again", run]) {
      await reel.save(animation, here.join(out));
      await assertSameRun(here.join(out), run);
    }

    // The recipe has now been written in today's format, and must still mean the same.
    const rewritten = await reel.readRecipe(here.join(run, "recipe.json"));
    const repeated = await reel.animate(rewritten, { server });
    assertNoJob(here);
    assertSameFrames(repeated.frames, animation.frames, `${run}, saved again`);
  });
}

Deno.test("the command repeats a released run into its own folder", async () => {
  await using here = await project();
  const run = "runs/wan-no-hold";
  await succeed(here, ["animate", `${run}/recipe.json`, "--out", run, "--url", here.double.url]);
  assertNoJob(here);
  await assertSameRun(here.join(run), run);
});

Deno.test("released runs are scored from their folders", async () => {
  await using here = await project();
  await Promise.all(["runs/puppet", "runs/video", "runs/wan-hold"].map(async (run) => {
    const { verdict } = await readJsonFile(here.join(run, "meta.json"));
    assert.equal((await succeed(here, ["score", run])).verdict, verdict, run);
  }));
});

Deno.test("released runs export together, with their frames and timing", async () => {
  await using here = await project();
  const runs = [...RUNS, ...ITEMS.map((item) => `batch/${item}`), "sweep/best"];
  await succeed(here, ["export", ...runs, "--to", "sheet", "--out", "all", "--name", "all"]);
  const metas = await Promise.all(runs.map((run) => readJsonFile(here.join(run, "meta.json"))));
  const { frames, meta } = await readJsonFile(here.join("all", "sheet", "all.json"));
  assert.equal(meta.frameTags.length, runs.length);
  const expected = metas.flatMap(({ durations }) => durations);
  const actual = Object.values(frames).map(({ duration }) => duration);
  assert.equal(actual.length, expected.length);
  // A sheet holds whole milliseconds.
  actual.forEach((duration, i) => assert.ok(Math.abs(duration - expected[i]) < 1, `frame ${i}`));
});

Deno.test("a released run exports over its own exports, and keeps Unity's guids", async () => {
  await using here = await project();
  const run = "runs/puppet";
  const { files } = await readJsonFile(here.join(run, "meta.json"));
  await succeed(here, ["export", run, "--to", TARGETS.join()]);
  for (const file of files) assert.ok((await Deno.stat(here.join(run, file))).size, file);
  const guidIn = async (path) => (await Deno.readTextFile(path)).match(/^guid: (\w+)/m)[1];
  const unityMetas = files.filter((file) => file.endsWith(".meta"));
  assert.ok(unityMetas.length);
  for (const file of unityMetas) {
    assert.equal(await guidIn(here.join(run, file)), await guidIn(join(FIXTURES, run, file)), file);
  }
});

Deno.test("a recipe from the released saveRecipe repeats with no job", async () => {
  await using here = await project();
  const recipe = await reel.readRecipe(here.join("recipes", "slash.json"));
  await reel.saveRecipe(recipe, here.join("copy.json"));
  for (const options of [recipe, await reel.readRecipe(here.join("copy.json"))]) {
    const { frames } = await reel.animate(options, { server: here.server });
    assertNoJob(here);
    assertSameFrames(frames, await readFrames(join(FIXTURES, "recipes", "slash")), "slash.json");
  }
});

Deno.test("a released batch keeps every item", async () => {
  await using here = await project();
  // The second round reads whatever the first one wrote.
  for (const round of ["first", "second"]) {
    const { server } = here;
    const result = await reel.batch(here.join("game.json"), here.join("batch"), { server });
    assert.deepEqual(
      result.items.map(({ folder, status }) => `${folder} ${status}`),
      ITEMS.map((item) => `${item} kept`),
      `${round} round`,
    );
    assert.deepEqual(result.exports.map(({ error }) => error), [undefined, undefined]);
    assertNoJob(here);
  }
  for (const item of ITEMS) await assertSameRun(here.join("batch", item), `batch/${item}`);
});

Deno.test("each cell of a released sweep repeats with no job", async () => {
  await using here = await project();
  const { cells } = await readJsonFile(here.join("sweep", "sweep.json"));
  assert.equal(cells.length, 2);
  for (const cell of cells) {
    const recipe = await reel.readRecipe(here.join("sweep", cell.recipe));
    const animation = await reel.animate(recipe, { server: here.server });
    assertNoJob(here);
    assert.equal(animation.recipe.seed, Number(cell.values.seed));
    if (cell.rank > 1) continue;
    const best = await readFrames(join(FIXTURES, "sweep", "best"));
    assertSameFrames(animation.frames, best, cell.recipe);
  }
});

Deno.test("a sweep runs again into a released sweep's folder with no job", async () => {
  await using here = await project();
  const vary = ["--vary", "seed=1,2", "--out", "sweep", "--url", here.double.url];
  const { cells, failed } = await succeed(here, ["sweep", "sweep/recipes/01.json", ...vary]);
  assert.deepEqual(cells.map(({ label }) => label).sort(), ["seed 1", "seed 2"]);
  assert.deepEqual(failed, []);
  assertNoJob(here);
});
