import { type Bitmap, colorsOf } from "../../../image/bitmap.ts";
import { toHex } from "../../../image/color.ts";
import { flatten, mirror } from "../../../image/geometry.ts";
import { enlarge } from "../../../image/resize.ts";
import type { PuppetOptions } from "./mod.ts";
import type { StartImage } from "../../start/mod.ts";
import { type Clip, clipFromFrames } from "../clip.ts";
import { type Casting, type Facing, marginFor, perform, type Poses } from "./perform.ts";
import { type Act, describeAct, readSentence } from "./sentence.ts";

const FPS = 16;
const SHORTEST_LOOP_CLIP = 33;

/** The facing that a recipe's view describes. */
export function facingOf(view: string): Facing {
  if (/\bleft\b/i.test(view)) return "left";
  if (/\b(right|side|profile)\b/i.test(view)) return "right";
  return /\b(front|back|behind|rear|camera|viewer|away|top)\b/i.test(view) ? "front" : "right";
}

/** The act of a recipe, how the sprite is cast in it, and whether the sentence turns it round. */
function direct(options: PuppetOptions): { act: Act; casting: Casting; mirrored: boolean } {
  const act = readSentence(options.action ?? ""), facing = facingOf(options.view);
  const { direction } = act.manner,
    casting = { facing, manner: act.manner, correction: options.rig };
  if (!direction || facing !== "front") {
    return { act, casting, mirrored: !!direction && direction !== facing };
  }
  // A sprite seen from the front has no side to turn to.
  const manner = { ...act.manner, direction: undefined };
  return {
    act: { ...act, manner, ignored: [...act.ignored, direction] },
    casting,
    mirrored: false,
  };
}

/** The least margin, in art pixels, at which nothing of the recipe's action is cut off. */
export function puppetMargin(sprite: Bitmap, canvas: number, options: PuppetOptions): number {
  const { act, casting } = direct(options);
  return marginFor(sprite, act.action, canvas, casting);
}

/** The puppet's drawings of the recipe's action on the start image's grid, with hard alpha. */
export function puppetPoses(start: StartImage, options: PuppetOptions): Poses {
  const { act, casting, mirrored } = direct(options);
  const stage = { side: start.grid, origin: start.at, seed: options.seed, key: start.key.color };
  const { frames, holds } = perform(start.sprite.image, act.action, { ...stage, ...casting });
  return { frames: mirrored ? frames.map(mirror) : frames, holds };
}

/** The poses as a clip on the key colour. A loop repeats, so that its period can be found. */
export function puppetClip(start: StartImage, options: PuppetOptions): Clip {
  const { act, mirrored } = direct(options), { mode, tempo = 1 } = act.action;
  const { frames, holds } = puppetPoses(start, options);
  const factor = Math.max(2, Math.floor(192 / start.grid));
  const played = frames.flatMap((frame, i) =>
    Array<Bitmap>(holds[i]).fill(enlarge(flatten(frame, start.key.color), factor))
  );
  const length = mode === "loop" && options.mode !== "once"
    ? Math.max(SHORTEST_LOOP_CLIP, 2 * played.length + 4)
    : played.length;
  const own = new Set(colorsOf(start.sprite.image).map(toHex));
  return clipFromFrames(Array.from({ length }, (_, i) => played[i % played.length]), {
    source: "puppet",
    fps: FPS,
    start,
    extraColors: colorsOf(...frames).filter((color) => !own.has(toHex(color))),
    mode,
    mirrored,
    tempo: tempo * act.manner.speed,
    notes: describeAct(act),
  });
}
