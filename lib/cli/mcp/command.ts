import type { Command } from "commander";
import { setAction } from "../context.ts";
import { userPath } from "../environment.ts";

export function addMcp(program: Command): void {
  const command = program.command("mcp")
    .description("Serve coding assistants over stdio, with the Model Context Protocol")
    .argument("[folder]", "The only folder that tools read and write (default: the current one)");
  setAction(command, async (context, folder: string | undefined) => {
    // The help loads every command, and must not wait for the SDK.
    const { serve } = await import("./server.ts");
    await serve(userPath(folder ?? "."), context);
  });
}
