import type { Command } from "commander";
import type { RunOptions, Server } from "../comfy/server.ts";
import { DEFAULT_URL, serverFromEnv } from "./environment.ts";
import { hideLogins } from "./logins.ts";
import { createReporter, type Reporter } from "./reporter.ts";

/** What every command works with, from the global flags and the environment. */
export interface Context extends Omit<RunOptions, "onProgress">, Reporter {
  /** The server that was named, or else the one at ComfyUI's usual address. */
  needServer(): Server;
  /** Prints a result to stdout: `data` with `--json`, else `text`. */
  result(text: string, data: unknown): void;
  /** Prints `data` as JSON, with or without `--json`. */
  json(data: unknown): void;
}

/** `deno task` passes on the Ctrl-C that the terminal has already sent, so each can come twice. */
const ECHO_MS = 1000;

/** For `JSON.stringify`: a result can quote a path from a manifest, and that may be an address. */
function withoutLogins(_key: string, value: unknown): unknown {
  return typeof value === "string" ? hideLogins(value) : value;
}

/** Runs a command's work. Ctrl-C aborts it, which cancels its job; a second one exits at once. */
export async function withContext(
  command: Command,
  work: (context: Context) => Promise<void>,
): Promise<void> {
  const flags = command.optsWithGlobals<{ url?: string; quiet?: boolean; json?: boolean }>();
  const reporter = createReporter(flags.quiet ?? false), stop = new AbortController();
  let interrupted = 0;
  const interrupt = (): void => {
    if (interrupted && Date.now() - interrupted > ECHO_MS) Deno.exit(130);
    interrupted ||= Date.now();
    stop.abort();
  };
  const print = (text: string): void => {
    reporter.clear();
    console.log(text);
  };
  const json = (data: unknown): void => print(JSON.stringify(data, withoutLogins, 2));
  const server = serverFromEnv(flags.url);
  Deno.addSignalListener("SIGINT", interrupt);
  try {
    await work({
      ...reporter,
      server,
      signal: stop.signal,
      needServer: () => server ?? serverFromEnv(DEFAULT_URL)!,
      result: (text, data) => flags.json ? json(data) : print(hideLogins(text)),
      json,
    });
  } finally {
    reporter.clear();
    if (!interrupted) Deno.removeSignalListener("SIGINT", interrupt);
  }
}
