// The folders that either release wrote open whole, from their stored pixels, and cost no new job.
import assert from "node:assert/strict";
import { cp } from "node:fs/promises";
import { dirname, join } from "node:path";
import { saveRun, updateRun } from "../../lib/document/save.ts";
import * as reel from "../../mod.ts";
import { listFolder, readFrames, readJsonFile, ROOT, scratch } from "../support/cli.ts";
import { asCheckedOutOnWindows, contentsOf, removeHidden } from "../support/folders.ts";
import { listener, pixelsOf, placesOf } from "../support/runs.ts";

const FIXTURES = join(ROOT, "tests/release/fixtures"), LATER = join(FIXTURES, "3b04b13");

async function copyOf(folder) {
  const dir = await scratch();
  await cp(folder, dir.path, { recursive: true });
  return dir;
}

async function assertShows(run, folder) {
  const meta = await readJsonFile(join(folder, "meta.json"));
  assert.deepEqual(pixelsOf(run.frames), pixelsOf(await readFrames(folder)), folder);
  assert.deepEqual(
    [run.durations.map((ms) => +ms.toFixed(3)), run.pivots, run.events, run.parked],
    [meta.durations, meta.pivots, meta.events ?? [], []],
    folder,
  );
}

Deno.test("every released run and take opens as it was stored, and reading changes nothing", async () => {
  const before = await contentsOf(FIXTURES);
  const runs = Object.keys(before).filter((name) => /^[^.]*\/meta\.json$/.test(name)).map(dirname);
  assert.ok(runs.length > 25);
  for (const folder of runs.map((name) => join(FIXTURES, name))) {
    await assertShows(await reel.openRun(folder), folder);
    const takes = await reel.history(folder);
    for (const name of await listFolder(join(folder, ".spritereel-takes")).catch(() => [])) {
      if (name !== "video") {
        await assertShows(
          takes.find(({ take }) => take === +name).animation,
          join(folder, ".spritereel-takes", name),
        );
      }
    }
  }
  assert.deepEqual(await contentsOf(FIXTURES), before);
});

Deno.test("a released run keeps its takes, star, hand work and exports through its next changes", async () => {
  await using dir = await copyOf(join(LATER, "runs/puppet"));
  const heard = listener(), sheet = await readJsonFile(dir.join("sheet/hero.json"));
  await updateRun(dir.path, (run) => reel.edit(run, { event: { 0: "step" } }), heard);
  await Deno.remove(dir.join(".spritereel-takes"), { recursive: true });
  const takes = await reel.history(dir.path);
  assert.deepEqual(takes.map(({ take, starred }) => starred ? `${take}*` : take), [
    1,
    2,
    "3*",
    4,
    5,
    6,
  ]);
  const rectsOf = ({ frames }) => Object.values(frames).map(({ frame }) => frame);
  assert.deepEqual(rectsOf(await readJsonFile(dir.join("sheet/hero.json"))), rectsOf(sheet));
  assert.deepEqual(heard.losses, []);

  const recipe = await reel.readRecipe(dir.join("recipe.json"));
  const again = await saveRun(await reel.animate({ ...recipe, margin: 2 }), dir.path, heard);
  assert.deepEqual(["#ff0000", "#00ffff", "#ff00ff"].map((hex) => placesOf(again.frames, hex)), [
    ["0:16,16"],
    ["2:17,17"],
    ["3:18,18"],
  ]);
  assert.deepEqual([again.parked, again.durations[1], again.boxes[1].hit], [[], 250, {
    x: 6,
    y: 7,
    width: 8,
    height: 6,
  }]);
  const { animation } = takes[0];
  assert.deepEqual(pixelsOf((await reel.restore(dir.path, 1)).frames), pixelsOf(animation.frames));
});

Deno.test("a released take gets its own video back", async () => {
  await using dir = await copyOf(join(LATER, "runs/video"));
  await reel.restore(dir.path, 1);
  assert.deepEqual(
    await Deno.readFile(dir.join("video/clip.gif")),
    await Deno.readFile(join(LATER, "clips/idle.gif")),
  );
});

