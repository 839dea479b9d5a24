import assert from "node:assert/strict";
import { save } from "../../mod.ts";
import { cli, readFrames, readJsonFile, scratch, spritePath } from "../support/cli.ts";
import { contentsOf } from "../support/folders.ts";
import { framePath, hasColor, knight, paint, pixelAt, pixelsOf } from "../support/runs.ts";

const run = await knight();

Deno.test("edit changes a run in place, and history and undo lead back", async () => {
  await using dir = await scratch();
  await save(run, dir.join("run"));
  const flags = "--drop 0,5-7 --duration 1,2=200 --event 3=hit --event 3=a=b --pivot 5,6 " +
    "--pixel 1=0,0,#ff00ff --recolor #3668c9=#10e010 --replace 4=run/frames/frame_00.png --json";
  const { code, out, err } = await cli(dir, ["edit", "run", ...flags.split(" ")]);
  assert.equal(code, 0, err);
  const meta = await readJsonFile(dir.join("run/meta.json"));
  assert.deepEqual([meta.picked, meta.durations], [[1, 2, 3, 4], [200, 200, 100, 100]]);
  assert.deepEqual(meta.events, [{ frame: 2, name: "hit" }, { frame: 2, name: "a=b" }]);
  assert.deepEqual([meta.pivots[3], JSON.parse(out).verdict], [{ x: 5, y: 6 }, meta.verdict]);
  assert.equal(pixelAt((await readFrames(dir.join("run")))[0], 0, 0), "#ff00ffff");

  await cli(dir, ["edit", "run", "--undo"]);
  assert.deepEqual(pixelsOf(await readFrames(dir.join("run"))), pixelsOf(run.frames));
  const takes = JSON.parse((await cli(dir, ["history", "run", "--restore", "2", "--json"])).out);
  assert.deepEqual(takes.map(({ take, current }) => [take, current]), [[1, false], [2, true]]);
  assert.ok(Date.parse(takes[0].date) <= Date.parse(takes[1].date));
  assert.equal((await readFrames(dir.join("run"))).length, 4);
});

Deno.test("a bad edit exits 2 and changes nothing", async () => {
  await using dir = await scratch();
  await save(run, dir.join("run"));
  await paint(framePath(dir.join("run"), 0), "#010203");
  const before = await contentsOf(dir.path);
  const cases = [
    [["run", "--flip", "--drop", "9"], /no frame 9/],
    [["run", "--drop", "all"], /every frame/],
    [["run", "--replace", `0=${spritePath("fox")}`], /but the frames are 32×32/],
    [["run", "--duration", "200"], /--duration 2=200/],
    [["nowhere", "--flip"], /no such file/],
  ];
  for (const [args, message] of cases) {
    const { code, err } = await cli(dir, ["edit", ...args]);
    assert.deepEqual([code, message.test(err)], [2, true], err);
  }
  assert.deepEqual(await contentsOf(dir.path), before);
});

Deno.test("a run's recipe takes fresh hand work along, unless edits are discarded", async () => {
  await using dir = await scratch();
  await save(run, dir.join("run"));
  await paint(framePath(dir.join("run"), 0), "#010203");
  await cli(dir, ["animate", "run/recipe.json", "-o", "copy"]);
  assert.ok(hasColor(await readFrames(dir.join("copy")), "#010203"));
  const { err } = await cli(dir, ["animate", "run/recipe.json", "-o", "run", "--discard-edits"]);
  assert.deepEqual(pixelsOf(await readFrames(dir.join("run"))), pixelsOf(run.frames));
  assert.match(err, /history --restore 1/);
});
