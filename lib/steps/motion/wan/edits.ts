import { InputError } from "../../../base/errors.ts";
import { LIGHTX2V_HIGH } from "../../../chain/models.ts";
import { addNode, upstream } from "../../../comfy/graph.ts";
import { LORA_LOADERS, matchNodes, setInputs } from "../../../comfy/workflow.ts";
import type { Workflow } from "../../../comfy/workflow_file.ts";
import type { Recipe } from "../../../recipe/schema.ts";

// Options that change the graph's shape. They edit it in place, so they suit a user's workflow too.

/** Makes the node `video` end on the image that it starts on. */
export function pinLastFrame({ graph, name }: Workflow, video: string): void {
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
export function setHighLora(workflow: Workflow, sampler: string, wan: Recipe["wan"]): void {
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
