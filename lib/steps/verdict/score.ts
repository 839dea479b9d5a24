import { InputError } from "../../base/errors.ts";
import { sum } from "../../base/numbers.ts";
import { showable } from "../../base/showable.ts";
import { type Bitmap, hardenAlpha } from "../../image/bitmap.ts";
import { measure, type MeasureOptions, type Measures } from "../../vision/faults/measures.ts";
import { SOURCES } from "../motion/mod.ts";
import { adviceOf, type Origin, type Remedy, tipsFor } from "./advice.ts";
import { type Case, FAULTS, type Reading } from "./faults.ts";
import type { Place } from "./places.ts";

export type { Measures };

/** Whether an animation is ready, worth a look, or to be made again. */
export type Verdict = "good" | "check" | "bad";

/** How good an animation is, and what to try. It is plain JSON. */
export interface Score {
  readonly kind: "score";
  /** From 0 to 1. It ranks attempts at one animation, and agrees with the verdict. */
  readonly score: number;
  readonly verdict: Verdict;
  /** What is wrong and the setting to try, the worst first. Empty when the verdict is `good`. */
  readonly reasons: readonly string[];
  /** For each reason, the frames and pixels that it means. Copies and JSON leave it out. */
  readonly places?: readonly Place[];
  /** Each fault, the worst first, with options that may cure it. Copies and JSON leave it out. */
  readonly faults?: readonly { readonly text: string; readonly remedies: readonly Remedy[] }[];
  readonly measures: Measures;
}

/** What frames are scored against, and how they were made. */
export interface ScoreOptions
  extends MeasureOptions, Origin, Pick<Case, "finding" | "inOrder" | "simplified"> {}

/** Each verdict has its own range of scores, so that no ranking puts `check` above `good`. */
const RANGES = { bad: [0, 0.4], check: [0.4, 0.7], good: [0.7, 1] } as const;
/** The severity at which a fault makes the verdict `bad`. From 1 it is worth a look. Several need 1 more. */
const BAD = 3;
/** What a fault costs of the score when it is just worth a look. */
const COST = 0.12;
const OPAQUE = "has no transparent backdrop: cut it out with animate --video";

/** Measures frames at one pixel an art pixel, and gives a verdict with reasons. */
export function scoreFrames(frames: readonly Bitmap[], options: ScoreOptions): Score {
  check(frames, options);
  const of = caseOf(frames, options), can = tipsFor(options);
  const marks = Object.values(FAULTS).flatMap((row) => {
    const reading = row.read(of);
    return reading ? { ...row, ...reading, severity: severityOf(reading) } : [];
  });
  const faults = marks.filter(({ severity, excused }) => severity >= 1 && !excused)
    .sort((a, b) => b.severity - a.severity);
  const reasons = of.empty
    ? ["every frame is empty: check that the subject differs from its backdrop"]
    : faults.map(({ text, tips }) => `${text}: ${adviceOf(tips(can), options)}`);
  if (of.edge === null) reasons.push(OPAQUE);
  const spoils = faults[0]?.severity >= BAD ||
    sum(faults.map(({ severity }) => severity)) >= BAD + 1;
  const verdict = spoils ? "bad" : reasons.length ? "check" : "good";
  const [low, high] = RANGES[verdict];
  const quality = marks.reduce(
    (product, { severity, rank = 1 }) =>
      product * rank / (1 + COST * severity * Math.max(1, severity)),
    1,
  );
  const measures = Object.entries(of.measures)
    .map(([name, value]) => [name, value === null ? null : round(value)]);
  const score = showable<Score>({
    kind: "score",
    score: round(low + (high - low) * quality),
    verdict,
    reasons,
    measures: Object.fromEntries(measures),
  });
  Object.defineProperty(score, "faults", {
    value: faults.map(({ text, tips }) => ({
      text,
      remedies: tips(can).filter((tip) => typeof tip === "object"),
    })),
  });
  // Only a viewer or `score --json` asks for the places, and lists of pixels would swamp every record.
  return Object.defineProperty(score, "places", {
    get: (): Place[] =>
      reasons.map((_, i) =>
        faults[i] && !of.empty ? faults[i].place(of) : { frames: frames.map((_, t) => t) }
      ),
  });
}

/** Frames with all that the rows of faults read. */
export function caseOf(given: readonly Bitmap[], options: ScoreOptions): Case {
  const { source, mode } = options, frames = given.map(hardenAlpha);
  const known = { ...options, sprite: options.sprite && hardenAlpha(options.sprite) };
  const reading = measure(frames, known), kind = source && SOURCES[source].kind;
  return { ...known, ...reading, ...reading.measures, frames, loop: mode === "loop", kind };
}

function severityOf({ value, limits: [fine, check, bad] }: Reading): number {
  const toCheck = (value - fine) / (check - fine);
  return toCheck < 1 ? Math.max(0, toCheck) : 1 + (BAD - 1) * (value - check) / (bad - check);
}

function round(value: number): number {
  return Number(value.toFixed(4));
}

function check(frames: readonly Bitmap[], { mode }: ScoreOptions): void {
  if (mode !== "loop" && mode !== "once") {
    throw new InputError(`The mode is ${JSON.stringify(mode)}. Use loop or once.`);
  }
  if (!frames.length) throw new InputError("There are no frames to score. Give at least one.");
  const { width, height } = frames[0];
  const odd = frames.findIndex((frame) => frame.width !== width || frame.height !== height);
  if (odd < 0) return;
  throw new InputError(
    `Frame ${odd} is ${frames[odd].width}×${frames[odd].height}, but the first is ` +
      `${width}×${height}. Give frames of one size.`,
  );
}
