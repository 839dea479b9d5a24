// What the viewer in the browser is given. It is plain JSON.

import type { Run } from "../../chain/results.ts";
import type { Point } from "../../image/bitmap.ts";
import { toHex } from "../../image/color.ts";
import { encodeDataUrl } from "../../image/data_url.ts";
import type { FrameEvent } from "../../image/reel.ts";
import type { Verdict } from "../../steps/verdict/score.ts";

/** An animation to look at. */
export interface ViewerData {
  readonly width: number;
  readonly height: number;
  /** Each frame as a `data:` URL of a PNG. */
  readonly frames: readonly string[];
  readonly durations: readonly number[];
  readonly pivots: readonly Point[];
  readonly loop: boolean;
  readonly events: readonly FrameEvent[];
  /** The colours in the frames as `#rrggbb`, commonest first. */
  readonly palette: readonly string[];
  readonly verdict: Verdict;
  readonly score: number;
  readonly reasons: readonly Reason[];
}

/** A reason of the verdict, with the frames and pixels that it means. */
export interface Reason {
  readonly text: string;
  readonly frames: readonly number[];
  /** By frame, each as `y * width + x`. */
  readonly pixels?: Readonly<Record<number, readonly number[]>>;
}

/**
 * What each frame was before it became the result, as `data:` URLs that cover the same canvas. A
 * frame that a person added has `null`.
 */
export type Layers = Partial<Record<"video" | "mask" | "redraw", readonly (string | null)[]>>;

/** An animation as the viewer takes it. */
export async function viewerData(run: Run): Promise<ViewerData> {
  const { frames, durations, pivots, loop, events, palette, score } = run;
  return {
    width: frames[0].width,
    height: frames[0].height,
    frames: await Promise.all(frames.map(encodeDataUrl)),
    durations,
    pivots,
    loop,
    events,
    palette: palette.map(toHex),
    verdict: score.verdict,
    score: score.score,
    reasons: score.reasons.map((text) => ({ text, frames: [] })),
  };
}
