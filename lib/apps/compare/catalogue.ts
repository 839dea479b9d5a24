import { dirname, join, resolve } from "node:path";
import { InputError } from "../../base/errors.ts";
import { readJson } from "../../base/files/read.ts";
import { loadWorkflow } from "../../comfy/graph/workflow.ts";
import type { Graph } from "../../comfy/server.ts";
import { type Approach, parseApproaches } from "./approach.ts";
import controlnet from "../../../recipes/approaches/controlnet.json" with { type: "json" };
import frame from "../../../recipes/approaches/frame.json" with { type: "json" };
import guided from "../../../recipes/approaches/guided.json" with { type: "json" };
import klein from "../../../recipes/approaches/klein.json" with { type: "json" };
import sheet from "../../../recipes/approaches/sheet.json" with { type: "json" };
import controlnetGraph from "../../../workflows/approaches/controlnet.json" with { type: "json" };
import kleinGraph from "../../../workflows/approaches/klein.json" with { type: "json" };
import kreaGraph from "../../../workflows/approaches/krea.json" with { type: "json" };

const GRAPHS: Record<string, Graph> = {
  krea: kreaGraph,
  controlnet: controlnetGraph,
  klein: kleinGraph,
};

/** The 42 approaches, then those in the user's files and folders. */
export async function readCatalogue(paths: readonly string[] = []): Promise<Approach[]> {
  const all: Approach[] = [];
  for (const data of [frame, guided, sheet, controlnet, klein]) {
    all.push(...await parse(data, data.family));
  }
  const known = all.flatMap(({ sources }) => sources);
  for (const path of paths) {
    for (const approach of await readPath(path)) {
      if (all.some(({ id }) => id === approach.id)) {
        throw new InputError(`The id ${approach.id} in ${path} is taken. Choose another.`);
      }
      all.push({ ...approach, sources: [...approach.sources, ...known] });
    }
  }
  return all;
}

/** The approaches with these ids or of these families; all of them if none is named. */
export function choose(all: readonly Approach[], names: readonly string[] = []): Approach[] {
  const fits = ({ id, family }: Approach, name: string): boolean => name === id || name === family;
  const unknown = names.find((name) => !all.some((one) => fits(one, name)));
  if (unknown !== undefined) {
    const families = [...new Set(all.map(({ family }) => family))].join(", ");
    throw new InputError(
      `No approach or family is called ${JSON.stringify(unknown)}. ` +
        `The families are ${families}; compare --list prints the ids.`,
    );
  }
  return all.filter((one) => !names.length || names.some((name) => fits(one, name)));
}

function parse(json: unknown, path: string): Promise<Approach[]> {
  return parseApproaches(
    json,
    path,
    (name) =>
      loadWorkflow(
        Object.hasOwn(GRAPHS, name) ? undefined : resolve(dirname(path), name),
        GRAPHS[name],
      ),
  );
}

async function readPath(path: string): Promise<Approach[]> {
  const info = await Deno.stat(path).catch(() => undefined);
  if (!info?.isDirectory) return await parse(await readJson(path, "approach file"), path);
  const names = await Array.fromAsync(Deno.readDir(path), ({ name }) => name),
    found: Approach[] = [];
  for (const name of names.filter((name) => /^[^.].*\.json$/i.test(name)).sort()) {
    const file = join(path, name), json = await readJson(file, "approach file");
    // Workflows may lie beside the files that name them.
    if (Object.hasOwn(Object(json), "approaches")) found.push(...await parse(json, file));
  }
  if (found.length) return found;
  throw new InputError(`No JSON file in ${path} has "approaches". See docs/experiments.md.`);
}
