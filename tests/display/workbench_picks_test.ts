import assert from "node:assert/strict";
import { viewerData } from "../../lib/display/viewer/data.ts";
import * as reel from "../../mod.ts";
import { repicked } from "../../web/workbench/panels/picks.ts";
import { listFolder, scratch, spritePath } from "../support/cli.ts";
import { pixelsOf } from "../support/runs.ts";
import { pageOf } from "../support/workbench.ts";

const sprite = spritePath("knight");

Deno.test("a span that slides keeps its frames' spacing, and one that is resized their count", () => {
  const frames = [0, 2, 4, 6], from = { first: 0, last: 7 };
  assert.deepEqual(repicked(frames, from, { first: 3, last: 10 }, 6, true), [3, 5, 7, 9]);
  assert.deepEqual(repicked(frames, from, { first: 0, last: 11 }, 6, true), [0, 3, 6, 9]);
  assert.deepEqual(repicked([0, 1], { first: 0, last: 1 }, { first: 0, last: 2 }, 6, true), [
    0,
    1,
    2,
  ]);
});

Deno.test("a dropped frame comes back in its place, and the other edits stay", async () => {
  const run = await reel.animate({ sprite, action: "runs", frames: 4 });
  const { picked } = run.provenance, all = pixelsOf(run.frames);
  for (const [edit, order] of [[{ drop: [1, 3] }, [0, 1, 2]], [{ order: [2, 0] }, [2, 0, 1]]]) {
    await using dir = await scratch();
    const bench = await reel.workbench(run, dir.path), page = pageOf(bench);
    await using _ = { [Symbol.asyncDispose]: bench.close };
    await page.edit(edit);
    const { dropped } = await page.edit({ duration: { 1: 333 } });
    assert.deepEqual(dropped, [picked[1], picked[3]]);

    const state = await page.act("undrop", { frame: picked[1] });
    assert.deepEqual([state.dropped, state.parked], [[picked[3]], []]);
    assert.equal(state.animation.durations.indexOf(333), edit.drop ? 2 : 1);
    for (const { frames } of [bench.animation, await reel.openRun(dir.path)]) {
      assert.deepEqual(pixelsOf(frames), order.map((i) => all[i]));
    }
    assert.deepEqual((await page.act("undo")).dropped, dropped);
  }
});

Deno.test("the facing follows the view, the sentence and flips", async () => {
  const facing = async (recipe) =>
    (await viewerData(await reel.animate({ sprite, action: "walks", frames: 2, ...recipe })))
      .facing;
  const view = "side view facing left";
  assert.equal(await facing({}), "right");
  assert.equal(await facing({ view }), "left");
  assert.equal(await facing({ action: "walks to the left" }), "left");
  assert.equal(await facing({ edits: [{ flip: true }] }), "left");
  assert.equal(await facing({ view, edits: [{ flip: true }] }), "right");
});

Deno.test("a sweep's cell exports under its values, and a failed one shows its error", async () => {
  await using dir = await scratch();
  const sweep = await reel.sweep({ sprite, action: "runs", frames: 3 }, { canvas: [8, 32, 40] });
  const bench = await reel.workbench(sweep, dir.path);
  await using _ = { [Symbol.asyncDispose]: bench.close };
  const { runs: [, second, failed] } = await pageOf(bench).get("runs");
  assert.equal(failed.label, "canvas 8");
  assert.match(failed.error, /does not fit a canvas of 8/);

  await pageOf(bench, second.run).act("export", { to: ["godot"] });
  const files = String(await listFolder(dir.join(second.run, "godot")));
  assert.match(files, new RegExp(`runs-canvas-${sweep.cells[1].values.canvas}\\.tres`));
  assert.ok(!files.includes(second.run.slice("cells/".length)));
});
