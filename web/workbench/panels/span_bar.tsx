import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { clamp } from "../../../lib/base/numbers.ts";
import type { Span } from "./picks.ts";

/** What a drag holds: one end, the whole span, or the track, on which it marks a new span. */
type Grip = "first" | "last" | "whole" | "track";

interface Props {
  readonly count: number;
  readonly span: Span;
  readonly onDrag: (span?: Span) => void;
  readonly onChange: (span: Span) => void;
  readonly children: ComponentChildren;
}

/** The span of the clip that frames come from, to drag by its ends or its middle. */
export function SpanBar({ count, span, onDrag, onChange, children }: Props): JSX.Element {
  const track = useRef<HTMLDivElement>(null);
  const drag = useRef<{ grip: Grip; at: number; span: Span; moved?: Span } | undefined>(undefined);

  function positionOf(event: PointerEvent): number {
    const { left, width } = track.current!.getBoundingClientRect();
    return (event.clientX - left) / width * count;
  }

  function begin(event: PointerEvent): void {
    if (event.button !== 0) return;
    const grip = (event.target as HTMLElement).dataset.grip as Grip | undefined;
    drag.current = { grip: grip ?? "track", at: positionOf(event), span };
    track.current!.setPointerCapture(event.pointerId);
  }

  function move(event: PointerEvent): void {
    const held = drag.current;
    if (!held) return;
    const by = Math.round(positionOf(event) - held.at);
    if (by === 0 && !held.moved) return;
    held.moved = moved(held.span, held.grip, by, count, Math.floor(held.at));
    onDrag(held.moved);
  }

  function end(event: PointerEvent): void {
    const result = drag.current?.moved;
    drag.current = undefined;
    if (result && event.type === "pointerup") onChange(result);
    onDrag(undefined);
  }

  function nudge(event: KeyboardEvent, grip: Grip): void {
    if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
    event.preventDefault();
    event.stopPropagation();
    onChange(moved(span, grip, event.key === "ArrowLeft" ? -1 : 1, count));
  }

  return (
    <div
      ref={track}
      class="wb-track"
      onPointerDown={begin}
      onPointerMove={move}
      onPointerUp={end}
      onPointerCancel={end}
    >
      {children}
      <div
        class="wb-span"
        data-grip="whole"
        style={{
          left: `${100 * span.first / count}%`,
          width: `${100 * (span.last - span.first + 1) / count}%`,
        }}
      >
        {(["first", "last"] as const).map((grip) => (
          <span
            key={grip}
            data-grip={grip}
            role="slider"
            tabIndex={0}
            aria-label={`The span's ${grip} frame`}
            aria-valuemin={0}
            aria-valuemax={count - 1}
            aria-valuenow={span[grip]}
            onKeyDown={(event) => nudge(event, grip)}
          />
        ))}
      </div>
    </div>
  );
}

function moved({ first, last }: Span, grip: Grip, by: number, count: number, anchor = 0): Span {
  if (grip === "first") return { first: clamp(first + by, 0, last), last };
  if (grip === "last") return { first, last: clamp(last + by, first, count - 1) };
  if (grip === "whole") {
    const step = clamp(by, -first, count - 1 - last);
    return { first: first + step, last: last + step };
  }
  const ends = [anchor, anchor + by].map((frame) => clamp(frame, 0, count - 1));
  return { first: Math.min(...ends), last: Math.max(...ends) };
}
