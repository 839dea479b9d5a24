// How the frames of a file play, and the records that say so for a folder of frames.
import { basename, dirname, extname, join, resolve } from "node:path";
import { z } from "zod";
import { InputError, newerError } from "../../../base/errors.ts";
import { readJson } from "../../../base/files/read.ts";
import { exists, jsonText } from "../../../base/files/write.ts";
import { mean } from "../../../base/numbers.ts";
import { DIRECTIONS } from "../../../image/aseprite/format.ts";
import { type DrawnReel, USUAL_DURATION } from "../../../image/aseprite/reel.ts";
import { artAt, besideFrames } from "../../../image/layers.ts";
import { eventsAfter, tagsAfter } from "../../../image/reel.ts";
import type { Clip, ClipFacts, ClipFile } from "../clip.ts";

/** What a file says of its frames, besides their pixels. */
export type Playback = Omit<DrawnReel, "frames">;

/** A clip, with what its file says of it. */
export interface FileClip extends Clip {
  readonly playback?: Playback;
  /** Set if its `files` are one for each frame, which say nothing of how they play. */
  readonly isSeries?: boolean;
}

export { USUAL_DURATION };

/** The record in a run's `video/`, whose frames would otherwise lose their timing. */
const PLAYBACK_FILE = "playback.json";
const PLAYBACK_VERSION = 1;

/** The part of a run's `meta.json` that says how it plays. `playback.json` has the same form. */
const storedPlayback = z.object({
  version: z.int().positive(),
  mode: z.enum(["loop", "once"]),
  durations: z.array(z.number().positive()).min(1),
  pivots: z.array(z.object({ x: z.number(), y: z.number() })).optional(),
  events: z.array(z.object({ frame: z.int(), name: z.string() })).optional(),
  tags: z.array(z.object({
    name: z.string(),
    from: z.int(),
    to: z.int(),
    direction: z.enum(DIRECTIONS),
    loop: z.boolean(),
    repeat: z.int().positive().optional(),
  })).optional(),
}).refine(({ durations, pivots }) => !pivots || pivots.length === durations.length, {
  path: ["pivots"],
  error: "expected as many as there are durations",
});

/** The facts of a clip that is one whole animation. */
export function wholeFacts({ durations, loop }: Playback): ClipFacts {
  const mode = loop ? "loop" : "once";
  const motion = { kind: "footage", whole: true } as const;
  return { source: "video", motion, fps: 1000 / mean(durations), delays: durations, mode };
}

/** The file that keeps a playback beside copies of its frames. */
export function playbackFile({ loop, ...rest }: Playback): ClipFile {
  const text = jsonText({ version: PLAYBACK_VERSION, mode: loop ? "loop" : "once", ...rest });
  return { name: PLAYBACK_FILE, read: () => Promise.resolve(new TextEncoder().encode(text)) };
}

/** The folder that holds the frames: a run's `frames/`, and any other folder itself. */
export async function framesFolder(folder: string): Promise<string> {
  const frames = join(folder, "frames");
  return await exists(frames) && await exists(join(folder, "meta.json")) ? frames : folder;
}

/** How a folder's frames played when they were saved, if they are a run's or its copy of a clip. */
export async function readPlayback(folder: string): Promise<Playback | undefined> {
  const own = join(folder, PLAYBACK_FILE);
  if (await exists(own)) return await readRecord(own);
  const run = dirname(resolve(folder));
  const meta = join(run, "meta.json");
  if (basename(resolve(folder)) !== "frames" || !await exists(meta)) return undefined;
  // Other programs write a meta.json too. A run is known by its recipe.
  const isRun = await exists(join(run, "recipe.json"));
  return await (isRun ? readRecord(meta) : readRecord(meta).catch(() => undefined));
}

async function readRecord(path: string): Promise<Playback> {
  const { data, error } = storedPlayback.safeParse(
    await readJson(path, "record of the frames' timing"),
  );
  if (!data) {
    const [{ path: key, message }] = error.issues;
    throw new InputError(
      `${path} does not give the frames' timing (${key.join(".") || "file"}: ${message}). ` +
        "Repair it, or copy the frames to a folder of their own.",
    );
  }
  const { version, mode, ...rest } = data;
  if (basename(path) === PLAYBACK_FILE && version > PLAYBACK_VERSION) {
    throw newerError(path, version, PLAYBACK_VERSION);
  }
  return { ...rest, loop: mode === "loop" };
}

/**
 * A saved playback for the files that the folder holds now. A file's number says which frame it was.
 * One that was added, such as `frame_03b.png`, plays like the frame that it follows.
 */
export function playbackFor(names: readonly string[], saved: Playback): Playback {
  const last = saved.durations.length - 1;
  const numbers = names.map((name) => Number(basename(name, extname(name)).match(/\d+/)?.[0] ?? 0));
  const order = numbers.map((number) => Math.min(number, last));
  const { events, ...rest } = rearranged(saved, order);
  // An added frame does not repeat the event of its neighbour.
  const isOriginal = (frame: number): boolean =>
    numbers[frame] <= last && numbers.indexOf(numbers[frame]) === frame;
  return { ...rest, events: events?.filter(({ frame }) => isOriginal(frame)) };
}

/** The playback of frames that are rearranged. `order` has the earlier index of each new frame. */
export function rearranged(playback: Playback, order: readonly number[]): Playback {
  const { durations, loop, pivots, events, tags } = playback;
  return {
    ...besideFrames(artAt({ ...playback, frames: [] }, order)),
    durations: order.map((t) => durations[t]),
    loop,
    pivots: pivots && order.map((t) => pivots[t]),
    events: events && eventsAfter(events, order),
    tags: tags && tagsAfter(tags, order),
  };
}
