import type { Bitmap } from "../image/bitmap.ts";
import { encodePng } from "../image/codec.ts";
import type { Http } from "./http.ts";
import { inParallel } from "./in_parallel.ts";
import { digestImage } from "./job_key.ts";

/**
 * Uploads each distinct image once and returns the names for `LoadImage`, in order. A name comes
 * from the pixels, so runs cannot overwrite each other's inputs and repeats take no more disk.
 */
export async function uploadImages(
  http: Http,
  images: readonly Bitmap[],
  signal?: AbortSignal,
): Promise<string[]> {
  const hashes = images.map(digestImage), distinct = [...new Set(hashes)];
  const names = await inParallel(distinct, signal, async (hash, signal) => {
    const png = await encodePng(images[hashes.indexOf(hash)]);
    const body = new FormData();
    body.set("image", new Blob([png], { type: "image/png" }), `${hash.slice(0, 32)}.png`);
    body.set("subfolder", "spritereel");
    const { name, subfolder } = await http.json<{ name: string; subfolder?: string }>(
      "/upload/image",
      { body, signal, timeout: http.timing.transfer },
    );
    return subfolder ? `${subfolder}/${name}` : name;
  });
  return hashes.map((hash) => names[distinct.indexOf(hash)]);
}
