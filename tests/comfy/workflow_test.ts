import assert from "node:assert/strict";
import {
  findNode,
  loadWorkflow,
  parseWorkflow,
  RESULT,
  setInputs,
} from "../../lib/comfy/graph/workflow.ts";
import { withWorkflow } from "../support/workflows.ts";

const save = (title) => ({ class_type: "SaveImage", inputs: {}, _meta: { title } });
const parse = (json) => parseWorkflow(json, "mine.json");
const refusal = (message) => ({ name: "InputError", message });

Deno.test("a title chooses among nodes of one type, and without it the choice is refused", () => {
  assert.equal(findNode(parse({ 1: save("Other"), 2: save("result ") }), RESULT), "2");
  assert.equal(findNode(parse({ 7: save("Other") }), RESULT), "7");
  assert.throws(
    () => findNode(parse({ 1: save("A"), 2: save("B") }), RESULT),
    refusal(/Nodes 1, 2/),
  );
  assert.throws(() => findNode(parse({}), RESULT), refusal(/"Result" in mine.json.*SaveImage/));
});

Deno.test("setting an input that the node lacks is refused", () => {
  assert.throws(
    () => setInputs(parse({ 1: save("A") }), "1", { seed: 1 }),
    refusal(/no input "seed"/),
  );
});

Deno.test("files that are no API graph are refused with the way to export one", async () => {
  assert.throws(
    () => parse({ nodes: [], links: [] }),
    refusal(/editor's own format.*Export \(API\)/),
  );
  assert.throws(() => parse([1]), refusal(/not a graph/));
  assert.throws(() => parse({ seed: 3 }), refusal(/"seed" is not a node/));
  assert.throws(
    () => parse({ 1: { class_type: "A", inputs: { x: ["9", 0] } } }),
    refusal(/node 9, which is missing/),
  );
  await withWorkflow("{", async (path) => {
    await assert.rejects(loadWorkflow(path, {}), refusal(/Export \(API\)/));
    await assert.rejects(loadWorkflow(`${path}.gone`, {}), refusal(/Check the path/));
  });
});
