import { InputError } from "../../../base/errors.ts";
import { clamp, range, sum } from "../../../base/numbers.ts";
import type { Job } from "../../../comfy/server.ts";
import { mirror } from "../../../image/geometry.ts";
import { videoFrame } from "../stage.ts";
import type { SentPrompt } from "../../stored.ts";
import { wanJobOver } from "../wan/job.ts";
import { FPS, TRAINED_LENGTH, warningsFor } from "../wan/mod.ts";
import { wanPrompt } from "../wan/prompt.ts";
import type { PolishOptions } from "./mod.ts";
import type { Rough } from "./rough.ts";

/** The action where the user leaves it to the rough animation. */
const PLAIN_ACTION = "moves smoothly";
/** The most video frames for one drawing. A longer pause tells Wan no more. */
const LONGEST_HOLD = 8;
/** The most frames of a video, as for `length`. */
const LONGEST_VIDEO = 241;
/** One step leaves noise behind. */
const FEWEST_STEPS = 2;

/** A job over a rough animation, and how to read its video. */
interface Plan {
  readonly job: Job;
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
export async function planPolish(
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
    shown: holds.map((hold, i) => lead + sum(holds.slice(0, i)) + (hold >> 1)),
    prompt: wanPrompt(start.key, options),
    notes: warningsFor(start, { ...options, length: Math.min(length, TRAINED_LENGTH) }),
  };
}
