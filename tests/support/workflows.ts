import { digest } from "../../lib/base/digest.ts";
import { isLink } from "../../lib/comfy/graph/graph.ts";
import { encodePng } from "../../lib/image/codec.ts";

/** The inputs of the node with this title. */
export function inputsOf(graph, title) {
  return Object.values(graph).find((node) => node._meta?.title === title).inputs;
}

/** A copy of a graph as an editor might export it: other ids, and each title its node's type. */
export function reexported(graph) {
  const renumber = (id) => String(500 - Number(id));
  return Object.fromEntries(
    Object.entries(graph).map(([id, { class_type, inputs }]) => [renumber(id), {
      class_type,
      inputs: Object.fromEntries(
        Object.entries(inputs).map((
          [name, value],
        ) => [name, isLink(value) ? [renumber(value[0]), value[1]] : value]),
      ),
      _meta: { title: class_type },
    }]),
  );
}

/** Calls `use` with the path of a temporary file that holds `graph`. */
export async function withWorkflow(graph, use) {
  const path = await Deno.makeTempFile({ suffix: ".json" });
  try {
    await Deno.writeTextFile(path, typeof graph === "string" ? graph : JSON.stringify(graph));
    return await use(path);
  } finally {
    await Deno.remove(path);
  }
}

/** All of a job, with its pixels as digests: in JSON they would take dozens of megabytes. */
const keyOf = (job) =>
  JSON.stringify(job, (_, value) => value instanceof Uint8Array ? digest(value) : value);

/** A `Server` in memory that answers each job with the bitmaps of `draw`, and lists its `jobs`. */
export function memoryServer(draw) {
  const kept = new Map(), jobs = [];
  return {
    url: "memory",
    jobs,
    cache: {
      get: (job) => Promise.resolve(kept.get(keyOf(job))),
      put: (job, files) => Promise.resolve(void kept.set(keyOf(job), files)),
    },
    async run(job, options) {
      jobs.push(job);
      return Promise.all((await draw(job, options)).map(encodePng));
    },
  };
}
