import type { JSX } from "preact";
import type { Filmstrip } from "../../../lib/display/workbench/protocol.ts";

interface Props {
  readonly filmstrip: Filmstrip;
  /** The clip frame that lags count from. */
  readonly origin: number;
}

/**
 * How unlike frames are at each lag, drawn from the span's first frame, so that a dip stands over
 * the frame where the motion begins again.
 */
export function PeriodCurve({ filmstrip, origin }: Props): JSX.Element | null {
  const { distances, period, frames } = filmstrip;
  if (distances.length < 2) return null;
  const highest = Math.max(...distances) || 1;
  const xOf = (lag: number) => origin + lag + 0.5;
  const points = distances.map((distance, lag) => `${xOf(lag)},${1 - 0.9 * distance / highest}`);
  return (
    <>
      <svg
        class="wb-curve"
        viewBox={`0 0 ${frames.length} 1`}
        preserveAspectRatio="none"
        role="img"
        aria-label="How unlike frames are at each lag"
      >
        <polygon points={[...points, `${xOf(distances.length - 1)},1`].join(" ")} />
        <polyline points={points.join(" ")} />
      </svg>
      {period !== null && xOf(period) < frames.length && (
        <span class="wb-period" style={{ left: `${100 * xOf(period) / frames.length}%` }}>
          period {Number(period.toFixed(1))}
        </span>
      )}
    </>
  );
}
