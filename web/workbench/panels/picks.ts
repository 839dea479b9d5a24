import { range } from "../../../lib/base/numbers.ts";

/** Clip frames from `first` to `last`, both included. */
export interface Span {
  readonly first: number;
  readonly last: number;
}

export function spanOf(frames: readonly number[]): Span {
  return { first: Math.min(...frames), last: Math.max(...frames) };
}

/**
 * At most `most` frames, evenly spread over a span. A loop leaves a step's room after its last
 * frame, for the way back to its first; a single action ends on the span's last frame.
 */
function thinned({ first, last }: Span, most: number, loop: boolean): number[] {
  const length = last - first + 1;
  if (length <= most) return range(first, last + 1);
  const step = loop || most === 1 ? length / most : (length - 1) / (most - 1);
  return range(0, most).map((i) => first + Math.round(i * step));
}

/**
 * The frames for a span that was moved. Sliding moves them all alike, and a new length keeps their
 * count, unless they filled the span: then there is no spacing to keep, and `most` is the limit.
 */
export function repicked(
  frames: readonly number[],
  from: Span,
  to: Span,
  most: number,
  loop: boolean,
): number[] {
  const by = to.first - from.first;
  if (to.last - from.last === by) return frames.map((frame) => frame + by);
  const isFull = frames.length > from.last - from.first;
  return thinned(
    to,
    isFull || frames.length === 1 ? Math.max(most, frames.length) : frames.length,
    loop,
  );
}

/** The frames with one taken out or put in, in the clip's order. The last one stays. */
export function toggled(frames: readonly number[], frame: number): number[] {
  const chosen = new Set(frames);
  if (!chosen.has(frame)) chosen.add(frame);
  else if (chosen.size > 1) chosen.delete(frame);
  return [...chosen].sort((a, b) => a - b);
}
