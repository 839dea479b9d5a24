import { InputError } from "../base/errors.ts";
import type { RunOptions, Server } from "./server.ts";

/** The server that `step` cannot do without. `instead` tells the user how to do without `step`. */
export function requireServer({ server }: RunOptions, step: string, instead: string): Server {
  if (server) return server;
  throw new InputError(
    `${step} needs a ComfyUI server. Give its address with --url or COMFY_URL ` +
      `(in code, pass { server } from connect()), or ${instead}.`,
  );
}
