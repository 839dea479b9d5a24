import assert from "node:assert/strict";
import { animate, connect, InputError, planSweep, sweep } from "../../mod.ts";
import { encodePng } from "../../lib/image/codec.ts";
import { tipsFor } from "../../lib/steps/verdict/advice.ts";
import { FAULTS } from "../../lib/steps/verdict/faults.ts";
import { startDouble } from "../double/server.ts";
import { sway } from "../double/stand_ins.ts";
import { cli, readJsonFile, scratch, spritePath } from "../support/cli.ts";

const SLIME = { sprite: spritePath("slime"), action: "hops", frames: 6, cell: 16, length: 17 };
const LOCAL = { ...SLIME, margin: 4, side: 160, redraw: "none" };

/** A server whose videos stand still whenever `freezes` says so of the job's JSON. */
function moody(freezes) {
  const jobs = [];
  const run = ({ graph, images }) => {
    const [start] = Object.values(images), text = JSON.stringify(graph);
    jobs.push(text);
    const frames = freezes(text, jobs.length) ? Array(17).fill(start) : sway(start, 17, 0);
    return Promise.all(frames.map((frame) => encodePng(frame)));
  };
  return { jobs, server: { url: "", cache: connect("127.0.0.1:1").cache, run } };
}

Deno.test("a good first clip costs one job", async () => {
  const { jobs, server } = moody(() => false);
  const { recipe, score } = await animate({ ...LOCAL, tries: 5 }, { server });
  assert.deepEqual([jobs.length, score.verdict, recipe.seed], [1, "good", 3]);
});

Deno.test("a frozen clip loses its hold, and the recipe and a rerun need no job", async () => {
  const { jobs, server } = moody((_, n) => n === 1);
  const first = await animate({ ...LOCAL, tries: 5 }, { server });
  const { seed, hold, tries } = first.recipe;
  assert.deepEqual([jobs.length, seed, hold, tries], [2, 4, false, undefined]);
  assert.match(first.notes.join("\n"), /seed 3: bad .*does not move.* The next has --no-hold\./);
  assert.match(first.notes.join("\n"), /Kept seed 4 with --no-hold: the first good clip/);
  for (const again of [first.recipe, { ...LOCAL, tries: 5 }]) {
    assert.deepEqual((await animate(again, { server })).frames, first.frames);
  }
  assert.equal(jobs.length, 2);
});

Deno.test("at the limit the best try is kept, with the settings that it had", async () => {
  const { jobs, server } = moody(() => true);
  const { recipe, notes } = await animate({ ...LOCAL, tries: 3 }, { server });
  assert.deepEqual([jobs.length, recipe.seed, recipe.hold], [3, 3, true]);
  assert.match(notes.join("\n"), /none was good/);
});

Deno.test("a refused try keeps the earlier one, and a failed first try is an error", async () => {
  const refusing = (from) =>
    moody((_, n) => {
      if (n >= from) throw new InputError("Too dear.");
      return true;
    });
  const { notes } = await animate({ ...LOCAL, tries: 3 }, refusing(2));
  assert.match(notes.join("\n"), /seed 4, was not made\. Too dear\./);
  await assert.rejects(animate({ ...LOCAL, tries: 3 }, refusing(1)), /Too dear/);
});

Deno.test("each fault has its remedy, and the puppet none", () => {
  const of = (fault, recipe, source = "wan") =>
    FAULTS[fault].tips(tipsFor({ source, recipe })).find((tip) =>
      tip && Object.keys(tip).some((key) => /^(margin|hold|pin)$/.test(key))
    ) ?? {};
  assert.deepEqual(of("edge", { margin: 2 }), { margin: 6 });
  assert.deepEqual(of("seam", {}), { pin: true });
  assert.deepEqual(of("motion", { pin: true }), { pin: false });
  assert.deepEqual(of("sizeDrift", { hold: false }), { hold: true });
  assert.deepEqual(of("seam", {}, "puppet"), {});
});

// The slime fills its canvas, so the sway of the double takes it over its edge.
const CRAMPED = { ...SLIME, canvas: 22, tries: 3 };

Deno.test("a sweep widens the margin, and makes every try before any redraw", async () => {
  await using double = await startDouble();
  const run = { server: connect(double.url) }, vary = { seed: [6, 13] };
  const plan = await planSweep(CRAMPED, vary, run);
  assert.deepEqual([plan.videoJobs, plan.retryJobs], [2, 4]);
  const { cells } = await sweep(CRAMPED, vary, run);
  assert.deepEqual(cells.map(({ recipe }) => recipe.margin), [4, 4]);
  const kinds = double.jobs.map((graph) => JSON.stringify(graph).includes("WanImage") ? "W" : "K");
  assert.match(kinds.join(""), /^W{4}K+$/);
});

Deno.test("a batch saves the winner and then keeps it; a dry run tells of later tries", async () => {
  await using double = await startDouble();
  await using dir = await scratch();
  const { sprite, ...hop } = { ...CRAMPED, seed: 6, redraw: "none" };
  const manifest = { characters: { slime: { sprite, actions: { hop } } } };
  await Deno.writeTextFile(dir.join("game.json"), JSON.stringify(manifest));
  const batch = () => cli(dir, ["batch", "game.json", "--out", "out", "--url", double.url]);
  const { code, err } = await batch();
  assert.equal(code, 0, err);
  const { seed, margin } = await readJsonFile(dir.join("out/slime/hop/recipe.json"));
  assert.deepEqual([seed, margin], [7, 4]);
  assert.equal((await batch()).code, 0);
  assert.equal(double.jobs.length, 2);

  const dry = ["animate", sprite, "--action", "hops", "--tries", "3", "--dry-run"];
  assert.match((await cli(dir, dry)).err, /Up to 2 more may follow, from seed 4/);
  const both = await cli(dir, [...dry, "--best-of", "2"]);
  assert.deepEqual([both.code, /not both/.test(both.err)], [2, true]);
});

Deno.test("a search that is repeated into its folder with an empty cache sends no job", async () => {
  await using double = await startDouble();
  await using dir = await scratch();
  const { sprite, ...hop } = { ...CRAMPED, seed: 6, redraw: "none" };
  const manifest = { characters: { slime: { sprite, actions: { hop } } } };
  await Deno.writeTextFile(dir.join("game.json"), JSON.stringify(manifest));
  await Deno.writeTextFile(dir.join("best.json"), JSON.stringify({ ...LOCAL, best_of: 2 }));
  for (const fps of ["10", "12"]) {
    for (const [command, file] of [["batch", "game.json"], ["animate", "best.json"]]) {
      const args = [command, file, "--out", command, "--url", double.url, "--fps", fps];
      const { code, err } = await cli(dir, args, { SPRITEREEL_CACHE: dir.join(`cache-${fps}`) });
      assert.equal(code, 0, err);
    }
    assert.equal(double.jobs.length, 4);
  }
  for (const run of ["batch/slime/hop", "animate"]) {
    assert.equal((await readJsonFile(dir.join(run, "recipe.json"))).fps, 12);
  }
});
