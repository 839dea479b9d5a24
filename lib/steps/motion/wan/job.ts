import builtIn from "../../../../workflows/wan_i2v.json" with { type: "json" };
import { InputError } from "../../../base/errors.ts";
import { addNode, clipUpload, upstream } from "../../../comfy/graph/graph.ts";
import {
  findNode,
  loadWorkflow,
  LORA_LOADERS,
  matchNodes,
  MODEL_LOADERS,
  RESULT,
  setEncoderFiles,
  setInputs,
  setModelFile,
  type Workflow,
} from "../../../comfy/graph/workflow.ts";
import type { Graph, Job } from "../../../comfy/server.ts";
import type { Bitmap } from "../../../image/bitmap.ts";
import type { StartImage } from "../../start/mod.ts";
import { wan5bJob } from "./job_5b.ts";
import type { WanOptions } from "./mod.ts";
import { LIGHTX2V_HIGH } from "./needs.ts";
import { wanPrompt } from "./prompt.ts";

/** The job that makes a video of the start image. Contacts no server. */
export async function wanJob(start: StartImage, options: WanOptions): Promise<Job> {
  if (options.wan.model === "5b") return await wan5bJob(start, options);
  const workflow = await loadWorkflow(options.wan_workflow, builtIn), { graph } = workflow;
  const output = findNode(workflow, RESULT), among = upstream(graph, output);
  const video = videoNode(workflow, among);
  const loader = findNode(workflow, {
    title: "Start image",
    types: ["LoadImage"],
    among: upstream(graph, video, "start_image"),
  });
  const { width, height } = start.image;
  setInputs(workflow, video, { width, height, length: options.length });
  setInputs(
    workflow,
    { title: "Prompt", types: ["CLIPTextEncode"], among: upstream(graph, video, "positive") },
    { text: wanPrompt(start.key, options).prompt },
  );
  setEncoderFiles(workflow, among, options.wan);
  setStages(workflow, among, options);
  if (options.pin) pinLastFrame(workflow, video);
  return { label: "Wan video", graph, images: { [loader]: start.image }, output, heavy: true };
}

/** The job that makes the way from the start image to `end`. */
export async function wanJobBetween(
  start: StartImage,
  end: Bitmap,
  options: WanOptions,
): Promise<Job> {
  const job = await wanJob(start, { ...options, pin: true }), { graph } = job;
  const loader = addLoader(graph, "End image");
  graph[videoNode(workflowOf(job), upstream(graph, job.output))].inputs.end_image = [loader, 0];
  return { ...job, images: { ...job.images, [loader]: end } };
}

/** The job that takes a clip of 4n+1 frames through Wan's steps, beginning with the step `from`. */
export async function wanJobOver(
  start: StartImage,
  frames: readonly Bitmap[],
  from: number,
  options: WanOptions,
): Promise<Job> {
  const job = await wanJob(start, options), { graph, output } = job;
  const workflow = workflowOf(job), among = upstream(graph, output);
  const [high, low] = samplers(workflow, among).map((id) => graph[id].inputs);
  const loader = addLoader(graph, "Rough clip");
  const encoder = addNode(graph, {
    inputs: { pixels: [loader, 0], vae: graph[videoNode(workflow, among)].inputs.vae },
    class_type: "VAEEncode",
    _meta: { title: "Encode" },
  });
  const first = from < Number(high.end_at_step) ? high : low;
  Object.assign(first, { add_noise: "enable", start_at_step: from, latent_image: [encoder, 0] });
  // A high-noise stage that is left out must not ask for its model.
  const used = [output, ...upstream(graph, output)];
  for (const id of among) if (!used.includes(id)) delete graph[id];
  return { ...job, images: { ...job.images, [loader]: clipUpload(frames) } };
}

function workflowOf({ graph }: Job): Workflow {
  return { name: "Wan's workflow", graph };
}

function addLoader(graph: Graph, title: string): string {
  const image = `${title.toLowerCase().replace(" ", "_")}.png`;
  return addNode(graph, { inputs: { image }, class_type: "LoadImage", _meta: { title } });
}

function videoNode(workflow: Workflow, among: readonly string[]): string {
  const types = ["WanImageToVideo", "WanFirstLastFrameToVideo"];
  return findNode(workflow, { title: "Image to video", types, among });
}

/** The high-noise sampler and the low-noise one. */
function samplers(workflow: Workflow, among: readonly string[]): string[] {
  return [["High-noise", "enable"], ["Low-noise", "disable"]].map(([stage, addNoise]) =>
    findNode(workflow, {
      title: `${stage} sampler`,
      types: ["KSamplerAdvanced"],
      where: ({ inputs }) => inputs.add_noise === addNoise,
      among,
    })
  );
}

/** Fills the two samplers and the model chain of each. */
export function setStages(workflow: Workflow, among: readonly string[], options: WanOptions): void {
  const { graph } = workflow, { wan, steps, seed } = options;
  const [high, low] = samplers(workflow, among);
  const split = splitOf(graph[high].inputs, options);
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
function splitOf(high: Record<string, unknown>, { wan: { split }, steps }: WanOptions): number {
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

// Options that change the graph's shape. They edit it in place, so they suit a user's workflow too.

/** Makes the node `video` end on the image that it starts on. */
function pinLastFrame({ graph, name }: Workflow, video: string): void {
  const node = graph[video];
  if (!["WanImageToVideo", "WanFirstLastFrameToVideo"].includes(node.class_type)) {
    throw new InputError(
      `Cannot pin the last frame of ${node.class_type} in ${name}. Use WanImageToVideo there.`,
    );
  }
  const { clip_vision_output: vision, ...inputs } = node.inputs;
  node.class_type = "WanFirstLastFrameToVideo";
  node.inputs = { ...inputs, end_image: inputs.start_image };
  if (vision) node.inputs.clip_vision_start_image = node.inputs.clip_vision_end_image = vision;
}

/** Sets lightx2v on the model of the high-noise `sampler`, and adds its loader if need be. */
function setHighLora(workflow: Workflow, sampler: string, wan: WanOptions["wan"]): void {
  const { graph } = workflow, { hi_lx, lightx2v_high } = wan, title = "High-noise lightx2v LoRA";
  const [own] = matchNodes(workflow, {
    title,
    types: LORA_LOADERS,
    where: ({ inputs }) => /lightx2v/i.test(String(inputs.lora_name)),
    among: upstream(graph, sampler, "model"),
  });
  if (own) return setInputs(workflow, own, { lora_name: lightx2v_high, strength_model: hi_lx });
  const strength = hi_lx ?? (lightx2v_high ? 1 : 0), { inputs } = graph[sampler];
  if (!strength) return;
  const lora = addNode(graph, {
    inputs: {
      lora_name: lightx2v_high ?? LIGHTX2V_HIGH,
      strength_model: strength,
      model: inputs.model,
    },
    class_type: "LoraLoaderModelOnly",
    _meta: { title },
  });
  inputs.model = [lora, 0];
}
