import type { Command } from "commander";
import { checkFarm, checkServer, formatFarmReport, formatReport } from "../chain/check.ts";
import { setAction } from "./context.ts";

export function addCheck(program: Command): void {
  const command = program.command("check")
    .description("Check that each ComfyUI server has every node and model file");
  setAction(command, async (context) => {
    const server = context.needServer();
    const report = await (server.members ? checkFarm : checkServer)(server, context);
    const text = "servers" in report ? formatFarmReport(report) : formatReport(report);
    context.result(text, report, report.ok);
  });
}
