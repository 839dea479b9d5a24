import { InputError } from "../../base/errors.ts";
import { range, totals } from "../../base/numbers.ts";
import { count } from "../../base/phrases.ts";
import { showable } from "../../base/showable.ts";
import type { Search } from "../../comfy/server.ts";
import type { Bitmap, Box } from "../../image/bitmap.ts";
import { decodeImage, encodePng } from "../../image/codec.ts";
import type { Rgb } from "../../image/color.ts";
import { crop } from "../../image/geometry.ts";
import type { Drawn } from "../../image/layers.ts";
import type { Reel } from "../../image/reel.ts";
import { shrink } from "../../image/resize.ts";
import type { Sprite } from "../sprite/mod.ts";
import type { StartImage } from "../start/mod.ts";
import type { SentPrompt } from "../stored.ts";
import type { SourceName } from "./mod.ts";

/** The longest side of a preview. The picker needs no more, and long clips then fit in memory. */
const PREVIEW_SIDE = 192;

/** What a source knows of its motion, so that it is not searched for. Pivots lie on the art grid. */
interface Prior extends Partial<Pick<Reel, "pivots" | "tags">> {
  /** One period or action. `end` is exclusive. */
  readonly span?: { readonly start: number; readonly end: number };
  /** Whether the frames are one whole animation, timed by `delays`, as a run's or an artist's are. */
  readonly whole?: boolean;
  /** The sheet whose figures the frames are, in reading order. */
  readonly sheet?: Sheet;
}

/** A sprite sheet, and what was found in it. */
export interface Sheet {
  readonly image: Bitmap;
  readonly rows: readonly {
    readonly figures: readonly Box[];
    /** The column between each two figures. */
    readonly cuts: readonly number[];
  }[];
}

/** Frames in which the subject and its grid have yet to be found. */
interface Footage extends Prior {
  readonly kind: "footage";
}

/** Frames that are pixel art already: the puppet's, or an import's. */
export interface Art extends Prior, Drawn {
  readonly kind: "art";
  /** One for each frame of the clip, at one pixel a cell. A drawing that is held is one object. */
  readonly frames: readonly Bitmap[];
}

/** What a clip's frames are. Only footage is keyed and has its grid searched for. */
export type Motion = Footage | Art;

/** Footage of which nothing is known. */
export const FOOTAGE: Footage = { kind: "footage" };

/** Where a clip came from, and what is known of it. */
export interface ClipFacts {
  readonly source: SourceName;
  /** Plain footage, unless it is given. */
  readonly motion?: Motion;
  readonly fps: number;
  /** Set if a file of the user's own states that speed, which the result then keeps. */
  readonly isTimed?: boolean;
  /** The start image that fills the first frame. A clip from a file has none. */
  readonly start?: StartImage;
  /** Set if the model took that only as a reference, so the sprite may stand elsewhere. */
  readonly isUnpinned?: boolean;
  /** Colours that the source drew on purpose beside the sprite's, such as the puppet's fire. */
  readonly extraColors?: readonly Rgb[];
  /** Milliseconds that each frame shows, where the file says so. */
  readonly delays?: readonly number[];
  /** Where each frame came from. Frames that show one key of an action have the same id. */
  readonly frameIds?: readonly string[];
  /** The user's drawings on the start image's grid, by the frame that each stands in for. */
  readonly keyPoses?: ReadonlyMap<number, Bitmap>;
  /** The files that a run keeps of what the source read, and the options that name them. */
  readonly copies?: {
    readonly files: readonly ClipFile[];
    readonly options: Readonly<Record<string, string | readonly string[]>>;
  };
  /** The sprite that a clip from a file shows in its first frame. */
  readonly sprite?: Sprite;
  /** How the motion is meant to be picked, where its source knows. */
  readonly mode?: "loop" | "once";
  /** What happens on frames of the clip. Unless it is finished art, each goes to the nearest pick. */
  readonly events?: Reel["events"];
  /** Events that the source knows of, which the run takes only if it is asked to. */
  readonly cues?: Reel["events"];
  /** How fast it is meant to play, where its source knows: 1 is the usual speed. */
  readonly tempo?: number;
  /** Whether it shows the sprite turned round. */
  readonly mirrored?: boolean;
  /** By the key of each server job that it came from, the frames that show what that returned. */
  readonly jobs?: Readonly<Record<string, readonly number[]>>;
  /** The search among seeds that chose it. */
  readonly search?: Search;
  /** The prompt that a model made it from. */
  readonly prompt?: SentPrompt;
  /** What the user should know about this clip. */
  readonly notes?: readonly string[];
}

