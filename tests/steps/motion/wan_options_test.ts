import assert from "node:assert/strict";
import builtIn from "../../../workflows/wan_i2v.json" with { type: "json" };
import small from "../../../workflows/wan_5b.json" with { type: "json" };
import { upstream } from "../../../lib/comfy/graph/graph.ts";
import { wanJob } from "../../../lib/steps/motion/wan/job.ts";
import { LIGHTX2V_HIGH } from "../../../lib/steps/motion/wan/needs.ts";
import { toSprite } from "../../../lib/steps/sprite/sprite.ts";
import { connect, makeClip, startImage } from "../../../mod.ts";
import { startDouble } from "../../double/server.ts";
import { grid } from "../../support/grid.ts";

const action = "runs in place with big energetic strides";
const startOf = (options) => startImage(toSprite(grid("rb br")), { action, ...options });
const graphOf = async (options) => (await wanJob(startOf(options), startOf(options).recipe)).graph;

Deno.test("options that are switched off leave the graph as it is", async () => {
  assert.deepEqual(
    await graphOf({ key: "auto", pin: false, wan: { hi_lx: 0, model: "a14b" } }),
    builtIn,
  );
});

Deno.test("a chosen key colours the start image and the prompt", async () => {
  assert.deepEqual([...startOf({ key: "white" }).image.data.slice(0, 4)], [255, 255, 255, 255]);
  assert.match((await graphOf({ key: "white" }))[10].inputs.text, /solid white background\.$/);
  assert.match((await graphOf({ key: "blue" }))[10].inputs.text, /\(blue screen\)\.$/);
});

Deno.test("hi_lx gives the high-noise stage its own LoRA", async () => {
  const graph = await graphOf({ wan: { hi_lx: 0.5 } });
  const loras = upstream(graph, "14", "model").map((id) => graph[id].inputs).filter((inputs) =>
    inputs.lora_name
  );
  assert.deepEqual(loras.map((lora) => [lora.lora_name, lora.strength_model]), [[
    LIGHTX2V_HIGH,
    0.5,
  ]]);
  assert.deepEqual(graph[5], builtIn[5]);
});

Deno.test("a pinned video ends on the start image, and the clip drops that frame", async () => {
  await using double = await startDouble();
  const clip = await makeClip(startOf({ pin: true, side: 64, length: 9 }), {}, {
    server: connect(double.url),
  });
  const { class_type, inputs } = double.jobs[0][13];
  assert.equal(class_type, "WanFirstLastFrameToVideo");
  assert.deepEqual(inputs.end_image, inputs.start_image);
  assert.equal(clip.previews.length, 8);
});

Deno.test("5B sends its own workflow, and refuses what it cannot do", async () => {
  const wan = { model: "5b" };
  assert.deepEqual(await graphOf({ wan, steps: 20 }), small);
  await assert.rejects(graphOf({ wan, pin: true }), /cannot pin/);
  await assert.rejects(graphOf({ wan, side: 400 }), /multiple of 32/);
  await assert.rejects(graphOf({ wan: { ...wan, split: 2 } }), /Drop split/);
});
