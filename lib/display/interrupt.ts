import { SpritereelError } from "../base/errors.ts";
import { watchInterruptEvent } from "./windows_interrupt.ts";

let current: AbortController | undefined;

/** A signal that Jupyter's stop button aborts, or `undefined` outside a notebook. */
export function nextInterrupt(): AbortSignal | undefined {
  if (!inKernel()) return undefined;
  if (!current) listen();
  return (current ??= new AbortController()).signal;
}

function listen(): void {
  // With no listener SIGINT ends Deno's kernel, and leaves its job running on the server.
  Deno.addSignalListener("SIGINT", interrupt);
  const handle = Deno.build.os === "windows" && Deno.env.get("JPY_INTERRUPT_EVENT");
  if (handle && /^\d+$/.test(handle)) watchInterruptEvent(BigInt(handle), interrupt);
}

function interrupt(): void {
  current?.abort(new SpritereelError("Interrupted. Run the cell again to go on."));
  current = new AbortController();
}

function inKernel(): boolean {
  try {
    return Boolean(Deno.jupyter);
  } catch {
    // Reading `Deno.jupyter` throws outside the kernel.
    return false;
  }
}
