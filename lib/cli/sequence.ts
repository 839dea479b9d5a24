import type { Command } from "commander";
import { sequence, type SequenceOptions, sequenceSchema } from "../apps/sequence.ts";
import { setAction } from "./context.ts";
import { userPath } from "./environment.ts";
import { addFlags } from "./flags.ts";
import { PUPPET_NOTICE } from "./recipe_flags.ts";

export function addSequence(program: Command): void {
  const command = program.command("sequence")
    .description("Write an idle, forward run or backward run into a Unity project")
    .argument("[image]", "The reference sprite");
  const typed = addFlags(command, sequenceSchema, ["image"]);
  setAction(command, async (context, image: string | undefined) => {
    const flags: SequenceOptions = typed();
    const server = flags.prompt && !image ? context.needServer() : context.server;
    const options = {
      ...flags,
      image: image && userPath(image),
      project: userPath(flags.project ?? "."),
    };
    const made = await sequence(options, { ...context, server });
    if (!server) context.say(PUPPET_NOTICE);
    const records = made.map(({ animation: { score, selection }, ...files }) => ({
      ...files,
      motion: selection.clip.source,
      verdict: score.verdict,
      reasons: score.reasons,
    }));
    const lines = records.flatMap(({ type, clip, frames, verdict, reasons }) => [
      `${type}: ${clip} (${frames.length} frames, verdict ${verdict})`,
      ...reasons.map((reason) => `  ${reason}`),
    ]);
    context.result(lines.join("\n"), records);
  });
}
