import type { Files } from "../../../base/files/write.ts";
import { encodePng } from "../../../image/codec.ts";
import type { Reel } from "../../../image/reel.ts";
import { checkReel } from "../character.ts";
import { frameName, stemOf } from "../names.ts";
import { clipAsset } from "./clip.ts";
import { guidsFor } from "./ids.ts";
import { textureMeta } from "./texture.ts";
import { MAIN, nativeMeta, spriteRef } from "./yaml.ts";

/**
 * `frame_00.png`… and `NAME.anim`, each with its .meta. Guids derive from `id`, so give each
 * folder of a project its own. `fps` is the clip's sample rate; the reel's durations time it.
 */
export async function unityClipFiles(
  reel: Reel,
  { name, id, fps }: { name: string; id: string; fps: number },
): Promise<Files> {
  checkReel(name, reel);
  const guid = guidsFor(id), stem = stemOf(name), clip = `${stem}.anim`, files: Files = {};
  const sprites = await Promise.all(reel.frames.map(async (frame, i) => {
    const file = frameName(i, reel.frames.length);
    files[`${file}.meta`] = textureMeta(guid(file), frame, reel.pivots[i]);
    files[file] = await encodePng(frame);
    return spriteRef(guid(file), MAIN.sprite);
  }));
  files[clip] = clipAsset(reel, { name: stem, sprites, rate: fps });
  files[`${clip}.meta`] = nativeMeta(guid(clip), MAIN.clip);
  return files;
}
