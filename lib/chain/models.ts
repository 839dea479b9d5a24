import { STEPS } from "../steps/mod.ts";
import type { ModelFile, NodePack } from "../steps/needs.ts";

const needs = STEPS.flatMap(({ server }) => server?.needs ?? []);

/** The first ComfyUI that runs Krea 2. */
export const MINIMUM_VERSION = "0.26.0";

/** The built-in workflows of every step. */
export const WORKFLOWS = needs.flatMap(({ workflows }) => workflows);

/** Every model file, in the order of the chain. */
export const MODEL_FILES: readonly ModelFile[] = needs.flatMap(({ models }) => models);

/** The node types that do not come with ComfyUI, and the pack of each. */
export const CUSTOM_NODES: Readonly<Record<string, NodePack | undefined>> = Object.assign(
  {},
  ...needs.map(({ nodePacks }) => nodePacks),
);
