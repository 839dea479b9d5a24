import assert from "node:assert/strict";
import { folderName, readItems } from "../../../lib/apps/batch/items.ts";
import { TimeLeft } from "../../../lib/apps/batch/progress.ts";

Deno.test("the more particular option wins, and any written one wins over the preset", async () => {
  const items = await readItems({
    defaults: { fps: 5, seed: 1 },
    actions: { run: {}, attack: "slash", wave: "waves a hand" },
    characters: {
      a: "a.png",
      b: { sprite: "b.png", fps: 6, actions: { run: { fps: 7 }, wave: false } },
      c: { sprite: "c.png", actions: ["wave", "idle"] },
    },
  }, { seed: 9 });
  assert.equal(
    items.map(({ folder, recipe }) => `${folder}:${recipe.fps}`).join(" "),
    "a/run:5 a/attack:5 a/wave:5 b/run:7 b/attack:6 c/wave:5 c/idle:5",
  );
  assert.ok(items.every(({ recipe }) => recipe.seed === 9));
  assert.deepEqual([items[1].recipe.mode, items[5].recipe.action], ["once", "waves a hand"]);
});

Deno.test("each mistake in a manifest is refused with its place and its fix", async () => {
  const good = { characters: { a: "a.png" }, actions: ["idle"] };
  for (
    const [change, advice] of [
      [{ default: {} }, /did you mean "defaults"/],
      [{ version: 2 }, /update spritereel/],
      [{ defaults: { fsp: 3 } }, /defaults.*did you mean "fps"/],
      [{ actions: ["wlak"] }, /a\/wlak.*did you mean "walk"/],
      [{ actions: { run: { fps: 0 } } }, /actions\.run: fps must/],
      [{ actions: [] }, /has no action/],
      [{ actions: ["idle", "Idle"] }, /share the folder/],
      [{ actions: { export: "runs" } }, /Rename the action/],
      [{ characters: {} }, /at least one/],
      [{ characters: { a: {} } }, /"sprite"/],
      [{ characters: { a: null } }, /characters\.a/],
      [{ characters: { "..": "a.png" } }, /cannot name a folder/],
      [{ characters: { "a b": "a.png", "A/B": "a.png" } }, /share the folder "a-b"/],
    ]
  ) {
    await assert.rejects(readItems({ ...good, ...change }), {
      name: "InputError",
      message: advice,
    });
  }
});

Deno.test("any name becomes one plain folder", () => {
  assert.deepEqual(["../Sir <b>", "騎士", "NUL"].map(folderName), ["Sir-b", "騎士", "NUL_"]);
});

Deno.test("the time left follows Wan's pace at first, and then Krea's", () => {
  const left = new TimeLeft(2, 24, 0);
  assert.equal(left.describe(0), undefined);
  left.videoDone(60_000);
  assert.equal(left.describe(60_000), "about 7 min left");
  left.videoDone(120_000);
  left.workDone(12, 150_000);
  assert.equal(left.describe(150_000), "about 30 s left");
});

Deno.test("a character's own preset replaces a shared sentence", async () => {
  const [{ recipe }] = await readItems({
    actions: { move: { action: "falls flat", mode: "once" } },
    characters: { a: { sprite: "a.png", actions: { move: "run" } } },
  });
  assert.deepEqual([recipe.action.split(" ")[0], recipe.mode], ["runs", "loop"]);
});
