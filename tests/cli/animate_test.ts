import assert from "node:assert/strict";
import { packedPixels } from "../../lib/image/bitmap.ts";
import { startDouble } from "../double/server.ts";
import {
  cli,
  inPairs,
  listFolder,
  readFrames,
  readJsonFile,
  scratch,
  spawnCli,
  spritePath,
} from "../support/cli.ts";

const KNIGHT = ["animate", spritePath("knight"), "--action", "runs"];

Deno.test("without a server the puppet animates, says so, and its recipe repeats the run", async () => {
  await using dir = await scratch();
  const run = await cli(dir, [...KNIGHT, "--out", "a"]);
  assert.equal(run.code, 0, run.err);
  assert.match(run.err, /built-in puppet.*COMFY_URL/);
  assert.deepEqual(await listFolder(dir.join("a")), [
    ".spritereel-objects",
    ".spritereel-run.json",
    ...["frames", "input.png", "meta.json", "preview.gif", "recipe.json", "spritesheet.json"],
    ...["spritesheet.png", "start.png", "video"],
  ]);
  const meta = await readJsonFile(dir.join("a/meta.json")),
    frames = await readFrames(dir.join("a"));
  assert.equal(meta.motion, "puppet");
  for (const list of [meta.picked, meta.pivots, meta.durations]) {
    assert.equal(list.length, frames.length);
  }
  for (const frame of frames) {
    assert.equal(frame.width, meta.grid);
    assert.ok(packedPixels(frame).every((word) => word === 0 || word >>> 24 === 255));
  }

  const again = await cli(dir, ["animate", "a/recipe.json", "--out", "b", "--quiet"]);
  assert.equal(again.err, "");
  for (const name of ["spritesheet.png", "preview.gif", "recipe.json"]) {
    assert.deepEqual(
      await Deno.readFile(dir.join("b", name)),
      await Deno.readFile(dir.join("a", name)),
    );
  }
});

Deno.test("the Wan path runs from upload to GIF, and a second run costs no job", async () => {
  await using dir = await scratch();
  await using double = await startDouble();
  const run = await cli(dir, [...KNIGHT, "--frames", "4", "--out", "a", "--url", double.url]);
  assert.equal(run.code, 0, run.err);
  assert.equal((await listFolder(dir.join("a/krea"))).length, 4);
  assert.equal((await readJsonFile(dir.join("a/meta.json"))).motion, "wan");
  assert.equal(double.jobs.length, 2);
  const again = await cli(dir, ["animate", "a/recipe.json", "--fps", "12", "--out", "a"], {
    COMFY_URL: double.url,
  });
  assert.equal(again.code, 0, again.err);
  assert.equal(double.jobs.length, 2);
});

Deno.test("a server that fails is an error, never the puppet", async () => {
  await using dir = await scratch();
  const double = await startDouble();
  await double.close();
  const run = await cli(dir, [...KNIGHT, "--out", "a", "--url", double.url]);
  assert.equal(run.code, 1);
  assert.ok(!(await listFolder(dir.path)).includes("a"));
});

Deno.test("a dry run prints both graphs with the flags in them", async () => {
  await using dir = await scratch();
  const run = await cli(dir, [...KNIGHT, "--dry-run", "--denoise", "0.3", "--wan", "shift=7"]);
  const { video, redraw } = JSON.parse(run.out);
  assert.ok(Object.values(video).some((node) => node.inputs.shift === 7));
  assert.ok(Object.values(redraw).some((node) => node.inputs.denoise === 0.3));
});

Deno.test("wrong usage exits with 2 and names the fix", async () => {
  await using dir = await scratch();
  const cases = [
    [[...KNIGHT, "--denois", "1"], /--denoise/],
    [[...KNIGHT, "--ulr=http://me:secret@localhost"], /unknown option '--ulr'\n/],
    [[...KNIGHT, "--length", "32"], /4n\+1/],
    [["animate", "nobody.png", "--action", "runs"], /no such file/],
    [["animate", spritePath("knight"), "--action", "plays the violin"], /puppet[^]*Wan/],
  ];
  await inPairs(cases, async ([args, advice]) => {
    const run = await cli(dir, args);
    assert.equal(run.code, 2, run.err);
    assert.match(run.err, advice);
  });
});

Deno.test(
  "Ctrl-C cancels our job on the server",
  { ignore: Deno.build.os === "windows" },
  async () => {
    await using dir = await scratch();
    await using double = await startDouble();
    const release = double.queue.hold();
    const child = spawnCli(dir, [...KNIGHT, "--url", double.url]);
    while (!double.queue.running) await new Promise((wake) => setTimeout(wake, 20));
    child.kill("SIGINT");
    assert.equal((await child.output()).code, 130);
    release();
    await double.queue.idle;
    assert.deepEqual([...double.queue.history.values()].map(({ status }) => status.completed), [
      false,
    ]);
  },
);
