import type { Gallery } from "../../lib/display/workbench/protocol.ts";
import type { Role } from "../play/walker.ts";
import type { Bench } from "./bench.ts";
import { get } from "./session/api.ts";

/** A gallery's runs to try. The folder that a run lies in is its character. */
export function rolesIn({ runs }: Gallery): Role[] {
  return runs.flatMap(({ group = "", label, animation }) =>
    animation ? [{ character: group, name: label, data: animation }] : []
  );
}

/** The character of a run, by its path. */
export function characterOf(run: string): string {
  return run.split("/").slice(0, -1).join("/");
}

/** The open run as the page shows it, which may not be saved yet, among the runs beside it. */
export async function rolesAround({ run, animation }: Bench, name: string): Promise<Role[]> {
  const gallery = await get("runs").catch(() => ({ title: "", runs: [] }));
  const own = { run, label: name, group: characterOf(run), animation };
  const runs = gallery.runs.map((card) => card.run === run ? own : card);
  return rolesIn({ ...gallery, runs: runs.includes(own) ? runs : [own] });
}
