import { stderr } from "node:process";
import type { Progress } from "../base/progress.ts";
import { hideLogins } from "./logins.ts";

const CLEAR_LINE = "\r\x1b[K";

/** Writes progress and remarks to stderr. */
export interface Reporter {
  readonly onProgress: (progress: Progress) => void;
  /** Prints a line that stays. */
  say(line: string): void;
  /** Takes the progress line off a terminal. */
  clear(): void;
}

/** On a terminal progress redraws one line; in a log each change gets its own. */
export function createReporter(quiet: boolean): Reporter {
  const live = Deno.stderr.isTerminal();
  let last = "";
  const clear = (): void => void (live && last && stderr.write(CLEAR_LINE));
  const said = new Set<string>();
  const say = (line: string): void => {
    // A warning that came before a job is among the result's notes too.
    if (said.has(line)) return;
    said.add(line);
    clear();
    if (!quiet) stderr.write(`${hideLogins(line)}\n`);
  };
  const onProgress = ({ step, message, done, total, note }: Progress): void => {
    if (note) return say(message);
    const filled = total ? Math.round(Math.min(1, (done ?? 0) / total) * 16) : 0;
    const bar = total && live ? `${"█".repeat(filled)}${"░".repeat(16 - filled)} ` : "";
    const line = hideLogins(`${step}: ${bar}${message}`);
    if (quiet || line === last) return;
    stderr.write(live ? CLEAR_LINE + line.slice(0, (stderr.columns || 80) - 1) : `${line}\n`);
    last = line;
  };
  return { onProgress, say, clear };
}
