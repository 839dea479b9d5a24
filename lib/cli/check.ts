import type { Command } from "commander";
import { checkFarm, checkServer, formatFarmReport, formatReport } from "../chain/check.ts";
import { withContext } from "./context.ts";

/** Adds the `check` command. */
export function addCheck(program: Command): void {
  const command = program.command("check")
    .description("Check that each ComfyUI server has every node and model file");
  command.action(() =>
    withContext(command, async (context) => {
      const server = context.needServer();
      const report = await (server.members ? checkFarm : checkServer)(server, context);
      context.result("servers" in report ? formatFarmReport(report) : formatReport(report), report);
      if (!report.ok) Deno.exitCode = 1;
    })
  );
}
