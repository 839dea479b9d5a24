import { checkpoint } from "../../base/cell.ts";
import { ServerError } from "../../base/errors.ts";
import { range } from "../../base/numbers.ts";
import { choice, text, whole } from "../../base/options/fields.ts";
import { jobKey } from "../../comfy/cache/cache.ts";
import { noteSwaps, runCached } from "../../comfy/cache/run_cached.ts";
import { type Job, requireServer, type RunOptions, type Server } from "../../comfy/server.ts";
import type { Needs } from "../needs.ts";
import type { Sprite } from "../sprite/mod.ts";
import type { StartImage } from "../start/mod.ts";
import type { Parsed, ServerUse, Shape } from "../step.ts";
import type { Clip } from "./clip.ts";

/** The options that several sources of motion read. */
export const COMMON = {
  action: text().optional().meta({
    value: "text",
    description: 'What the character does, such as "runs with big energetic strides"',
  }),
  description: text().optional().meta({
    value: "text",
    description: "What the sprite shows; a vague one lets Krea change the character",
  }),
  view: text().default("side view facing right")
    .meta({ value: "text", description: "The view that the sprite is drawn in" }),
  mode: choice("loop", "once").optional().meta({
    description: "Pick one period of the motion, or spread frames over a single action",
    auto: "loop, or what the puppet's action needs",
  }),
  sheet_row: whole(0, 255).optional().meta({
    description: "Take one row of the sheet, counted from 0; all rows share one grid and palette",
    auto: "all rows",
  }),
  seed: whole(0, Number.MAX_SAFE_INTEGER).default(3).describe("Seed of the video"),
  best_of: whole(1, 32).default(1)
    .describe(
      "Make this many videos from the seed upwards, and finish only the one that scores best",
    ),
  tries: whole(1, 32).optional().meta({
    description:
      "Make up to this many videos, one at a time and by the verdict's advice, until one is good",
    auto: "1",
  }),
};

/** What a source of motion starts from. It has a start image unless there is a `video` or a `sheet`. */
export interface SourceInput {
  readonly sprite?: Sprite;
  readonly start: StartImage;
}

/** One way to get a clip: a row in the table of mod.ts. */
export interface Source<Own extends Shape, Read extends Shape> {
  /** How reports name it, after "motion from". */
  readonly label: string;
  /**
   * What later steps may assume of its clips. A model's are `generated`: noisy, and different for
   * each seed. `drawn` ones are exact pixel art that fits its canvas and is timed on purpose.
   * Nothing is known of `recorded` ones, and no option changes what they show.
   */
  readonly kind: "generated" | "drawn" | "recorded";
  /** Whether Krea redraws its frames unless the recipe says otherwise. */
  readonly redraw: boolean;
  /** The option of its own that chooses it by being set. Without one, `motion` names it. */
  readonly chosenBy?: string;
  /** The sources that may be named beside it, because it works on or with them. */
  readonly goesWith?: readonly string[];
  /** The source that reads its option too, and acts it where `motion` says so or no server is. */
  readonly previewedBy?: "puppet";
  readonly options: Own;
  readonly reads: Read;
  /** Refuses options that `make` would refuse, without making anything. */
  check?(options: Parsed<Own & Read>): Promise<void>;
  /** Its start image, where a `video` takes the place of the step that makes one. */
  startImage?(input: Partial<SourceInput>, options: Parsed<Own & Read>): Promise<StartImage>;
  make(input: SourceInput, options: Parsed<Own & Read>, run: RunOptions): Promise<Clip>;
  readonly server?: Omit<ServerUse<SourceInput, Parsed<Own & Read>>, "used" | "needsWith"> & {
    readonly needs: Needs;
    /**
     * For each job, the frame of a clip of `count` that shows each picture that it returned. A
     * neighbour stands in for a picture that the clip drops. Default: one job, kept whole.
     */
    places?(
      count: number,
      options: Parsed<Own & Read>,
      input: Partial<SourceInput>,
    ): number[][] | Promise<number[][]>;
  };
}

/**
 * Gets a job's frames: from a run's folder, else the cache, else the server, which `step` needs. A
 * source that finds things in the video by frame number gives the `length` that it counts on.
 */
export function videosFor(
  run: RunOptions,
  step: string,
  instead: string,
): (job: Job, length?: number) => Promise<Uint8Array[]> {
  if (!run.held) requireServer(run, step, instead);
  return (job, length) => videoOf(job, run, () => requireServer(run, step, instead), length);
}

/** One job's frames. `server` is asked for only if no run's folder has them. */
export async function videoOf(
  job: Job,
  run: RunOptions,
  server: () => Server,
  length?: number,
): Promise<Uint8Array[]> {
  await checkpoint(run.signal);
  const held = await run.held?.video(jobKey(job));
  if (held) run.onProgress?.({ step: job.label, message: "from the run's folder" });
  if (held) noteSwaps(job, held, run.server?.cache ?? run.held!, run);
  const files = held ?? await runCached(server(), job, run);
  // A run's folder keeps only the frames that its clip uses.
  if (!held && length && files.length !== length) {
    throw new ServerError(
      `The ${job.label} job returned ${files.length} frames instead of ${length}. ` +
        "The workflow must save each frame once: take out nodes that trim or interpolate.",
    );
  }
  run.onAnswer?.({ job, files });
  return files;
}

/** By the key of each job, the frames of a clip of `count` that show what it returned. */
export async function placesOf(
  { server }: Source<Shape, Shape>,
  count: number,
  options: Parsed<Shape>,
  input: Partial<SourceInput>,
): Promise<Record<string, number[]> | undefined> {
  if (!server) return;
  const places = await server.places?.(count, options, input) ?? [range(0, count)];
  const jobs = await server.jobs(input, options);
  return Object.fromEntries(jobs.map((job, i) => [jobKey(job), places[i]]));
}

/** The places of one job, whose last picture the clip drops if it is pinned to the first. */
export function pinnedPlaces(count: number, { pin }: { pin: boolean }): number[][] {
  return [pin ? [...range(0, count), count - 1] : range(0, count)];
}

/** What a prompt says of the sprite. */
export interface Subject {
  readonly description: string;
  readonly action?: string;
  readonly view: string;
}

/** The recipe's words as phrases that fit inside a sentence. */
export function subjectOf(
  { description, action, view }: Pick<Parsed<typeof COMMON>, keyof Subject>,
): Subject {
  const phrase = (text: string): string => text.trim().replace(/[\s.]+$/, "");
  return {
    description: phrase(description ?? "a game character"),
    action: action && phrase(action),
    view: phrase(view),
  };
}
