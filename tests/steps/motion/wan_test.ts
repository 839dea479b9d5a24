import assert from "node:assert/strict";
import builtIn from "../../../workflows/wan_i2v.json" with { type: "json" };
import { upstream } from "../../../lib/comfy/graph/graph.ts";
import { parseRecipe } from "../../../lib/recipe/recipe.ts";
import { wanJob } from "../../../lib/steps/motion/wan/job.ts";
import { wan } from "../../../lib/steps/motion/wan/mod.ts";
import { toSprite } from "../../../lib/steps/sprite/sprite.ts";
import { makeStartImage } from "../../../lib/steps/start/mod.ts";
import { grid } from "../../support/grid.ts";
import { inputsOf, memoryServer, reexported, withWorkflow } from "../../support/workflows.ts";

const recipeOf = (options) =>
  parseRecipe({ action: "runs in place with big energetic strides" }, options);
const startOf = (recipe) => makeStartImage(toSprite(grid("rb br")), recipe);
const jobOf = (options = {}) => wanJob(startOf(recipeOf(options)), recipeOf(options));
const WAN = {
  wan_high: "h.gguf",
  wan_low: "l.gguf",
  lightx2v_low: "x",
  text_encoder: "t",
  vae: "v",
  shift: 8,
  hi_cfg: 2,
  lo_cfg: 1.5,
  lo_lx: 0.5,
  split: 3,
  sampler: "heun",
  prompt: "p",
};

Deno.test("the default recipe sends the workflow file as it is", async () => {
  assert.deepEqual((await jobOf()).graph, builtIn);
});

Deno.test("lightx2v acts on the low-noise stage alone", async () => {
  const { graph } = await jobOf();
  const stages = Object.keys(graph).filter((id) => graph[id].class_type === "KSamplerAdvanced").map(
    (id) => {
      const { cfg, start_at_step, end_at_step } = graph[id].inputs;
      return [
        start_at_step,
        end_at_step,
        cfg,
        upstream(graph, id, "model").some((from) => graph[from].inputs.lora_name),
      ];
    },
  );
  assert.deepEqual(stages, [[0, 4, 3.5, false], [4, 8, 1, true]]);
});

Deno.test("without hold the camera follows, and keeps the character in the frame", async () => {
  const { graph } = await jobOf({ hold: false, description: "a $& bomb.", action: "explodes." });
  assert.equal(
    inputsOf(graph, "Prompt").text,
    "Pixel art video game sprite animation of a $& bomb, side view facing right. " +
      "The character from the start image explodes. " +
      "The camera follows the character so that it stays in the center of the frame. " +
      "Plain solid bright green background (green screen).",
  );
});

Deno.test("more steps move the split with them, and a split past the end is refused", async () => {
  const { graph } = await jobOf({ steps: 10 });
  const { start_at_step, end_at_step } = inputsOf(graph, "Low-noise sampler");
  assert.deepEqual(
    [inputsOf(graph, "High-noise sampler").end_at_step, start_at_step, end_at_step],
    [5, 5, 10],
  );
  await assert.rejects(jobOf({ wan: { split: 8 } }), /split below 8/);
});

Deno.test("every Wan setting changes the graph", async () => {
  for (const [key, value] of Object.entries(WAN)) {
    assert.notDeepEqual((await jobOf({ wan: { [key]: value } })).graph, builtIn, key);
  }
});

Deno.test("a renumbered copy without titles is filled just the same", async () => {
  const options = { wan: WAN, seed: 9, side: 512, length: 49 };
  const copy = await withWorkflow(
    reexported(builtIn),
    (path) => jobOf({ ...options, wan_workflow: path }),
  );
  assert.deepEqual(copy.graph, reexported((await jobOf(options)).graph));
});

Deno.test("a user's edits survive unless the recipe sets the same thing", async () => {
  const edited = structuredClone(builtIn);
  Object.assign(inputsOf(edited, "High-noise sampler"), {
    cfg: 2,
    sampler_name: "heun",
    end_at_step: 3,
  });
  edited[90] = {
    class_type: "LoraLoaderModelOnly",
    inputs: { lora_name: "mine", strength_model: 0.7, model: ["5", 0] },
    _meta: { title: "lightx2v LoRA" },
  };
  inputsOf(edited, "Low-noise precision").model = ["90", 0];
  const { graph } = await withWorkflow(
    edited,
    (path) => jobOf({ wan_workflow: path, wan: { hi_cfg: 4, lo_lx: 0.5 } }),
  );
  const { cfg, sampler_name, end_at_step } = inputsOf(graph, "High-noise sampler");
  assert.deepEqual([cfg, sampler_name, end_at_step], [4, "heun", 3]);
  assert.deepEqual([graph[5].inputs.strength_model, graph[90].inputs.strength_model], [0.5, 0.7]);
});

Deno.test("a safetensors model gets the loader that reads it", async () => {
  const { graph } = await jobOf({ wan: { wan_high: "high.safetensors" } });
  assert.deepEqual([graph[1].class_type, graph[4].class_type], ["UNETLoader", "UnetLoaderGGUF"]);
});

Deno.test("a clip is made once and then comes from the cache", async () => {
  const recipe = recipeOf({ side: 64 }), start = startOf(recipe);
  const server = memoryServer(() => Array(5).fill(start.image));
  await wan.make({ start }, recipe, { server });
  const clip = await wan.make({ start }, { ...recipe, denoise: 0.3, fps: 12 }, { server });
  assert.deepEqual([clip.source, clip.fps, clip.previews.length, server.jobs.length], [
    "wan",
    16,
    5,
    1,
  ]);
});

Deno.test("a missing server or action is refused with the fix", async () => {
  const recipe = parseRecipe({}), start = startOf(recipe);
  await assert.rejects(wan.make({ start }, recipe, {}), {
    name: "InputError",
    message: /COMFY_URL/,
  });
  await assert.rejects(wanJob(start, recipe), { name: "InputError", message: /--action/ });
});
