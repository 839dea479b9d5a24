import { join, parse, resolve } from "node:path";
import type { Sweep } from "../../apps/sweep/sweep.ts";
import { digest } from "../../base/digest.ts";
import { InputError } from "../../base/errors.ts";
import { readRecord } from "../../base/files/ledger.ts";
import type { Server } from "../../comfy/server.ts";
import { resume } from "../../document/history.ts";
import { findRun } from "../../document/open_run.ts";
import { identityOf } from "../../document/revision.ts";
import { type Run, serverOf } from "../../engine/results.ts";
import type { WorkbenchServer } from "./server.ts";

/** A workbench that is being served. As the last value of a cell, it shows its page. */
export interface Workbench {
  /** The address of the page, with its token. */
  readonly url: string;
  readonly folder: string;
  /** The run as the page shows it now. In a gallery, the one that was opened last. */
  readonly animation: Run;
  /** Stops serving. */
  close(): Promise<void>;
}

/** How a workbench is served. */
export interface WorkbenchOptions {
  /** For changes that need a job. The default is the server that made the result. */
  readonly server?: Server;
  /** The default is any free one. */
  readonly port?: number;
}

/** Running a cell again replaces its workbench. */
const serving = new Map<string, WorkbenchServer>();

/**
 * Opens a page on which to look closely at an animation and correct it. `result` is an animation, a
 * sweep, or the path of a run or of a folder of runs. Every change is saved at once to `folder`, by
 * default one under `out/workbench/`. Given the same result again, it goes on from the work there.
 * Without a result, it opens the start page on `folder`, by default the current one.
 */
export async function workbench(
  result?: Run | Sweep | string,
  folder?: string,
  { server, port }: WorkbenchOptions = {},
): Promise<Workbench> {
  const root = resolve(result === undefined ? folder ?? "." : folderFor(result, folder));
  if (result === undefined) await Deno.mkdir(root, { recursive: true });
  await serving.get(root)?.close();
  if (typeof result === "object") await store(result, root);
  const [{ WorkbenchServer }, { findRuns }, { Root }] = await Promise.all([
    import("./server.ts"),
    import("./gallery.ts"),
    import("../../commands/root.ts"),
  ]);
  const [first] = result === undefined ? [] : await findRuns(root);
  if (!first && result !== undefined) {
    throw new InputError(
      `There is no run in ${root}. Make one with animate, or bring your own with import.`,
    );
  }
  const made = typeof result !== "object"
    ? undefined
    : result.kind === "sweep"
    ? result.best.animation
    : result;
  const usual = made && serverOf(made);
  const http = new WorkbenchServer(root, await Root.open(root), server ?? usual, port, !first);
  serving.set(root, http);
  const opened = first && await http.session(first.run).catch(async (error) => {
    await http.close();
    throw error;
  });
  const bench: Workbench = {
    url: http.url,
    folder: root,
    get animation(): Run {
      const session = http.latest ?? opened;
      if (session) return session.run;
      throw new InputError("No animation has been opened on the page yet.");
    },
    close: () => http.close(),
  };
  return Object.defineProperty(bench, Symbol.for("Jupyter.display"), {
    value: async () => (await import("./embed.ts")).embed(bench.url, (http.latest ?? opened)?.run),
  });
}

function folderFor(result: Run | Sweep | string, folder?: string): string {
  if (typeof result === "string") {
    if (folder === undefined) return result;
    throw new InputError("A path is opened where it is. Leave the second argument undefined.");
  }
  if (result?.kind !== "animation" && result?.kind !== "sweep") {
    throw new InputError(
      "The workbench needs an animation, a sweep or a path. Is an `await` missing?",
    );
  }
  const runs = result.kind === "sweep" ? result.cells.map((cell) => cell.animation) : [result];
  const { sprite, video } = runs[0].recipe;
  const name = `${parse(sprite ?? video ?? "run").name}-${
    digest(...runs.map(identityOf)).slice(0, 8)
  }`;
  return folder ?? runs[0].stored?.folder ?? join("out", "workbench", name);
}

/** Saves a result, unless the folder has had it before. Then the work on it goes on. */
async function store(result: Run | Sweep, folder: string): Promise<void> {
  if (result.kind !== "sweep") return await resume(result, folder);
  const [{ saveSweep }, { cellFolder, listedCells }] = await Promise.all([
    import("../../apps/sweep/report.ts"),
    import("../../apps/sweep/cells.ts"),
  ]);
  const listed = listedCells.parse(await readRecord(folder, "sweep.json")).map((cell) =>
    cell.folder
  );
  const { doc } = await findRun(join(folder, "best"));
  const isThere = doc.head?.origin === identityOf(result.best.animation) &&
    `${listed}` === `${result.cells.map(({ recipe, values }) => cellFolder(recipe, values))}`;
  if (!isThere) await saveSweep(result, folder);
}
