import { unlessBroken } from "../../../base/errors.ts";
import { createMemo } from "../../../base/memo.ts";
import { sum } from "../../../base/numbers.ts";
import { type Bitmap, colorsOf, type Point } from "../../../image/bitmap.ts";
import { type Rgb, toHex } from "../../../image/color.ts";
import { boundsOf, flatten, mirror, unionOf } from "../../../image/geometry.ts";
import {
  artAt,
  besideFrames,
  type Drawn,
  EFFECTS_LAYER,
  mirrorArt,
} from "../../../image/layers.ts";
import type { FrameEvent } from "../../../image/reel.ts";
import { enlarge } from "../../../image/resize.ts";
import { standInNotes } from "../../../puppet/actions/creatures/mod.ts";
import { givenRig } from "../../../puppet/autorig/given.ts";
import type { Correction, Rig } from "../../../puppet/autorig/mod.ts";
import { requireWalker } from "../../../puppet/biped.ts";
import { readTraits } from "../../../puppet/description.ts";
import { actionOf } from "../../../puppet/keyed.ts";
import type { Keyframes, View } from "../../../puppet/keyframes/format.ts";
import { unusedJoints } from "../../../puppet/keyframes/timeline.ts";
import type { Beat, Performance } from "../../../puppet/pose.ts";
import { fits, moved, slideInto, trim } from "../../../puppet/render/cel.ts";
import { dissect, type Dissected } from "../../../puppet/render/dissect.ts";
import { liftedOffShadow } from "../../../puppet/render/pieces.ts";
import { describeAct, type Manner, PLAIN, readSentence } from "../../../puppet/sentence.ts";
import { soundBeats } from "../../../puppet/simplify.ts";
import type { StartImage } from "../../start/mod.ts";
import { type Clip, clipFromFrames } from "../clip.ts";
import { keyId } from "../frame_ids.ts";
import type { PuppetOptions } from "./mod.ts";

/** Which way the sprite is drawn. A back or a top-down view counts as `front`. */
export type Facing = "right" | "left" | "front";

/** The drawings of an action, and how many clip frames each shows for. */
interface Poses extends Drawn {
  readonly frames: Bitmap[];
  readonly holds: number[];
  /** By clip frame. */
  readonly events: FrameEvent[];
  readonly beats: readonly Beat[];
  readonly notes: readonly string[];
}

/** How the sprite is drawn, and how it is to move. */
interface Performer {
  readonly facing: Facing;
  /** Tells a back or top-down view from a front one. */
  readonly view?: Rig["view"];
  readonly manner?: Manner;
  /** What the recipe says of the rig. */
  readonly correction?: Correction;
}

/** Where and how an action is performed. */
interface PerformOptions extends Performer {
  /** The side of the square to draw on, and where on it the sprite at rest has its top left. */
  readonly side: number;
  readonly origin: Point;
  readonly seed: number;
  readonly key?: Rgb;
}

const lastRig = createMemo<Rig>();

/** The rig of a trimmed sprite. One that faces left is posed in the mirror. */
export function rigFor(sprite: Bitmap, { facing, view, correction }: Performer): Rig {
  const mirrored = facing === "left";
  const options = { sideView: facing !== "front", view, mirrored, correction };
  return lastRig(sprite, options, () => givenRig(mirrored ? mirror(sprite) : sprite, options));
}

const lastLifted = createMemo<ReturnType<typeof liftedOffShadow>>();

function lifted(rig: Rig): ReturnType<typeof liftedOffShadow> {
  return lastLifted(rig, null, () => liftedOffShadow(rig));
}

