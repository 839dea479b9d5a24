// What users stored with 0.1.0 opens, exports, and runs again without a new video.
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
const RECIPES = [
  ...[...RUNS, "batch/slime/wave", "batch/witch/jump", "sweep/best"].map((run) =>
    `${run}/recipe.json`
  ),
  "recipes/slash.json",
  "sweep/recipes/02.json",
];
const LATER = "3b04b13";
const LATER_RECIPES = [
  ...(await listFolder(join(FIXTURES, LATER, "runs"))).map((name) => `runs/${name}/recipe.json`),
  "batch/knight/wave/recipe.json",
  "batch/ranger-red/walk-west/recipe.json",
  "recipes/attack.json",
  "sweep/recipes/02.json",
];
const TARGETS = ["unity", "godot", "godot3", "sheet", "aseprite", "apng", "gif"];

/** A copy of a release's fixtures, and a server that has seen none of their jobs. */
async function project(release = ".") {
  const folder = await scratch();
  // A `filter` would make `cp` several times slower.
  for (const name of await listFolder(join(FIXTURES, release))) {
    if (name !== LATER) {
      await cp(join(FIXTURES, release, name), folder.join(name), { recursive: true });
    }
  }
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

/** Krea and the refiner may be asked again, since today's code may send them other pictures. */
function assertNoVideo({ double }) {
  const nodes = double.jobs.flatMap(Object.values).map(({ class_type }) => class_type);
  assert.deepEqual(nodes.filter((type) => /Video/.test(type)), [], "a video was ordered again");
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

for (const [release, paths] of [[".", RECIPES], [LATER, LATER_RECIPES]]) {
  for (const path of paths) {
    Deno.test(`the released ${join(release, path)} runs with no new video`, async () => {
      await using here = await project(release);
      const { server } = here, stored = await readJsonFile(here.join(path));
      const animation = await reel.animate(await reel.readRecipe(here.join(path)), { server });
      assert.equal(animation.recipe.version, 3);
      assert.equal(animation.recipe.motion, stored.motion);
      // That run has a retouched frame, which its recipe takes along.
      const byHand = +(release === LATER && path.startsWith("runs/puppet"));
      assert.equal(animation.recipe.edits?.length ?? 0, (stored.edits?.length ?? 0) + byHand);

      // Written in today's format, it must still mean the same.
      await reel.saveRecipe(animation.recipe, here.join("copy.json"));
      const again = await reel.animate(await reel.readRecipe(here.join("copy.json")), { server });
      assertSameFrames(again.frames, animation.frames, `${path}, saved again`);
      assertNoVideo(here);
      if (release === LATER) assertNoJob(here);
    });
  }
}

for (const run of ["runs/wan-63px", "runs/wan-no-hold"]) {
  Deno.test(`${run} costs no new video as an object, step by step or in a manifest`, async () => {
    await using here = await project();
    const { server } = here, stored = await readJsonFile(here.join(run, "recipe.json"));
    const { sprite: _, action, ...defaults } = { ...stored, redraw: "none" };
    const sprite = here.join(run, "input.png"), options = { ...defaults, action, sprite };
    await reel.animate(options, { server });
    await reel.sweep(options, { fps: [8] }, { server });
    await reel.makeClip(reel.startImage(await reel.readSprite(sprite), options), options, {
      server,
    });

    await Deno.writeTextFile(here.join("shared.json"), JSON.stringify({ ...defaults, action }));
    await reel.animate({ ...await reel.readRecipe(here.join("shared.json")), sprite }, { server });

    const manifest = { defaults, actions: { act: { action } }, characters: { hero: sprite } };
    const { items } = await reel.batch(manifest, here.join("cast"), { server });
    assert.deepEqual(items.map(({ status }) => status), ["made"]);
    assertNoJob(here);
  });
}

Deno.test("other words in a migrated recipe get today's prompt, and a new video", async () => {
  await using here = await project();
  const recipe = await reel.readRecipe(here.join("runs/wan-hold/recipe.json"));
  const options = { ...recipe, action: "walks", redraw: "none" };
  const { recipe: { sent } } = await reel.animate(options, { server: here.server });
  assert.match(sent.wan.prompt, /walks\. .* keeps exactly its size/);
  assert.throws(() => assertNoVideo(here), /ordered again/);
});

Deno.test("the command runs a released recipe into its own folder with no new video", async () => {
  await using here = await project();
  const run = "runs/wan-no-hold";
  await succeed(here, ["animate", `${run}/recipe.json`, "--out", run, "--url", here.double.url]);
  assertNoVideo(here);
  assert.equal((await readJsonFile(here.join(run, "meta.json"))).motion, "wan");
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

Deno.test("a released batch's Wan items are made again with no new video, twice", async () => {
  await using here = await project();
  for (const fps of [7, 9]) {
    const run = { server: here.server, overrides: { fps } };
    const { items } = await reel.batch(here.join("game.json"), here.join("batch"), run);
    assert.deepEqual(items.map(({ status }) => status), ITEMS.map(() => "made"));
    assertNoVideo(here);
  }
});

Deno.test("a sweep runs again into a released sweep's folder with no new video", async () => {
  await using here = await project();
  const vary = ["--vary", "seed=1,2", "--out", "sweep", "--url", here.double.url];
  const { cells, failed } = await succeed(here, ["sweep", "sweep/recipes/01.json", ...vary]);
  assert.deepEqual(cells.map(({ label }) => label).sort(), ["seed 1", "seed 2"]);
  assert.deepEqual(failed, []);
  assertNoVideo(here);
});
