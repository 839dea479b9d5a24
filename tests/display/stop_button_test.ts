import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { QUIET_MS, setStopButton, StopButton } from "../../lib/base/cell.ts";
import { pauseAfterResults } from "../../lib/display/kernel.ts";
import { animate, connect, drawSprite, save, study, sweep } from "../../mod.ts";
import { startDouble } from "../double/server.ts";

const FOX = { sprite: "recipes/sprites/fox.png", action: "runs" };

/** Makes the calls behave as they do in a notebook. */
function notebook() {
  const button = new StopButton();
  setStopButton(button);
  return {
    press: () => button.press(new Error("Interrupted")),
    async [Symbol.asyncDispose]() {
      while (button.signal.aborted) await delay(50);
      setStopButton(undefined);
    },
  };
}

Deno.test("a cell ends only after its queued result has gone out", async () => {
  const shown = [];
  const hooks = { broadcastResult: (_, result) => setTimeout(() => shown.push(result)) };
  pauseAfterResults(hooks);
  await hooks.broadcastResult(1, "first");
  assert.deepEqual(shown, ["first"]);
});

Deno.test("a kernel without the hook is left alone", () => {
  const hooks = {};
  pauseAfterResults(hooks);
  assert.deepEqual(hooks, {});
});

const CALLS = {
  animate: (run) => animate(FOX, run),
  sweep: (run) => sweep(FOX, { seed: [1] }, run),
  drawSprite: (run) => drawSprite("a fox", {}, run),
};

for (const [name, call] of Object.entries(CALLS)) {
  Deno.test(`the stop button cancels the job of ${name}, which was given no signal`, async () => {
    await using double = await startDouble();
    await using lab = notebook();
    const release = double.queue.hold(), run = { server: connect(double.url) };
    const stopped = assert.rejects(call(run), /Interrupted/);
    while (!double.jobs.length) await delay(10);
    lab.press();
    await stopped;
    await assert.rejects(call(run), /Interrupted/, "a queued cell's call went on");
    release();
    await double.queue.idle;
    const ends = [...double.queue.history.values()].map(({ status }) => status.messages.at(-1)[0]);
    assert.deepEqual(ends, ["execution_interrupted"]);
  });
}

Deno.test("a stop lasts while a call winds down, and ends once all is quiet", async () => {
  const button = new StopButton(), leave = button.enter();
  button.press(new Error("Interrupted"));
  await delay(QUIET_MS + 1);
  assert.ok(button.signal.aborted);
  leave();
  await delay(QUIET_MS + 1);
  assert.ok(!button.signal.aborted);
});

Deno.test("a study that is stopped in an arm gives no result", async () => {
  const stop = new AbortController();
  const onProgress = ({ step }) => step === "Study" && stop.abort(new Error("Interrupted"));
  await assert.rejects(study("palette", FOX, { signal: stop.signal, onProgress }), /Interrupted/);

  await using lab = notebook();
  const press = ({ step }) => step === "Study" && lab.press();
  await assert.rejects(study("palette", FOX, { onProgress: press }), /Interrupted/);
});

Deno.test("in a notebook, save says what it saved", async () => {
  await using _lab = notebook();
  await using stack = new AsyncDisposableStack();
  const folder = await Deno.makeTempDir(), { log } = console, lines = [];
  stack.defer(() => Deno.remove(folder, { recursive: true }));
  stack.defer(() => void (console.log = log));
  console.log = (line) => lines.push(line);
  const { frames } = await save(await animate(FOX), folder);
  assert.deepEqual(lines, [`Saved ${frames.length} frames of fox.png, “runs” to ${folder}`]);
});