/** Acts an action with a trimmed sprite. Each beat is one drawing, even if it comes out like the last. */
export function perform(
  sprite: Bitmap,
  action: Performance,
  options: PerformOptions,
): Poses & { rig: Rig } {
  const { facing, side, origin: at, seed, key, manner = PLAIN } = options;

  const origin = facing === "left" ? { x: side - at.x - sprite.width, y: at.y } : at;
  const rig = rigFor(sprite, options);
  const room = { x: -origin.x, y: -origin.y, width: side, height: side };
  const { rig: body, shadow } = lifted(rig);
  const { beats, notes } = soundBeats(action, body, { seed, room, key, manner });
  const holds = beats.map(({ hold }) => hold);
  const drawn = beats.map((beat) => dissect(body, beat, room, shadow));
  const all = <Key extends keyof Dissected>(key: Key): Dissected[Key][] =>
    drawn.map((one) => one[key]);
  const art = {
    ...{ frames: all("frame"), maps: all("map"), points: all("points") },
    ...all("effects").some(boundsOf) &&
      { body: all("body"), layers: [{ name: EFFECTS_LAYER, frames: all("effects") }] },
  };
  const events = beats.flatMap(({ event }, i) =>
    event ? [{ frame: sum(holds.slice(0, i)), name: event }] : []
  );
  return {
    ...facing === "left" ? mirrorArt(art, sprite.width) : art,
    holds,
    events,
    beats,
    notes,
    rig,
  };
}

/** The margin around the canvas that holds the action. */
export function marginFor(
  sprite: Bitmap,
  action: Performance,
  canvas: number,
  performer: Performer,
): number {
  const { manner = PLAIN } = performer, size = Math.max(sprite.width, sprite.height);
  const pad = Math.ceil(size * 0.6 * Math.max(1, manner.size)) + 6;
  const room = { x: -pad, y: -pad, width: size + 2 * pad, height: size + 2 * pad };
  const { rig, shadow } = lifted(rigFor(sprite, performer));
  const boxes = soundBeats(action, rig, { seed: 0, room, manner }).beats.flatMap((
    { cels, shift = 0 },
  ) => [
    ...cels.map(trim).filter((cel) => cel.width && fits(cel, room)).map((cel) =>
      slideInto(cel, room)
    ),
    ...shadow ? [moved(shadow, shift)] : [],
  ]);
  const used = unionOf(boxes);
  if (!used) return 0;
  const x = performer.facing === "left" ? sprite.width - used.x - used.width : used.x;
  const left = x + Math.floor((canvas - sprite.width) / 2);
  const top = used.y + Math.max(0, canvas - 1 - sprite.height);
  const over = Math.max(-left, -top, left + used.width - canvas, top + used.height - canvas);
  // An action that fits keeps the canvas's round size. Any other gets a clear pixel all round.
  return over > 0 ? over + 1 : 0;
}

const FPS = 16;
const SHORTEST_LOOP_CLIP = 33;
/** Art pixels. A wider grid is as large as a video already. */
const LARGEST_ENLARGED = 256;

/** The facing that a recipe's view describes. */
export function facingOf(view: string): Facing {
  if (/\bleft\b/i.test(view)) return "left";
  if (/\b(right|side|profile)\b/i.test(view)) return "right";
  return /\b(front|back|behind|rear|camera|viewer|away|top)\b/i.test(view) ? "front" : "right";
}

/** The view of keyframes that a recipe's view describes. */
export function viewOf(view: string): View {
  if (facingOf(view) !== "front") return "side";
  return /\b(back|behind|rear|away)\b/i.test(view) ? "back" : "front";
}

/** The options that say what body a sprite has. */
export type BodyWords = Pick<PuppetOptions, "view" | "rig" | "description" | "action">;

/** How a recipe's words and its `rig` say that the sprite is drawn. */
export function performerOf({ view, rig, description, action }: BodyWords): Performer {
  const correction = { ...rig, traits: readTraits(description, action) };
  const seen = viewOf(view), isFromAbove = seen === "front" && /\btop\b/i.test(view);
  return { facing: facingOf(view), view: isFromAbove ? "top-down" : seen, correction };
}

/** The puppet's options, with the keyframes that its guide names. */
type Script = PuppetOptions & { readonly keyframes?: Keyframes };

/** What to act and how. `mirrored` says that the sentence turns the sprite round. */
interface Act {
  readonly action: Performance & { readonly name?: string };
  readonly performer: Performer;
  readonly mirrored: boolean;
  readonly notes: string[];
}

