import assert from "node:assert/strict";
import { progressThrough } from "../../lib/display/kernel.ts";

/** A cell's outputs, kept by Jupyter's rules: a waiting clear takes effect at the next output. */
function cell() {
  let clearing = false;
  const outputs = [];
  const broadcast = (type, { wait, data }) => {
    if (type === "clear_output") return void (wait ? clearing = true : outputs.length = 0);
    if (clearing) outputs.length = 0;
    clearing = false;
    outputs.push(data);
  };
  return { outputs, broadcast };
}

Deno.test("a cell shows only the latest report, and then only its result", () => {
  const { outputs, broadcast } = cell();
  const report = progressThrough(broadcast);
  report({ step: "Wan video", message: "queued" });
  report({ step: "Wan video", message: "sampling", done: 2, total: 8 });
  assert.deepEqual(outputs.map((data) => data["text/plain"]), ["Wan video: sampling"]);
  broadcast("display_data", { data: "the result" });
  assert.deepEqual(outputs, ["the result"]);
});

Deno.test("the bar is filled to the share that is done, and a message is never markup", () => {
  const { outputs, broadcast } = cell();
  const shareShown = (done, total) => {
    progressThrough(broadcast)({ step: "Wan video", message: "<i>step</i>", done, total });
    const [whole, filled] = [...outputs[0]["text/html"].matchAll(/width:(\d+)px/g)];
    return filled[1] / whole[1];
  };
  assert.deepEqual([shareShown(2, 8), shareShown(9, 8), shareShown()], [0.25, 1, 0]);
  assert.ok(!outputs[0]["text/html"].includes("<i>"));
});
