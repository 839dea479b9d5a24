import { z } from "zod";
import { InputError, messageOf } from "../base/errors.ts";
import { readJson } from "../base/files/read.ts";
import { isLink } from "./graph.ts";
import type { Graph } from "./server.ts";

/** A graph that is ours to change, and what to call it in errors. */
export interface Workflow {
  readonly name: string;
  readonly graph: Graph;
}

const EXPORT_HINT = 'In ComfyUI, save it with "Export (API)".';

const graphSchema = z.record(
  z.string(),
  z.object({
    inputs: z.record(z.string(), z.unknown()),
    class_type: z.string(),
    _meta: z.object({ title: z.string().optional() }).optional(),
  }),
);

/** The user's workflow file if there is a `path`, else a copy of `builtIn`. */
export async function loadWorkflow(path: string | undefined, builtIn: Graph): Promise<Workflow> {
  if (path === undefined) return { name: "the built-in workflow", graph: structuredClone(builtIn) };
  const name = `the workflow ${path}`;
  const json = await readJson(path, "workflow").catch((cause) => {
    if (cause.cause instanceof Deno.errors.NotFound) throw cause;
    throw new InputError(`${messageOf(cause)} ${EXPORT_HINT}`, { cause });
  });
  return parseWorkflow(json, name);
}

/** Checks that `json` is a graph in the API format whose links all lead somewhere. */
export function parseWorkflow(json: unknown, name: string): Workflow {
  const refuse = (why: string): InputError =>
    new InputError(`Cannot use ${name}: ${why}. ${EXPORT_HINT}`);
  if (z.object({ nodes: z.array(z.unknown()) }).safeParse(json).success) {
    throw refuse("it is in the editor's own format, not the API format");
  }
  const { data: graph, error } = graphSchema.safeParse(json);
  if (error) {
    const [id] = error.issues[0].path;
    throw refuse(
      id === undefined
        ? "it is not a graph"
        : `"${String(id)}" is not a node with class_type and inputs`,
    );
  }
  for (const [id, node] of Object.entries(graph)) {
    for (const [input, value] of Object.entries(node.inputs)) {
      if (isLink(value) && !Object.hasOwn(graph, value[0])) {
        throw refuse(`input ${input} of node ${id} comes from node ${value[0]}, which is missing`);
      }
    }
  }
  return { name, graph };
}
