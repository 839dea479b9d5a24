import type { Bitmap } from "../../lib/image/bitmap.ts";
import { crop, flatten, mirror } from "../../lib/image/geometry.ts";
import { resizeNearest } from "../../lib/image/resize.ts";
import type { NodeTable } from "./node.ts";

/** For the angles LoRA: the picture smaller, off centre, and mirrored for a view from behind. */
function turned(image: Bitmap, prompt: string): Bitmap {
  const { width, height, data: [r, g, b] } = image;
  const small = resizeNearest(prompt.includes("back") ? mirror(image) : image, 830, 830);
  return flatten(crop(small, { x: -61, y: -140, width, height }), [r, g, b]);
}

/** The nodes of Qwen-Image-Edit. */
export const TURN_NODES: NodeTable = {
  ModelSamplingAuraFlow: () => [{}],
  CFGNorm: () => [{}],
  TextEncodeQwenImageEditPlus: ({ prompt, image1 }: { prompt: string; image1?: Bitmap[] }) => [
    { reference: image1 && turned(image1[0], prompt) },
  ],
  FluxKontextMultiReferenceLatentMethod: ({ conditioning }: { conditioning: unknown }) => [
    conditioning,
  ],
};
