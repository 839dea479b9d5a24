import type { Bitmap } from "../../image/bitmap.ts";
import type { Graph, GraphNode, Upload } from "../server.ts";

/** A node's id and the index of one of its outputs. */
type Link = [string, number];

/** `BatchImagesNode` takes no more inputs than this. */
const BATCH_INPUTS = 50;

/** Whether an input's value comes from another node. */
export function isLink(value: unknown): value is Link {
  return Array.isArray(value) && value.length === 2 && typeof value[0] === "string" &&
    typeof value[1] === "number";
}

/** The ids of all nodes that feed node `id`, or only its input `input`. */
export function upstream(graph: Graph, id: string, input?: string): string[] {
  const sources = (values: unknown[]): string[] => values.filter(isLink).map(([from]) => from);
  const { inputs } = graph[id];
  const found = new Set(sources(input ? [inputs[input]] : Object.values(inputs)));
  for (const from of found) {
    for (const next of sources(Object.values(graph[from]?.inputs ?? {}))) found.add(next);
  }
  return [...found];
}

/** Adds a node under an unused id, and returns that id. */
export function addNode(graph: Graph, node: GraphNode): string {
  let id = Object.keys(graph).length + 1;
  while (id in graph) id++;
  graph[id] = node;
  return String(id);
}

/**
 * Makes the `LoadImage` node `loader` deliver several pictures of one size, in order, and returns
 * them as `Job.images`. As a `"batch"`, the nodes after it see them all at once. As a `"list"`,
 * those nodes run once for each picture, exactly as if it had been alone in the job.
 */
export function feedImages(
  graph: Graph,
  loader: string,
  pictures: readonly Bitmap[],
  as: "batch" | "list",
): Record<string, Bitmap> {
  const images = { [loader]: pictures[0] };
  if (pictures.length === 1) return images;
  const readers = Object.values(graph);
  let links: Link[] = [[loader, 0]];
  for (let i = 1; i < pictures.length; i++) {
    const title = `${graph[loader]._meta?.title ?? "Image"} ${i + 1}`;
    const id = addNode(graph, { ...structuredClone(graph[loader]), _meta: { title } });
    images[id] = pictures[i];
    links.push([id, 0]);
  }
  while (links.length > 1) {
    links = [addBatch(graph, links.slice(0, BATCH_INPUTS)), ...links.slice(BATCH_INPUTS)];
  }
  const source = as === "list" ? addRebatch(graph, links[0]) : links[0];
  for (const { inputs } of readers) {
    for (const [name, value] of Object.entries(inputs)) {
      if (isLink(value) && value[0] === loader && value[1] === 0) inputs[name] = [...source];
    }
  }
  return images;
}

/** Opaque frames of one size for `Job.images`. They go up as one APNG, and load as one batch. */
export function clipUpload(frames: readonly Bitmap[]): Upload {
  return { ...frames[0], frames };
}

function addBatch(graph: Graph, links: readonly Link[]): Link {
  const inputs = Object.fromEntries(links.map((link, i) => [`images.image${i}`, link]));
  return [addNode(graph, { inputs, class_type: "BatchImagesNode", _meta: { title: "Batch" } }), 0];
}

function addRebatch(graph: Graph, images: Link): Link {
  const inputs = { batch_size: 1, images };
  return [
    addNode(graph, { inputs, class_type: "RebatchImages", _meta: { title: "One by one" } }),
    0,
  ];
}
