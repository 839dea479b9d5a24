import { join } from "node:path";
import sharp from "sharp";
import { simulateVideo } from "../../../lib/apps/simulation/simulate.ts";
import { clamp, minBy, range } from "../../../lib/base/numbers.ts";
import { seededRandom } from "../../../lib/base/random.ts";
import { animate } from "../../../lib/engine/animate.ts";
import { makeClip, startImage } from "../../../lib/engine/steps.ts";
import { mapPixels, packColor, unpackColor } from "../../../lib/image/bitmap.ts";
import { encodePng } from "../../../lib/image/codec.ts";
import { distance } from "../../../lib/image/color.ts";
import { frameFileName } from "../../../lib/steps/motion/clip.ts";
import { ffmpeg } from "../../../lib/steps/motion/file/ffmpeg.ts";
import { readSprite } from "../../../lib/steps/sprite/read_sprite.ts";
import { sheetOf, together } from "../../support/sheets.ts";
import { inProject } from "./measure.ts";

/** Grain of up to this many levels, so that the PNGs are as hard to decode as a video model's. */
const GRAIN = 3;

/** The path of one of the project's sprites. */
export function spritePath(name: string): string {
  return inProject(`recipes/sprites/${name}.png`);
}

/** Writes the knight at a height, in its own colours, with smooth edges that show no coarser grid. */
export async function writeKnight(path: string, height: number): Promise<void> {
  const { image, palette } = await readSprite(spritePath("knight"));
  const { data, info } = await sharp(await encodePng(image)).resize({ height }).raw()
    .toBuffer({ resolveWithObject: true });
  const art = mapPixels(
    { width: info.width, height, data: new Uint8Array(data) },
    (word) =>
      word >>> 31 ? packColor(minBy(palette, (color) => distance(color, unpackColor(word)))) : 0,
  );
  await Deno.writeFile(path, await encodePng(art));
}

/** Writes 33 frames of 384×384: the puppet's running knight, with simulated video faults. */
export async function writeFrames(folder: string): Promise<void> {
  const start = startImage(await readSprite(spritePath("knight")), { action: "runs" });
  const clip = await simulateVideo(await makeClip(start)), random = seededRandom(1);
  await Deno.mkdir(folder, { recursive: true });
  for (const [i, frame] of (await clip.frames(range(0, 33))).entries()) {
    const data = frame.data.map((value, at) =>
      at % 4 === 3 ? value : clamp(Math.round(value + (2 * random() - 1) * GRAIN), 0, 255)
    );
    await Deno.writeFile(join(folder, frameFileName(i)), await encodePng({ ...frame, data }));
  }
}

/** Writes the puppet's running knight as blurred sheets of 16 figures, in the sizes that image models make. */
export async function writeSheets(folder: string): Promise<void> {
  const { frames } = await animate({ sprite: spritePath("knight"), action: "runs" });
  const at = (i: number): number[] => [i % 4 * 250 + i * 7 % 23, (i >> 2) * 250];
  const png = await encodePng(sheetOf(together([...frames, ...frames]), at, { zoom: 6 }));
  await Deno.mkdir(folder);
  for (const side of [1024, 2048, 4096]) {
    await sharp(png).resize(side, side).blur(side / 1024).toFile(
      join(folder, `knight-${side}.png`),
    );
  }
}

/** Writes 120 frames of 1280×720, or that times `zoom`: the folder's, enlarged, repeated and widened with backdrop. */
export async function writeMovie(frames: string, path: string, zoom = 1): Promise<void> {
  const widen = "scale=720:720,pad=1280:720:280:0,fillborders=left=280:right=280:mode=smear";
  await run([
    ...["-framerate", "24", "-i", join(frames, "v_%03d.png")],
    ...["-vf", `format=yuv420p,${widen},scale=iw*${zoom}:-1,loop=-1:32`, "-frames:v", "120"],
    ...["-c:v", "libx264", "-preset", "veryfast", path],
  ]);
}

/** Writes a movie ten times over. */
export async function repeatMovie(movie: string, path: string): Promise<void> {
  await run(["-stream_loop", "9", "-i", movie, "-c", "copy", path]);
}

async function run(args: string[]): Promise<void> {
  const { ok, log } = await ffmpeg(args.at(-1)!, ["-y", ...args], () => {});
  if (!ok) throw new Error(`ffmpeg failed:\n${log}`);
}
