import type { CallOptions } from "../base/progress.ts";
import { matchModelName } from "../comfy/model_name.ts";
import type { Graph, Server } from "../comfy/server.ts";
import { MODEL_FILE } from "../comfy/spell_models.ts";
import { CUSTOM_NODES, MODEL_FILES } from "./models.ts";

/** Where a model file comes from, and its folder inside ComfyUI's `models/`. */
interface ModelSource {
  readonly file: string;
  readonly folder: string;
  readonly source: string;
}

/** Says what a server lacks for a graph. */
export type Inspector = (graph: Graph, sources: readonly ModelSource[]) => Promise<Need[]>;

const CHAIN_SOURCES = MODEL_FILES.map(({ file, folder, repository }) => ({
  file,
  folder,
  source: `https://huggingface.co/${repository}`,
}));

/** A model file or node type that an approach needs, and how to get it. */
export interface Need {
  readonly name: string;
  readonly fix: string;
}

/** Every model file that a graph loads, and the input that names it. */
export function filesOf(graph: Graph): { type: string; input: string; file: string }[] {
  return Object.values(graph).flatMap(({ class_type: type, inputs }) =>
    Object.entries(inputs).flatMap(([input, file]) =>
      typeof file === "string" && MODEL_FILE.test(file) ? [{ type, input, file }] : []
    )
  );
}

/** The model files of a graph, with where to get each. */
export function modelsOf(graph: Graph, sources: readonly ModelSource[]): Need[] {
  return [...new Set(filesOf(graph).map(({ file }) => file))].map((name) => {
    const known = [...sources, ...CHAIN_SOURCES].find(({ file }) =>
      matchModelName(name, [file]).length
    );
    return { name, fix: known ? `${known.source}, into models/${known.folder}/` : "you supply it" };
  });
}

/** Gives a function that says what a server lacks for a graph. It asks once for each node type. */
export function inspector(server: Server, options: CallOptions): Inspector {
  const known = new Map<string, Record<string, string[]> | undefined>();
  return async (graph, sources) => {
    const types = [...new Set(Object.values(graph).map((node) => node.class_type))];
    for (const type of types) {
      if (!known.has(type)) known.set(type, await server.choices(type, options));
    }
    const nodes = types.filter((type) => !known.get(type)).map((name) => ({
      name,
      fix: CUSTOM_NODES[name]?.url ?? "update ComfyUI, or install the pack that has this node",
    }));
    const absent = filesOf(graph).filter(({ type, input, file }) => {
      // Free text has no choices to be missing from.
      const choices = known.get(type) ? known.get(type)?.[input] : [];
      return choices && !matchModelName(file, choices).length;
    });
    return [
      ...nodes,
      ...modelsOf(graph, sources).filter(({ name }) => absent.some(({ file }) => file === name)),
    ];
  };
}