/** A file that holds a clip or one frame of it. */
export interface ClipFile {
  readonly name: string;
  read(): Promise<Uint8Array>;
}

/** Motion as video frames: from Wan, from a file or from the puppet. */
export interface Clip extends ClipFacts {
  readonly kind: "clip";
  readonly motion: Motion;
  readonly width: number;
  readonly height: number;
  /** Every frame, shrunk by a whole factor. */
  readonly previews: readonly Bitmap[];
  /**
   * Some frames at full size, in the order asked for: all of each, or the part `within` a box. A
   * movie shrinks a part that is larger than any art needs.
   */
  frames(indices: readonly number[], within?: Box): Promise<Bitmap[]>;
  /** What a run keeps of the clip in `video/`. */
  readonly files: readonly ClipFile[];
}

/** The factor by which frames of this size are shrunk to previews. */
export function previewFactor({ width, height }: Pick<Bitmap, "width" | "height">): number {
  return Math.ceil(Math.max(width, height) / PREVIEW_SIDE);
}

/** The name of a clip's frame in `video/`. */
export function frameFileName(index: number): string {
  return `v_${String(index).padStart(3, "0")}.png`;
}

/** A clip from frames in memory. `pngs` saves encoding them again. */
export function clipFromFrames(
  frames: readonly Bitmap[],
  facts: ClipFacts,
  pngs?: readonly Uint8Array[],
): Clip {
  // A drawing that is held or repeated is one object, and is shrunk and encoded once.
  const previews = new Map(
    [...new Set(frames)].map((frame) => [frame, shrink(frame, previewFactor(frame))]),
  );
  const encoded = new Map<Bitmap, Promise<Uint8Array>>();
  const encode = (frame: Bitmap): Promise<Uint8Array> =>
    encoded.getOrInsertComputed(frame, encodePng);
  return showable<Clip>({
    motion: FOOTAGE,
    ...facts,
    kind: "clip",
    width: frames[0].width,
    height: frames[0].height,
    previews: frames.map((frame) => previews.get(frame)!),
    frames: (indices, within) =>
      Promise.resolve(indices.map((i) => within ? crop(frames[i], within) : frames[i])),
    files: frames.map((frame, i) => ({
      name: frameFileName(i),
      read: async () => pngs?.[i] ?? await encode(frame),
    })),
  });
}

/** A clip from one PNG file a frame. */
export async function clipFromPngs(pngs: readonly Uint8Array[], facts: ClipFacts): Promise<Clip> {
  const frames = await Promise.all(pngs.map((png, i) => decodeImage(png, `frame ${i}`)));
  return clipFromFrames(frames, facts, pngs);
}

/** The frames of a sheet's clip that one row holds, or all. */
export function framesOfRow({ rows }: Sheet, row?: number): number[] {
  const starts = totals(rows.map(({ figures }) => figures.length));
  if (row === undefined) return range(0, starts.at(-1)!);
  if (row < rows.length) return range(starts[row], starts[row + 1]);
  throw new InputError(
    `The sheet has ${count(rows.length, "row")}, so there is no row ${row}. Rows count from 0.`,
  );
}

/** The sprite that a clip shows, if it is known. */
export function spriteOf(clip: ClipFacts): Sprite | undefined {
  return clip.start?.sprite ?? clip.sprite;
}

/** Whether motion is an artist's whole animation, which keeps its every pixel, frame and place. */
export function isFinished(motion: Motion): boolean {
  return motion.kind === "art" && !!motion.whole;
}
