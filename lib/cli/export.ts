import { basename, dirname, join, resolve } from "node:path";
import type { Command } from "commander";
import { InputError } from "../base/errors.ts";
import { gifSpeedNotes } from "../image/gif.ts";
import { writeExport } from "../output/export/export.ts";
import { distinct } from "../output/export/names.ts";
import { readRun, readRunName } from "../output/read_run.ts";
import { parseTargets, TARGETS } from "../recipe/targets.ts";
import { setAction } from "./context.ts";
import { userPath } from "./environment.ts";

export function addExport(program: Command): void {
  const command = program.command("export")
    .description("Convert earlier runs for a game engine; several runs share a sheet and a pivot")
    .argument("<runs...>", "The folders of the runs")
    .requiredOption(
      "--to <list>",
      `Formats, with commas: ${TARGETS.join(", ")}`,
      (list: string, earlier?: string) => [earlier, list].join(),
    )
    .option(
      "-o, --out <dir>",
      "Where to write (default: the run's folder, or the one that holds it)",
    )
    .option("--name <name>", "Names the files, and a lone animation (default: the folder's name)");
  setAction(
    command,
    async (context, runs: string[], flags: { to: string; out?: string; name?: string }) => {
      const to = parseTargets(flags.to), folders = runs.map((run) => resolve(userPath(run)));
      if (!to.length) throw new InputError(`--to is empty. Choose from ${TARGETS.join(", ")}.`);
      const reels = await Promise.all(folders.map(readRun)), lone = reels.length === 1;
      const names = distinct(
        await Promise.all(folders.map(async (run) => await readRunName(run) ?? basename(run))),
      );
      const home = lone ? folders[0] : dirname(folders[0]);
      const out = flags.out ? userPath(flags.out) : home;
      const name = flags.name || (lone ? names[0] : basename(home));
      const animations = lone ? reels[0] : Object.fromEntries(names.map((n, i) => [n, reels[i]]));
      const notes: string[] = [];
      await writeExport(animations, out, { to, name }, (note) => notes.push(note));
      for (const [i, { durations }] of to.includes("gif") ? reels.entries() : []) {
        notes.push(...gifSpeedNotes(durations).map((note) => lone ? note : `${names[i]}: ${note}`));
      }
      notes.forEach(context.say);
      const written = to.map((target) => join(out, target));
      context.result(written.join("\n"), {
        name,
        animations: lone ? [name] : names,
        folders: written,
        notes,
      });
    },
  );
}
