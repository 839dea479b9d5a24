import assert from "node:assert/strict";
import { animate, connect, planSweep, readRecipe, saveRecipe, sweep } from "../../mod.ts";
import { startDouble } from "../double/server.ts";
import { cli, readJsonFile, scratch, spritePath } from "../support/cli.ts";

const SLIME = { sprite: spritePath("slime"), action: "hops", frames: 2, cell: 16, side: 128 };
const models = ({ jobs }) =>
  jobs.map((graph) =>
    Object.values(graph).some((node) => node.class_type === "KSampler") ? "K" : "W"
  ).join("");

Deno.test("five denoise values cost one video job and one change of model, as planned", async () => {
  await using double = await startDouble();
  const run = { server: connect(double.url) };
  const vary = { denoise: [0.2, 0.3, 0.4, 0.5, 0.6], palette: ["base", "video"] };
  const plan = await planSweep(SLIME, vary, run);
  assert.deepEqual([plan.videoJobs, plan.redrawJobs, plan.modelChanges], [1, 5, 1]);
  assert.equal(double.requests.length, 0);
  const { cells } = await sweep(SLIME, vary, run);
  assert.equal(models(double), "WKKKKK");
  for (const { values, recipe } of cells) {
    assert.deepEqual({ denoise: recipe.denoise, palette: recipe.palette }, values);
  }
  assert.equal((await planSweep(SLIME, vary, run)).cachedVideos, 1);
});

Deno.test("all Wan jobs run before all Krea jobs", async () => {
  await using double = await startDouble();
  await sweep(SLIME, { denoise: [0.3, 0.4], "wan.shift": [4, 5], seed: [1, 2] }, {
    server: connect(double.url),
  });
  assert.match(models(double), /^W{4}K+$/);
});

Deno.test("best of three makes three clips and redraws only the winner", async () => {
  await using double = await startDouble();
  const run = { server: connect(double.url) }, base = { ...SLIME, frames: 6 };
  const { recipe } = await animate({ ...base, best_of: 3 }, run);
  assert.equal(models(double), "WWWK");
  const { best } = await sweep({ ...base, redraw: "none" }, { seed: [3, 4, 5] }, run);
  assert.deepEqual([recipe.seed, recipe.best_of], [best.recipe.seed, 1]);
});

Deno.test("cells are ranked, a failed one is listed, and a saved one repeats", async () => {
  await using dir = await scratch();
  const { cells, failed } = await sweep(SLIME, {
    frames: [1, 8],
    action: ["hops", "reads a book"],
  });
  assert.deepEqual(cells.map(({ label }) => label), [
    "frames 8, action hops",
    "frames 1, action hops",
  ]);
  assert.equal(failed.length, 2);
  await saveRecipe(cells[0].recipe, dir.join("kept/a.json"));
  const again = await animate(await readRecipe(dir.join("kept/a.json")));
  assert.deepEqual(again.frames, cells[0].animation.frames);
});

Deno.test("a wrong or huge sweep is refused before any work", async () => {
  await assert.rejects(sweep(SLIME, { sead: [1] }), /did you mean "seed"/);
  await assert.rejects(sweep(SLIME, { seed: [] }), /list of values for seed/);
  await assert.rejects(
    sweep(SLIME, { seed: Array(30).fill(1), fps: Array(30).fill(9) }),
    /900 cells/,
  );
});

Deno.test("the command writes one self-contained report, with the user's text escaped", async () => {
  await using dir = await scratch();
  const vary = ["--vary", "action=hops, <b>high</b>|walks", "--vary", "seed=1..2"];
  const run = await cli(dir, ["sweep", SLIME.sprite, ...vary, "--out", "s"]);
  assert.equal(run.code, 0, run.err);
  const report = await Deno.readTextFile(dir.join("s/report.html"));
  assert.equal(report.match(/<img [^>]*src="data:/g).length, 4);
  assert.doesNotMatch(report, /<b>|src="(?!data:)/);
  const { cells } = await readJsonFile(dir.join("s/sweep.json"));
  assert.ok((await readRecipe(dir.join("s", cells[0].recipe))).sprite.startsWith(dir.join("s")));
});
