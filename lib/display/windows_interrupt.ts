/** Short enough that the stop button feels immediate. */
const POLL_MS = 100;
/** What `WaitForSingleObject` returns for an event that was set, and for one that was not. */
const WAIT_OBJECT_0 = 0;
const WAIT_TIMEOUT = 0x102;

/** Windows' `WaitForSingleObject`. */
export type WaitForEvent = (handle: bigint, milliseconds: number) => number;

/**
 * Calls `onInterrupt` each time Jupyter's stop button is pressed on Windows. There Jupyter sends no
 * signal: it sets an event, whose handle the kernel inherits and finds in `JPY_INTERRUPT_EVENT`.
 * Reading the event resets it. Returns a function that ends the watch.
 */
export function watchInterruptEvent(
  handle: bigint,
  onInterrupt: () => void,
  wait: WaitForEvent = loadWait(),
): () => void {
  // A press from before anyone listened was meant for an earlier cell.
  wait(handle, 0);
  const timer = setInterval(() => {
    const state = wait(handle, 0);
    if (state === WAIT_OBJECT_0) onInterrupt();
    // A launcher between Jupyter and Deno passed on the variable but not the handle.
    else if (state !== WAIT_TIMEOUT) clearInterval(timer);
  }, POLL_MS);
  Deno.unrefTimer(timer);
  return () => clearInterval(timer);
}

function loadWait(): WaitForEvent {
  return Deno.dlopen("kernel32.dll", {
    WaitForSingleObject: { parameters: ["usize", "u32"], result: "u32" },
  }).symbols.WaitForSingleObject;
}
