import workflow from "../../../../workflows/wan_i2v.json" with { type: "json" };
import { MODEL_KINDS, type Needs } from "../../needs.ts";

const { gguf, diffusion, lora, encoder, vae } = MODEL_KINDS;
const WAN_GGUF = "QuantStack/Wan2.2-I2V-A14B-GGUF";
const WAN = "Comfy-Org/Wan_2.2_ComfyUI_Repackaged";

/** The lightx2v LoRA that `hi_lx` adds to the high-noise stage. */
export const LIGHTX2V_HIGH = "wan2.2_i2v_lightx2v_4steps_lora_v1_high_noise.safetensors";

/** What a server must have for Wan. */
export const WAN_NEEDS: Needs = {
  workflows: [workflow],
  nodePacks: { UnetLoaderGGUF: { url: "https://github.com/city96/ComfyUI-GGUF" } },
  models: [
    { ...gguf, repository: WAN_GGUF, file: "Wan2.2-I2V-A14B-HighNoise-Q4_K_M.gguf" },
    { ...gguf, repository: WAN_GGUF, file: "Wan2.2-I2V-A14B-LowNoise-Q4_K_M.gguf" },
    { ...lora, repository: WAN, file: "wan2.2_i2v_lightx2v_4steps_lora_v1_low_noise.safetensors" },
    { ...encoder, repository: WAN, file: "umt5_xxl_fp8_e4m3fn_scaled.safetensors" },
    { ...vae, repository: WAN, file: "wan_2.1_vae.safetensors" },
    { ...lora, repository: WAN, file: LIGHTX2V_HIGH, onlyFor: "--wan hi_lx" },
    {
      ...diffusion,
      repository: WAN,
      file: "wan2.2_ti2v_5B_fp16.safetensors",
      onlyFor: "--wan model=5b",
    },
    { ...vae, repository: WAN, file: "wan2.2_vae.safetensors", onlyFor: "--wan model=5b" },
  ],
};
