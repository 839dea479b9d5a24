import { InputError } from "../base/errors.ts";
import type { GraphNode } from "./server.ts";
import type { Workflow } from "./workflow_file.ts";

/** How to recognise a node. Ids are of no use: the editor renumbers them. */
export interface NodeQuery {
  readonly title: string;
  /** If no single node has the title, the only one of these types that passes `where` is taken. */
  readonly types: readonly string[];
  readonly where?: (node: GraphNode) => boolean;
  /** The ids to search, usually from `upstream`. Default: the whole graph. */
  readonly among?: readonly string[];
}

/** The node whose images are a job's result. */
export const RESULT: NodeQuery = { title: "Result", types: ["SaveImage"] };

/** The loaders of a diffusion model: one for GGUF files, one for the rest. */
export const MODEL_LOADERS: readonly string[] = ["UnetLoaderGGUF", "UNETLoader"];

/** The loaders of a LoRA. */
export const LORA_LOADERS: readonly string[] = ["LoraLoaderModelOnly", "LoraLoader"];

/** The ids of the nodes that fit best. A unique title wins; types and links decide otherwise. */
export function matchNodes({ graph }: Workflow, query: NodeQuery): string[] {
  const pool = query.among ?? Object.keys(graph);
  const titled = pool.filter((id) =>
    graph[id]._meta?.title?.trim().toLowerCase() === query.title.toLowerCase()
  );
  if (titled.length === 1) return titled;
  return (titled.length ? titled : pool).filter((id) =>
    query.types.includes(graph[id].class_type) && (query.where?.(graph[id]) ?? true)
  );
}

/** The id of the one node that fits. */
export function findNode(workflow: Workflow, query: NodeQuery): string {
  const found = matchNodes(workflow, query);
  if (found.length === 1) return found[0];
  const { title, types } = query;
  throw new InputError(
    found.length
      ? `Nodes ${found.join(", ")} of ${workflow.name} could each be "${title}". ` +
        "Give that title to exactly one of them."
      : `Cannot find the node "${title}" in ${workflow.name}. ` +
        `Connect a ${types.join(" or ")} node and give it that title.`,
  );
}

/**
 * Sets inputs of a node. An `undefined` value keeps what the workflow holds, and a node with
 * nothing to set need not exist. An input the node lacks is an error, because ComfyUI would
 * silently ignore it.
 */
export function setInputs(
  workflow: Workflow,
  node: string | NodeQuery,
  values: Record<string, unknown>,
): void {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  if (!given.length) return;
  const id = typeof node === "string" ? node : findNode(workflow, node);
  const { inputs, class_type, _meta } = workflow.graph[id];
  for (const [input, value] of given) {
    if (!Object.hasOwn(inputs, input)) {
      throw new InputError(
        `Node "${_meta?.title ?? id}" (${class_type}) of ${workflow.name} has no input ` +
          `"${input}" to set. Use the node type of the built-in workflow there.`,
      );
    }
    inputs[input] = value;
  }
}

/** Sets a diffusion model's file, and swaps its loader if that cannot read the file's format. */
export function setModelFile(workflow: Workflow, query: NodeQuery, file: string | undefined): void {
  if (file === undefined) return;
  const id = findNode(workflow, query), node = workflow.graph[id];
  const gguf = /\.gguf$/i.test(file), type = gguf ? "UnetLoaderGGUF" : "UNETLoader";
  if (MODEL_LOADERS.includes(node.class_type) && node.class_type !== type) {
    node.class_type = type;
    node.inputs = gguf ? { unet_name: file } : { unet_name: file, weight_dtype: "default" };
  } else setInputs(workflow, id, { unet_name: file });
}

/** Sets the files of the text encoder and the VAE that feed the nodes in `among`. */
export function setEncoderFiles(
  workflow: Workflow,
  among: readonly string[],
  files: { readonly text_encoder?: string; readonly vae?: string },
): void {
  setInputs(workflow, { title: "Text encoder", types: ["CLIPLoader", "CLIPLoaderGGUF"], among }, {
    clip_name: files.text_encoder,
  });
  setInputs(workflow, { title: "VAE", types: ["VAELoader"], among }, { vae_name: files.vae });
}
