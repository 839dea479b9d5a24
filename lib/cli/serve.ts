// The commands that serve until they are stopped, which only a process of their own can do.
import { once } from "node:events";
import { truth, whole } from "../base/options/fields.ts";
import { command, optional } from "../commands/command.ts";

export const openCommand = command({
  description: "Open the workbench, to start a character or to correct runs by hand",
  args: {
    path: optional(
      "dir",
      "A run, a sweep, a batch or any folder of runs (default: the start page, on this folder)",
    ),
    port: whole(0, 65535).optional()
      .meta({ value: "n", description: "The port to listen on", auto: "any free one" }),
    browser: truth().default(true).describe("Start a browser; only print the address"),
  },
  positional: ["path"],
  paths: { path: "written" },
  plan: ({ path, port, browser }, { given, paths, say, signal }) => async () => {
    const { workbench } = await import("../display/workbench/workbench.ts");
    const bench = await workbench(path, path ? undefined : paths.folder, { server: given, port });
    const after = async (): Promise<void> => {
      say("Every change is saved at once. Ctrl-C stops the workbench.");
      if (browser) await (await import("open")).default(bench.url);
      if (!signal!.aborted) await once(signal!, "abort");
      await bench.close();
    };
    return { text: bench.url, data: { url: bench.url, folder: bench.folder }, after };
  },
});

export const mcpCommand = command({
  description: "Serve coding assistants over stdio, with the Model Context Protocol",
  args: {
    folder: optional("dir", "The only folder that tools read and write (default: the current one)"),
  },
  positional: ["folder"],
  paths: { folder: "written" },
  plan: ({ folder }, context) => async () => {
    // The help loads every command, and must not wait for the SDK.
    const { serve } = await import("./mcp/server.ts");
    await serve(folder ?? context.paths.folder, { ...context, server: context.given });
    return { data: undefined };
  },
});
