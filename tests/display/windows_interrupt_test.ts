import assert from "node:assert/strict";
import { watchInterruptEvent } from "../../lib/display/windows_interrupt.ts";
import { until } from "../comfy/jobs.ts";

Deno.test("each press of the stop button on Windows interrupts once, and an old one never", async () => {
  const event = { set: true, reads: 0 };
  const wait = (handle, milliseconds) => {
    assert.deepEqual([handle, milliseconds], [1248n, 0]);
    const state = event.set ? 0 : 0x102;
    event.set = false;
    event.reads++;
    return state;
  };
  let interrupts = 0;
  const stop = watchInterruptEvent(1248n, () => interrupts++, wait);
  for (const presses of [0, 1, 2]) {
    event.set ||= presses > 0;
    const { reads } = event;
    await until(() => event.reads >= reads + 2);
    assert.equal(interrupts, presses);
  }
  stop();
});
