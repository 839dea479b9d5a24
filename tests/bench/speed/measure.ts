import { fileURLToPath } from "node:url";
import { median, minBy } from "../../../lib/base/numbers.ts";

/** What one process cost. */
export interface Cost {
  readonly seconds: number;
  /** User and system time, its children's included. */
  readonly cpu: number;
  /** Peak resident memory of its largest process. */
  readonly megabytes: number;
}

/** A path from the project's root. */
export function inProject(path: string): string {
  return fileURLToPath(new URL(`../../../${path}`, import.meta.url));
}

/** Runs a Deno script under GNU time, with no server named. */
export function measure(args: string[], env: Record<string, string> = {}): Promise<Cost> {
  return measureProgram([Deno.execPath(), "run", "-qA", ...args], env);
}

/** Runs any program under GNU time. */
export async function measureProgram(
  args: string[],
  env: Record<string, string> = {},
): Promise<Cost> {
  const began = performance.now();
  const { success, stderr } = await new Deno.Command("time", {
    args: ["-f", "%U %S %M", ...args],
    env: { COMFY_URL: "", COMFY_AUTH: "", SWARM_BACKENDS: "", ...env },
  }).output().catch((cause) => {
    throw new Error("The benchmark needs GNU time on the PATH, as `time`.", { cause });
  });
  const seconds = (performance.now() - began) / 1000, log = new TextDecoder().decode(stderr).trim();
  if (!success) throw new Error(`${args.join(" ")} failed:\n${log}`);
  const [user, system, kilobytes] = log.split("\n").at(-1)!.split(" ").map(Number);
  return { seconds, cpu: user + system, megabytes: kilobytes * 1024 / 1e6 };
}

/** The run of median time out of `count`, after one that warms Deno's caches. */
export async function typical<T extends Cost>(count: number, run: () => Promise<T>): Promise<T> {
  const costs: T[] = [];
  await run();
  while (costs.length < count) costs.push(await run());
  const middle = median(costs.map(({ seconds }) => seconds));
  return minBy(costs, ({ seconds }) => Math.abs(seconds - middle));
}
