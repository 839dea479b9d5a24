import assert from "node:assert/strict";
import { keepResults } from "../../lib/display/kernel.ts";

Deno.test("a cell ends only after its queued result has gone out", async () => {
  const sent = [], hooks = { broadcastResult: (...args) => setTimeout(() => sent.push(args)) };
  keepResults(hooks);
  await hooks.broadcastResult(1, "result");
  assert.deepEqual(sent, [[1, "result"]]);
});

Deno.test("a kernel without the hook is left alone", () => {
  const hooks = {};
  keepResults(hooks);
  assert.deepEqual(hooks, {});
});
