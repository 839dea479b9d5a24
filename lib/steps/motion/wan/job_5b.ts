import builtIn from "../../../../workflows/wan_5b.json" with { type: "json" };
import { InputError } from "../../../base/errors.ts";
import { upstream } from "../../../comfy/graph/graph.ts";
import {
  findNode,
  loadWorkflow,
  MODEL_LOADERS,
  RESULT,
  setEncoderFiles,
  setInputs,
  setModelFile,
} from "../../../comfy/graph/workflow.ts";
import type { Job } from "../../../comfy/server.ts";
import type { StartImage } from "../../start/mod.ts";
import type { WanOptions } from "./mod.ts";
import { wanPrompt } from "./prompt.ts";

const TWO_STAGE_SETTINGS = [
  "wan_low",
  "lightx2v_low",
  "lightx2v_high",
  "lo_cfg",
  "lo_lx",
  "hi_lx",
  "split",
] as const;

/** The video job for Wan 2.2 TI2V 5B. Its one stage takes the high-noise stage's file and CFG. */
export async function wan5bJob(start: StartImage, options: WanOptions): Promise<Job> {
  const { wan, seed, steps, length } = options, { width, height } = start.image;
  checkFor5b(options, width);
  const workflow = await loadWorkflow(options.wan_workflow, builtIn), { graph } = workflow;
  const output = findNode(workflow, RESULT), among = upstream(graph, output);
  const sampler = findNode(workflow, { title: "Sampler", types: ["KSampler"], among });
  const video = findNode(workflow, {
    title: "Image to video",
    types: ["Wan22ImageToVideoLatent"],
    among,
  });
  const loader = findNode(workflow, {
    title: "Start image",
    types: ["LoadImage"],
    among: upstream(graph, video, "start_image"),
  });
  setInputs(workflow, video, { width, height, length });
  setInputs(workflow, sampler, { seed, steps, cfg: wan.hi_cfg, sampler_name: wan.sampler });
  setInputs(
    workflow,
    { title: "Prompt", types: ["CLIPTextEncode"], among: upstream(graph, sampler, "positive") },
    { text: wanPrompt(start.key, options).prompt },
  );
  setInputs(workflow, { title: "Shift", types: ["ModelSamplingSD3"], among }, { shift: wan.shift });
  setModelFile(workflow, { title: "Model", types: MODEL_LOADERS, among }, wan.wan_high);
  setEncoderFiles(workflow, among, wan);
  return { label: "Wan video", heavy: true, graph, images: { [loader]: start.image }, output };
}

function checkFor5b({ wan, pin }: WanOptions, side: number): void {
  if (pin) throw new InputError("Wan 5B cannot pin the last frame. Drop pin, or use model a14b.");
  if (side % 32) {
    throw new InputError(`Wan 5B needs a side that is a multiple of 32, not ${side}. Try 384.`);
  }
  const unused = TWO_STAGE_SETTINGS.filter((name) => wan[name]);
  if (unused.length) {
    throw new InputError(
      `Wan 5B has one stage and no lightx2v. Drop ${unused.join(", ")}, or use model a14b.`,
    );
  }
}
