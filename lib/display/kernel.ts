// Talking to Deno's Jupyter kernel: progress in a cell, the stop button, and a cell's result.

import { setTimeout as delay } from "node:timers/promises";
import { setStopButton, StopButton } from "../base/cell.ts";
import { setCellWording, SpritereelError } from "../base/errors.ts";
import { clamp } from "../base/numbers.ts";
import type { Progress } from "../base/progress.ts";
import type { MimeBundle } from "../base/showable.ts";
import type { RunOptions, Server } from "../comfy/server.ts";
import { toHex } from "../image/color.ts";
import { element } from "./markup.ts";
import { ACCENT, METER_WIDTH, TRACK } from "./view.ts";
import { watchInterruptEvent } from "./windows_interrupt.ts";
import { inOptions } from "./wording.ts";

/** Sends a message to the notebook that is running this code. */
export type Broadcast = (type: string, content: Record<string, unknown>) => unknown;

const stopButton = new StopButton();

/** The options for a long call in a notebook, which make it show its progress. */
export function live(server?: Server): RunOptions {
  if (!inKernel()) return { server, onProgress: () => {}, signal: undefined };
  return {
    server,
    onProgress: progressThrough(Deno.jupyter.broadcast),
    // An aborted signal stays aborted, and these options may be kept in a variable.
    get signal(): AbortSignal {
      return stopButton.signal;
    },
  };
}

/** Shows progress as one line in the running cell, which the cell's next output replaces. */
export function progressThrough(broadcast: Broadcast): (progress: Progress) => void {
  return (progress) => {
    // A waiting clear takes effect at the next output, be that a report, the result or an error.
    // So nothing needs to know when the call ends, and no progress is saved with the notebook.
    Promise.all([
      broadcast("clear_output", { wait: true }),
      broadcast("display_data", { data: progressBundle(progress), metadata: {}, transient: {} }),
      broadcast("clear_output", { wait: true }),
    ]).catch(() => {/* A lost report must not stop the work. */});
  };
}

function progressBundle({ step, message, done = 0, total }: Progress): MimeBundle {
  const filled = total ? Math.round(clamp(done / total, 0, 1) * METER_WIDTH) : 0;
  const bar = element(
    "div",
    { style: `width:${METER_WIDTH}px;margin-top:4px;background-color:${TRACK}` },
    element("div", { style: `width:${filled}px;height:6px;background-color:${toHex(ACCENT)}` }),
  );
  const line = element("div", { class: "mathjax_ignore" }, element("b", {}, step), ` ${message}`);
  return { "text/html": `${line}${bar}`, "text/plain": `${step}: ${message}` };
}

const INTERRUPTED = "Interrupted. Run the cell again in a moment to go on.";

/** In a kernel, words errors for it, and makes the stop button end every call and cancel its job. */
export function joinKernel(): void {
  if (!inKernel()) return;
  setStopButton(stopButton);
  setCellWording(inOptions);
  // A cell shows an error's stack, and where this one was thrown would tell its reader nothing.
  onStopButton(() =>
    stopButton.press(Object.assign(new SpritereelError(INTERRUPTED), { stack: INTERRUPTED }))
  );
  pauseAfterResults(Reflect.get(Deno, Reflect.get(Deno, "internal"))?.jupyter);
}

function onStopButton(interrupt: () => void): void {
  // With no listener SIGINT ends Deno's kernel, and leaves its job running on the server.
  Deno.addSignalListener("SIGINT", interrupt);
  const handle = Deno.build.os === "windows" && Deno.env.get("JPY_INTERRUPT_EVENT");
  if (handle && /^\d+$/.test(handle)) watchInterruptEvent(BigInt(handle), interrupt);
}

function inKernel(): boolean {
  try {
    return Boolean(Deno.jupyter);
  } catch {
    // Reading `Deno.jupyter` throws outside the kernel.
    return false;
  }
}

/** The part of Deno's kernel that sends a cell's last value. It is no public API. */
export interface KernelHooks {
  broadcastResult?: (count: number, result: unknown) => Promise<void>;
}

/**
 * Deno 2.9's kernel can report a cell as finished just before it sends the cell's result, and
 * Jupyter then drops that result. A pause of this many ms lets it go out first.
 */
const GRACE_MS = 100;

/** Sees that a cell's result arrives. A kernel without the hook is left alone. */
export function pauseAfterResults(hooks: KernelHooks | undefined): void {
  const send = hooks?.broadcastResult;
  if (!hooks || typeof send !== "function") return;
  hooks.broadcastResult = async (count, result) => {
    await send.call(hooks, count, result);
    await delay(GRACE_MS);
  };
}
