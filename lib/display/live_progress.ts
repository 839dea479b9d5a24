import { clamp } from "../base/numbers.ts";
import type { Progress } from "../base/progress.ts";
import type { MimeBundle } from "../base/showable.ts";
import type { RunOptions, Server } from "../comfy/server.ts";
import { toHex } from "../image/color.ts";
import { nextInterrupt } from "./interrupt.ts";
import { element } from "./markup.ts";
import { ACCENT } from "./style.ts";

/** Sends a message to the notebook that is running this code. */
export type Broadcast = (type: string, content: Record<string, unknown>) => unknown;

const BAR_WIDTH = 200;

/**
 * An `onProgress` for notebooks. It shows one line in the running cell, in place of what the cell
 * has printed so far, and the cell's next output replaces it. One serves every cell. Outside a
 * notebook it does nothing.
 *
 * ```ts
 * const run = { onProgress: liveProgress() };
 * ```
 */
export function liveProgress(): (progress: Progress) => void {
  try {
    return progressThrough(Deno.jupyter.broadcast);
  } catch {
    // Reading `Deno.jupyter` throws outside the kernel.
    return () => {};
  }
}

/**
 * The options for one long call in a notebook: it shows its progress, and the stop button cancels
 * it and its job on `server`. An abort is for ever, so every call needs its own.
 */
export function live(server?: Server): RunOptions {
  return { server, onProgress: liveProgress(), signal: nextInterrupt() };
}

/** `liveProgress` on any channel. */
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
  const filled = total ? Math.round(clamp(done / total, 0, 1) * BAR_WIDTH) : 0;
  const bar = element(
    "div",
    { style: `width:${BAR_WIDTH}px;margin-top:4px;background-color:rgba(144,144,144,0.3)` },
    element("div", { style: `width:${filled}px;height:6px;background-color:${toHex(ACCENT)}` }),
  );
  const line = element("div", { class: "mathjax_ignore" }, element("b", {}, step), ` ${message}`);
  return { "text/html": `${line}${bar}`, "text/plain": `${step}: ${message}` };
}
