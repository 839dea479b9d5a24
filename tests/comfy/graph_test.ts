import assert from "node:assert/strict";
import { feedImages, upstream } from "../../lib/comfy/graph/graph.ts";
import { createBitmap } from "../../lib/image/bitmap.ts";

const loadAndSave = () => ({
  1: { class_type: "LoadImage", inputs: { image: "a.png" } },
  3: { class_type: "SaveImage", inputs: { images: ["1", 0] } },
});
const pictures = (count) => Array.from({ length: count }, (_, i) => createBitmap(1, 1, [i, 0, 0]));

Deno.test("one picture leaves the graph as it is", () => {
  const graph = loadAndSave();
  feedImages(graph, "1", pictures(1), "list");
  assert.deepEqual(graph, loadAndSave());
});

Deno.test("a list reaches the next node one picture at a time", () => {
  const graph = loadAndSave();
  feedImages(graph, "1", pictures(4), "list");
  const source = graph[graph[3].inputs.images[0]];
  assert.deepEqual([source.class_type, source.inputs.batch_size], ["RebatchImages", 1]);
  assert.equal(upstream(graph, "3").filter((id) => graph[id].class_type === "LoadImage").length, 4);
});

Deno.test("a long batch keeps its order and gives no node more than 50 inputs", () => {
  const graph = loadAndSave(), given = pictures(120);
  const images = feedImages(graph, "1", given, "batch");
  const delivered = ([id]) =>
    images[id] ? [images[id]] : Object.values(graph[id].inputs).flatMap(delivered);
  assert.deepEqual(delivered(graph[3].inputs.images), given);
  assert.ok(Object.values(graph).every(({ inputs }) => Object.keys(inputs).length <= 50));
});
