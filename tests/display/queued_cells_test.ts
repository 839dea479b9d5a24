import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { setCellFinder } from "../../lib/base/cell.ts";
import { CellQueue, notice, QUEUED_MS } from "../../lib/display/cell_queue.ts";
import { guardResults } from "../../lib/display/kernel.ts";
import { animate, save, saveRecipe, study, sweep } from "../../mod.ts";

const FOX = { sprite: "recipes/sprites/fox.png", action: "runs" };

/** A kernel whose first cell has ended. `shown` collects what its cells show. */
async function kernel() {
  const cells = new CellQueue(() => Promise.resolve());
  const shown = [];
  const hooks = { broadcastResult: (_, result) => setTimeout(() => shown.push(result)) };
  guardResults(hooks, cells, (type, { evalue }) => type === "error" && shown.push(evalue));
  await hooks.broadcastResult(1, "first");
  setCellFinder(() => cells.current());
  return {
    cells,
    shown,
    async run(count, result, options) {
      cells.start(options);
      await hooks.broadcastResult(count, result);
    },
    [Symbol.dispose]() {
      cells.start();
      setCellFinder(undefined);
    },
  };
}

const pause = () => delay(QUEUED_MS + 50);

Deno.test("a cell ends only after its queued result has gone out", async () => {
  using lab = await kernel();
  assert.deepEqual(lab.shown, ["first"]);
});

Deno.test("a kernel without the hook is left alone", () => {
  const hooks = {};
  guardResults(hooks);
  assert.deepEqual(hooks, {});
});

Deno.test("cells queued behind an error show no result, and one run later does", async () => {
  using lab = await kernel();
  lab.cells.start();
  lab.cells.fail();
  await lab.run(3, "stale");
  await lab.run(4, "stale");
  await pause();
  await lab.run(5, "fresh");
  const skipped = "Skipped, because cell [2] failed.";
  assert.deepEqual(lab.shown, ["first", skipped, skipped, "fresh"]);
});

Deno.test("a skipped cell neither works nor writes", async () => {
  const animation = await animate(FOX);
  const folder = await Deno.makeTempDir();
  using lab = await kernel();
  lab.cells.start();
  lab.cells.fail();
  lab.cells.start();
  await assert.rejects(save(animation, `${folder}/run`), /Skipped/);
  await assert.rejects(saveRecipe(FOX, `${folder}/run/recipe.json`), /Skipped/);
  await assert.rejects(sweep(FOX, { seed: [1, 2] }), /Skipped/);
  assert.ok(!existsSync(`${folder}/run`));
  await Deno.remove(folder);
});

Deno.test("a stop while no cell runs does not skip the next", async () => {
  using lab = await kernel();
  await pause();
  lab.cells.stop(notice("Interrupted."));
  await lab.run(2, "fresh");
  assert.equal(lab.shown.at(-1), "fresh");
});

Deno.test("a cell that could not be parsed halts the queue, but not its own mended run", async () => {
  using lab = await kernel();
  await lab.run(3, "stale");
  await pause();
  await lab.run(5, "mended");
  await pause();
  await lab.run(7, "top", { imports: true });
  await lab.run(8, "next");
  const skipped = "Skipped, because cell [2] had a syntax error.";
  assert.deepEqual(lab.shown, ["first", skipped, "mended", "top", "next"]);
});

Deno.test("a study that is stopped in an arm gives no result", async () => {
  const stop = new AbortController();
  const onProgress = ({ step }) => step === "Study" && stop.abort(notice("Interrupted."));
  await assert.rejects(study("palette", FOX, { signal: stop.signal, onProgress }), /Interrupted/);

  using lab = await kernel();
  lab.cells.start();
  const press = ({ step }) => step === "Study" && lab.cells.stop(notice("Interrupted."));
  await assert.rejects(study("palette", FOX, { onProgress: press }), /Interrupted/);
});
