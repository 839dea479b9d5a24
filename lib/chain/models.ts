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

/** The first ComfyUI that runs Krea 2. */
export const MINIMUM_VERSION = "0.26.0";

const WAN_GGUF = "QuantStack/Wan2.2-I2V-A14B-GGUF";
const WAN = "Comfy-Org/Wan_2.2_ComfyUI_Repackaged";
const KREA = "Comfy-Org/Krea-2";
const PIXEL = "e-n-v-y/Krea-2-Pixel-Art";

/** The lightx2v LoRA that `hi_lx` adds to the high-noise stage. */
export const LIGHTX2V_HIGH = "wan2.2_i2v_lightx2v_4steps_lora_v1_high_noise.safetensors";

const gguf = { folder: "unet", loader: ["UnetLoaderGGUF", "unet_name"] } as const;
const model = { folder: "diffusion_models", loader: ["UNETLoader", "unet_name"] } as const;
const lora = { folder: "loras", loader: ["LoraLoaderModelOnly", "lora_name"] } as const;
const encoder = { folder: "text_encoders", loader: ["CLIPLoader", "clip_name"] } as const;
const vae = { folder: "vae", loader: ["VAELoader", "vae_name"] } as const;

/** Every model file, Wan's first. */
export const MODEL_FILES: readonly ModelFile[] = [
  { ...gguf, repository: WAN_GGUF, file: "Wan2.2-I2V-A14B-HighNoise-Q4_K_M.gguf" },
  { ...gguf, repository: WAN_GGUF, file: "Wan2.2-I2V-A14B-LowNoise-Q4_K_M.gguf" },
  { ...lora, repository: WAN, file: "wan2.2_i2v_lightx2v_4steps_lora_v1_low_noise.safetensors" },
  { ...encoder, repository: WAN, file: "umt5_xxl_fp8_e4m3fn_scaled.safetensors" },
  { ...vae, repository: WAN, file: "wan_2.1_vae.safetensors" },
  { ...lora, repository: WAN, file: LIGHTX2V_HIGH, onlyFor: "--wan hi_lx" },
  { ...model, repository: WAN, file: "wan2.2_ti2v_5B_fp16.safetensors", onlyFor: "--wan model=5b" },
  { ...vae, repository: WAN, file: "wan2.2_vae.safetensors", onlyFor: "--wan model=5b" },
  { ...model, repository: KREA, file: "krea2_turbo_fp8_scaled.safetensors" },
  { ...encoder, repository: KREA, file: "qwen3vl_4b_fp8_scaled.safetensors" },
  { ...vae, repository: KREA, file: "qwen_image_vae.safetensors" },
  { ...lora, repository: PIXEL, file: "k2-pixel32.safetensors" },
  { ...lora, repository: PIXEL, file: "k2-pixel64.safetensors" },
];

/** The node types that do not come with ComfyUI, and the pack of each. */
export const CUSTOM_NODES: Readonly<Record<string, NodePack | undefined>> = {
  UnetLoaderGGUF: { url: "https://github.com/city96/ComfyUI-GGUF" },
  MiniMaxH3PixelArtRefiner: {
    url: "https://github.com/envy-ai/ComfyUI-Krea2-Pixel-Art-Refiner",
    onlyFor: "--raster refiner",
  },
};
