import { digest } from "../base/digest.ts";
import type { Bitmap } from "../image/bitmap.ts";
import type { Job } from "./server.ts";

/**
 * Names what a job computes: its graph, input pixels and output node. Titles, the order of keys,
 * output prefixes and the names of uploaded files change no pixel, so they are left out.
 */
export function jobKey({ graph, images, output }: Job): string {
  const nodes = Object.keys(graph).sort().map((id) => {
    const { filename_prefix: _, ...inputs } = graph[id].inputs;
    if (Object.hasOwn(images, id)) inputs.image = digestImage(images[id]);
    return [
      id,
      graph[id].class_type,
      Object.keys(inputs).sort().map((name) => [name, inputs[name]]),
    ];
  });
  return digest(JSON.stringify([output, nodes]));
}

/** Names an image by its size and pixels, whatever encoder later writes it. */
export function digestImage({ width, height, data }: Bitmap): string {
  return digest(`${width}x${height}:`, data);
}
