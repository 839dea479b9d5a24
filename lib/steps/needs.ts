import type { Graph } from "../comfy/server.ts";

/** What a server must have for a step's built-in workflows. */
export interface Needs {
  readonly workflows: readonly Graph[];
  readonly models: readonly ModelFile[];
  /** The node types that do not come with ComfyUI, and the pack of each. */
  readonly nodePacks?: Readonly<Record<string, NodePack>>;
  /** If the options in force do without all this, what needs it. */
  readonly onlyFor?: string;
}

/** A model file that the built-in workflows load. */
export interface ModelFile {
  readonly file: string;
  /** Its folder inside ComfyUI's `models/`. */
  readonly folder: string;
  /** The Hugging Face repository that holds it. */
  readonly repository: string;
  /** The node type, and its input, whose choices list the file. */
  readonly loader: readonly [type: string, input: string];
  /** For an optional file, what needs it. */
  readonly onlyFor?: string;
}

/** A pack of custom nodes. */
export interface NodePack {
  readonly url: string;
  /** For an optional pack, what needs it. */
  readonly onlyFor?: string;
}

/** Where each kind of model file goes, and the loader that lists it. */
export const MODEL_KINDS = {
  gguf: { folder: "unet", loader: ["UnetLoaderGGUF", "unet_name"] },
  diffusion: { folder: "diffusion_models", loader: ["UNETLoader", "unet_name"] },
  lora: { folder: "loras", loader: ["LoraLoaderModelOnly", "lora_name"] },
  encoder: { folder: "text_encoders", loader: ["CLIPLoader", "clip_name"] },
  vae: { folder: "vae", loader: ["VAELoader", "vae_name"] },
} as const;
