import { sum } from "../../lib/base/numbers.ts";
import type { ViewerData } from "../../lib/display/viewer/data.ts";
import { type Frame, pixelsOfColor } from "../shared/frames.ts";

/** What the reader asked to see: a colour, what a reason of the verdict means, or a skin's guesses. */
export type Subject = { readonly color: string } | { readonly reason: string } | {
  readonly unsure: true;
};

/** Where a subject is. */
export interface Highlight {
  /** The frames that have it. The first is the one to show. */
  readonly frames: readonly number[];
  /** By frame, each as `y * width + x`. Absent if the subject is whole frames. */
  readonly pixels?: Readonly<Record<number, readonly number[]>>;
}

/** Finds a subject. Nothing, once an edit has removed it. */
export function locate(
  subject: Subject | undefined,
  { reasons, unsure }: ViewerData,
  frames: readonly Frame[],
): Highlight | undefined {
  if (!subject) return undefined;
  if ("unsure" in subject) return unsure?.frames.length ? unsure : undefined;
  if ("reason" in subject) return reasons.find(({ text }) => text === subject.reason);
  const pixels = frames.map((frame) => pixelsOfColor(frame, subject.color));
  const having = [...pixels.keys()].filter((i) => pixels[i].length);
  return having.length ? { frames: having, pixels } : undefined;
}

/** Such as "3 pixels in each of frames 2, 5", or "7 pixels in all, over frames 2, 5". */
export function describe({ frames, pixels }: Highlight, count: number): string {
  const sorted = frames.toSorted((a, b) => a - b);
  const where = frames.length === count && count > 1
    ? "every frame"
    : frames.length > MOST_NAMED
    ? `${frames.length} frames`
    : `${frames.length > 1 ? "frames" : "frame"} ${sorted.join(", ")}`;
  const counts = frames.map((frame) => pixels?.[frame]?.length ?? 0), total = sum(counts);
  if (!total) return where;
  if (frames.length === 1) return `${counted(total, "pixel")} in ${where}`;
  if (counts.some((one) => one !== counts[0])) {
    return `${counted(total, "pixel")} in all, over ${
      where.replace("every frame", `the ${count} frames`)
    }`;
  }
  return `${counted(counts[0], "pixel")} in ${
    where === "every frame" ? where : `each of ${where}`
  }`;
}

const MOST_NAMED = 6;

const counted = (number: number, noun: string) => `${number} ${noun}${number === 1 ? "" : "s"}`;
