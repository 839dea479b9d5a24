import builtIn from "../../../../workflows/wan_i2v.json" with { type: "json" };
import { InputError } from "../../../base/errors.ts";
import { upstream } from "../../../comfy/graph.ts";
import type { Job } from "../../../comfy/server.ts";
import {
  findNode,
  LORA_LOADERS,
  MODEL_LOADERS,
  RESULT,
  setEncoderFiles,
  setInputs,
  setModelFile,
} from "../../../comfy/workflow.ts";
import { loadWorkflow, type Workflow } from "../../../comfy/workflow_file.ts";
import type { Recipe } from "../../../recipe/schema.ts";
import type { StartImage } from "../../start/mod.ts";
import { pinLastFrame, setHighLora } from "./edits.ts";
import { wan5bJob } from "./job_5b.ts";
import { wanPrompt } from "./prompt.ts";

/** The job that makes a video of the start image. Contacts no server. */
export async function wanJob(start: StartImage, recipe: Recipe): Promise<Job> {
  if (recipe.wan.model === "5b") return await wan5bJob(start, recipe);
  const workflow = await loadWorkflow(recipe.wan_workflow, builtIn), { graph } = workflow;
  const output = findNode(workflow, RESULT), among = upstream(graph, output);
  const video = findNode(workflow, {
    title: "Image to video",
    types: ["WanImageToVideo", "WanFirstLastFrameToVideo"],
    among,
  });
  const loader = findNode(workflow, {
    title: "Start image",
    types: ["LoadImage"],
    among: upstream(graph, video, "start_image"),
  });
  const { width, height } = start.image;
  setInputs(workflow, video, { width, height, length: recipe.length });
  setInputs(
    workflow,
    { title: "Prompt", types: ["CLIPTextEncode"], among: upstream(graph, video, "positive") },
    { text: wanPrompt(start.key, recipe).prompt },
  );
  setEncoderFiles(workflow, among, recipe.wan);
  setStages(workflow, among, recipe);
  if (recipe.pin) pinLastFrame(workflow, video);
  return { label: "Wan video", graph, images: { [loader]: start.image }, output, heavy: true };
}

/** Fills the two samplers and the model chain of each. */
function setStages(workflow: Workflow, among: readonly string[], recipe: Recipe): void {
  const { graph } = workflow, { wan, steps, seed } = recipe;
  const sampler = (stage: string, addNoise: string): string =>
    findNode(workflow, {
      title: `${stage} sampler`,
      types: ["KSamplerAdvanced"],
      where: ({ inputs }) => inputs.add_noise === addNoise,
      among,
    });
  const high = sampler("High-noise", "enable"), low = sampler("Low-noise", "disable");
  const split = splitOf(graph[high].inputs, recipe);
  const stages = [
    {
      name: "High-noise",
      id: high,
      file: wan.wan_high,
      cfg: wan.hi_cfg,
      from: undefined,
      to: split,
    },
    { name: "Low-noise", id: low, file: wan.wan_low, cfg: wan.lo_cfg, from: split, to: steps },
  ];
  for (const { name, id, file, cfg, from, to } of stages) {
    setInputs(workflow, id, {
      noise_seed: seed,
      steps,
      cfg,
      sampler_name: wan.sampler,
      start_at_step: from,
      end_at_step: to,
    });
    const chain = upstream(graph, id, "model");
    setModelFile(workflow, { title: `${name} model`, types: MODEL_LOADERS, among: chain }, file);
    setInputs(workflow, { title: `${name} shift`, types: ["ModelSamplingSD3"], among: chain }, {
      shift: wan.shift,
    });
  }
  setInputs(workflow, {
    title: "lightx2v LoRA",
    types: LORA_LOADERS,
    where: ({ inputs }) => /lightx2v/i.test(String(inputs.lora_name)),
    among: upstream(graph, low, "model"),
  }, { lora_name: wan.lightx2v_low, strength_model: wan.lo_lx });
  setHighLora(workflow, high, wan);
}

/** Where the low-noise stage takes over: as asked, else at the same share as in the workflow. */
function splitOf(high: Record<string, unknown>, { wan: { split }, steps }: Recipe): number {
  if (split === undefined) {
    const share = Number(high.end_at_step) / Number(high.steps);
    const step = Math.floor(steps * (Number.isFinite(share) ? share : 0.5) + 1e-9);
    return Math.min(steps - 1, Math.max(1, step));
  }
  if (split >= steps) {
    throw new InputError(
      `Wan's split of ${split} leaves none of the ${steps} steps to the low-noise stage. ` +
        `Set split below ${steps}, or raise steps.`,
    );
  }
  return split;
}
