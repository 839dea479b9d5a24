import { InputError, SpritereelError } from "../base/errors.ts";
import { hideLogins } from "./logins.ts";

/** The exit code after Ctrl-C. */
export const CANCELLED = 130;

/** How a command ended. */
export interface Exit {
  readonly code: number;
  /** What is left to say about a failure. */
  readonly error?: string;
}

/** The exit code and the message for what a command threw. A bug keeps its stack trace. */
export function exitFor(error: unknown): Exit {
  if (error instanceof Error && error.name === "AbortError") {
    return { code: CANCELLED, error: "Cancelled." };
  }
  const text = error instanceof SpritereelError ? `error: ${error.message}` : Deno.inspect(error);
  return { code: error instanceof InputError ? 2 : 1, error: hideLogins(text) };
}
