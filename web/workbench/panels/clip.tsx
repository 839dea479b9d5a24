import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { ascending } from "../../../lib/base/numbers.ts";
import type { Filmstrip, RunState } from "../../../lib/display/workbench/protocol.ts";
import { Button } from "../../shared/controls.tsx";
import type { BenchProps } from "../bench.ts";
import { useResource } from "../session/use_answer.ts";
import { PeriodCurve } from "./period_curve.tsx";
import { repicked, type Span, spanOf, toggled } from "./picks.ts";
import { SpanBar } from "./span_bar.tsx";

/** The clip as a filmstrip under its period curve, to pick frames from. */
export function ClipPanel({ bench }: BenchProps): JSX.Element {
  const { value, error } = useResource("filmstrip", bench.run, bench.state.clipId);
  if (value) return <Picker bench={bench} filmstrip={value} />;
  const absent = "This run's clip is not at hand, so there is nothing to pick from.";
  return <p class="wb-empty">{error ?? (value === null ? absent : "Reading the clip…")}</p>;
}

/** What is picked, and the way back to the automatic pick. */
export function ClipTools({ bench }: BenchProps): JSX.Element {
  return (
    <>
      <span class="wb-hint">Drag the span, or click frames in and out</span>
      <Button
        disabled={optionOf(bench.state, "pick") === undefined}
        onClick={() => bench.setOptions({ pick: null })}
      >
        Automatic
      </Button>
    </>
  );
}

function Picker({ bench, filmstrip }: BenchProps & { filmstrip: Filmstrip }): JSX.Element {
  const { state, animation } = bench;
  const [dragged, setDragged] = useState<Span>();
  /** The last pick that was sent, until it is answered. A quick second click builds on it. */
  const [sent, setSent] = useState<number[]>();
  const count = filmstrip.frames.length;
  const byHand = optionOf(state, "pick")?.match(/\d+/g)?.map(Number);
  const most = Number(optionOf(state, "frames") ?? count);
  // A pick that waits for a redraw is in the option, and not yet in `picked`.
  const frames = sent ?? byHand ?? ascending(state.picked);

  /** Thinning may leave out the span's last frames, so the span that was dragged is remembered. */
  const [last, setLast] = useState<{ span: Span; frames: number[] }>();
  const automatic = { first: filmstrip.start, last: filmstrip.end - 1 };
  const remembered = String(last?.frames) === String(frames) ? last?.span : undefined;
  const settled = sent ?? byHand
    ? remembered ?? spanOf(frames)
    : spanOf([automatic.first, automatic.last, ...frames]);
  const framesIn = (span: Span) => repicked(frames, settled, span, most, animation.loop);
  const span = dragged ?? settled;
  const shown = dragged
    ? framesIn(dragged)
    : frames.filter((frame) => !state.dropped.includes(frame));

  // In a long clip the span may lie far from the start.
  const strip = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const { scrollWidth, clientWidth } = strip.current!;
    const middle = (span.first + span.last + 1) / 2 / count;
    strip.current!.scrollLeft = middle * scrollWidth - clientWidth / 2;
  }, [count]);

  async function pick(frames: number[]): Promise<void> {
    setSent(frames);
    await bench.setOptions({ pick: frames });
    setSent((now) => now === frames ? undefined : now);
  }

  async function toggle(frame: number): Promise<void> {
    const isPicked = frames.includes(frame), isDropped = isPicked && state.dropped.includes(frame);
    if (!isDropped) await pick(toggled(frames, frame));
    // A drop is parked while its frame is not picked, and would return with it.
    if (isDropped || !isPicked && state.parked.length) await bench.send({ type: "undrop", frame });
  }

  return (
    <div class="wb-strip" ref={strip}>
      <div class="wb-clip" style={{ "--count": count }}>
        <SpanBar
          count={count}
          span={span}
          onDrag={setDragged}
          onChange={(next) => {
            setLast({ span: next, frames: framesIn(next) });
            pick(framesIn(next));
          }}
        >
          <PeriodCurve filmstrip={filmstrip} origin={span.first} />
        </SpanBar>
        <div class="wb-film">
          {filmstrip.frames.map((source, index) => (
            <button
              key={index}
              type="button"
              aria-label={`Clip frame ${index}`}
              aria-pressed={shown.includes(index)}
              onClick={() => toggle(index)}
            >
              <img src={source} alt="" draggable={false} />
              {index}
            </button>
          ))}
        </div>
      </div>
    </div>
  );
}

/** An option's value as text, if it is set. */
export function optionOf({ controls }: RunState, key: string): string | undefined {
  return controls.find((control) => control.key === key)?.value?.toString();
}
