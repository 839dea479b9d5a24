// Talking to Deno's Jupyter kernel: progress in a cell, the stop button, and a cell's result.

import process from "node:process";
import { setTimeout as delay } from "node:timers/promises";
import { setCellFinder } from "../base/cell.ts";
import { clamp } from "../base/numbers.ts";
import type { Progress } from "../base/progress.ts";
import type { MimeBundle } from "../base/showable.ts";
import type { RunOptions, Server } from "../comfy/server.ts";
import { toHex } from "../image/color.ts";
import { CellQueue, notice } from "./cell_queue.ts";
import { element } from "./markup.ts";
import { ACCENT, METER_WIDTH, TRACK } from "./view.ts";
import { watchInterruptEvent } from "./windows_interrupt.ts";

/** Sends a message to the notebook that is running this code. */
export type Broadcast = (type: string, content: Record<string, unknown>) => unknown;

/**
 * The options for one long call in a notebook: it shows its progress, and the stop button cancels
 * it and its job on `server`. An aborted signal stays aborted, so every call needs its own.
 */
export function live(server?: Server): RunOptions {
  if (!inKernel()) return { server, onProgress: () => {}, signal: undefined };
  return { server, onProgress: progressThrough(Deno.jupyter.broadcast), signal: stopButton.signal };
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

let stopButton = new AbortController();

/** Aborts the calls that were given `live`. Later ones get a fresh signal. */
function abortLiveCalls(reason: Error): void {
  stopButton.abort(reason);
  stopButton = new AbortController();
}

/**
 * In a kernel, makes the stop button end the running cell, and makes an error or a stop end the
 * cells that are queued. Does nothing elsewhere.
 */
export function joinKernel(): void {
  if (!inKernel()) return;
  const cells = followCells();
  setCellFinder(() => cells.current());
  onStopButton(() => {
    const reason = notice("Interrupted. Run the cell again to go on.");
    cells.stop(reason);
    abortLiveCalls(reason);
  });
  guardResults(kernelHooks(), cells, Deno.jupyter.broadcast);
}

function onStopButton(interrupt: () => void): void {
  // With no listener SIGINT ends Deno's kernel, and leaves its job running on the server.
  Deno.addSignalListener("SIGINT", interrupt);
  const handle = Deno.build.os === "windows" && Deno.env.get("JPY_INTERRUPT_EVENT");
  if (handle && /^\d+$/.test(handle)) watchInterruptEvent(BigInt(handle), interrupt);
}

/** How Deno 2.9 begins a cell's script, and the script with which it reads a cell's error. */
const CELL_SCRIPT = /^'use strict'; void 0;/;
const ERROR_SCRIPT = /^\(function\(object\) \{\s+if \(object instanceof Error\)/;

/**
 * The kernel has no hook for the start of a cell or for its error, but V8 reports each script that
 * it compiles. The session is inside this process, and opens no port.
 */
function followCells(): CellQueue {
  const { Session } = process.getBuiltinModule("node:inspector");
  const session = new Session();
  session.connect();
  const roundTrip = (): Promise<unknown> =>
    new Promise((resolve) => session.post("Runtime.getIsolateId", resolve));
  const cells = new CellQueue(async () => {
    // Work on the CPU keeps the stop button's signal waiting, so let the event loop turn.
    await delay(0);
    // V8 answers in order: one trip brings the news of a script, and the next its source.
    await roundTrip();
    await roundTrip();
  });
  const hear = (source: string): void => {
    if (ERROR_SCRIPT.test(source)) cells.fail();
    if (CELL_SCRIPT.test(source)) cells.start({ imports: /await import\(.*mod\.ts/.test(source) });
  };
  // Enabling lists the scripts so far, which are no news.
  session.post("Debugger.enable", () => {
    session.on("Debugger.scriptParsed", ({ params: { scriptId, url } }) => {
      if (url) return;
      session.post("Debugger.getScriptSource", { scriptId }, (error, script) => {
        if (!error) hear(script.scriptSource);
      });
    });
  });
  session.post("Debugger.setSkipAllPauses", { skip: true });
  return cells;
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

/** Sees that a cell's result arrives, unless it is stale. A kernel without the hook is left alone. */
export function guardResults(
  hooks: KernelHooks | undefined,
  cells: CellQueue,
  broadcast: Broadcast,
): void {
  const send = hooks?.broadcastResult;
  if (!hooks || typeof send !== "function") return;
  hooks.broadcastResult = async (count, result) => {
    const skipped = await cells.finish(count);
    if (skipped) {
      const { name, message } = skipped;
      await broadcast("clear_output", { wait: false });
      await broadcast("error", { ename: name, evalue: message, traceback: [message] });
    } else {
      await send.call(hooks, count, result);
    }
    await delay(GRACE_MS);
    cells.end();
  };
}

function kernelHooks(): KernelHooks | undefined {
  return Reflect.get(Deno, Reflect.get(Deno, "internal"))?.jupyter;
}