/** Reads a recipe's view, and its keyframes or else its sentence. */
function interpret(options: Script): Act {
  const { keyframes } = options, drawn = performerOf(options), { facing } = drawn;
  if (keyframes) {
    const action = actionOf(keyframes);
    const notes = ["The built-in puppet acted the guide.", ...unusedJoints(keyframes)];
    return { action, performer: drawn, mirrored: false, notes };
  }
  const act = readSentence(options.action ?? ""), { action } = act;
  const { direction } = act.manner, performer = { ...drawn, manner: act.manner };
  if (!direction || facing !== "front") {
    const mirrored = !!direction && direction !== facing;
    return { action, performer, mirrored, notes: describeAct(act) };
  }
  // A sprite seen from the front has no side to turn to.
  const manner = { ...act.manner, direction: undefined };
  const notes = describeAct({ ...act, manner, ignored: [...act.ignored, direction] });
  return { action, performer, mirrored: false, notes };
}

/** The way that the puppet faces in its frames. A sentence may turn it round. */
export function actedFacing({ view, action = "" }: Pick<PuppetOptions, "view" | "action">): Facing {
  const drawn = facingOf(view), said = unlessBroken(() => readSentence(action).manner.direction);
  return drawn === "front" ? drawn : said ?? drawn;
}

/** Refuses a sprite that cannot follow a guide. */
export function checkGuided(sprite: Bitmap, options: PuppetOptions): void {
  requireWalker(rigFor(sprite, performerOf(options)), false);
}

/** The least margin, in art pixels, at which nothing of the recipe's action is cut off. */
export function puppetMargin(sprite: Bitmap, canvas: number, options: Script): number {
  const { action, performer } = interpret(options);
  return marginFor(sprite, action, canvas, performer);
}

/** The puppet's drawings of the recipe's action on the start image's grid, with hard alpha. */
export function puppetPoses(start: StartImage, options: Script): Poses {
  const { action, performer, mirrored } = interpret(options);
  const stage = { side: start.grid, origin: start.at, seed: options.seed, key: start.key.color };
  const poses = perform(start.sprite.image, action, { ...stage, ...performer });
  return mirrored ? mirrorArt(poses, start.sprite.image.width) : poses;
}

/** The poses as a clip on the key colour. A loop repeats, so that its period can be found. */
export function puppetClip(start: StartImage, options: Script): Clip {
  const { action: { mode, tempo = 1, name = "" }, performer, mirrored, notes } = interpret(options);
  const { keyframes } = options;
  const poses = puppetPoses(start, options), { frames, holds, events, notes: simpler } = poses;
  const factor = start.grid > LARGEST_ENLARGED ? 1 : Math.max(2, Math.floor(192 / start.grid));
  const shown = frames.map((frame) => enlarge(flatten(frame, start.key.color), factor));
  const played = holds.flatMap((hold, i) => Array<number>(hold).fill(i));
  const length = mode === "loop" && options.mode !== "once"
    ? Math.max(SHORTEST_LOOP_CLIP, 2 * played.length + 4)
    : played.length;
  const own = new Set(colorsOf(start.sprite.image).map(toHex));
  const order = Array.from({ length }, (_, i) => played[i % played.length]);
  const rig = rigFor(start.sprite.image, performer);
  const isAsMeant = frames.length > 1 && (options.mode ?? mode) === mode;
  return clipFromFrames(order.map((i) => shown[i]), {
    motion: {
      kind: "art",
      ...artAt({ frames, ...besideFrames(poses) }, order),
      span: keyframes || isAsMeant ? { start: 0, end: played.length } : undefined,
    },
    frameIds: order.map((i) => keyId(name, played.indexOf(i), played.length)),
    source: "puppet",
    fps: FPS,
    start,
    extraColors: colorsOf(...frames).filter((color) => !own.has(toHex(color))),
    mode,
    mirrored,
    tempo: tempo * (performer.manner?.speed ?? 1),
    notes: [...notes, ...simpler, ...standInNotes(name, rig), ...rig.doubts],
    ...keyframes ? { events } : { cues: events },
  });
}
