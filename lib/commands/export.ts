import { basename, join } from "node:path";
import { z } from "zod";
import { openAnimation, planExport } from "../apps/open_animation.ts";
import { isRunFolder } from "../document/open_run.ts";
import { exportTo } from "../document/save.ts";
import { formatOf, formatSchema } from "../export/options.ts";
import { gifSpeedNotes } from "../image/gif.ts";
import { parseTargets, TARGETS } from "../recipe/targets.ts";
import { command, literal, optional } from "./command.ts";
import { DRAWN } from "./score.ts";

export const exportCommand = command({
  description: "Convert earlier runs for a game engine; several runs share a sheet and a pivot",
  args: {
    runs: z.array(literal("path", "A run or a file"), "must be a list of paths").min(
      1,
      "must name a run",
    ).meta({
      description: "The folders of runs, or drawn animations as `import` takes them",
      repeated: true,
    }),
    to: z.preprocess(
      parseTargets,
      z.array(z.enum(TARGETS)).min(1, `is empty. Choose from ${TARGETS.join(", ")}`),
    ).meta({ value: "list", description: `Formats, each in a subfolder: ${TARGETS.join(", ")}` }),
    out: optional("dir", "Where to write", "the run's folder, or the one that holds it"),
    name: optional("name", "Names the files, and a lone animation", "the folder's name"),
    ...DRAWN,
  },
  positional: ["runs"],
  options: formatSchema.shape,
  paths: { runs: "clip", out: "folder" },
  async plan({ runs: named, to, tag, sheet_cell, options, ...chosen }, context) {
    const { paths, say } = context, format = formatOf(options);
    // `hero/*` names the last export too.
    const isExport = (path: string): Promise<boolean> | false =>
      (TARGETS as readonly string[]).includes(basename(path)) &&
      isRunFolder(path).then((is) => !is);
    const kept = await Promise.all(named.map(async (path) => await isExport(path) ? [] : [path]));
    const sources = kept.flat().length ? kept.flat() : named;
    // An export into a run's own folder may save the run too.
    const changed = sources.filter((source) => source === (chosen.out ?? source));
    await paths.argument(changed, "written");
    if (chosen.out) await paths.argument(to.map((target) => join(chosen.out!, target)), "written");
    return async () => {
      const runs = await Promise.all(
        sources.map((path) => openAnimation(path, { tag, sheet_cell }, context)),
      );
      const { lone, names, home, name, animations } = planExport(runs, sources, chosen.name);
      const out = chosen.out ?? home, folders = to.map((target) => join(out, target));
      await paths.output(out, to);
      context.signal?.throwIfAborted();
      const notes = runs.flatMap(({ notes, provenance, durations, stored }) => {
        const known = [...stored ? provenance.notes : [], ...gifSpeedNotes(durations)];
        return notes.filter((note) => !known.includes(note));
      });
      await exportTo(animations, out, { ...format, to, name }, {
        guard: paths.guard,
        say(note, kind) {
          notes.push(note);
          say(note, kind);
        },
      });
      for (const [i, { durations }] of to.includes("gif") ? runs.entries() : []) {
        notes.push(...gifSpeedNotes(durations).map((note) => lone ? note : `${names[i]}: ${note}`));
      }
      context.tell(notes);
      const data = { name, animations: lone ? [name] : names, folders, notes };
      return { text: folders.join("\n"), data, runs };
    };
  },
});
