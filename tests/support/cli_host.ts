// Runs command lines one after another, so that they share the cost of loading the program. Each
// has its own arguments and environment, remembers nothing of the one before, and is over when a
// process would be: once nothing is left for the event loop.

import { writeSync } from "node:fs";
import { forget } from "../../lib/engine/memory.ts";

const [END] = Deno.args;
let count = 0;

/** Blocks, since waiting in the event loop would keep it from ever running empty. */
function nextLine() {
  const decoder = new TextDecoder(), chunk = new Uint8Array(1 << 16);
  let line = "";
  while (!line.endsWith("\n")) {
    const length = Deno.stdin.readSync(chunk);
    if (length === null) Deno.exit(0);
    line += decoder.decode(chunk.subarray(0, length), { stream: true });
  }
  return line;
}

async function runNext() {
  const { args, env } = JSON.parse(nextLine());
  for (const name of Object.keys(Deno.env.toObject())) if (!(name in env)) Deno.env.delete(name);
  for (const [name, value] of Object.entries(env)) Deno.env.set(name, value);
  Object.defineProperty(Deno, "args", { value: args, configurable: true });
  Deno.exitCode = 0;
  forget();
  await import(`../../lib/cli/main.ts?${++count}`);
}

addEventListener("beforeunload", (event) => {
  event.preventDefault();
  for (const stream of [1, 2]) writeSync(stream, `${END}${Deno.exitCode}\n`);
  setTimeout(runNext);
});
runNext();
