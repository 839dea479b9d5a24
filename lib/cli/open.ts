import { once } from "node:events";
import type { Command } from "commander";
import { z } from "zod";
import { whole } from "../base/options/fields.ts";
import { parseOptions } from "../base/options/parse.ts";
import { workbench } from "../display/workbench/workbench.ts";
import { setAction } from "./context.ts";
import { userPath } from "./environment.ts";

export function addOpen(program: Command): void {
  const command = program.command("open")
    .description("Open the workbench, to look closely at runs and correct them by hand")
    .argument("<path>", "The folder of a run, a sweep or a batch, or any folder of runs")
    .option("--port <n>", "The port to listen on (default: any free one)")
    .option("--no-browser", "Only print the address");
  setAction(command, async (context, path: string, flags: { port?: string; browser: boolean }) => {
    const { port } = parseOptions(z.object({ port: whole(0, 65535).optional() }), flags);
    const bench = await workbench(userPath(path), undefined, {
      server: context.needServer(),
      port,
    });
    context.result(bench.url, { url: bench.url, folder: bench.folder });
    context.say("Every change is saved at once. Ctrl-C stops the workbench.");
    if (flags.browser) await (await import("open")).default(bench.url);
    await once(context.signal!, "abort");
    await bench.close();
  });
}
