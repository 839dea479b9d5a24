import { InputError } from "../../../base/errors.ts";
import { clamp, minBy, range, sum } from "../../../base/numbers.ts";
import { number } from "../../../base/options/fields.ts";
import type { Job } from "../../../comfy/server.ts";
import { mirror } from "../../../image/geometry.ts";
import { spriteStep } from "../../sprite/mod.ts";
import { startStep } from "../../start/mod.ts";
import { only, type Parsed } from "../../step.ts";
import type { SentPrompt } from "../../stored.ts";
import { clipFromPngs } from "../clip.ts";
import { file } from "../file/mod.ts";
import { puppet } from "../puppet/mod.ts";
import { sheet } from "../sheet/mod.ts";
import { COMMON, type Source, videosFor } from "../source.ts";
import { videoFrame } from "../stage.ts";
import { wanJobOver } from "../wan/job.ts";
import { FPS, TRAINED_LENGTH, wan, warningsFor } from "../wan/mod.ts";
import { WAN_NEEDS } from "../wan/needs.ts";
import { wanPrompt } from "../wan/prompt.ts";
import { type Rough, roughOf } from "./rough.ts";

/** The action where the user leaves it to the rough animation. */
const PLAIN_ACTION = "moves smoothly";
/** The most video frames for one drawing. A longer pause tells Wan no more. */
const LONGEST_HOLD = 8;
/** The most frames of a video, as for `length`. */
const LONGEST_VIDEO = 241;
/** One step leaves noise behind. */
const FEWEST_STEPS = 2;

const own = {
  polish: number(0.01, 1).optional().describe(
    "Send the puppet's clip, or a rough --video or --sheet, through this share of Wan's last steps; try 0.25",
  ),
};
const reads = {
  ...wan.reads,
  ...only(wan.options, "hold", "steps", "wan", "wan_workflow"),
  ...puppet.options,
  ...puppet.reads,
  ...file.options,
  ...file.reads,
  ...sheet.options,
  ...only(COMMON, "sheet_row"),
  ...only(spriteStep.options, "size"),
  ...startStep.options,
};

/** The options that polishing reads. */
export type PolishOptions = Parsed<typeof own & typeof reads>;

/** A rough animation after Wan's last steps: one frame for each of its drawings, timed as they are. */
export const polish: Source<typeof own, typeof reads> = {
  label: "Wan 2.2 over a rough clip",
  kind: "generated",
  redraw: true,
  chosenBy: "polish",
  goesWith: ["wan", "puppet", "video", "sheet"],
  options: own,
  reads,
  check: async (options) =>
    options.video || options.sheet ? undefined : await puppet.check!(options),
  startImage: async (input, options) => (await roughOf(input, options)).start,
  async make(input, options, run) {
    const videoOf = videosFor(run, "Wan", "leave out --polish");
    const rough = await roughOf(input, options);
    const { job, length, shown, prompt, notes } = await planPolish(rough, options);
    const pngs = await videoOf(job, length);
    return await clipFromPngs(shown.map((t) => pngs[t]), {
      ...rough.facts,
      source: "polish",
      fps: FPS.a14b,
      start: rough.start,
      motion: { ...rough.marks, kind: "footage", whole: true },
      prompt,
      notes: [...rough.facts.notes ?? [], ...notes],
    });
  },
  server: {
    needs: WAN_NEEDS,
    async places(count, options, input) {
      const { shown } = await planPolish(await roughOf(input, options), options);
      const nearest = (t: number): number => minBy(range(0, count), (i) => Math.abs(shown[i] - t))!;
      // Today's puppet may make more drawings than the clip of an earlier release has.
      return shown.length === count ? [range(0, shown[count - 1] + 1).map(nearest)] : [[]];
    },
    jobs: async (
      input,
      options,
    ) => [(await planPolish(await roughOf(input, options), options)).job],
  },
};

/** A job over a rough animation, and how to read its video. */
interface Plan {
  readonly job: Job;
  readonly length: number;
  /** The video frame that shows each drawing. */
  readonly shown: readonly number[];
  readonly prompt: SentPrompt;
  readonly notes: readonly string[];
}

/**
 * A schedule of `steps` whose last part, from the step `from`, is the share `strength` of it. The
 * first step is never run, because its noise would leave nothing of the clip.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * assert.deepEqual(scheduleFor(0.25, 8), { steps: 8, from: 6 });
 * ```
 */
export function scheduleFor(strength: number, usual: number): { steps: number; from: number } {
  const run = Math.max(FEWEST_STEPS, Math.ceil(strength * usual));
  const steps = Math.max(run + 1, Math.round(run / strength));
  return { steps, from: steps - run };
}

/** Lays the drawings out in time as Wan's video, and makes the job. Contacts no server. */
async function planPolish(
  { start, drawings, facts }: Rough,
  given: PolishOptions,
): Promise<Plan> {
  if (given.wan.model === "5b") {
    throw new InputError("--polish needs Wan's two-stage model. Drop it, or use model a14b.");
  }
  const holds = facts.delays.map((ms) => clamp(Math.round(ms * FPS.a14b / 1000), 1, LONGEST_HOLD));
  const period = sum(holds), loops = facts.mode !== "once";
  // The video opens on the start image. A loop's second round has its own end before it.
  const lead = 1 + (loops && 2 * period < TRAINED_LENGTH ? period : 0);
  const length = 4 * Math.ceil((lead + period - 1) / 4) + 1;
  if (length > LONGEST_VIDEO) {
    throw new InputError(
      `The rough animation takes ${length} video frames, and the limit is ${LONGEST_VIDEO}. ` +
        "Polish a part of it, such as one --tag.",
    );
  }
  const played = drawings.flatMap((drawing, i) => Array(holds[i]).fill(videoFrame(start, drawing)));
  const image = facts.mirrored ? mirror(start.image) : start.image;
  const rest = range(0, length - 1).map((t) =>
    played[loops ? t % period : Math.min(t, period - 1)]
  );

  const { steps, from } = scheduleFor(given.polish!, given.steps);
  const split = given.wan.split && Math.round(given.wan.split * steps / given.steps);
  const action = given.action ?? PLAIN_ACTION;
  const options = { ...given, action, length, steps, pin: false, wan: { ...given.wan, split } };
  return {
    job: await wanJobOver({ ...start, image }, [image, ...rest], from, options),
    length,
    shown: holds.map((hold, i) => lead + sum(holds.slice(0, i)) + (hold >> 1)),
    prompt: wanPrompt(start.key, options),
    notes: warningsFor(start, { ...options, length: Math.min(length, TRAINED_LENGTH) }),
  };
}
