import type { Continuity } from "../../vision/measure/smoothness.ts";
import type { Measurement } from "../../vision/measure/measures.ts";
import { SOURCES } from "../motion/mod.ts";
import type { Finding } from "../pick/mod.ts";
import type { Fault, Origin } from "./advice.ts";

/** One test of an animation. */
export interface Mark {
  readonly fault: Fault;
  /** 0 is flawless. From 1 the fault is worth a look, and from `BAD` it spoils the animation. */
  readonly severity: number;
  /** What the score is multiplied by. */
  readonly factor: number;
  readonly text: string;
}

/** The severity at which a fault makes the verdict `bad`. */
export const BAD = 3;
/** What a fault costs when it is just worth a look. */
const COST = 0.12;
/** Shares of the subject: less motion than `FROZEN` is none, and `LIVELY` is plenty. */
const FROZEN = 0.005;
const SLIGHT = 0.05;
const LIVELY = 0.4;
/** With fewer frames, a brisk gait cannot be told from poses in a random order. */
const ORDERLY_FRAMES = 10;

const percent = (share: number): string => `${+(100 * share).toPrecision(2)}%`;

/** A mark for a value that is flawless at `fine`, worth a look at `check` and spoils at `bad`. */
function mark(
  fault: Fault,
  value: number,
  [fine, check, bad]: readonly [number, number, number],
  text: string,
): Mark {
  const toCheck = (value - fine) / (check - fine);
  const severity = toCheck < 1
    ? Math.max(0, toCheck)
    : 1 + (BAD - 1) * (value - check) / (bad - check);
  return { fault, severity, factor: 1 / (1 + COST * severity * Math.max(1, severity)), text };
}

/** Weighs every measure. A limit of `Infinity` means that the fault alone is never `bad`. */
export function marksOf(
  { measures, continuity, count, side, blanks, transforms }: Measurement,
  { source, finding }: Origin & { readonly finding?: Finding },
): Mark[] {
  const { motion, flicker, seam, likeness, sizeDrift, offPalette, crumbs, edge } = measures;
  const kind = source && SOURCES[source].kind;
  const loop = seam !== null;
  // Sparks and debris are specks by design.
  const sparks = transforms ? 4 : 1;
  // Artists draw up to the edge of a cell. A generated clip reaches it only by running out of room.
  const touch = kind === "generated" ? 0.1 : 0.4;
  const marks: (Mark | false)[] = [
    motionMark(motion, continuity, finding === "still"),
    mark(
      "flicker",
      flicker / sparks,
      [0, 0.03, 0.09],
      `${percent(flicker)} of the pixels flicker`,
    ),
    loop && mark("seam", seam, [1.15, 1.5, 4], "jumps where the loop starts again"),
    shakeMark(continuity, count, loop),
    loop && count >= ORDERLY_FRAMES && continuity.step > 0.5 &&
    mark(
      "order",
      continuity.disorder,
      [0.8, 0.9, Infinity],
      "the poses do not follow from each other",
    ),
    likeness !== null && mark("likeness", likeness, [0.9, 0.6, 0.3], "looks unlike the sprite"),
    sizeDrift !== null &&
    // The smear of a swing adds to a one-shot's area.
    mark(
      "sizeDrift",
      sizeDrift,
      [0.1, loop ? 0.22 : 0.3, 0.6],
      `its size drifts by ${percent(sizeDrift)}`,
    ),
    offPalette !== null && mark(
      "offPalette",
      offPalette,
      [0, 0.1, Infinity],
      `${percent(offPalette)} of the pixels are off the palette`,
    ),
    mark("crumbs", crumbs, [0, 2, 10], `${+crumbs.toFixed(1)} loose specks a frame`),
    // A drawn clip fits each pose to the canvas, so it may touch the edge but never crosses it.
    edge !== null && kind !== "drawn" &&
    mark("edge", edge, [touch * 0.75, touch, Infinity], `cut off at the ${side}`),
    loop && finding === "no-repeat" &&
    mark("repeat", 1, [0, 1, Infinity], "the clip never repeats"),
    mark("blanks", blanks, [0, 1, Infinity], "the subject vanishes during the loop"),
  ];
  return marks.filter((one) => one !== false);
}

/** Only a shake is a fault, since artists draw rough motion too. Smoothness decides the rank. */
function shakeMark({ shake, smoothness }: Continuity, count: number, loop: boolean): Mark {
  // The fewer the frames, the sharper an honest sway turns; and a single action may lunge.
  const allowed = (1 + 32 / count ** 2) * (loop ? 0.45 : 1.5);
  const shakes = mark("smoothness", shake / allowed, [0.5, 1, 4], "shakes from side to side");
  return { ...shakes, factor: shakes.factor * smoothness };
}

/** A frozen clip passes every other test, so the lack of motion scales the whole score. */
function motionMark(motion: number, { step }: Continuity, still: boolean): Mark {
  const severity = motion < FROZEN ? BAD : motion < SLIGHT || still ? 1 : 0;
  // Calm frames are smooth for free, so up to a point more motion ranks higher.
  const lively = 0.6 + 0.4 * Math.min(1, motion / LIVELY);
  const factor = lively * Math.min(still ? 0.6 : 1, Math.sqrt(motion / SLIGHT));
  return { fault: "motion", severity, factor, text: step ? "barely moves" : "does not move" };
}
