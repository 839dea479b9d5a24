import { join } from "node:path";
import { readBytes, readHead, readJson } from "../base/files/read.ts";
import { exists } from "../base/files/write.ts";
import { range } from "../base/numbers.ts";
import { isRecord } from "../base/options/parse.ts";
import type { CallOptions } from "../base/progress.ts";
import { apngHeader } from "../image/apng.ts";
import type { Bitmap } from "../image/bitmap.ts";
import { parseColors } from "../image/color.ts";
import { sniffImage } from "../image/sniff.ts";
import type { Meta } from "../output/meta.ts";
import { readRecipe } from "../recipe/recipe.ts";
import { readClipFile } from "../steps/motion/file/clip_file.ts";
import { recolor } from "../steps/raster/recolor.ts";
import { readSprite } from "../steps/sprite/read_sprite.ts";
import type { ScoreOptions } from "../steps/verdict/score.ts";

/** Frames from a file or a folder, with what it says of them. */
export interface Scorable {
  readonly frames: readonly Bitmap[];
  readonly known: Partial<ScoreOptions>;
}

/** Reads a folder of numbered frames, an animated picture, or the folder of a run. */
export async function readScorable(path: string, call: CallOptions = {}): Promise<Scorable> {
  const isRun = await exists(join(path, "frames"));
  const clip = await readClipFile(isRun ? join(path, "frames") : path, call);
  const frames = await clip.frames(range(0, clip.previews.length));
  return { frames, known: isRun ? await readRun(path) : { mode: await modeOf(path) } };
}

/** A GIF with no looping extension plays once, and so does an APNG with a play count of 1. */
async function modeOf(path: string): Promise<"once" | undefined> {
  const head = await readHead(path, "animation", 8192).catch(() => new Uint8Array());
  const format = sniffImage(head);
  const once = format === "gif"
    ? !/NETSCAPE2\.0|ANIMEXTS1\.0/.test(String.fromCharCode(...head))
    : format === "png" && apngHeader(await readBytes(path, "animation"))?.plays === 1;
  return once ? "once" : undefined;
}

async function readRun(folder: string): Promise<Partial<ScoreOptions>> {
  const [metaPath, recipePath, spritePath] = ["meta.json", "recipe.json", "input.png"]
    .map((name) => join(folder, name));
  const record = await exists(metaPath) && await readJson(metaPath, "record of the run");
  const meta: Partial<Meta> = isRecord(record) ? record : {};
  const recipe = await exists(recipePath) ? await readRecipe(recipePath) : undefined;
  const sprite = await exists(spritePath) ? (await readSprite(spritePath)).image : undefined;
  // Frames in a given palette can only be like the sprite in that palette.
  const given = Array.isArray(recipe?.palette) && [...recipe.palette, ...recipe.extra_colors];
  return {
    mode: meta.mode,
    source: meta.motion,
    redrawn: meta.redraw && meta.redraw === "krea",
    finding: meta.cycle?.finding,
    palette: Array.isArray(meta.palette) ? parseColors(meta.palette) : undefined,
    recipe,
    sprite: sprite && given ? recolor([sprite], given)[0] : sprite,
  };
}
