import {
  findNode,
  LORA_LOADERS,
  matchNodes,
  type NodeQuery,
  setInputs,
} from "../../comfy/workflow.ts";
import type { Workflow } from "../../comfy/workflow_file.ts";
import type { Recipe } from "../../recipe/schema.ts";
import { loraFor, type PixelLora } from "./style.ts";

/** Finds the loader of the pixel-art LoRA among some nodes. */
export function loraQuery(among: readonly string[]): NodeQuery {
  return {
    title: "Pixel LoRA",
    types: LORA_LOADERS,
    where: ({ inputs }) => /k2-pixel/i.test(String(inputs.lora_name)),
    among,
  };
}

/** Sets a workflow's pixel-art LoRA for a cell, and returns it. */
export function setLora(
  workflow: Workflow,
  among: readonly string[],
  cell: number,
  krea: Recipe["krea"],
): PixelLora {
  const query = loraQuery(among);
  // A workflow may do without the LoRA, unless the recipe has a setting for it.
  const asked = (krea.lora ?? krea.lora_dir ?? krea.lora_strength) !== undefined;
  if (!asked && !matchNodes(workflow, query).length) return loraFor(cell, "", krea);
  const id = findNode(workflow, query);
  const lora = loraFor(cell, String(workflow.graph[id].inputs.lora_name), krea);
  setInputs(workflow, id, { lora_name: lora.file, strength_model: krea.lora_strength });
  return lora;
}