const COPIES = {
  "as it is": () => {},
  "with CRLF": asCheckedOutOnWindows,
  "without dot-files": removeHidden,
};
for (
  const name of [
    "runs/wan-hold",
    "runs/wan-no-hold",
    "runs/wan-63px",
    "3b04b13/runs/wan",
    "3b04b13/runs/hosted",
    "3b04b13/runs/video",
    "3b04b13/runs/import",
  ]
) {
  Deno.test(`the released ${name} runs again with no server and no cache, and keeps its edits`, async () => {
    for (
      const [copy, change] of Object.entries(
        name.startsWith("runs/wan-") && name !== "runs/wan-hold" ? { "as it is"() {} } : COPIES,
      )
    ) {
      await using dir = await copyOf(join(FIXTURES, name));
      await change(dir.path);
      const before = await reel.openRun(dir.path),
        recipe = await reel.readRecipe(dir.join("recipe.json"));
      const again = await saveRun(await reel.animate({ ...recipe, fps: 12 }), dir.path, listener());
      assert.deepEqual([again.provenance.motion, again.provenance.redraw, again.parked], [
        before.provenance.motion,
        before.provenance.redraw,
        [],
      ], copy);
      if (name.startsWith("3b04b13")) {
        assert.deepEqual(pixelsOf(again.frames), pixelsOf(before.frames), copy);
      }
    }
  });
}

Deno.test("a released video does not answer for another sprite, or for a recipe changed since", async () => {
  for (const name of ["runs/wan-hold", "3b04b13/runs/wan"]) {
    const changes = [
      (dir) => Deno.copyFile(join(LATER, "sprites/ranger-side.png"), dir.join("input.png")),
      async (dir) => {
        const path = dir.join("recipe.json"), later = new Date(Date.now() + 60_000);
        await Deno.writeTextFile(path, JSON.stringify({ ...await readJsonFile(path), seed: 77 }));
        await Deno.utime(path, later, later);
      },
    ];
    for (const change of changes) {
      await using dir = await copyOf(join(FIXTURES, name));
      await change(dir);
      await assert.rejects(
        reel.animate(await reel.readRecipe(dir.join("recipe.json"))),
        /needs a ComfyUI server/,
      );
    }
  }
});

Deno.test("a rerun that differs from the release's frames keeps them as a take, and says why", async () => {
  await using dir = await copyOf(join(FIXTURES, "runs/video"));
  const heard = listener(), before = await readFrames(dir.path);
  await saveRun(
    await reel.animate(await reel.readRecipe(dir.join("recipe.json"))),
    dir.path,
    heard,
  );
  assert.match(
    heard.losses.join("\n"),
    /spritereel 0\.1\.0 made this run, as \d+ frames of \d+×\d+\. .* code of .* history --restore 1/,
  );
  assert.deepEqual(pixelsOf((await reel.restore(dir.path, 1)).frames), pixelsOf(before));
});

Deno.test("a released batch keeps its directions, edits, rig and Wan item, with no server", async () => {
  await using dir = await copyOf(LATER);
  const run = (overrides) =>
    reel.batch(dir.join("game.json"), dir.join("batch"), { overrides, ...listener() });
  const rounds = [await run(), await run({ fps: 6 })];
  assert.deepEqual(
    rounds[0].items.filter(({ status }) => status !== "kept").map(({ folder }) => folder),
    ["knight/walk"],
  );
  for (const { folder, reel: made, error, status } of rounds.flatMap(({ items }) => items)) {
    assert.equal(error, undefined, folder);
    const { events, motion } = await readJsonFile(join(LATER, "batch", folder, "meta.json"));
    const released = pixelsOf(await readFrames(join(LATER, "batch", folder)));
    // Today's puppet poses an item that is made again, and what it had stays as a take.
    const shown = status === "kept" || motion !== "puppet"
      ? made
      : (await reel.history(dir.join("batch", folder))).map(({ animation }) => animation)
        .find(({ frames }) => `${pixelsOf(frames)}` === `${released}`);
    assert.deepEqual(pixelsOf(shown?.frames ?? []), released, folder);
    assert.equal(made.frames.length, released.length, folder);
    assert.deepEqual(
      [made.events, made.provenance.motion, made.parked],
      [events, motion, []],
      folder,
    );
  }
});

Deno.test("a released batch of version 1 recipes is made again with no new video", async () => {
  await using dir = await scratch();
  for (const name of ["batch", "sprites", "game.json"]) {
    await cp(join(FIXTURES, name), dir.join(name), { recursive: true });
  }
  for (const fps of [6, 7]) {
    const { items } = await reel.batch(dir.join("game.json"), dir.join("batch"), {
      overrides: { fps },
      ...listener(),
    });
    assert.deepEqual(items.map(({ error, motion }) => error ?? motion).sort(), [
      "puppet",
      "puppet",
      "wan",
      "wan",
    ]);
  }
});
